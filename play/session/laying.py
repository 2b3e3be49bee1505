"""The player's table moves in 101: laying what is arranged, adding, and swapping."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from math import dist
from typing import NamedTuple

from okey_env.okey101 import View
from play.geometry import Box, Point
from play.session.sitting import RefusedError, Sitting
from play.table.melds import Way, laid, on_rack
from play.table.motion import WILD
from play.table.rack import Piece


class Count(NamedTuple):
    """What the melds, or the pairs, come to as they stand on the rack."""

    way: Way
    have: int
    need: int  # 0 once the player is open.
    enough: bool  # They may be laid now.


class Spot(NamedTuple):
    """A place on the table for a tile."""

    meld: int
    move: str
    box: Box
    pieces: Sequence[Piece]


def counts(sitting: Sitting) -> list[Count]:
    if not isinstance(view := sitting.view, View):
        return []
    found = []
    for (way, stretches), minimum in zip(
        on_rack(sitting.rack, view.indicator).items(), view.minimum, strict=True
    ):
        have = sum(meld.value if way == "melds" else 1 for _, meld in stretches)
        enough = bool(stretches) and sitting.allows(_lay_move(sitting, way))
        found.append(Count(way, have, 0 if view.opened[view.seat] else minimum, enough))
    return found


def _lay_move(sitting: Sitting, way: Way) -> str:
    stretches = on_rack(sitting.rack, sitting.view.indicator)[way]
    return "lay " + ", ".join(str(meld) for _, meld in stretches)


def lay(sitting: Sitting, way: Way) -> None:
    """Exactly what is arranged."""
    sitting.require_turn(to_draw=False)
    [count] = [count for count in counts(sitting) if count.way == way]
    if not count.have:
        raise RefusedError(f"no_{way}")
    if count.have < count.need:
        raise RefusedError(f"short_{way}", have=count.have, need=count.need)
    stretches = on_rack(sitting.rack, sitting.view.indicator)[way]
    pieces = (sitting.rack.slots[slot] for slots, _ in stretches for slot in slots)
    sitting.play(_lay_move(sitting, way), list(filter(None, pieces)))


def lay_with(sitting: Sitting, piece: Piece) -> None:
    """A tile dropped in the player's own area lays the pairs if it is in one, else melds."""
    pairs = on_rack(sitting.rack, sitting.view.indicator)["pairs"]
    paired = any(sitting.rack.slots[slot] == piece for slots, _ in pairs for slot in slots)
    lay(sitting, "pairs" if paired else "melds")


def costly(sitting: Sitting) -> list[Piece]:
    """The tiles whose discard would be penalised."""
    view = sitting.view
    tiles = view.costly if isinstance(view, View) and not sitting.over else ()
    return [piece for _, piece in sitting.rack.placed() if piece.tile in tiles]


def require_open(sitting: Sitting) -> None:
    sitting.require_turn(to_draw=False)
    if not _is_open(sitting):
        raise RefusedError("open_first")


def _is_open(sitting: Sitting) -> bool:
    view = sitting.view
    return isinstance(view, View) and view.opened[view.seat] is not None


def spots(sitting: Sitting, piece: Piece) -> list[Spot]:
    if not (isinstance(view := sitting.view, View) and _is_open(sitting)):
        return []
    single = _single_spots(view, piece)
    if piece != sitting.picked_up:
        return single
    direct = {spot.meld for spot in single}
    return single + [spot for spot in _bridges(sitting, piece) if spot.meld not in direct]


@lru_cache(maxsize=64)
def _single_spots(view: View, piece: Piece) -> list[Spot]:
    found = []
    for number, move, way in view.fits(piece.tile):
        meld, poses = laid(view)[number]
        okeys = [place for place, tile in enumerate(meld.tiles) if tile.startswith(WILD)]
        own = [place for place in okeys if meld.faces[place] == _face(piece.tile, view)]
        place = (own or okeys)[0] if way == "swap" else 0 if way == "low" else -1
        found.append(Spot(number, move, poses[place].box, [piece]))
    return found


def _face(tile: str, view: View) -> str:
    return view.okey if tile == "J" else tile


def _bridges(sitting: Sitting, piece: Piece) -> Iterator[Spot]:
    """A taken tile must be laid first, so it brings along the tiles between itself and a run."""
    view = sitting.view
    assert isinstance(view, View)
    own = _face(piece.tile, view)
    for number, (meld, poses) in enumerate(laid(view)):
        if meld.kind != "run" or meld.faces[0][0] != own[0] or piece.tile == view.okey:
            continue
        low, high, goal = (int(face[1:]) for face in (meld.faces[0], meld.faces[-1], own))
        span = range(goal, low) if goal < low else range(high + 1, goal + 1)
        faces = [f"{own[0]}{n}" for n in span]
        tiles = ["J" if face == view.okey else face for face in faces]
        words = [t if t in view.hand else WILD + f for t, f in zip(tiles, faces, strict=True)]
        if words and sitting.allows(move := f"add {number} {' '.join(words)}"):
            others = [view.okey if w.startswith(WILD) else w for w in words if w != piece.tile]
            pieces = [piece, *sitting.rack.pieces(others)]
            yield Spot(number, move, poses[0 if goal < low else -1].box, pieces)


def play(sitting: Sitting, spot: Spot) -> None:
    sitting.play(spot.move, spot.pieces)


def put_on(sitting: Sitting, piece: Piece, meld: int, point: Point) -> None:
    """Where a tile fits a meld in two ways, the nearer end is meant."""
    require_open(sitting)
    fitting = [spot for spot in spots(sitting, piece) if spot.meld == meld]
    if not fitting:
        raise RefusedError("fits_not_there")
    play(sitting, min(fitting, key=lambda spot: dist(spot.box.centre, point)))


def _adds(sitting: Sitting) -> Iterator[Spot]:
    """An okey is worth too much to be spent, or fetched, without being asked."""
    if sitting.may_discard and _is_open(sitting) and len(sitting.hand) > 1:
        owed, okey = sitting.picked_up, sitting.view.okey
        for piece in [owed] if owed else [piece for _, piece in sitting.rack.placed()]:
            if piece.tile != okey:
                yield from (spot for spot in spots(sitting, piece) if spot.move.startswith("add"))


def may_add(sitting: Sitting) -> bool:
    return any(_adds(sitting))


def add_all(sitting: Sitting) -> None:
    """İşle. Tiles that stand in a meld on the rack go only when nothing else does."""
    require_open(sitting)
    if not may_add(sitting):
        raise RefusedError("nothing_fits")
    stretches = on_rack(sitting.rack, sitting.view.indicator)["melds"]
    spared = {sitting.rack.slots[slot] for slot in chain(*(slots for slots, _ in stretches))}
    if all(spot.pieces[0] in spared for spot in _adds(sitting)):
        spared = set()
    while spot := next((spot for spot in _adds(sitting) if spot.pieces[0] not in spared), None):
        play(sitting, spot)
