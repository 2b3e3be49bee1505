"""The window's colours."""

from typing import NamedTuple

Colour = tuple[int, ...]


class Look(NamedTuple):
    """One of the tables to choose from."""

    felt: Colour
    wood: Colour
    motif: tuple[int, float]  # The star woven into the felt: its points, and its waist.

    def shade(self, light: float) -> Colour:
        """For panels and buttons: from nearly black at 0 to the felt's own colour at 1."""
        return tuple(round(a + (b - a) * light) for a, b in zip(_NIGHT, self.felt, strict=True))


_NIGHT = (12, 16, 22)
TABLES = {
    "coffeehouse": Look((30, 122, 86), (176, 116, 62), (8, 0.765)),
    "seaside": Look((28, 108, 152), (208, 164, 108), (32, 1.0)),
    "palace": Look((138, 38, 54), (138, 82, 50), (12, 0.72)),
    "night": Look((62, 66, 96), (150, 104, 70), (4, 0.42)),
}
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
SHADE = (0, 8, 10, 70)
DEEP_SHADE = (6, 14, 18, 185)
GLINT = (255, 255, 255, 20)
RULE = (255, 255, 255, 44)
PANEL_EDGE = (150, 126, 66)
INKS = {"R": (208, 28, 36), "Y": (214, 140, 0), "B": (16, 96, 204), "K": (28, 28, 34)}
STAR_INK = (14, 122, 72)
CHAIR_COLOURS = (GOLD, (255, 138, 116), (120, 196, 255), (208, 164, 255))
