"""`Typeface` sets a line of text in which a name may be written from right to left.

SDL shapes a whole string in one direction and one script. The window's languages run from left to
right, so each stretch of Hebrew, Arabic or N'Ko, which the font also has, is set on its own.
"""

import re
from collections.abc import Iterator

import pygame

from play.assets.theme import Colour
from play.ui.paint import shapes

# The keys are the scripts' ISO 15924 codes. Arabic digits are left out: they run left to right.
_RIGHT_TO_LEFT_LETTERS = {
    "Hebr": "[\u0590-\u05ff\ufb1d-\ufb4f]",
    "Arab": "[\u0600-\u065f\u066e-\u06ef\u06fa-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc]",
    "Nkoo": "[\u07c0-\u07ff]",
}
# A stretch takes in the spaces and marks between its letters, so that a name stays in one piece.
_RIGHT_TO_LEFT_STRETCH = re.compile(
    "|".join(
        f"(?P<{script}>{letter}(?:[ '\".-]*{letter})*)"
        for script, letter in _RIGHT_TO_LEFT_LETTERS.items()
    )
)


class Typeface:
    """The window's font at one size."""

    def __init__(self, pixels: int) -> None:
        self._pixels = pixels
        self._plain_font = shapes.load_font(pixels)
        self._right_to_left_fonts: dict[str, pygame.Font] = {}
        self.height = self._plain_font.get_height()

    def width_of(self, text: str) -> int:
        return sum(font.size(stretch)[0] for stretch, font in self._stretches(text))

    def render(self, text: str, colour: Colour) -> pygame.Surface:
        images = [font.render(stretch, True, colour) for stretch, font in self._stretches(text)]
        if len(images) == 1:
            return images[0]
        width = sum(image.width for image in images)
        line = shapes.blank((width, max(image.height for image in images)))
        left = 0
        for image in images:
            line.blit(image, (left, 0))
            left += image.width
        return line

    def _stretches(self, text: str) -> Iterator[tuple[str, pygame.Font]]:
        """Yield the parts of a line from left to right, each with the font that sets it."""
        position = 0
        for found in _RIGHT_TO_LEFT_STRETCH.finditer(text):
            yield text[position : found.start()], self._plain_font
            yield found.group(), self._right_to_left_font(str(found.lastgroup))
            position = found.end()
        yield text[position:], self._plain_font

    def _right_to_left_font(self, script: str) -> pygame.Font:
        if script not in self._right_to_left_fonts:
            font = shapes.load_font(self._pixels)
            font.set_script(script)
            font.set_direction(pygame.DIRECTION_RTL)
            self._right_to_left_fonts[script] = font
        return self._right_to_left_fonts[script]
