"""This module paints a `Scene`: all that lies on the table."""

from collections.abc import Sequence
from functools import partial

from play.assets import theme
from play.assets.wording import Words
from play.table.geometry import Box
from play.table.layout import ACROSS_CHAIR, CHAIRS, OWN_CHAIR, OWN_PILE, SOURCE_PILE
from play.table.motion import Sprite
from play.table.scene import Scene, chair_of, labelled_pile
from play.ui.paint.canvas import Canvas
from play.ui.paint.furniture import paint_furniture
from play.ui.paint.plates import paint_plate
from play.ui.paint.speech import paint_advice, paint_speech
from play.ui.paint.widgets import paint_mark, paint_pill

_LOGO = Box(20, 8, 96, 40)
_CAPTION_BESIDE_MENU = Box(124, 10, 392, 40)
_SPECTATORS_CAPTION = Box(124, 10, 860, 40)
_LOW_STOCK = 4  # From this many tiles down, the stock's count is red.
_LOW_STOCK_RED = (170, 36, 30)
_NEWEST_GLOW = (255, 240, 170, 255)


def paint_table(canvas: Canvas, words: Words, scene: Scene) -> None:
    """Paint all but the held tiles, which go on top of the buttons."""
    game_name = scene.view.game_name
    layout = scene.layout
    canvas.layer("table", layout, partial(paint_furniture, canvas, layout))
    canvas.text(words(f"logo_{game_name}"), _LOGO, 28, theme.GOLD, "left")
    caption_box = _CAPTION_BESIDE_MENU if scene.playing else _SPECTATORS_CAPTION
    canvas.text(scene.caption, caption_box, 17, theme.MUTED, "left")
    _paint_labels(canvas, words, scene)
    _paint_pile_frames(canvas, words, scene)
    _paint_plates(canvas, words, scene)
    for slots, _ in scene.marks:
        paint_mark(canvas, layout.slot_pose(slots[0]), layout.slot_pose(slots[-1]))
    if scene.advice:
        paint_advice(canvas, words, layout.advice, scene.advice)
    elif scene.status:
        ink = theme.GOLD if scene.urgent else theme.CREAM
        paint_pill(canvas, scene.status, layout.status, 18, ink)
    _paint_tiles(canvas, scene)
    _paint_meld_values(canvas, scene)
    _paint_counts(canvas, scene)
    if scene.speech:
        paint_speech(canvas, layout, scene.speech)


def paint_held(canvas: Canvas, sprites: Sequence[Sprite]) -> None:
    for sprite in sprites:
        if sprite.held:
            canvas.halo(sprite.pose.box.moved(4, 12), 10, (0, 0, 0, 120), 12)
            canvas.tile(sprite.face, sprite.pose)


def _paint_labels(canvas: Canvas, words: Words, scene: Scene) -> None:
    """Paint what is written on the tray and in the empty meld areas."""
    layout = scene.layout
    y = layout.tray.y + 3 * layout.label_size - 30
    poses = {"stock": layout.stock, "indicator": layout.indicator, "okey": layout.okey}
    for key, pose in poses.items():
        label = Box.around((pose.x, y), pose.width * 1.7, 22)
        canvas.text(words(key), label, layout.label_size, theme.MUTED)
    for area, note in zip(layout.meld_areas, scene.area_notes, strict=False):
        if note:
            canvas.text(note, area.inset(12), 16, theme.FAINT)


def _paint_pile_frames(canvas: Canvas, words: Words, scene: Scene) -> None:
    layout = scene.layout
    frame_colours = dict.fromkeys(scene.lit_piles, theme.GOLD)
    if scene.may_take:
        frame_colours[SOURCE_PILE] = theme.TAKE_FRAME
    for chair, colour in frame_colours.items():
        canvas.halo(layout.piles[chair], 14, (*colour, 90), 14)
        canvas.ring(layout.piles[chair], 14, colour, 4)
    labels = {OWN_PILE: "your_pile"} if scene.may_throw else {}
    latest = labelled_pile(scene.view)
    if latest is not None:
        labels[latest] = "last_discard"
    for chair, key in labels.items():
        box = layout.pile_label(chair)
        canvas.slab(box, 13, frame_colours.get(chair, theme.DEEP_SHADE))
        ink = theme.DARK if chair in frame_colours else theme.CREAM
        canvas.text(words(key), box.inset(6, 0), 16, ink)


def _paint_plates(canvas: Canvas, words: Words, scene: Scene) -> None:
    view = scene.view
    boxes = scene.layout.plates
    mover = None if view.to_move is None or scene.halted else chair_of(view.to_move, view)
    for chair, plate in enumerate(scene.plates):
        if chair != OWN_CHAIR or scene.advice is None:  # A hint's card takes the plate's place.
            paint_plate(canvas, plate, boxes[chair], chair, to_move=chair == mover)
    if view.partners and scene.playing:
        across = boxes[ACROSS_CHAIR]
        tag = Box(across.x - 96, across.y + 10, 84, 26)
        canvas.slab(tag, 13, theme.CHAIR_COLOURS[ACROSS_CHAIR])
        canvas.text(words("partner"), tag.inset(4, 0), 15, theme.DARK)


def _paint_tiles(canvas: Canvas, scene: Scene) -> None:
    """Paint the glows under some tiles, then the tiles, and then the frames around some."""
    for box in scene.pointers:
        canvas.halo(box.inset(-6), 14, (*theme.SKY, 230), 12)
    for box in scene.lit_places:
        canvas.halo(box, 8, (*theme.GOLD, 110), 9)
    if scene.newest:
        canvas.halo(scene.newest.inset(-3), 10, _NEWEST_GLOW, 8)
    canvas.tile(scene.view.indicator, scene.layout.indicator)
    canvas.tile(scene.view.okey, scene.layout.okey)
    for sprite in scene.sprites:
        if not sprite.held:
            canvas.tile(sprite.face, sprite.pose)
    for box in scene.costly:
        _paint_penalty_mark(canvas, box)
    for box in scene.lit_places:
        canvas.ring(box, 8, theme.GOLD, 3.5)
    for box in scene.pointers:
        canvas.ring(box.inset(-4), 12, theme.SKY, 4)


def _paint_penalty_mark(canvas: Canvas, tile: Box) -> None:
    """Paint a red edge along the foot of a tile, clear of its numeral and its colour's dot."""
    canvas.slab(Box(tile.x + 1, tile.bottom - 9, tile.w - 2, 9), 4, theme.RED)


def _paint_meld_values(canvas: Canvas, scene: Scene) -> None:
    for slots, value in scene.marks:
        if value is not None:
            first = scene.layout.slot_pose(slots[0])
            last = scene.layout.slot_pose(slots[-1])
            pill = Box.around(((first.x + last.x) / 2, first.box.bottom + 5), 36, 19)
            canvas.slab(pill, 9, theme.GREEN)
            canvas.text(str(value), pill, 15, theme.DARK)


def _paint_counts(canvas: Canvas, scene: Scene) -> None:
    """Paint how many tiles the stock has, and in 101 how many each opponent has."""
    ground = canvas.look.shade(0.18)
    for chair in CHAIRS[1:]:
        rack = scene.layout.racks[chair]
        size = scene.plates[chair].rack_size
        if size is not None and not scene.halted:  # After the hand it would cover an open tile.
            _paint_badge(canvas, Box(rack.right - 30, rack.bottom - 28, 34, 26), size, 16, ground)
    stock = scene.layout.stock.box
    stock_size = scene.view.stock_size
    badge = Box.around((stock.right - 5, stock.bottom - 11), 42, 28)
    _paint_badge(
        canvas, badge, stock_size, 18, ground if stock_size > _LOW_STOCK else _LOW_STOCK_RED
    )


def _paint_badge(canvas: Canvas, box: Box, count: int, size: float, ground: theme.Colour) -> None:
    canvas.slab(box, box.h / 2, ground)
    canvas.ring(box, box.h / 2, theme.PANEL_EDGE)
    canvas.text(str(count), box, size)
