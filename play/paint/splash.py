"""The title picture. It needs no engine, so it can show while that is still being imported."""

from math import sin

from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.table.layout import Pose


def paint_splash(canvas: Canvas, seconds: float = 0.0) -> None:
    canvas.layer("table", "bare", canvas.felt)
    canvas.text("OKEY", Box(340, 170, 600, 100), 76, theme.GOLD)
    for i, tile in enumerate(("R7", "Y7", "B7", "K7", "J")):
        hop = max(0.0, sin(seconds * 3 - i * 0.6)) * 14
        canvas.tile(tile, Pose(472 + 84 * i, 360 - hop, 76))
