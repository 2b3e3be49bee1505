"""This module holds the window's colours, and the look of each table."""

from typing import Literal, NamedTuple

Colour = tuple[int, ...]  # Red, green, blue and perhaps opacity, each from 0 to 255.
Mood = Literal["calm", "glad", "glum"]  # The look on a portrait's face.

_NEARLY_BLACK = (12, 16, 22)


class Motif(NamedTuple):
    """The star that is woven into the felt."""

    points: int
    waist: float  # The inner radius, as a share of the outer one.


class Look(NamedTuple):
    """One of the tables that the player can choose from."""

    felt: Colour
    wood: Colour
    motif: Motif

    def shade(self, light: float) -> Colour:
        """Return a colour for panels and buttons, from nearly black at 0 to the felt's at 1."""
        channels = zip(_NEARLY_BLACK, self.felt, strict=True)
        return tuple(round(dark + (felt - dark) * light) for dark, felt in channels)


TABLES = {
    "coffeehouse": Look(felt=(30, 122, 86), wood=(176, 116, 62), motif=Motif(8, 0.765)),
    "seaside": Look(felt=(28, 108, 152), wood=(208, 164, 108), motif=Motif(32, 1.0)),
    "palace": Look(felt=(138, 38, 54), wood=(138, 82, 50), motif=Motif(12, 0.72)),
    "night": Look(felt=(62, 66, 96), wood=(150, 104, 70), motif=Motif(4, 0.42)),
}

# These colours are for text and marks.
WHITE = (255, 255, 255)
CREAM = (250, 243, 224)
MUTED = (196, 206, 202)
FAINT = (140, 150, 150)
DARK = (42, 30, 10)
GOLD = (255, 206, 84)
GREEN = (96, 240, 120)
SKY = (90, 226, 255)
CORAL = (255, 150, 130)
RED = (240, 70, 60)

# These translucent colours darken a card, lighten a card, and rule a line.
SHADE = (0, 8, 10, 70)
DEEP_SHADE = (6, 14, 18, 185)
GLINT = (255, 255, 255, 20)
RULE = (255, 255, 255, 44)

TAKE_FRAME = GREEN  # This frames the discard that the player may take.
PANEL_EDGE = (150, 126, 66)
# A numeral has the ink of its tile's colour, and a false joker's star is green.
INKS = {"R": (208, 28, 36), "Y": (214, 140, 0), "B": (16, 96, 204), "K": (28, 28, 34)}
STAR_INK = (14, 122, 72)
CHAIR_COLOURS = (GOLD, (255, 138, 116), (120, 196, 255), (208, 164, 255))
