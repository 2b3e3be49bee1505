"""`Pointer` turns presses, moves and releases into taps and drags.

It counts clicks itself, because SDL calls two clicks on neighbouring tiles a double click.
"""

from collections.abc import Hashable
from math import dist, inf
from typing import NamedTuple

from play.table.geometry import Point

DRAG_PIXELS = 10  # A press that moves less than this is still a click.
DOUBLE_CLICK_SECONDS = 0.45


class Tap(NamedTuple):
    target: Hashable
    clicks: int  # This is 2 for the second click of a double click, and 3 for the next.


class Lift(NamedTuple):
    target: Hashable


class Drop(NamedTuple):
    at: Point


class Pointer:
    """One button of the mouse, or a finger. Points are in pixels, since a hand's jitter is."""

    def __init__(self) -> None:
        self.target: Hashable = None  # What the button went down on, while it is down.
        self.dragging = False
        self._pressed_at: Point = (0, 0)
        self._is_draggable = False
        self._continues_last_tap = False
        self._last_tap = Tap(None, 0)
        self._last_tap_time = -inf
        self._is_shielded = False

    def press(self, target: Hashable, at: Point, now: float, *, draggable: bool) -> None:
        is_quick = now - self._last_tap_time <= DOUBLE_CLICK_SECONDS
        if self._is_shielded and is_quick and not self._has_moved(at):
            target = None
        else:
            self._is_shielded = False
        self._continues_last_tap = is_quick and target == self._last_tap.target
        self._pressed_at = at
        self._is_draggable = draggable
        self.target = target
        self.dragging = False

    def move(self, to: Point) -> Lift | None:
        """Return a `Lift` at the moment when a press becomes a drag."""
        if self.target is None or self.dragging or not self._is_draggable:
            return None
        self.dragging = self._has_moved(to)
        return Lift(self.target) if self.dragging else None

    def release(self, over: Hashable, at: Point, now: float) -> Tap | Drop | None:
        """Return the gesture that ends here, or None if the press has slid off its target."""
        target = self.target
        was_dragging = self.dragging
        self.cancel()
        if was_dragging:
            self._last_tap_time = -inf
            return Drop(at)
        if target is None or (over != target and self._has_moved(at)):
            return None
        clicks = self._last_tap.clicks + 1 if self._continues_last_tap else 1
        self._last_tap = Tap(target, clicks)
        self._last_tap_time = now
        return self._last_tap

    def cancel(self) -> None:
        self.target = None
        self.dragging = False

    def shield(self) -> None:
        """Ignore the rest of a double click, so that it cannot land on a screen that is new."""
        self.cancel()
        self._is_shielded = True

    def _has_moved(self, to: Point) -> bool:
        return dist(self._pressed_at, to) >= DRAG_PIXELS
