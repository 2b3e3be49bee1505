"""The graphs of luck: each player's chances through a hand, and results over time."""

from collections.abc import Callable, Sequence
from math import ceil, floor

from play.geometry import Box, Point
from play.paint import theme
from play.paint.canvas import Canvas

_STEPS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 2000)


def paint_axis(
    canvas: Canvas, plot: Box, values: Sequence[float], label: Callable[[float], str]
) -> Callable[[float], float]:
    """Rule the plot at round numbers that span the values. Returns the height of a value."""
    step = next((s for s in _STEPS if (max(values) - min(values)) / s <= 6), _STEPS[-1])
    low = step * floor(min(values) / step)
    high = max(low + step, step * ceil(max(values) / step))

    def height(value: float) -> float:
        return plot.bottom - plot.h * (value - low) / (high - low)

    for tick in range(low, high + 1, step):
        canvas.slab(Box(plot.x, height(tick), plot.w, 1), 0, theme.RULE)
        canvas.text(
            label(tick), Box(plot.x - 66, height(tick) - 12, 58, 24), 16, theme.MUTED, "right"
        )
    return height


def paint_chances(
    canvas: Canvas,
    box: Box,
    lines: Sequence[Sequence[float]],
    names: Sequence[str],
    marked: Sequence[int],
    label: Callable[[float], str],
) -> None:
    """`lines` and `names` are by side. The marked points of the player's own line are numbered."""
    plot = Box(box.x + 74, box.y + 58, box.w - 104, box.h - 104)
    height = paint_axis(canvas, plot, [0, *(value for line in lines for value in line)], label)

    def at(line: Sequence[float], point: int) -> Point:
        return plot.x + plot.w * point / (len(line) - 1), height(line[point])

    legend = Box(plot.x, box.y + 12, plot.w, 26).columns(len(names))
    for chair in reversed(range(len(names))):
        colour, cell, line = theme.CHAIR_COLOURS[chair], legend[chair], lines[chair]
        canvas.line([at(line, point) for point in range(len(line))], colour, 2 if chair else 4)
        canvas.slab(Box(cell.x, cell.y + 11, 16, 6), 3, colour)
        canvas.text(names[chair], cell._replace(x=cell.x + 21, w=cell.w - 21), 16, colour, "left")
    for number, point in enumerate(marked, start=1):
        spot = Box.around(at(lines[0], point), 24, 24)
        canvas.cover(spot)
        paint_number(canvas, spot, number)


def paint_number(canvas: Canvas, spot: Box, number: int) -> None:
    canvas.slab(spot, spot.h / 2, theme.CREAM)
    canvas.text(str(number), spot, 16, theme.DARK)
