"""Turns presses, moves and releases into taps and drags.

SDL's own click count calls two clicks on neighbouring tiles a double click, so we count here.
"""

from collections.abc import Hashable
from math import dist, inf
from typing import NamedTuple

from play.geometry import Point

DRAG_PIXELS = 10
REPEAT_SECONDS = 0.45


class Tap(NamedTuple):
    target: Hashable
    clicks: int  # 2 for the second click of a double click, 3 for the next.


class Lift(NamedTuple):
    target: Hashable


class Drop(NamedTuple):
    at: Point


class Pointer:
    """One button of the mouse, or a finger. Points are in pixels, since jitter is."""

    def __init__(self) -> None:
        self.target: Hashable = None  # What is held down.
        self.dragging = False
        self._origin: Point = (0, 0)
        self._draggable = False
        self._repeats = False
        self._last_tap = Tap(None, 0)
        self._last_time = -inf
        self._shielded = False

    def press(self, target: Hashable, at: Point, now: float, *, draggable: bool) -> None:
        quick = now - self._last_time <= REPEAT_SECONDS
        if self._shielded and quick and dist(at, self._origin) < DRAG_PIXELS:
            target = None
        else:
            self._shielded = False
        self._repeats = quick and target == self._last_tap.target
        self.target, self._origin, self._draggable, self.dragging = target, at, draggable, False

    def move(self, to: Point) -> Lift | None:
        """A `Lift` at the moment when a press becomes a drag."""
        if self.target is None or self.dragging or not self._draggable:
            return None
        self.dragging = dist(self._origin, to) >= DRAG_PIXELS
        return Lift(self.target) if self.dragging else None

    def release(self, over: Hashable, at: Point, now: float) -> Tap | Drop | None:
        target, dragged = self.target, self.dragging
        self.cancel()
        if dragged:
            self._last_time = -inf
            return Drop(at)
        if target is None or (over != target and dist(self._origin, at) >= DRAG_PIXELS):
            return None
        self._last_tap = Tap(target, self._last_tap.clicks + 1 if self._repeats else 1)
        self._last_time = now
        return self._last_tap

    def cancel(self) -> None:
        self.target, self.dragging = None, False

    def shield(self) -> None:
        """The screen has changed: the rest of a double click must not land on the new one."""
        self.cancel()
        self._shielded = True
