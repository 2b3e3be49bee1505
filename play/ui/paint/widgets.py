"""This module paints buttons, panels and rows of tiles, as every screen shows them."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from play.assets import theme
from play.assets.theme import Colour, Mood
from play.table.buttons import Button, Count
from play.table.geometry import Box
from play.table.layout import Pose
from play.table.rack import Groups
from play.ui.paint.canvas import Canvas
from play.ui.paint.portraits import paint_portrait

TEACHER_CARD = Box(270, 54, 740, 152)  # It lies over the far side of the table.
_BUTTON_RADIUS = 11
_BUTTON_SHADOW = (0, 12, 8, 110)
_HOVER_LIGHT = (255, 255, 255, 34)
_COUNTER_GROUND = (6, 14, 18, 225)
_LABEL_SIZES = {"plain": 19, "chosen": 19, "primary": 22, "quiet": 17}
# In a row of tiles, these are the steps to the next tile and to the next group, in tile widths.
_TILE_STEP = 1.05
_GROUP_STEP = 1.45


class _Colours(NamedTuple):
    top: Colour
    bottom: Colour
    ink: Colour


_STYLE_COLOURS = {
    "primary": _Colours((255, 220, 112), (236, 164, 40), theme.DARK),
    "chosen": _Colours((250, 243, 224), (226, 212, 176), theme.DARK),
    "quiet": _Colours(theme.SHADE, theme.SHADE, theme.CREAM),
}


def paint_button(
    canvas: Canvas, button: Button, *, hovered: bool, pressed: bool, focused: bool
) -> None:
    colours = _colours_of(button, canvas.look)
    box = button.box.moved(0, 1.5) if pressed else button.box
    if button.enabled and button.style != "quiet":
        canvas.slab(button.box.moved(0, 3), _BUTTON_RADIUS, _BUTTON_SHADOW)
    canvas.slab(box, _BUTTON_RADIUS, colours.top, colours.bottom)
    canvas.ring(box, _BUTTON_RADIUS, theme.RULE if button.enabled else theme.GLINT, 1)
    if hovered and button.enabled:
        canvas.slab(box, _BUTTON_RADIUS, _HOVER_LIGHT)
    if focused:
        canvas.ring(box.inset(-4), 14, theme.WHITE, 2.5)
    label = box.inset(9 if box.w > 60 else 4, 2)
    if button.tiles or button.sign or button.counter:
        _paint_emblem(canvas, button, box, colours)
        top = box.bottom - (40 if button.counter and button.counter.note else 48)
        canvas.text(button.label, label._replace(y=top, h=box.bottom - 4 - top), 17, colours.ink)
    else:
        canvas.text(button.label, label, _LABEL_SIZES[button.style], colours.ink)


def _colours_of(button: Button, look: theme.Look) -> _Colours:
    if not button.enabled:
        return _Colours(look.shade(0.42), look.shade(0.34), theme.FAINT)
    if button.style == "plain":
        return _Colours(look.shade(0.82), look.shade(0.52), theme.CREAM)
    return _STYLE_COLOURS[button.style]


def _paint_emblem(canvas: Canvas, button: Button, box: Box, colours: _Colours) -> None:
    """Paint the tiles, the sign or the counter that a button has above its label."""
    room = Box.around((box.centre_x, box.y + 31), box.w, 40)
    paint_groups(canvas, [button.tiles], room, 26, centred=True)
    if button.counter:
        _paint_counter(canvas, box, button.counter)
    if button.sign:
        disc = Box.around(room.centre, 40, 40)
        canvas.slab(disc, 20, colours.ink)
        canvas.text(button.sign, disc, 26, colours.bottom)


def _paint_counter(canvas: Canvas, button: Box, count: Count) -> None:
    box = Box(button.x + 4, button.y + 4, button.w - 8, 52 if count.note else 42)
    canvas.slab(box, 8, _COUNTER_GROUND)
    figure = box._replace(y=box.y + 2, h=25 if count.note else 34)
    canvas.text(count.text, figure, 20, theme.GREEN if count.enough else theme.CREAM)
    if count.note:
        note_ink = theme.GREEN if count.note_is_good else theme.MUTED
        canvas.text(count.note, figure._replace(y=figure.bottom, h=17), 13, note_ink)
    if count.share:
        bar = Box(box.x + 6, box.bottom - 7, (box.w - 12) * count.share, 3)
        canvas.slab(bar, 1.5, theme.GREEN if count.enough else theme.GOLD)


def paint_panel(canvas: Canvas, box: Box) -> None:
    canvas.cover(box)
    canvas.halo(box.moved(0, 6), 20, (0, 0, 0, 150), 24)
    canvas.slab(box, 20, theme.PANEL_EDGE)
    canvas.slab(box.inset(1.5), 18.5, canvas.look.shade(0.36), canvas.look.shade(0.18))


def paint_teacher(canvas: Canvas, text: str, text_height: float, size: float, mood: Mood) -> None:
    """Paint the teacher's card. Whatever room the text leaves below it is for buttons."""
    card = TEACHER_CARD
    paint_panel(canvas, card)
    paint_portrait(canvas, Box(card.x + 16, card.centre_y - 43, 86, 86), "teacher", mood)
    room = Box(card.x + 116, card.y + 8, card.w - 132, text_height)
    canvas.text(text, room, size, theme.CREAM, "left")


def paint_mark(canvas: Canvas, first: Pose, last: Pose) -> None:
    """Paint the green bar under a finished meld, given its first and last tile."""
    left = first.box.x + 3
    thickness = first.width / 11
    bar = Box(left, first.box.bottom + thickness * 0.8, last.box.right - 3 - left, thickness)
    canvas.slab(bar, 3, theme.GREEN)


def paint_pill(canvas: Canvas, text: str, room: Box, size: float, colour: Colour) -> None:
    """Paint a text on a dark ground that is only as large as it must be."""
    room = room.inset(18, 3)
    ground = canvas.text_box(text, room, size).inset(-18, -5)
    canvas.slab(ground, 17, theme.DEEP_SHADE)
    canvas.text(text, room, size, colour)


def paint_progress(canvas: Canvas, bar: Box, share: float, ground: Colour = theme.RULE) -> None:
    """Paint a progress bar. With nothing done, its gold part is a dot."""
    canvas.slab(bar, bar.h / 2, ground)
    canvas.slab(bar._replace(w=bar.h + (bar.w - bar.h) * share), bar.h / 2, theme.GOLD)


def paint_legend_entry(canvas: Canvas, cell: Box, name: str, colour: Colour) -> None:
    canvas.slab(Box(cell.x, cell.y + 11, 16, 6), 3, colour)
    canvas.text(name, cell._replace(x=cell.x + 21, w=cell.w - 21), 16, colour, "left")


def row_poses(groups: Groups, box: Box, width: float, centred: bool = False) -> list[Pose]:
    """Return poses for a row of tiles with gaps between groups, smaller if the box is too short."""
    offsets: list[float] = []  # Each tile's left edge, in tile widths.
    for group in filter(None, groups):
        start = offsets[-1] + _GROUP_STEP if offsets else 0
        offsets += [start + _TILE_STEP * place for place in range(len(group))]
    length = max(offsets, default=0) + 1
    width = min(width, box.w / length)
    left = box.centre_x - length * width / 2 if centred else box.x
    return [Pose(left + (offset + 0.5) * width, box.centre_y, width) for offset in offsets]


def paint_groups(
    canvas: Canvas, groups: Groups, box: Box, width: float, centred: bool = False
) -> Sequence[Pose]:
    """Paint a row of tiles as `row_poses` places them, and return their poses."""
    poses = row_poses(groups, box, width, centred)
    for face, pose in zip(chain(*groups), poses, strict=True):
        canvas.tile(face, pose)
    return poses
