"""This module paints confetti for a win, and sparks where an okey is slammed down.

Both follow from the time alone, so nothing is kept between frames.
"""

from math import cos, sin, tau
from random import Random

from play.assets import theme
from play.table.geometry import STAGE, Point
from play.ui.paint.canvas import Canvas

CONFETTI_SECONDS = 2.6
SPARK_SECONDS = 0.5
_CONFETTI_COUNT = 90
_SPARK_COUNT = 20


def paint_confetti(canvas: Canvas, seconds: float) -> None:
    if seconds >= CONFETTI_SECONDS:
        return
    chance = Random(0)  # Every frame draws the same numbers for each piece.
    for piece in range(_CONFETTI_COUNT):
        start_x = chance.uniform(0, STAGE.w)
        start_angle = chance.uniform(0, 7)
        speed = chance.uniform(520, 760)
        start_y = -chance.uniform(20, 520)
        angle = start_angle + 6 * seconds
        x = start_x + 26 * sin(angle / 2)  # A piece sways as it spins.
        y = start_y + speed * seconds
        dx = 8 * cos(angle)
        dy = 8 * sin(angle)
        colour = theme.CHAIR_COLOURS[piece % len(theme.CHAIR_COLOURS)]
        canvas.line([(x - dx, y - dy), (x + dx, y + dy)], colour, 7)


def paint_sparks(canvas: Canvas, centre: Point, seconds: float) -> None:
    """Paint rays that fly outward and thin out. Every second ray is gold, and flies further."""
    if not 0 <= seconds < SPARK_SECONDS:
        return
    x, y = centre
    life_left = 1 - seconds / SPARK_SECONDS
    for spark in range(_SPARK_COUNT):
        is_gold = spark % 2 == 1
        angle = tau * spark / _SPARK_COUNT
        inner = 50 + (1 - life_left**2) * (180 if is_gold else 110)
        outer = inner + 46 * life_left
        ends = [(x + reach * cos(angle), y + reach * sin(angle)) for reach in (inner, outer)]
        canvas.line(ends, theme.GOLD if is_gold else theme.WHITE, 1 + 7 * life_left)
