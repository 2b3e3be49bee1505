"""Tiles glide. The state changes first; this module then animates the difference."""

from collections.abc import Hashable, Sequence
from math import dist, pi, sin
from typing import Literal, NamedTuple

from play.table.layout import Pose

BACK = "back"
BLANK = "blank"  # A real okey, turned over as players do.
WILD = "*"  # Before a face: an okey that stands for it in a meld on the table.
GLIDE_SECONDS = 0.16
FLIGHT_SECONDS = 0.42
SLAM_SECONDS = 0.62
DEAL_SECONDS = 0.9
_LAY_STAGGER = 0.05
_SIZE_STEP = 3  # A tile in the air comes in few sizes, so that their pictures are reused.


class Sprite(NamedTuple):
    key: tuple[Hashable, ...]  # It begins with what the tile is part of, such as "pile".
    face: str  # A tile, BACK, BLANK, or WILD and a tile.
    pose: Pose
    covered: bool = False  # Deep in a pile, so not worth painting.
    held: bool = False  # Follows the pointer without lag.
    slams: bool = False


class _Glide(NamedTuple):
    sprite: Sprite
    start: Pose
    began: float
    seconds: float
    manner: Literal["slide", "deal", "flight", "slam"] = "slide"

    def pose(self, now: float) -> Pose:
        time, end = max(0.0, (now - self.began) / self.seconds), self.sprite.pose
        if time >= 1:
            return end
        left = (1 - time) ** 3
        x, y, width = (to + (start - to) * left for start, to in zip(self.start, end, strict=True))
        if self.manner == "flight":
            width *= 1 + 0.2 * sin(pi * time)
        elif self.manner == "slam":  # Up slowly, and down hard.
            width *= 1 + 1.3 * sin(pi * time**3)
        return Pose(x, y, end.width + round((width - end.width) / _SIZE_STEP) * _SIZE_STEP)


class Motion:
    """A move takes sprites away and adds as many: each new one sets out from an old one.

    The first sprites have no such origin. They are dealt from the stock.
    """

    def __init__(self, stock: Pose) -> None:
        self._stock = stock
        self._glides: dict[Hashable, _Glide] = {}
        self._rests_at = 0.0

    def follow(self, sprites: Sequence[Sprite], now: float) -> None:
        keys = {sprite.key for sprite in sprites}
        gone = [glide for key, glide in self._glides.items() if key not in keys]
        new = [sprite for sprite in sprites if sprite.key not in self._glides]
        arrivals = _flights(new, gone, now) if self._glides else self._deal(new, now)
        self._glides = {
            sprite.key: arrivals.get(sprite.key) or _moved(self._glides[sprite.key], sprite, now)
            for sprite in sprites
        }
        self._rests_at = max(glide.began + glide.seconds for glide in self._glides.values())

    def _deal(self, sprites: Sequence[Sprite], now: float) -> dict[Hashable, _Glide]:
        """To all four players at once."""
        heaps: dict[Hashable, list[Sprite]] = {}
        for sprite in sprites:
            heaps.setdefault(sprite.key[:-1], []).append(sprite)
        return {
            sprite.key: _Glide(sprite, sprite.pose, now - 1, 1)
            if dist(sprite.pose[:2], self._stock[:2]) < 20
            else _Glide(sprite, self._stock, now + DEAL_SECONDS * i / len(heap), 0.3, "deal")
            for heap in heaps.values()
            for i, sprite in enumerate(heap)
        }

    def moving(self, now: float) -> bool:
        return now < self._rests_at

    def sprites(self, now: float) -> list[Sprite]:
        """What to paint, lowest first: tiles at rest, tiles in flight, the tile in the hand."""
        resting, flying = [], []
        for glide in self._glides.values():
            if glide.sprite.covered or (glide.manner == "deal" and now < glide.began):
                continue
            if now >= glide.began + glide.seconds:
                resting.append(glide.sprite)
            else:
                flying.append(glide.sprite._replace(pose=glide.pose(now)))
        return sorted(resting + flying, key=lambda sprite: sprite.held)


def _moved(glide: _Glide, sprite: Sprite, now: float) -> _Glide:
    if glide.sprite is sprite:
        return glide
    if glide.sprite.pose == sprite.pose or (glide.sprite.held and sprite.held):
        return glide._replace(sprite=sprite)
    return _Glide(sprite, glide.pose(now), now, GLIDE_SECONDS)


def _flights(new: Sequence[Sprite], gone: list[_Glide], now: float) -> dict[Hashable, _Glide]:
    """Tiles that show the same face are paired off first, and the rest in their order."""
    origins: dict[Hashable, _Glide] = {}
    for by_face in (True, False):
        for sprite in new:
            look = _look(sprite)
            fitting = [old for old in gone if not by_face or _look(old.sprite) == look != BACK]
            if fitting and sprite.key not in origins:
                origins[sprite.key] = min(fitting, key=lambda o: o.sprite.key[0] == sprite.key[0])
                gone.remove(origins[sprite.key])
    flights: dict[Hashable, _Glide] = {}
    delay = 0.0
    for sprite in new:
        start = origins[sprite.key].pose(now) if sprite.key in origins else sprite.pose
        if sprite.slams:
            flights[sprite.key] = _Glide(sprite, start, now, SLAM_SECONDS, "slam")
        else:
            flights[sprite.key] = _Glide(sprite, start, now + delay, FLIGHT_SECONDS, "flight")
        delay += _LAY_STAGGER * (sprite.key[0] == "meld")
    return flights


def _look(sprite: Sprite) -> str:
    return BLANK if sprite.face.startswith(WILD) else sprite.face
