"""Painting in stage units. Everything is made at the window's real size, and kept for reuse."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from math import dist, prod
from typing import Literal, NamedTuple

import pygame
from pygame import Rect, Surface

from play.geometry import Box, Point, Viewport
from play.paint import shapes
from play.paint.theme import CREAM, TABLES, Colour
from play.paint.tiles import tile_image
from play.table.layout import Pose

Align = Literal["left", "centre", "right"]
Depth = Literal["table", "panel"]
_FEWEST_KEPT_PIXELS = 1_500_000
_LONGEST_TEXT = 1200
_SMALLEST_SHRINK = 0.8


class Label(NamedTuple):
    """A text as it was painted, so that tests can look for clipping and overlap."""

    text: str
    rect: Rect
    clipped: bool


class Canvas:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.viewport = Viewport(surface.get_size())
        self.tile_shapes = False
        self.look = TABLES["coffeehouse"]
        self.labels: list[Label] = []
        self._kept: OrderedDict[Hashable, Surface] = OrderedDict()
        self._kept_pixels = 0
        self._layers: dict[Depth, tuple[Hashable, Surface]] = {}
        self._in_layer = False
        self._fonts: dict[int, pygame.Font] = {}
        self._clipped: set[Hashable] = set()

    @classmethod
    def on(cls, surface: Surface, last: "Canvas | None") -> "Canvas":
        """Keep the last canvas, and all that it has made, unless the window was resized."""
        if last is None or last.viewport.size != surface.size:
            return cls(surface)
        last.surface = surface
        return last

    def kept(self, key: Hashable, make: Callable[[], Surface]) -> Surface:
        if key in self._kept:
            self._kept.move_to_end(key)
            return self._kept[key]
        image = make()
        if not self._in_layer:  # A layer's parts are large, and are not needed again.
            self._kept[key] = image
            self._kept_pixels += image.width * image.height
        while self._kept_pixels > max(_FEWEST_KEPT_PIXELS, prod(self.surface.size)):
            _, oldest = self._kept.popitem(last=False)
            self._kept_pixels -= oldest.width * oldest.height
        return image

    def layer(self, depth: Depth, key: Hashable, paint: Callable[[], None]) -> None:
        """Fill the window with what `paint` paints. Each depth keeps its latest picture."""
        key = key, self.look
        kept_key, image = self._layers.get(depth, (None, None))
        if image is not None and kept_key == key:
            self.surface.blit(image, (0, 0))
        else:
            outer, self._in_layer = self._in_layer, True
            paint()
            self._in_layer = outer
            image = image or self.surface.copy()
            image.blit(self.surface, (0, 0))
            self._layers[depth] = key, image
        self.labels.clear()

    def cover(self, box: Box) -> None:
        """Something is about to hide the labels here."""
        self.labels = [label for label in self.labels if not label.rect.colliderect(self.rect(box))]

    def felt(self) -> None:
        shapes.lay_felt(self.surface, self.look)

    def dim(self) -> None:
        self.surface.fill((125, 132, 130), special_flags=pygame.BLEND_RGB_MULT)

    def rect(self, box: Box) -> Rect:
        size = self.viewport.length(box.w), self.viewport.length(box.h)
        return Rect(self.viewport.to_pixels((box.x, box.y)), size)

    def slab(self, box: Box, radius: float, top: Colour, bottom: Colour | None = None) -> None:
        self._shape(box, shapes.slab, self.viewport.length(radius), top, bottom)

    def ring(self, box: Box, radius: float, colour: Colour, width: float = 1.5) -> None:
        length = self.viewport.length
        self._shape(box, shapes.ring, length(radius), colour, length(width))

    def halo(self, box: Box, radius: float, colour: Colour, reach: float) -> None:
        length = self.viewport.length
        self._shape(box, shapes.halo, length(radius), colour, length(reach))

    def _shape(self, box: Box, make: Callable[..., Surface], *details: Hashable) -> None:
        rect = self.rect(box)
        image = self.kept((make, rect.size, details), lambda: make(rect.size, *details))
        self.surface.blit(image, image.get_rect(center=rect.center))

    def tile(self, face: str, pose: Pose) -> None:
        image = tile_image(face, self.viewport.length(pose.width), self.tile_shapes)
        self.surface.blit(image, image.get_rect(center=self.viewport.to_pixels((pose.x, pose.y))))

    def line(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        half = max(0.5, width * self.viewport.scale / 2)
        for start, end in pairwise(map(self.viewport.to_pixels, points)):
            if length := dist(start, end):
                dx, dy = (end[1] - start[1]) / length * half, (start[0] - end[0]) / length * half
                corners = [(x + dx, y + dy) for x, y in (start, end)]
                corners += [(x - dx, y - dy) for x, y in (end, start)]
                pygame.draw.polygon(self.surface, colour, corners)
                pygame.draw.aalines(self.surface, colour, True, corners)

    def text(
        self, text: str, box: Box, size: float, colour: Colour = CREAM, align: Align = "centre"
    ) -> None:
        """Wrap, shrink a little, and at last cut the text, so that it stays inside the box."""
        rect = self.rect(box)
        image, key = self._typeset(text, rect.size, size, colour, align)
        spot = image.get_rect(center=rect.center)
        if align != "centre":
            spot.x = rect.x if align == "left" else rect.right - spot.width
        self.surface.blit(image, spot)
        self.labels.append(Label(text, spot, key in self._clipped))

    def text_box(self, text: str, box: Box, size: float) -> Box:
        """The part of the box that centred text would fill."""
        image, _ = self._typeset(text, self.rect(box).size, size, CREAM, "centre")
        return Box.around(box.centre, *(side / self.viewport.scale for side in image.size))

    def fits(self, text: str, box: Box, size: float) -> bool:
        """Whether centred text would be shown whole."""
        return (
            self._typeset(text, self.rect(box).size, size, CREAM, "centre")[1] not in self._clipped
        )

    def _typeset(
        self, text: str, room: tuple[int, int], size: float, colour: Colour, align: Align
    ) -> tuple[Surface, Hashable]:
        key = (text, room, size, colour, align)

        def make() -> Surface:
            plain = "".join(c if c.isprintable() else " " for c in text[:_LONGEST_TEXT])
            largest = max(4, self.viewport.length(size))
            for pixels in range(largest, int(largest * _SMALLEST_SHRINK) - 1, -1):
                font = self._font(pixels)
                lines = _wrap(plain, font, room[0])
                pitch = round(pixels * 1.26)
                fitting = max(1, (room[1] + pitch - font.get_height()) // pitch)
                whole = " ".join(lines).split() == plain.split()
                if len(lines) <= fitting and whole:
                    break
            if len(lines) > fitting:
                lines = [*lines[: fitting - 1], lines[fitting - 1][:-2] + "…"]
                self._clipped.add(key)
            elif align == "centre" and whole:
                lines = _balanced(lines, font, room[0])
            rows = [font.render(line, True, colour) for line in lines]
            width = max(1, *(row.width for row in rows))
            # Not the font's height: at some sizes a cedilla or an underscore hangs below that.
            image = shapes.blank((width, pitch * (len(rows) - 1) + rows[-1].height))
            share = {"left": 0, "centre": 0.5, "right": 1}[align]
            for i, row in enumerate(rows):
                image.blit(row, (round((width - row.width) * share), i * pitch))
            return image

        return self.kept(key, make), key

    def _font(self, pixels: int) -> pygame.Font:
        if pixels not in self._fonts:
            self._fonts[pixels] = shapes.load_font(pixels)
        return self._fonts[pixels]


def _balanced(lines: list[str], font: pygame.Font, width: int) -> list[str]:
    """The same words on as many lines, as narrow as they will go."""
    words = " ".join(lines).split()
    while len(lines) > 1:
        width -= 1 + width // 20
        narrower = _wrap(" ".join(words), font, width)
        if len(narrower) > len(lines) or " ".join(narrower).split() != words:
            break
        lines = narrower
    return lines


def _wrap(text: str, font: pygame.Font, width: int) -> list[str]:
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if font.size(longer)[0] <= width:
            lines[-1] = longer
            continue
        if lines[-1]:
            lines.append("")
        for letter in word:  # A long path has to break in mid-word.
            if lines[-1] and font.size(lines[-1] + letter)[0] > width:
                lines.append("")
            lines[-1] += letter
    return lines
