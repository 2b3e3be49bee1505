"""What never moves: the felt, the racks, and the places marked out for tiles."""

from pygame import Surface

from play.geometry import Box
from play.paint import shapes, theme
from play.paint.canvas import Canvas
from play.table.layout import CHAIRS, Layout


def paint_furniture(canvas: Canvas, layout: Layout) -> None:
    canvas.felt()
    canvas.slab(layout.tray, 18, theme.SHADE)
    canvas.ring(layout.tray, 18, theme.GLINT)
    canvas.ring(layout.stock.box, 8, theme.RULE)
    for area, colour in zip(layout.meld_areas, theme.CHAIR_COLOURS, strict=False):
        canvas.slab(area, 10, theme.SHADE)
        canvas.ring(area, 10, (*colour, 130))
    for chair in CHAIRS:
        canvas.slab(layout.piles[chair], 14, theme.SHADE)
        canvas.ring(layout.piles[chair], 14, theme.RULE)
        box = layout.racks[chair]
        canvas.halo(box.moved(0, 5), 10, (0, 0, 0, 150), 12)
        rect, radius = canvas.rect(box), canvas.viewport.length(7 if chair else 13)
        rack = _rack(rect.size, layout.tiers[chair], canvas.look.wood, radius, chair)
        canvas.surface.blit(rack, rect)


def paint_swatch(canvas: Canvas, box: Box, look: theme.Look) -> None:
    """A table in miniature, to choose it by."""
    rect, radius = canvas.rect(box), canvas.viewport.length(10)

    def make() -> Surface:
        cloth = shapes.blank(rect.size, (0, 0, 0, 255))
        shapes.lay_felt(cloth, look)
        rack = _rack((rect.w * 7 // 10 + 1, rect.h // 3), 2, look.wood, radius // 3, 0)
        cloth.blit(rack, rack.get_rect(midbottom=(rect.w // 2, rect.h - radius // 2)))
        return shapes.round_off(cloth, radius)

    canvas.surface.blit(canvas.kept((look, rect.size), make), rect)


def _rack(size: tuple[int, int], tiers: int, wood: theme.Colour, radius: int, seed: int) -> Surface:
    """Each tier is a sloping back with a ledge in front, between two end pieces."""
    w, h = size
    rack = shapes.blank(size)
    for tier in range(tiers):
        top, bottom = h * tier // tiers, h * (tier + 1) // tiers
        ledge = top + round((bottom - top) * (0.856 if 0 < tier == tiers - 1 else 0.89))
        rack.blit(shapes.wood((w, ledge - top), wood, 0.72, 1.02, seed + top), (0, top))
        shadow = shapes.gradient((w, h // tiers // 7), (30, 12, 0, 130), (30, 12, 0, 0))
        rack.blit(shadow, (0, top))
        rack.blit(shapes.wood((w, bottom - ledge), wood, 1.32, 0.86, seed + ledge), (0, ledge))
        rack.blit(shapes.blank((w, max(1, h // 160)), (255, 232, 186, 150)), (0, ledge))
    end = shapes.wood((max(2, round(w * 0.011)), h), wood, 1.12, 0.72, seed)
    rack.blit(end, (0, 0))
    rack.blit(end, (w - end.width, 0))
    rack.blit(shapes.ring(size, radius, (60, 30, 8, 190), max(1, h // 140)), (0, 0))
    return shapes.round_off(rack, radius)
