"""This module paints the review's graph: how far each player was from finishing, turn by turn."""

from collections.abc import Sequence
from typing import NamedTuple

from play.assets import theme
from play.table.geometry import Box, Point
from play.table.layout import CHAIRS, OWN_CHAIR
from play.ui.paint.canvas import Canvas
from play.ui.paint.widgets import paint_legend_entry

_MAX_TURN_TICKS = 9
_MAX_DISTANCE_TICKS = 12
_LINE_SPREAD = 4  # Players at one distance get parallel lines, so that none hides another.


class _Plot(NamedTuple):
    box: Box
    last_turn: int
    max_distance: int

    def x(self, turn: int) -> float:
        return self.box.x + self.box.w * turn / self.last_turn

    def y(self, distance: int) -> float:
        return self.box.bottom - self.box.h * distance / self.max_distance

    def point(self, turn: int, distance: int, chair: int) -> Point:
        middle_chair = (len(CHAIRS) - 1) / 2
        return self.x(turn), self.y(distance) + (chair - middle_chair) * _LINE_SPREAD


def paint_race(
    canvas: Canvas,
    box: Box,
    distances: Sequence[Sequence[int]],
    names: Sequence[str],
    marked_turns: Sequence[int],
    axis_label: str,
) -> None:
    """Paint each chair's distances, with a red dot on the player's at each marked turn."""
    plot = _Plot(
        Box(box.x + 48, box.y + 84, box.w - 72, box.h - 158),
        last_turn=max(1, *(len(line) - 1 for line in distances)),
        max_distance=max(1, *(max(line) for line in distances)),
    )
    canvas.slab(box, 14, theme.GLINT)
    _paint_axes(canvas, plot)
    canvas.text(axis_label, plot.box._replace(y=box.bottom - 36, h=26), 16, theme.MUTED)
    legend_rows = plot.box._replace(y=box.y + 8, h=52).rows(2, gap=0)
    legend = [cell for row in legend_rows for cell in row.columns(2)]
    for chair in reversed(CHAIRS):  # The player's own line comes last, and so lies on top.
        colour = theme.CHAIR_COLOURS[chair]
        points = [plot.point(turn, value, chair) for turn, value in enumerate(distances[chair])]
        canvas.line(points, colour, 4 if chair == OWN_CHAIR else 2)
        canvas.slab(Box.around(points[-1], 11, 11), 6, colour)
        paint_legend_entry(canvas, legend[chair], names[chair], colour)
    own_distances = distances[OWN_CHAIR]
    for marked_turn in marked_turns:
        turn = min(marked_turn, len(own_distances) - 1)
        dot = Box.around(plot.point(turn, own_distances[turn], OWN_CHAIR), 18, 18)
        canvas.slab(dot, 9, theme.RED)
        canvas.ring(dot, 9, theme.WHITE, 2)


def _paint_axes(canvas: Canvas, plot: _Plot) -> None:
    box = plot.box
    for distance in range(0, plot.max_distance + 1, 1 + plot.max_distance // _MAX_DISTANCE_TICKS):
        y = plot.y(distance)
        canvas.slab(Box(box.x, y, box.w, 1), 0, theme.RULE)
        canvas.text(str(distance), Box(box.x - 42, y - 12, 28, 24), 16, theme.MUTED, "right")
    for turn in range(0, plot.last_turn + 1, 1 + plot.last_turn // _MAX_TURN_TICKS):
        canvas.text(str(turn), Box.around((plot.x(turn), box.bottom + 26), 34, 24), 16, theme.MUTED)
