"""This module paints what is said at the table: an opponent's bubble, and the coach's advice."""

from collections.abc import Sequence

from play.assets import theme
from play.assets.wording import Words
from play.table.geometry import Box
from play.table.layout import Layout, Pose
from play.table.scene import Advice, Speech
from play.ui.paint.canvas import Canvas

_ADVICE_GROUND = (6, 14, 18, 225)
_ADVICE_SIZES = (17, 14)  # A text may shrink a little from either size.
_WAITING_HEIGHT = 33
_WAITING_LABEL_WIDTH = 92
_WAITING_TILE_WIDTH = 22
_WAITING_PITCH = 38


def paint_speech(canvas: Canvas, layout: Layout, speech: Speech) -> None:
    """Paint a bubble in the speaker's colour, with a dot that trails toward their name plate."""
    bubble = layout.bubbles[speech.chair]
    plate = layout.plates[speech.chair]
    colour = theme.CHAIR_COLOURS[speech.chair]
    nearest_x = max(bubble.x, min(bubble.right, plate.centre_x))
    nearest_y = max(bubble.y, min(bubble.bottom - 14, plate.centre_y))
    canvas.slab(Box.around((nearest_x, nearest_y), 14, 14), 7, colour)
    canvas.slab(bubble, 14, theme.WHITE, theme.CREAM)
    canvas.ring(bubble, 14, colour, 2.5)
    canvas.text(speech.text, bubble.inset(6, 3), 16, theme.DARK)


def paint_advice(canvas: Canvas, words: Words, card: Box, advice: Advice) -> None:
    """Paint a hint on its card, and below it the tiles that the rack is then waiting for."""
    canvas.slab(card, 12, _ADVICE_GROUND)
    canvas.ring(card, 12, theme.SKY, 1.5)
    room = card.inset(10, 2)
    if advice.waiting_for:
        room = room._replace(h=room.h - _WAITING_HEIGHT)
        strip = room._replace(y=room.bottom, h=_WAITING_HEIGHT)
        _paint_waiting(canvas, words, strip, advice.waiting_for)
    fitting_sizes = (size for size in _ADVICE_SIZES if canvas.fits(advice.text, room, size))
    canvas.text(advice.text, room, next(fitting_sizes, _ADVICE_SIZES[-1]), theme.GOLD)


def _paint_waiting(
    canvas: Canvas, words: Words, strip: Box, waiting_for: Sequence[tuple[str, int]]
) -> None:
    """Paint each tile with its count of unseen copies. Of too many, the last are only counted."""
    max_cells = int((strip.w - _WAITING_LABEL_WIDTH) / _WAITING_PITCH)
    shown = waiting_for if len(waiting_for) <= max_cells else waiting_for[: max_cells - 1]
    width = _WAITING_LABEL_WIDTH + _WAITING_PITCH * min(max_cells, len(waiting_for))
    label = Box(strip.centre_x - width / 2, strip.y, _WAITING_LABEL_WIDTH - 6, strip.h)
    canvas.text(words("waiting_for"), label, 13, theme.MUTED, "right")
    cell = strip._replace(x=label.x + _WAITING_LABEL_WIDTH, w=_WAITING_PITCH)
    for face, unseen in shown:
        canvas.tile(
            face, Pose(cell.x + _WAITING_TILE_WIDTH / 2, cell.centre_y, _WAITING_TILE_WIDTH)
        )
        count = cell._replace(x=cell.x + _WAITING_TILE_WIDTH + 1, w=12).moved(0, 6)
        canvas.text(str(unseen), count, 13, theme.CREAM, "left")
        cell = cell.moved(_WAITING_PITCH, 0)
    if len(shown) < len(waiting_for):
        canvas.text(f"+{len(waiting_for) - len(shown)}", cell, 15, theme.MUTED)
