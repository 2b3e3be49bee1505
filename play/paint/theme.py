"""The window's colours."""

from typing import NamedTuple

Colour = tuple[int, ...]


class Look(NamedTuple):
    """One of the tables to choose from."""

    felt: Colour
    wood: Colour


TABLES = {
    "coffeehouse": Look((30, 122, 86), (176, 116, 62)),
    "seaside": Look((28, 104, 150), (204, 160, 104)),
    "palace": Look((134, 36, 52), (132, 78, 48)),
    "night": Look((58, 62, 88), (150, 104, 70)),
}
FELT, WOOD = TABLES["coffeehouse"]
WHITE = (255, 255, 255)
CREAM = (250, 243, 224)
MUTED = (176, 202, 190)
FAINT = (120, 152, 140)
DARK = (42, 30, 10)
GOLD = (255, 206, 84)
GREEN = (96, 240, 120)
SKY = (90, 226, 255)
CORAL = (255, 150, 130)
RED = (240, 70, 60)
SHADE = (0, 20, 12, 70)
DEEP_SHADE = (4, 24, 18, 185)
GLINT = (255, 255, 255, 20)
RULE = (255, 255, 255, 44)
PANEL = (20, 54, 46)
PANEL_FOOT = (12, 36, 32)
PANEL_EDGE = (150, 126, 66)
INKS = {"R": (208, 28, 36), "Y": (214, 140, 0), "B": (16, 96, 204), "K": (28, 28, 34)}
STAR_INK = (14, 122, 72)
CHAIR_COLOURS = (GOLD, (255, 138, 116), (120, 196, 255), (208, 164, 255))
