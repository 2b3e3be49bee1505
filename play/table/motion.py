"""`Motion` makes tiles glide. The state changes first, and the difference is then animated."""

from collections.abc import Hashable, Sequence
from math import dist, pi, sin
from typing import Literal, NamedTuple

from play.table.layout import OWN_CHAIR, Pose

BACK = "back"
BLANK = "blank"  # This is a real okey, turned over as players do.
WILD = "*"  # Before a face, this marks an okey that stands for that face.
SLIDE_SECONDS = 0.16
FLIGHT_SECONDS = 0.42
SLAM_SECONDS = 0.62
DEAL_SECONDS = 0.9

_DEALT_TILE_SECONDS = 0.3
_SECONDS_BETWEEN_LAID_TILES = 0.05
_STOCK_RADIUS = 20  # A tile this near the stock is part of it, and is not dealt.
# In mid-air a tile grows by this share of its width.
_FLIGHT_GROWTH = 0.2
_SLAM_GROWTH = 1.3
_SIZE_STEP = 3  # A tile in the air comes in few sizes, so that their pictures are reused.


class Sprite(NamedTuple):
    """One tile on the screen.

    Attributes:
        key: What makes it the same tile in the next frame. A tile on an open rack has the key
            `(chair, piece)`. Any other key starts with a word, such as "pile" or "meld".
        face: A tile, `BACK`, `BLANK`, or `WILD` followed by a tile.
        covered: Whether the tile lies so deep in a pile that it is not worth painting.
        held: Whether the tile follows the pointer, without lag.
        slams: Whether the tile is an okey that is slammed down to finish the hand.
    """

    key: tuple[Hashable, ...]
    face: str
    pose: Pose
    covered: bool = False
    held: bool = False
    slams: bool = False

    @property
    def part_of(self) -> Hashable:
        """The chair of the open rack, or the word for the place, that the tile belongs to."""
        return self.key[0]

    @property
    def own_piece(self) -> Hashable:
        """The piece that this sprite shows on the player's rack, or None for any other tile."""
        return self.key[1] if self.part_of == OWN_CHAIR else None


class _Glide(NamedTuple):
    """A sprite on its way from `start` to its own pose."""

    sprite: Sprite
    start: Pose
    began: float
    seconds: float
    manner: Literal["slide", "deal", "flight", "slam"] = "slide"

    @property
    def ends_at(self) -> float:
        return self.began + self.seconds

    def pose(self, now: float) -> Pose:
        goal = self.sprite.pose
        progress = max(0.0, (now - self.began) / self.seconds)
        if progress >= 1:
            return goal
        way_left = (1 - progress) ** 3  # This is a cubic ease-out.
        x, y, width = (
            end + (start - end) * way_left for start, end in zip(self.start, goal, strict=True)
        )
        if self.manner == "flight":
            width *= 1 + _FLIGHT_GROWTH * sin(pi * progress)
        elif self.manner == "slam":  # The tile goes up slowly, and comes down hard.
            width *= 1 + _SLAM_GROWTH * sin(pi * progress**3)
        return Pose(x, y, goal.width + round((width - goal.width) / _SIZE_STEP) * _SIZE_STEP)


class Motion:
    """The tiles' way across the table.

    A move takes some sprites away and adds as many, and each new one sets out from one that went.
    The first sprites have no such origin, so they are dealt from the stock.
    """

    def __init__(self, stock: Pose) -> None:
        self._stock = stock
        self._glides: dict[Hashable, _Glide] = {}
        self._rests_at = 0.0

    def follow(self, sprites: Sequence[Sprite], now: float) -> None:
        """Start moving the tiles toward these sprites."""
        keys = {sprite.key for sprite in sprites}
        gone = [glide for key, glide in self._glides.items() if key not in keys]
        new = [sprite for sprite in sprites if sprite.key not in self._glides]
        arrivals = _flights(new, gone, now) if self._glides else self._deal(new, now)
        self._glides = {
            sprite.key: arrivals.get(sprite.key)
            or _redirected(self._glides[sprite.key], sprite, now)
            for sprite in sprites
        }
        self._rests_at = max(glide.ends_at for glide in self._glides.values())

    def _deal(self, sprites: Sequence[Sprite], now: float) -> dict[Hashable, _Glide]:
        """Return glides that deal to all four players at once, one tile after another."""
        heaps: dict[Hashable, list[Sprite]] = {}
        for sprite in sprites:
            heaps.setdefault(sprite.key[:-1], []).append(sprite)
        glides: dict[Hashable, _Glide] = {}
        for heap in heaps.values():
            for number, sprite in enumerate(heap):
                if dist(sprite.pose.centre, self._stock.centre) < _STOCK_RADIUS:
                    glide = _Glide(sprite, sprite.pose, began=now - 1, seconds=1)  # It has landed.
                else:
                    began = now + DEAL_SECONDS * number / len(heap)
                    glide = _Glide(sprite, self._stock, began, _DEALT_TILE_SECONDS, "deal")
                glides[sprite.key] = glide
        return glides

    def moving(self, now: float) -> bool:
        return now < self._rests_at

    def dealing(self, now: float) -> bool:
        return any(
            glide.manner == "deal" and now < glide.ends_at for glide in self._glides.values()
        )

    def sprites(self, now: float) -> list[Sprite]:
        """Return what to paint, lowest first: tiles at rest, tiles in flight, the held tiles."""
        resting = []
        flying = []
        for glide in self._glides.values():
            is_undealt = glide.manner == "deal" and now < glide.began
            if glide.sprite.covered or is_undealt:
                continue
            if now >= glide.ends_at:
                resting.append(glide.sprite)
            else:
                flying.append(glide.sprite._replace(pose=glide.pose(now)))
        return sorted(resting + flying, key=lambda sprite: sprite.held)


def _redirected(glide: _Glide, sprite: Sprite, now: float) -> _Glide:
    """Return the glide of a tile that was there before, and is now to be this sprite."""
    if glide.sprite is sprite:
        return glide
    if glide.sprite.pose == sprite.pose or (glide.sprite.held and sprite.held):
        return glide._replace(sprite=sprite)
    return _Glide(sprite, glide.pose(now), now, SLIDE_SECONDS)


def _flights(new: Sequence[Sprite], gone: Sequence[_Glide], now: float) -> dict[Hashable, _Glide]:
    """Return a flight for each new sprite. The tiles of a meld set out one after another."""
    origins = _origins(new, gone)
    flights: dict[Hashable, _Glide] = {}
    delay = 0.0
    for sprite in new:
        start = origins[sprite.key].pose(now) if sprite.key in origins else sprite.pose
        if sprite.slams:
            flights[sprite.key] = _Glide(sprite, start, now, SLAM_SECONDS, "slam")
        else:
            flights[sprite.key] = _Glide(sprite, start, now + delay, FLIGHT_SECONDS, "flight")
        if sprite.part_of == "meld":
            delay += _SECONDS_BETWEEN_LAID_TILES
    return flights


def _origins(new: Sequence[Sprite], gone: Sequence[_Glide]) -> dict[Hashable, _Glide]:
    """Pair each new sprite with one that went: first those of one face, then the rest in order."""
    unpaired = list(gone)
    origins: dict[Hashable, _Glide] = {}
    for needs_same_face in (True, False):
        for sprite in new:
            candidates = [
                old
                for old in unpaired
                if not needs_same_face or _show_same_tile(old.sprite, sprite)
            ]
            if candidates and sprite.key not in origins:
                from_elsewhere = [old for old in candidates if old.sprite.part_of != sprite.part_of]
                origins[sprite.key] = (from_elsewhere or candidates)[0]
                unpaired.remove(origins[sprite.key])
    return origins


def _show_same_tile(one: Sprite, other: Sprite) -> bool:
    """Return whether two sprites visibly are the same tile. An okey is one, whatever it shows."""
    face, other_face = (
        BLANK if sprite.face.startswith(WILD) else sprite.face for sprite in (one, other)
    )
    return face == other_face and face != BACK
