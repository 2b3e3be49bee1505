"""Confetti for a win, and sparks where an okey is slammed down."""

from math import cos, sin, tau
from random import Random

from play.geometry import STAGE, Point
from play.paint import theme
from play.paint.canvas import Canvas

CONFETTI_SECONDS = 2.6
SPARK_SECONDS = 0.5
_PIECES = 90
_SPARKS = 20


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


def paint_sparks(canvas: Canvas, centre: Point, seconds: float) -> None:
    if not 0 <= seconds < SPARK_SECONDS:
        return
    left = 1 - seconds / SPARK_SECONDS
    for spark in range(_SPARKS):
        turn, reach = tau * spark / _SPARKS, 50 + (1 - left**2) * (110 + 70 * (spark % 2))
        ends = (reach, reach + 46 * left)
        line = [(centre[0] + end * cos(turn), centre[1] + end * sin(turn)) for end in ends]
        canvas.line(line, theme.GOLD if spark % 2 else theme.WHITE, 1 + 7 * left)
