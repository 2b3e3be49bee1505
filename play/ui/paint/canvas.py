"""`Canvas` paints in the stage's units. It makes pictures at the window's size, and keeps them."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from math import dist, prod
from typing import Literal, NamedTuple

import pygame
from pygame import Rect, Surface

from play.assets.theme import CREAM, TABLES, Colour
from play.table.geometry import Box, Point, Viewport
from play.table.layout import Pose
from play.ui.paint import shapes
from play.ui.paint.tiles import tile_image
from play.ui.paint.typesetting import Align, SetText, Typesetter

Depth = Literal["table", "panel"]
_MIN_CACHE_PIXELS = 1_500_000  # The cache holds this many pixels, or one window's if that is more.
_DIMMING = (125, 132, 130)


class Label(NamedTuple):
    """A text as it was painted, so that tests can look for clipping and overlap."""

    text: str
    rect: Rect
    clipped: bool


class Canvas:
    """A window's surface, with a cache of the pictures that were last used on it.

    Attributes:
        tile_shapes: Whether tiles bear a shape for their colour.
        look: The felt and the wood of the table.
        labels: The texts of the current frame.
    """

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.viewport = Viewport(surface.get_size())
        self.tile_shapes = False
        self.look = TABLES["coffeehouse"]
        self.labels: list[Label] = []
        self._cache: OrderedDict[Hashable, Surface] = OrderedDict()  # The least recent is first.
        self._cached_pixels = 0
        self._layers: dict[Depth, tuple[Hashable, Surface]] = {}
        self._is_painting_layer = False
        self._typesetter = Typesetter()
        self._clipped_texts: set[Hashable] = set()

    @classmethod
    def on(cls, surface: Surface, last: "Canvas | None") -> "Canvas":
        """Return the last canvas with all that it has made, unless the window was resized."""
        if last is None or last.viewport.size != surface.size:
            return cls(surface)
        last.surface = surface
        return last

    def cached(self, key: Hashable, make: Callable[[], Surface]) -> Surface:
        """Return the picture that is kept under a key, and make it first if there is none."""
        if key in self._cache:
            self._cache.move_to_end(key)
            return self._cache[key]
        image = make()
        if not self._is_painting_layer:  # A layer's parts are large, and are not needed again.
            self._cache[key] = image
            self._cached_pixels += prod(image.size)
        while self._cached_pixels > max(_MIN_CACHE_PIXELS, prod(self.surface.size)):
            _, oldest = self._cache.popitem(last=False)
            self._cached_pixels -= prod(oldest.size)
        return image

    def layer(self, depth: Depth, key: Hashable, paint: Callable[[], None]) -> None:
        """Fill the window with what `paint` paints. Each depth keeps its last picture."""
        key = (key, self.look)
        kept_key, image = self._layers.get(depth, (None, None))
        if image is not None and kept_key == key:
            self.surface.blit(image, (0, 0))
        else:
            was_painting_layer = self._is_painting_layer  # A dialog's layer holds the table's.
            self._is_painting_layer = True
            paint()
            self._is_painting_layer = was_painting_layer
            image = image or self.surface.copy()
            image.blit(self.surface, (0, 0))
            self._layers[depth] = (key, image)
        self.labels.clear()

    def cover(self, box: Box) -> None:
        """Forget the labels in a box, which something is about to hide."""
        self.labels = [label for label in self.labels if not label.rect.colliderect(self.rect(box))]

    def rect(self, box: Box) -> Rect:
        """Return a box in pixels."""
        size = (self.viewport.length(box.w), self.viewport.length(box.h))
        return Rect(self.viewport.to_pixels((box.x, box.y)), size)

    def felt(self) -> None:
        shapes.lay_felt(self.surface, self.look)

    def dim(self) -> None:
        self.surface.fill(_DIMMING, special_flags=pygame.BLEND_RGB_MULT)

    def slab(self, box: Box, radius: float, top: Colour, bottom: Colour | None = None) -> None:
        """Fill a rounded box with one colour, or with a gradient from top to bottom."""
        self._shape(box, shapes.slab, self.viewport.length(radius), top, bottom)

    def ring(self, box: Box, radius: float, colour: Colour, width: float = 1.5) -> None:
        """Outline a rounded box."""
        length = self.viewport.length
        self._shape(box, shapes.ring, length(radius), colour, length(width))

    def halo(self, box: Box, radius: float, colour: Colour, reach: float) -> None:
        """Fill a rounded box whose edge is blurred, as a glow or a shadow."""
        length = self.viewport.length
        self._shape(box, shapes.halo, length(radius), colour, length(reach))

    def _shape(self, box: Box, make: Callable[..., Surface], *details: Hashable) -> None:
        rect = self.rect(box)
        image = self.cached((make, rect.size, details), lambda: make(rect.size, *details))
        self.surface.blit(image, image.get_rect(center=rect.center))

    def tile(self, face: str, pose: Pose) -> None:
        image = tile_image(face, self.viewport.length(pose.width), self.tile_shapes)
        self.surface.blit(image, image.get_rect(center=self.viewport.to_pixels(pose.centre)))

    def line(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        """Join the points. Each segment is a polygon, since pygame's thick lines are jagged."""
        half_width = max(0.5, width * self.viewport.scale / 2)
        for (x0, y0), (x1, y1) in pairwise(map(self.viewport.to_pixels, points)):
            if length := dist((x0, y0), (x1, y1)):
                dx = (y1 - y0) / length * half_width
                dy = (x0 - x1) / length * half_width
                corners = [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy)]
                corners += [(x1 - dx, y1 - dy), (x0 - dx, y0 - dy)]
                pygame.draw.polygon(self.surface, colour, corners)
                pygame.draw.aalines(self.surface, colour, True, corners)

    def text(
        self, text: str, box: Box, size: float, colour: Colour = CREAM, align: Align = "centre"
    ) -> None:
        """Paint a text so that it stays inside a box, at this font size or a little smaller."""
        rect = self.rect(box)
        image, is_clipped = self._typeset(text, box, size, colour, align)
        spot = image.get_rect(center=rect.center)
        if align == "left":
            spot.left = rect.left
        elif align == "right":
            spot.right = rect.right
        self.surface.blit(image, spot)
        self.labels.append(Label(text, spot, is_clipped))

    def text_box(self, text: str, box: Box, size: float) -> Box:
        """Return the part of a box that a centred text would fill."""
        width, height = self._typeset(text, box, size, CREAM, "centre").image.size
        return Box.around(box.centre, width / self.viewport.scale, height / self.viewport.scale)

    def fits(self, text: str, box: Box, size: float) -> bool:
        """Return whether a centred text would be shown whole."""
        return not self._typeset(text, box, size, CREAM, "centre").is_clipped

    def _typeset(self, text: str, box: Box, size: float, colour: Colour, align: Align) -> SetText:
        room = self.rect(box).size
        key = (text, room, size, colour, align)

        def make() -> Surface:
            pixels = self.viewport.length(size)
            image, is_clipped = self._typesetter.set(text, room, pixels, colour, align)
            if is_clipped:
                self._clipped_texts.add(key)
            return image

        image = self.cached(key, make)
        return SetText(image, key in self._clipped_texts)
