"""Buttons, panels and rows of tiles, as every screen shows them."""

from collections.abc import Sequence

from play.buttons import Button, Count
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.portraits import Mood, paint_portrait
from play.paint.theme import Colour
from play.table.layout import Pose

CARD = Box(270, 54, 740, 152)  # Where the teacher speaks, over the far side of the table.
_STYLES: dict[str, tuple[Colour, Colour, Colour]] = {
    "primary": ((255, 220, 112), (236, 164, 40), theme.DARK),
    "chosen": ((250, 243, 224), (226, 212, 176), theme.DARK),
    "quiet": (theme.SHADE, theme.SHADE, theme.CREAM),
}


def paint_button(
    canvas: Canvas, button: Button, *, hovered: bool, pressed: bool, focused: bool
) -> None:
    shade = canvas.look.shade
    top, bottom, ink = _STYLES.get(button.style, (shade(0.82), shade(0.52), theme.CREAM))
    if not button.enabled:
        top, bottom, ink = shade(0.42), shade(0.34), theme.FAINT
    box = button.box.moved(0, 1.5 if pressed else 0)
    if button.enabled and button.style != "quiet":
        canvas.slab(button.box.moved(0, 3), 11, (0, 12, 8, 110))
    canvas.slab(box, 11, top, bottom)
    canvas.ring(box, 11, theme.RULE if button.enabled else theme.GLINT, 1)
    if hovered and button.enabled:
        canvas.slab(box, 11, (255, 255, 255, 34))
    if focused:
        canvas.ring(box.inset(-4), 14, theme.WHITE, 2.5)
    label = box.inset(9 if box.w > 60 else 4, 2)
    size = 17 if button.style == "quiet" else 22 if button.style == "primary" else 19
    if button.tiles or button.sign or button.counter:
        picture = Box.around((box.centre[0], box.y + 31), box.w, 40)
        paint_groups(canvas, [button.tiles], picture, 26, centred=True)
        label, size = Box(label.x, box.bottom - 48, label.w, 44), 17
    if button.counter:
        _paint_count(canvas, Box(box.x + 4, box.y + 8, box.w - 8, 38), button.counter)
    if button.sign:
        disc = Box.around(picture.centre, 40, 40)
        canvas.slab(disc, 20, ink)
        canvas.text(button.sign, disc, 26, bottom)
    canvas.text(button.label, label, size, ink)


def _paint_count(canvas: Canvas, box: Box, count: Count) -> None:
    canvas.slab(box, 8, (6, 14, 18, 225))
    canvas.text(count.text, box._replace(h=32), 20, theme.GREEN if count.enough else theme.CREAM)
    if count.share:
        bar = Box(box.x + 6, box.bottom - 7, (box.w - 12) * count.share, 3)
        canvas.slab(bar, 1.5, theme.GREEN if count.enough else theme.GOLD)


def paint_panel(canvas: Canvas, box: Box) -> None:
    canvas.cover(box)
    canvas.halo(box.moved(0, 6), 20, (0, 0, 0, 150), 24)
    canvas.slab(box, 20, theme.PANEL_EDGE)
    canvas.slab(box.inset(1.5), 18.5, canvas.look.shade(0.36), canvas.look.shade(0.18))


def paint_card(canvas: Canvas, mood: Mood) -> None:
    paint_panel(canvas, CARD)
    paint_portrait(canvas, Box(CARD.x + 16, CARD.centre[1] - 43, 86, 86), "teacher", mood)


def paint_mark(canvas: Canvas, first: Pose, last: Pose) -> None:
    """The bar under a finished meld."""
    left, thickness = first.box.x + 3, first.width / 11
    bar = Box(left, first.box.bottom + thickness * 0.8, last.box.right - 3 - left, thickness)
    canvas.slab(bar, 3, theme.GREEN)


def paint_pill(canvas: Canvas, text: str, room: Box, size: float, colour: Colour) -> None:
    """Text on a dark ground that is only as large as it must be. It may grow up by a line."""
    room = room.inset(18, 3)
    if not canvas.fits(text, room, size):
        room = room._replace(y=room.y - size, h=room.h + size)
    ground = canvas.text_box(text, room, size).inset(-18, -5)
    canvas.slab(ground, 17, theme.DEEP_SHADE)
    canvas.text(text, room, size, colour)


def row_poses(
    groups: Sequence[Sequence[str]], box: Box, width: float, centred: bool = False
) -> list[Pose]:
    """A row of tiles with a gap between groups, made smaller if the box is too short."""
    steps: list[float] = []
    span = 0.0
    for group in filter(None, groups):
        steps += [span + 1.05 * i for i in range(len(group))]
        span = steps[-1] + 1.45
    span = max(1.0, span - 0.45)
    width = min(width, box.w / span)
    left = box.centre[0] - span * width / 2 if centred else box.x
    return [Pose(left + (step + 0.5) * width, box.centre[1], width) for step in steps]


def paint_groups(
    canvas: Canvas, groups: Sequence[Sequence[str]], box: Box, width: float, centred: bool = False
) -> list[Pose]:
    poses = row_poses(groups, box, width, centred)
    for face, pose in zip((face for group in groups for face in group), poses, strict=True):
        canvas.tile(face, pose)
    return poses
