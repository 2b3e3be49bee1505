"""Points and boxes on the stage: a 1280 by 800 plane that is scaled to fit the window."""

from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: Point, w: float, h: float) -> "Box":
        return cls(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, dx: float, dy: float | None = None) -> "Box":
        dy = dx if dy is None else dy
        return Box(self.x + dx, self.y + dy, self.w - 2 * dx, self.h - 2 * dy)

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.x + dx, self.y + dy, self.w, self.h)

    def columns(self, count: int, gap: float = 12) -> list["Box"]:
        width = (self.w - gap * (count - 1)) / count
        return [Box(self.x + i * (width + gap), self.y, width, self.h) for i in range(count)]


STAGE = Box(0, 0, 1280, 800)
SMALLEST_WINDOW = (880, 550)


class Viewport:
    """Where the stage lies in a window of some size, in pixels."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self.scale = max(0.05, min(size[0] / STAGE.w, size[1] / STAGE.h))
        self._left = (size[0] - STAGE.w * self.scale) / 2
        self._top = (size[1] - STAGE.h * self.scale) / 2

    def to_pixels(self, point: Point) -> tuple[int, int]:
        return round(self._left + point[0] * self.scale), round(self._top + point[1] * self.scale)

    def to_stage(self, pixel: Point) -> Point:
        return (pixel[0] - self._left) / self.scale, (pixel[1] - self._top) / self.scale

    def length(self, units: float) -> int:
        return round(units * self.scale) or 1
