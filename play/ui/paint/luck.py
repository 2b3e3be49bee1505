"""This module paints the graphs of luck: chances through a hand, and results over time."""

from collections.abc import Callable, Sequence
from math import ceil, floor

from play.assets import theme
from play.table.geometry import Box, Point
from play.table.layout import OWN_CHAIR
from play.ui.paint.canvas import Canvas
from play.ui.paint.widgets import paint_legend_entry

_ROUND_STEPS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 2000)
_MAX_STEPS_ON_AXIS = 6


def paint_axis(
    canvas: Canvas, plot: Box, values: Sequence[float], label: Callable[[float], str]
) -> Callable[[float], float]:
    """Rule a plot at round numbers that span the values. Return the function from a value to y."""
    span = max(values) - min(values)
    wide_enough = (step for step in _ROUND_STEPS if span / step <= _MAX_STEPS_ON_AXIS)
    step = next(wide_enough, _ROUND_STEPS[-1])
    low = step * floor(min(values) / step)
    high = max(low + step, step * ceil(max(values) / step))

    def y_of(value: float) -> float:
        return plot.bottom - plot.h * (value - low) / (high - low)

    for tick in range(low, high + 1, step):
        y = y_of(tick)
        canvas.slab(Box(plot.x, y, plot.w, 1), 0, theme.RULE)
        canvas.text(label(tick), Box(plot.x - 66, y - 12, 58, 24), 16, theme.MUTED, "right")
    return y_of


def paint_chances(
    canvas: Canvas,
    box: Box,
    lines: Sequence[Sequence[float]],
    names: Sequence[str],
    marked: Sequence[int],
    label: Callable[[float], str],
) -> None:
    """Paint a line for each side, and number the marked points of the player's own line."""
    plot = Box(box.x + 74, box.y + 58, box.w - 104, box.h - 104)
    y_of = paint_axis(canvas, plot, [0, *(value for line in lines for value in line)], label)

    def points_of(line: Sequence[float]) -> list[Point]:
        last = len(line) - 1
        return [(plot.x + plot.w * index / last, y_of(value)) for index, value in enumerate(line)]

    legend = Box(plot.x, box.y + 12, plot.w, 26).columns(len(names))
    for side in reversed(range(len(names))):  # The player's own line comes last, and lies on top.
        colour = theme.CHAIR_COLOURS[side]
        canvas.line(points_of(lines[side]), colour, 4 if side == OWN_CHAIR else 2)
        paint_legend_entry(canvas, legend[side], names[side], colour)
    own_points = points_of(lines[OWN_CHAIR])
    for number, index in enumerate(marked, start=1):
        spot = Box.around(own_points[index], 24, 24)
        canvas.cover(spot)
        paint_number(canvas, spot, number)


def paint_number(canvas: Canvas, spot: Box, number: int) -> None:
    """Paint a number on a disc."""
    canvas.slab(spot, spot.h / 2, theme.CREAM)
    canvas.text(str(number), spot, 16, theme.DARK)
