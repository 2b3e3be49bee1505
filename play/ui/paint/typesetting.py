"""`Typesetter` fits a text into a box: it wraps it, shrinks it a little, and at last cuts it."""

from typing import Literal, NamedTuple

from pygame import Surface

from play.assets.theme import Colour
from play.ui.paint import shapes
from play.ui.paint.typeface import Typeface

Align = Literal["left", "centre", "right"]
_SHARE_OF_SLACK_ON_LEFT = {"left": 0, "centre": 0.5, "right": 1}
_MAX_TEXT_CHARS = 1200
_MIN_FONT_PIXELS = 4
_MIN_SHRINK = 0.8
_LINE_SPACING = 1.26


class SetText(NamedTuple):
    image: Surface
    is_clipped: bool


class Typesetter:
    """The typesetter keeps a typeface of each size that it has used. All sizes are in pixels."""

    def __init__(self) -> None:
        self._typefaces: dict[int, Typeface] = {}

    def set(self, text: str, room: shapes.Size, size: int, colour: Colour, align: Align) -> SetText:
        width, height = room
        text = "".join(char if char.isprintable() else " " for char in text[:_MAX_TEXT_CHARS])
        largest = max(_MIN_FONT_PIXELS, size)
        for pixels in reversed(range(int(largest * _MIN_SHRINK), largest + 1)):
            typeface = self._typeface(pixels)
            lines = _wrapped(text, typeface, width)
            pitch = round(pixels * _LINE_SPACING)
            max_lines = max(1, (height + pitch - typeface.height) // pitch)
            if len(lines) <= max_lines and _has_whole_words(lines, text):
                break
        is_clipped = len(lines) > max_lines
        if is_clipped:
            lines = [*lines[: max_lines - 1], lines[max_lines - 1][:-2] + "…"]
        elif align == "centre" and _has_whole_words(lines, text):
            lines = _balanced(lines, typeface, width)
        rows = [typeface.render(line, colour) for line in lines]
        return SetText(_stacked(rows, pitch, align), is_clipped)

    def _typeface(self, pixels: int) -> Typeface:
        if pixels not in self._typefaces:
            self._typefaces[pixels] = Typeface(pixels)
        return self._typefaces[pixels]


def _wrapped(text: str, typeface: Typeface, width: int) -> list[str]:
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if typeface.width_of(longer) <= width:
            lines[-1] = longer
            continue
        if lines[-1]:
            lines.append("")
        for letter in word:  # A long path has to break in the middle of a word.
            if lines[-1] and typeface.width_of(lines[-1] + letter) > width:
                lines.append("")
            lines[-1] += letter
    return lines


def _has_whole_words(lines: list[str], text: str) -> bool:
    return " ".join(lines).split() == text.split()


def _balanced(lines: list[str], typeface: Typeface, width: int) -> list[str]:
    """Return the same words on as many lines, as narrow as they will go."""
    text = " ".join(lines)
    while len(lines) > 1:
        width -= 1 + width // 20
        narrower = _wrapped(text, typeface, width)
        if len(narrower) > len(lines) or not _has_whole_words(narrower, text):
            break
        lines = narrower
    return lines


def _stacked(rows: list[Surface], pitch: int, align: Align) -> Surface:
    width = max(1, *(row.width for row in rows))
    # The last row's own height counts, since at some sizes a cedilla hangs below the font's.
    image = shapes.blank((width, pitch * (len(rows) - 1) + rows[-1].height))
    for number, row in enumerate(rows):
        left = round((width - row.width) * _SHARE_OF_SLACK_ON_LEFT[align])
        image.blit(row, (left, number * pitch))
    return image
