"""Lays a hand out as melds. The solver gives the best cover; this finds melds that reach it."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from okey_env.core.classic.solver.lookup import lookups
from okey_env.core.classic.solver.melds import (
    HAND_SIZE,
    PAIRS_TO_WIN,
    SHORTEST,
    SPLIT_AT,
    Faces,
    shape_of,
    shapes,
)
from okey_env.core.classic.solver.survey import cover_of
from okey_env.core.tiles import NUMBERS, OKEY
from okey_env.rules.notation import to_bag

Kinds = tuple[int, ...]


class Meld(NamedTuple):
    kinds: Kinds
    faces: Faces  # What each tile stands for.


class Arrangement(NamedTuple):
    melds: tuple[Meld, ...] = ()
    partial: tuple[Kinds, ...] = ()

    def merit(self) -> tuple[int, int]:
        """Tiles in whole melds, then the melds of three that the partial ones could become."""
        whole = sum(len(meld.kinds) for meld in self.melds)
        return whole, sum(_completions(pair) for part in self.partial for pair in pairwise(part))


@cache
def _completions(pair: Kinds) -> int:
    return sum(pair[0] in shape and pair[1] in shape for shape in shapes(SHORTEST))


def without(kinds: Kinds, used: Kinds) -> Kinds:
    rest = list(kinds)
    for kind in used:
        rest.remove(kind)
    return tuple(rest)


def as_pairs(hand: Kinds, okey_face: int) -> Arrangement:
    faces = sorted(set(hand) - {OKEY})
    melds = [Meld((face, face), (face, face)) for face in faces if hand.count(face) == 2]
    singles = [face for face in faces if hand.count(face) == 1]
    okeys = hand.count(OKEY)
    if okeys == 2 and len(melds) == PAIRS_TO_WIN - 1:
        melds.append(Meld((OKEY, OKEY), (okey_face, okey_face)))
    melds += [Meld((face, OKEY), (face, face)) for face in singles[:okeys]]
    return Arrangement(tuple(melds[:PAIRS_TO_WIN]))


def as_melds(hand: Kinds) -> Arrangement:
    """Among the arrangements nearest to finishing, one with the most tiles in whole melds."""

    @cache
    def cover(faces: Kinds, slots: int) -> int:
        return cover_of(lookups(), *to_bag(faces), slots)

    @cache
    def best(faces: Kinds, slots: int, okeys: int) -> Arrangement:
        goal = cover(faces, slots)
        if goal == 0:
            return Arrangement()
        options = [best(faces[1:], slots, okeys)] if cover(faces[1:], slots) == goal else []
        for shape, held in _placings(faces, slots):
            rest, slots_left = without(faces, held), slots - len(shape)
            if len(held) + cover(rest, slots_left) != goal:
                continue
            for wild, first in _fillings(shape, held, okeys):
                others = best(rest, slots_left, okeys - wild)
                options.append(
                    Arrangement(first.melds + others.melds, first.partial + others.partial)
                )
        return max(options, key=Arrangement.merit)

    faces = tuple(sorted(kind for kind in hand if kind != OKEY))
    return _lengthened(best(faces, HAND_SIZE, hand.count(OKEY)), hand)


@cache
def _shapes_with(face: int) -> list[Faces]:
    return [shape for size in range(SHORTEST, SPLIT_AT) for shape in shapes(size) if face in shape]


def _placings(faces: Kinds, slots: int) -> Iterator[tuple[Faces, Kinds]]:
    """Each meld that could hold the first tile, with each set of tiles that could join it."""
    for shape in _shapes_with(faces[0]):
        if len(shape) <= slots:
            partners = [face for face in shape if face != faces[0] and face in faces]
            for size in range(len(partners), -1, -1):
                for chosen in combinations(partners, size):
                    yield shape, (faces[0], *chosen)


def _fillings(shape: Faces, held: Kinds, okeys: int) -> Iterator[tuple[int, Arrangement]]:
    """The ways to put okeys into a meld's gaps, with how many each uses."""
    gaps = [face for face in shape if face not in held]
    for wild in range(min(okeys, len(gaps)) + 1):
        for filled in combinations(gaps, wild):
            present = (*held, *filled)
            if shape[0] % NUMBERS == shape[1] % NUMBERS:
                whole = tuple(face for face in shape if face in present)
            else:
                stretches = [tuple(s) for here, s in groupby(shape, present.__contains__) if here]
                whole = max(stretches, key=len)
            if len(whole) >= SHORTEST:
                kinds = tuple(face if face in held else OKEY for face in whole)
                yield wild, Arrangement(melds=(Meld(kinds, whole),))
            elif not wild:
                part = tuple(face for face in shape if face in held)
                yield wild, Arrangement(partial=(part,) if len(part) > 1 else ())


def _lengthened(arrangement: Arrangement, hand: Kinds) -> Arrangement:
    """Add to the melds any idle tile that fits, as a player would."""
    melds = list(arrangement.melds)
    melded = tuple(kind for meld in melds for kind in meld.kinds)
    idle = without(hand, melded + sum(arrangement.partial, ()))
    for kind in idle if len(melded) < HAND_SIZE else ():
        for index, meld in enumerate(melds):
            if shape := shape_of((*meld.faces, kind)):
                placed = dict(zip(meld.faces, meld.kinds, strict=True))
                melds[index] = Meld(tuple(placed.get(face, kind) for face in shape), shape)
                break
    return Arrangement(tuple(melds), arrangement.partial)
