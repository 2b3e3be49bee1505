"""Confetti for a win."""

from math import cos, sin
from random import Random

from play.geometry import STAGE
from play.paint import theme
from play.paint.canvas import Canvas

CONFETTI_SECONDS = 2.6
_PIECES = 90


def paint_confetti(canvas: Canvas, seconds: float) -> None:
    """A function of the time alone, so there is nothing to keep between frames."""
    if seconds >= CONFETTI_SECONDS:
        return
    chance = Random(0)
    for piece in range(_PIECES):
        x, phase = chance.uniform(0, STAGE.w), chance.uniform(0, 7)
        y = chance.uniform(520, 760) * seconds - chance.uniform(20, 520)
        turn = phase + 6 * seconds
        x += 26 * sin(turn / 2)
        dx, dy = 8 * cos(turn), 8 * sin(turn)
        canvas.line([(x - dx, y - dy), (x + dx, y + dy)], theme.CHAIR_COLOURS[piece % 4], 7)
