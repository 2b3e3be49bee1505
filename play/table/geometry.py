"""This module has points and boxes on the stage: a 1280 by 800 plane, scaled to fit the window."""

from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    """A rectangle, given by its top left corner, its width and its height."""

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: Point, w: float, h: float) -> "Box":
        x, y = centre
        return cls(x - w / 2, y - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre_x(self) -> float:
        return self.x + self.w / 2

    @property
    def centre_y(self) -> float:
        return self.y + self.h / 2

    @property
    def centre(self) -> Point:
        return self.centre_x, self.centre_y

    def holds(self, point: Point) -> bool:
        x, y = point
        return self.x <= x < self.right and self.y <= y < self.bottom

    def inset(self, dx: float, dy: float | None = None) -> "Box":
        """Return the box with a margin cut off on every side. A negative margin enlarges it."""
        dy = dx if dy is None else dy
        return Box(self.x + dx, self.y + dy, self.w - 2 * dx, self.h - 2 * dy)

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.x + dx, self.y + dy, self.w, self.h)

    def columns(self, count: int, gap: float = 12) -> list["Box"]:
        """Return the box split into equal parts that stand side by side."""
        width = (self.w - gap * (count - 1)) / count
        return [Box(self.x + i * (width + gap), self.y, width, self.h) for i in range(count)]

    def rows(self, count: int, gap: float = 8) -> list["Box"]:
        """Return the box split into equal parts that lie one below the other."""
        pitch = (self.h + gap) / count
        return [Box(self.x, self.y + i * pitch, self.w, pitch - gap) for i in range(count)]


STAGE = Box(0, 0, 1280, 800)
MIN_WINDOW_SIZE = (880, 550)
_MIN_SCALE = 0.05  # A minimised window may report a size of nothing.


class Viewport:
    """Where the stage lies in a window of some size, in pixels."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        width, height = size
        self.scale = max(_MIN_SCALE, min(width / STAGE.w, height / STAGE.h))
        self._left = (width - STAGE.w * self.scale) / 2
        self._top = (height - STAGE.h * self.scale) / 2

    def to_pixels(self, point: Point) -> tuple[int, int]:
        x, y = point
        return round(self._left + x * self.scale), round(self._top + y * self.scale)

    def to_stage(self, pixel: Point) -> Point:
        x, y = pixel
        return (x - self._left) / self.scale, (y - self._top) / self.scale

    def length(self, units: float) -> int:
        """Return a length in pixels. Even the thinnest line gets one pixel."""
        return round(units * self.scale) or 1
