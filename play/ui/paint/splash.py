"""This module paints the title picture. It needs no engine, so it shows while that is imported."""

from math import sin

from play.assets import theme
from play.table.geometry import Box
from play.table.layout import Pose
from play.ui.paint.canvas import Canvas

_TITLE = Box(340, 170, 600, 100)
_TILES = ("R7", "Y7", "B7", "K7", "J")
_FIRST_TILE = Pose(472, 360, 76)
_HOP_HEIGHT = 14


def paint_splash(canvas: Canvas, seconds: float = 0.0) -> None:
    canvas.layer("table", "bare", canvas.felt)
    canvas.text("OKEY", _TITLE, 76, theme.GOLD)
    for place, tile in enumerate(_TILES):
        hop = _HOP_HEIGHT * max(0.0, sin(seconds * 3 - place * 0.6))  # A wave runs along the row.
        canvas.tile(tile, _FIRST_TILE._replace(x=_FIRST_TILE.x + 84 * place, y=_FIRST_TILE.y - hop))
