"""The review's graph: how far each player was from finishing, turn by turn."""

from collections.abc import Sequence

from play.geometry import Box, Point
from play.paint import theme
from play.paint.canvas import Canvas

_MOST_TICKS = 9
_SPREAD = 4  # Players at one distance get parallel lines, so that none hides another.


def paint_race(
    canvas: Canvas,
    box: Box,
    distances: Sequence[Sequence[int]],
    names: Sequence[str],
    marked_turns: Sequence[int],
    axis: str,
) -> None:
    """`distances` and `names` are by chair. The marked turns are chair 0's."""
    canvas.slab(box, 14, theme.GLINT)
    plot = Box(box.x + 48, box.y + 84, box.w - 72, box.h - 158)
    turns = max(1, max(map(len, distances)) - 1)
    furthest = max(1, *map(max, distances))

    def at(turn: int, distance: int, chair: float = 1.5) -> Point:
        y = plot.bottom - plot.h * distance / furthest + (chair - 1.5) * _SPREAD
        return plot.x + plot.w * turn / turns, y

    for distance in range(0, furthest + 1, 1 + furthest // 12):
        y = at(0, distance)[1]
        canvas.slab(Box(plot.x, y, plot.w, 1), 0, theme.RULE)
        canvas.text(str(distance), Box(box.x + 6, y - 12, 28, 24), 16, theme.MUTED, "right")
    for turn in range(0, turns + 1, 1 + turns // _MOST_TICKS):
        tick = Box.around((at(turn, 0)[0], plot.bottom + 26), 34, 24)
        canvas.text(str(turn), tick, 16, theme.MUTED)
    canvas.text(axis, Box(plot.x, box.bottom - 36, plot.w, 26), 16, theme.MUTED)
    legend = [
        cell for y in (8, 34) for cell in Box(box.x + 48, box.y + y, box.w - 72, 26).columns(2)
    ]
    for chair in reversed(range(len(names))):
        colour, cell = theme.CHAIR_COLOURS[chair], legend[chair]
        points = [at(turn, distance, chair) for turn, distance in enumerate(distances[chair])]
        canvas.line(points, colour, 2 if chair else 4)
        canvas.slab(Box.around(points[-1], 11, 11), 6, colour)
        canvas.slab(Box(cell.x, cell.y + 11, 16, 6), 3, colour)
        canvas.text(names[chair], cell._replace(x=cell.x + 21, w=cell.w - 21), 16, colour, "left")
    for turn in marked_turns:
        turn = min(turn, len(distances[0]) - 1)
        spot = Box.around(at(turn, distances[0][turn], 0), 18, 18)
        canvas.slab(spot, 9, theme.RED)
        canvas.ring(spot, 9, theme.WHITE, 2)
