"""This module paints what never moves: the felt, the racks, and the places marked out for tiles."""

from pygame import Surface

from play.assets import theme
from play.table.geometry import Box
from play.table.layout import CHAIRS, OWN_CHAIR, Layout
from play.ui.paint import shapes
from play.ui.paint.canvas import Canvas

# A tier's ledge begins this far down it. The last of several tiers has a thicker ledge.
_LEDGE_SHARE = 0.89
_LAST_LEDGE_SHARE = 0.856
_TIER_SHADOW = (30, 12, 0)
_LEDGE_GLEAM = (255, 232, 186, 150)
_RACK_OUTLINE = (60, 30, 8, 190)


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
        canvas.halo(layout.racks[chair].moved(0, 5), 10, (0, 0, 0, 150), 12)
        rect = canvas.rect(layout.racks[chair])
        radius = canvas.viewport.length(13 if chair == OWN_CHAIR else 7)
        rack = _rack_image(rect.size, layout.tiers[chair], canvas.look.wood, radius, seed=chair)
        canvas.surface.blit(rack, rect)


def paint_swatch(canvas: Canvas, box: Box, look: theme.Look) -> None:
    """Paint a table in miniature, for the player to choose it by."""
    rect = canvas.rect(box)
    radius = canvas.viewport.length(10)

    def make() -> Surface:
        cloth = shapes.blank(rect.size, (0, 0, 0, 255))
        shapes.lay_felt(cloth, look)
        rack_size = (rect.w * 7 // 10 + 1, rect.h // 3)
        rack = _rack_image(rack_size, 2, look.wood, radius // 3, seed=0)
        cloth.blit(rack, rack.get_rect(midbottom=(rect.w // 2, rect.h - radius // 2)))
        return shapes.round_off(cloth, radius)

    canvas.surface.blit(canvas.cached((look, rect.size), make), rect)


def _rack_image(
    size: shapes.Size, tiers: int, wood: theme.Colour, radius: int, seed: int
) -> Surface:
    """Return a rack. Each tier is a sloping back with a ledge in front, between two end pieces."""
    width, height = size
    rack = shapes.blank(size)
    shadow = shapes.gradient(
        (width, height // tiers // 7), (*_TIER_SHADOW, 130), (*_TIER_SHADOW, 0)
    )
    gleam = shapes.blank((width, max(1, height // 160)), _LEDGE_GLEAM)
    for tier in range(tiers):
        top = height * tier // tiers
        bottom = height * (tier + 1) // tiers
        is_last_of_several = tiers > 1 and tier == tiers - 1
        ledge = top + round(
            (bottom - top) * (_LAST_LEDGE_SHARE if is_last_of_several else _LEDGE_SHARE)
        )
        rack.blit(shapes.wood((width, ledge - top), wood, 0.72, 1.02, seed + top), (0, top))
        rack.blit(shadow, (0, top))
        rack.blit(shapes.wood((width, bottom - ledge), wood, 1.32, 0.86, seed + ledge), (0, ledge))
        rack.blit(gleam, (0, ledge))
    end_piece = shapes.wood((max(2, round(width * 0.011)), height), wood, 1.12, 0.72, seed)
    rack.blit(end_piece, (0, 0))
    rack.blit(end_piece, (width - end_piece.width, 0))
    rack.blit(shapes.ring(size, radius, _RACK_OUTLINE, max(1, height // 140)), (0, 0))
    return shapes.round_off(rack, radius)
