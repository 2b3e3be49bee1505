"""Painting what a scene puts on the table."""

from collections.abc import Sequence
from functools import partial

from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.furniture import paint_furniture
from play.paint.portraits import paint_portrait
from play.paint.widgets import paint_mark, paint_pill
from play.table.layout import OWN_PILE, SOURCE_PILE, Layout
from play.table.motion import Sprite
from play.table.scene import Plate, Scene, chair_of, labelled_pile
from play.wording import Words, signed

_WIDE_PLATE = 220  # From here on, a plate has room for a large score.


def paint_table(canvas: Canvas, words: Words, scene: Scene) -> None:
    """All but the tile in the player's hand, which goes on top of the buttons."""
    view, layout = scene.view, scene.layout
    canvas.layer("table", view.rules, partial(paint_furniture, canvas, layout))
    canvas.text(words(f"logo_{view.rules}"), Box(20, 8, 96, 40), 28, theme.GOLD, "left")
    room = Box(124, 10, 262 if scene.playing else 860, 40)
    canvas.text(scene.caption, room, 17, theme.MUTED, "left")
    _centre(canvas, words, scene, layout)
    _pile_frames(canvas, words, scene, layout)
    mover = None if view.to_move is None or scene.halted else chair_of(view.to_move, view)
    for chair, plate in enumerate(scene.plates):
        _plate(canvas, plate, layout.plates[chair], chair, chair == mover)
    if view.partners and scene.playing:
        tag = Box(layout.plates[2].x - 96, layout.plates[2].y + 10, 84, 26)
        canvas.slab(tag, 13, theme.CHAIR_COLOURS[2])
        canvas.text(words("partner"), tag.inset(4, 0), 15, theme.DARK)
    for slots, _ in scene.marks:
        paint_mark(canvas, layout.slot_pose(slots[0]), layout.slot_pose(slots[-1]))
    if scene.status:
        colour = theme.GOLD if scene.urgent else theme.CREAM
        paint_pill(canvas, scene.status, layout.status, 18, colour)
    _tiles(canvas, scene)
    _figures(canvas, scene, layout)
    _stock_count(canvas, view.stock_size, layout)
    if scene.shout:
        chair, text = scene.shout
        bubble = Box.around(layout.racks[chair].centre, 160, 44)
        canvas.halo(bubble.moved(0, 3), 18, (0, 0, 0, 170), 10)
        canvas.slab(bubble, 18, theme.WHITE, theme.CREAM)
        canvas.text(text, bubble.inset(8, 2), 21, theme.DARK)


def paint_held(canvas: Canvas, sprites: Sequence[Sprite]) -> None:
    for sprite in sprites:
        if sprite.held:
            canvas.halo(sprite.pose.box.moved(4, 12), 10, (0, 0, 0, 120), 12)
            canvas.tile(sprite.face, sprite.pose)


def _centre(canvas: Canvas, words: Words, scene: Scene, layout: Layout) -> None:
    for key in ("stock", "indicator", "okey"):
        pose = getattr(layout, key)
        middle = (pose.x, layout.tray.y + 3 * layout.label_size - 30)
        label = Box.around(middle, pose.width * 1.7, 22)
        canvas.text(words(key), label, layout.label_size, theme.MUTED)
    for area, note in zip(layout.meld_areas, scene.area_notes, strict=False):
        if note:
            canvas.text(note, area.inset(12), 16, theme.FAINT)


def _figures(canvas: Canvas, scene: Scene, layout: Layout) -> None:
    """What each marked meld is worth, and how many tiles each of the others holds."""
    for slots, value in scene.marks:
        if value is not None:
            first, last = layout.slot_pose(slots[0]), layout.slot_pose(slots[-1])
            pill = Box.around(((first.x + last.x) / 2, first.box.bottom + 5), 36, 19)
            canvas.slab(pill, 9, theme.GREEN)
            canvas.text(str(value), pill, 15, theme.DARK)
    for rack, plate in list(zip(layout.racks, scene.plates, strict=True))[1:]:
        if plate.tiles is not None and not scene.halted:  # It would cover a tile that shows.
            badge = Box(rack.right - 30, rack.bottom - 28, 34, 26)
            canvas.slab(badge, 13, canvas.look.shade(0.18))
            canvas.ring(badge, 13, theme.PANEL_EDGE)
            canvas.text(str(plate.tiles), badge, 16)


def _tiles(canvas: Canvas, scene: Scene) -> None:
    for box in scene.pointers:
        canvas.halo(box.inset(-6), 14, (*theme.SKY, 230), 12)
    for box in scene.lit_places:
        canvas.halo(box, 8, (*theme.GOLD, 110), 9)
    if scene.newest:
        canvas.halo(scene.newest.inset(-3), 10, (255, 240, 170, 255), 8)
    canvas.tile(scene.view.indicator, scene.layout.indicator)
    canvas.tile(scene.view.okey, scene.layout.okey)
    for sprite in scene.sprites:
        if not sprite.held:
            canvas.tile(sprite.face, sprite.pose)
    for box in scene.costly:
        flag = Box(box.right - 19, box.bottom - 28, 21, 21)
        canvas.slab(flag, 10.5, theme.RED)
        canvas.slab(Box.around(flag.centre, 3.4, 8).moved(0, -2.6), 1, theme.WHITE)
        canvas.slab(Box.around(flag.centre, 3.4, 3.4).moved(0, 5), 1, theme.WHITE)
    for box in scene.lit_places:
        canvas.ring(box, 8, theme.GOLD, 3.5)
    for box in scene.pointers:
        canvas.ring(box.inset(-4), 12, theme.SKY, 4)


def _stock_count(canvas: Canvas, size: int, layout: Layout) -> None:
    corner = layout.stock.box
    count = Box.around((corner.right - 5, corner.bottom - 11), 42, 28)
    canvas.slab(count, 14, canvas.look.shade(0.18) if size > 4 else (170, 36, 30))
    canvas.ring(count, 14, theme.PANEL_EDGE)
    canvas.text(str(size), count, 18)


def _plate(canvas: Canvas, plate: Plate, box: Box, chair: int, to_move: bool) -> None:
    wide, radius = box.w >= _WIDE_PLATE, box.h / 2
    if to_move:
        canvas.halo(box, radius, (*theme.GOLD, 220), 12)
        canvas.slab(box, radius, (255, 226, 130), (240, 176, 56))
    else:
        canvas.slab(box, radius, theme.DEEP_SHADE)
        canvas.ring(box, radius, theme.RULE, 1)
    side = 60 if wide else 50
    face = Box.around((box.x + radius, box.centre[1]), side, side)
    paint_portrait(canvas, face, plate.portrait, mood=plate.mood)
    canvas.ring(face.inset(-1), side / 2 + 1, theme.CHAIR_COLOURS[chair], 2.5)
    ink, left = theme.DARK if to_move else theme.CREAM, face.right + 6
    room, scored = box.right - 10 - left, plate.score is not None
    name = Box(left, box.y + 2, room - 40 * (wide and scored), 23)
    canvas.text(plate.name, name, 19 if wide else 17, ink, "left")
    detail = Box(left, box.y + 24, room - 40 * scored, 19)
    canvas.text(plate.detail, detail, 14, ink if to_move else theme.MUTED, "left")
    if scored:
        score = (
            Box(box.right - 50, box.y, 38, box.h) if wide else Box(detail.right, detail.y, 42, 19)
        )
        gold = ink if to_move else theme.GOLD
        canvas.text(signed(plate.score or 0), score, 24 if wide else 14, gold, "right")
    if plate.penalty:
        badge = Box.around((face.centre[0], face.bottom - 7), 50, 19)
        canvas.slab(badge, 9, (190, 36, 30))
        canvas.text(f"+{plate.penalty}", badge, 14, theme.WHITE)


def _pile_frames(canvas: Canvas, words: Words, scene: Scene, layout: Layout) -> None:
    frames = dict.fromkeys(scene.lit_piles, theme.GOLD)
    if scene.may_take:
        frames[SOURCE_PILE] = theme.GREEN
    for chair, colour in frames.items():
        canvas.halo(layout.piles[chair], 14, (*colour, 90), 14)
        canvas.ring(layout.piles[chair], 14, colour, 4)
    labels = {OWN_PILE: "your_pile"} if scene.may_throw else {}
    if (latest := labelled_pile(scene.view)) is not None:
        labels[latest] = "last_discard"
    for chair, key in labels.items():
        box = layout.pile_label(chair)
        canvas.slab(box, 13, frames.get(chair, theme.DEEP_SHADE))
        canvas.text(words(key), box.inset(6, 0), 16, theme.DARK if chair in frames else theme.CREAM)
