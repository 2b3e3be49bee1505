"""Tiles glide. The state changes first; this module then animates the difference."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from play.table.layout import STOCK, Pose

BACK = "back"
BLANK = "blank"  # A real okey, turned over as players do.
GLIDE_SECONDS = 0.16
FLIGHT_SECONDS = 0.36
DEAL_STAGGER = 0.012


class Sprite(NamedTuple):
    key: Hashable
    face: str  # A tile, BACK or BLANK.
    pose: Pose
    covered: bool = False  # Deep in a pile, so not worth painting.
    held: bool = False  # Follows the pointer without lag.


class _Glide(NamedTuple):
    sprite: Sprite
    start: Pose
    began: float
    seconds: float

    def pose(self, now: float) -> Pose:
        left = max(0.0, min(1.0, 1 - (now - self.began) / self.seconds)) ** 3
        if not left:
            return self.sprite.pose
        ends = zip(self.start, self.sprite.pose, strict=True)
        return Pose(*(end + (start - end) * left for start, end in ends))


class Motion:
    """Each move takes one sprite away and adds one: the new one sets out from where the old was.

    Sprites with no such origin are being dealt, and come from the stock.
    """

    def __init__(self) -> None:
        self._glides: dict[Hashable, _Glide] = {}
        self._rests_at = 0.0

    def follow(self, sprites: Sequence[Sprite], now: float) -> None:
        keys = {sprite.key for sprite in sprites}
        gone = [glide for key, glide in self._glides.items() if key not in keys]
        glides = {}
        delay = 0.0
        for sprite in sprites:
            glide = self._glides.get(sprite.key)
            if glide and glide.sprite is sprite:
                glides[sprite.key] = glide
                continue
            if glide is None and gone:
                origin = max(gone, key=lambda old: old.sprite.face == sprite.face)
                gone.remove(origin)
                glide = _Glide(sprite, origin.pose(now), now, FLIGHT_SECONDS)
            elif glide is None and abs(sprite.pose.x - STOCK.x) + abs(sprite.pose.y - STOCK.y) < 20:
                glide = _Glide(sprite, sprite.pose, now - 1, 1)
            elif glide is None:
                glide = _Glide(sprite, STOCK, now + delay, FLIGHT_SECONDS)
                delay += DEAL_STAGGER
            elif glide.sprite.pose == sprite.pose or (glide.sprite.held and sprite.held):
                glide = glide._replace(sprite=sprite)
            else:
                glide = _Glide(sprite, glide.pose(now), now, GLIDE_SECONDS)
            glides[sprite.key] = glide
            self._rests_at = max(self._rests_at, glide.began + glide.seconds)
        self._glides = glides

    def moving(self, now: float) -> bool:
        return now < self._rests_at

    def sprites(self, now: float) -> list[Sprite]:
        """What to paint, lowest first: tiles at rest, tiles in flight, the tile in the hand."""
        shown = [g for g in self._glides.values() if g.began <= now and not g.sprite.covered]
        resting = [g.sprite for g in shown if now >= g.began + g.seconds]
        flying = [g.sprite._replace(pose=g.pose(now)) for g in shown if now < g.began + g.seconds]
        return sorted(resting + flying, key=lambda sprite: sprite.held)
