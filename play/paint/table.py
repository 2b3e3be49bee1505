"""Painting the table: the furniture, and then what a scene puts on it."""

from collections.abc import Sequence

from pygame import Surface

from play.geometry import Box
from play.paint import shapes, theme
from play.paint.canvas import Canvas
from play.paint.widgets import paint_mark, paint_pill
from play.table import layout
from play.table.layout import CHAIRS, OWN_PILE, SOURCE_PILE
from play.table.motion import Sprite
from play.table.scene import Plate, Scene, chair_of, labelled_pile
from play.wording import Words


def paint_table(canvas: Canvas, words: Words, scene: Scene) -> None:
    """All but the tile in the player's hand, which goes on top of the buttons."""
    view = scene.view
    canvas.layer("table", "furniture", lambda: _furniture(canvas))
    canvas.text("OKEY", Box(layout.BAR.x + 6, layout.BAR.y, 100, 40), 28, theme.GOLD, "left")
    canvas.text(
        scene.caption,
        Box(134, layout.BAR.y + 2, 380 if scene.playing else 840, 40),
        17,
        theme.MUTED,
        "left",
    )
    for key, pose in (
        ("stock", layout.STOCK),
        ("indicator", layout.INDICATOR),
        ("okey", layout.OKEY_SAMPLE),
    ):
        canvas.text(words(key), Box.around((pose.x, layout.TRAY.y + 18), 102, 24), 16, theme.MUTED)
    canvas.tile(view.indicator, layout.INDICATOR)
    canvas.tile(view.okey, layout.OKEY_SAMPLE)
    mover = None if view.to_move is None else chair_of(view.to_move, view)
    for chair, plate in enumerate(scene.plates):
        _plate(canvas, plate, chair, chair == mover)
    _pile_frames(canvas, words, scene)
    for slots in scene.marks:
        paint_mark(canvas, layout.slot_pose(slots[0]), layout.slot_pose(slots[-1]))
    if scene.status:
        paint_pill(
            canvas, scene.status, layout.STATUS, 18, theme.GOLD if scene.urgent else theme.CREAM
        )
    for box in scene.pointers:
        canvas.halo(box.inset(-8), 16, (*theme.SKY, 230), 14)
    for sprite in scene.sprites:
        if not sprite.held:
            canvas.tile(sprite.face, sprite.pose)
    count = Box.around((layout.STOCK.x + 28, layout.STOCK.y + 36), 42, 30)
    canvas.slab(count, 15, canvas.look.shade(0.18))
    canvas.ring(count, 15, theme.PANEL_EDGE)
    canvas.text(str(view.stock_size), count, 18)
    for box in scene.pointers:
        canvas.ring(box.inset(-5), 14, theme.SKY, 5)


def paint_held(canvas: Canvas, sprites: Sequence[Sprite]) -> None:
    for sprite in sprites:
        if sprite.held:
            canvas.halo(sprite.pose.box.moved(4, 12), 10, (0, 0, 0, 120), 12)
            canvas.tile(sprite.face, sprite.pose)


def paint_swatch(canvas: Canvas, box: Box, look: theme.Look) -> None:
    """A table in miniature, to choose it by."""
    rect, radius = canvas.rect(box), canvas.viewport.length(10)

    def make() -> Surface:
        cloth = shapes.blank(rect.size, (0, 0, 0, 255))
        shapes.lay_felt(cloth, look)
        rack = _rack((rect.w * 7 // 10 + 1, rect.h // 3 + 4), look.wood, radius // 3, 0)
        cloth.blit(rack, rack.get_rect(midbottom=(rect.w // 2, rect.h - radius // 2)))
        return shapes.round_off(cloth, radius)

    canvas.surface.blit(canvas.kept((look, rect.size), make), rect)


def _furniture(canvas: Canvas) -> None:
    canvas.felt()
    canvas.slab(layout.TRAY, 20, theme.SHADE)
    canvas.ring(layout.TRAY, 20, theme.GLINT)
    canvas.ring(layout.STOCK.box, 8, theme.RULE)
    for chair in CHAIRS:
        canvas.slab(layout.PILES[chair], 14, theme.SHADE)
        canvas.ring(layout.PILES[chair], 14, theme.RULE)
        box = layout.RACKS[chair]
        canvas.halo(box.moved(0, 6), 10, (0, 0, 0, 160), 14)
        rect = canvas.rect(box)
        rack = _rack(rect.size, canvas.look.wood, canvas.viewport.length(7 if chair else 13), chair)
        canvas.surface.blit(rack, rect)


def _rack(size: tuple[int, int], wood: theme.Colour, radius: int, seed: int) -> Surface:
    """Two tiers, each a sloping back with a ledge in front, between two end pieces."""
    w, h = size
    rack = shapes.blank(size)
    for top, bottom in ((0, h // 2), (h // 2, h)):
        ledge = round(h * 0.445) if top == 0 else round(h * 0.928)
        rack.blit(shapes.wood((w, ledge - top), wood, 0.72, 1.02, seed + top), (0, top))
        rack.blit(shapes.gradient((w, h // 14), (30, 12, 0, 130), (30, 12, 0, 0)), (0, top))
        rack.blit(shapes.wood((w, bottom - ledge), wood, 1.32, 0.86, seed + ledge), (0, ledge))
        rack.blit(shapes.blank((w, max(1, h // 160)), (255, 232, 186, 150)), (0, ledge))
    end = shapes.wood((max(2, round(w * 0.011)), h), wood, 1.12, 0.72, seed)
    rack.blit(end, (0, 0))
    rack.blit(end, (w - end.width, 0))
    rack.blit(shapes.ring(size, radius, (60, 30, 8, 190), max(1, h // 140)), (0, 0))
    return shapes.round_off(rack, radius)


def _plate(canvas: Canvas, plate: Plate, chair: int, to_move: bool) -> None:
    box = layout.PLATES[chair]
    if to_move:
        canvas.halo(box, 23, (*theme.GOLD, 220), 14)
        canvas.slab(box, 23, (255, 226, 130), (240, 176, 56))
    else:
        canvas.slab(box, 23, theme.DEEP_SHADE)
        canvas.ring(box, 23, theme.RULE, 1)
    badge = Box(box.x + 5, box.y + 5, 36, 36)
    canvas.slab(badge, 18, theme.DARK if to_move else theme.CHAIR_COLOURS[chair])
    canvas.text(plate.name[:1], badge, 20, theme.CHAIR_COLOURS[chair] if to_move else theme.DARK)
    ink = theme.DARK if to_move else theme.CREAM
    canvas.text(plate.name, Box(box.x + 50, box.y + 2, 130, 24), 19, ink, "left")
    detail = Box(box.x + 50, box.y + 25, 176 if plate.score is None else 134, 19)
    canvas.text(plate.detail, detail, 14, ink if to_move else theme.MUTED, "left")
    if plate.score is not None:
        canvas.text(str(plate.score), Box(box.right - 58, box.y, 44, box.h), 24, ink, "right")


def _pile_frames(canvas: Canvas, words: Words, scene: Scene) -> None:
    may_take = scene.view.offered is not None
    frames = dict.fromkeys(scene.lit_piles, theme.GOLD)
    if may_take:
        frames[SOURCE_PILE] = theme.GREEN
    for chair, colour in frames.items():
        canvas.halo(layout.PILES[chair], 14, (*colour, 90), 14)
        canvas.ring(layout.PILES[chair], 14, colour, 4)
    to_throw = scene.playing and scene.view.to_move == scene.view.seat and not may_take
    labels = {OWN_PILE: "your_pile"} if to_throw else {}
    if (latest := labelled_pile(scene.view)) is not None:
        labels[latest] = "last_discard"
    for chair, key in labels.items():
        box = layout.pile_label(chair)
        canvas.slab(box, 13, frames.get(chair, theme.DEEP_SHADE))
        canvas.text(words(key), box.inset(6, 0), 16, theme.DARK if chair in frames else theme.CREAM)
