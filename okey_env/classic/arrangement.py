"""Lays a hand out as melds or pairs. The solver gives the best cover; this finds melds with it."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from okey_env.classic.constants import HAND_SIZE, MIN_MELD_SIZE, PAIRS_TO_WIN
from okey_env.classic.kernels.solver.distance import cover_of
from okey_env.classic.kernels.solver.lookup import lookups
from okey_env.classic.kernels.solver.melds import (
    SHORT_MELD_SIZES,
    Faces,
    meld_formed_by,
    melds_of_size,
)
from okey_env.engine.rules.notation import to_bag
from okey_env.engine.tiles import NUMBERS, OKEY

Kinds = tuple[int, ...]


class Meld(NamedTuple):
    """A whole meld or a pair, in rack order."""

    kinds: Kinds
    faces: Faces  # What each tile stands for.


class Arrangement(NamedTuple):
    """Whole melds, and the sets of two or more tiles that are on their way to a meld."""

    melds: tuple[Meld, ...] = ()
    partial: tuple[Kinds, ...] = ()

    @property
    def melded(self) -> Kinds:
        """The tiles in whole melds."""
        return tuple(kind for meld in self.melds for kind in meld.kinds)

    def joined(self, other: "Arrangement") -> "Arrangement":
        return Arrangement(self.melds + other.melds, self.partial + other.partial)

    def merit(self) -> tuple[int, int]:
        """Return the tiles in whole melds, then the ways to complete the partial melds."""
        in_melds = sum(len(meld.kinds) for meld in self.melds)
        ways = sum(_count_completions(*two) for part in self.partial for two in pairwise(part))
        return in_melds, ways


@cache
def _count_completions(first: int, second: int) -> int:
    """Return how many melds of three have both faces."""
    return sum(first in meld and second in meld for meld in melds_of_size(MIN_MELD_SIZE))


def without(kinds: Kinds, removed: Kinds) -> Kinds:
    """Return the tiles that are left when one copy is taken away for each of `removed`."""
    rest = list(kinds)
    for kind in removed:
        rest.remove(kind)
    return tuple(rest)


def as_pairs(hand: Kinds, okey_face: int) -> Arrangement:
    """Return the hand's pairs, seven at most. Okeys go to the lowest single tiles."""
    faces = sorted(set(hand) - {OKEY})
    pairs = [Meld((face, face), (face, face)) for face in faces if hand.count(face) == 2]
    singles = [face for face in faces if hand.count(face) == 1]
    okeys = hand.count(OKEY)
    if okeys == 2 and len(pairs) == PAIRS_TO_WIN - 1:  # The two okeys are the last pair.
        pairs.append(Meld((OKEY, OKEY), (okey_face, okey_face)))
    pairs += [Meld((face, OKEY), (face, face)) for face in singles[:okeys]]
    return Arrangement(tuple(pairs[:PAIRS_TO_WIN]))


def as_melds(hand: Kinds) -> Arrangement:
    """Return, of the arrangements that are nearest to finishing, one with the highest merit.

    This is a memoised search. The lowest tile either stays loose or goes into some meld, and the
    solver rules out each such step after which the best cover can no longer be reached.
    """

    @cache
    def cover(faces: Kinds, slots: int) -> int:
        return cover_of(lookups(), *to_bag(faces), slots)

    @cache
    def arrange(faces: Kinds, slots: int, okeys: int) -> Arrangement:
        goal = cover(faces, slots)
        if goal == 0:
            return Arrangement()
        candidates = []
        if cover(faces[1:], slots) == goal:
            candidates.append(arrange(faces[1:], slots, okeys))
        for meld, held in _melds_for_lowest_tile(faces, slots):
            rest = without(faces, held)
            slots_left = slots - len(meld)
            if len(held) + cover(rest, slots_left) == goal:
                for okeys_used, first in _ways_to_fill(meld, held, okeys):
                    candidates.append(first.joined(arrange(rest, slots_left, okeys - okeys_used)))
        return max(candidates, key=Arrangement.merit)

    faces = tuple(sorted(kind for kind in hand if kind != OKEY))
    return _with_idle_tiles_added(arrange(faces, HAND_SIZE, hand.count(OKEY)), hand)


@cache
def _short_melds_with(face: int) -> list[Faces]:
    return [meld for size in SHORT_MELD_SIZES for meld in melds_of_size(size) if face in meld]


def _melds_for_lowest_tile(faces: Kinds, slots: int) -> Iterator[tuple[Faces, Kinds]]:
    """Yield each meld that could hold the lowest tile, with each set of held tiles to put in it."""
    lowest = faces[0]
    for meld in _short_melds_with(lowest):
        if len(meld) <= slots:
            partners = [face for face in meld if face != lowest and face in faces]
            for size in range(len(partners), -1, -1):
                for chosen in combinations(partners, size):
                    yield meld, (lowest, *chosen)


def _ways_to_fill(meld: Faces, held: Kinds, okeys: int) -> Iterator[tuple[int, Arrangement]]:
    """Yield the ways to put okeys into a meld's gaps, each after the number of okeys that it uses.

    An okey is used only where a whole meld comes of it.
    """
    gaps = [face for face in meld if face not in held]
    for okeys_used in range(min(okeys, len(gaps)) + 1):
        for filled in combinations(gaps, okeys_used):
            faces = _longest_unbroken_part(meld, (*held, *filled))
            if len(faces) >= MIN_MELD_SIZE:
                kinds = tuple(face if face in held else OKEY for face in faces)
                yield okeys_used, Arrangement(melds=(Meld(kinds, faces),))
            elif okeys_used == 0:
                part = tuple(face for face in meld if face in held)
                yield okeys_used, Arrangement(partial=(part,) if len(part) > 1 else ())


def _longest_unbroken_part(meld: Faces, present: Faces) -> Faces:
    """Return the most of a meld's present faces that belong together. A gap breaks only a run."""
    is_group = meld[0] % NUMBERS == meld[1] % NUMBERS
    if is_group:
        return tuple(face for face in meld if face in present)
    stretches = groupby(meld, key=lambda face: face in present)
    return max((tuple(faces) for is_present, faces in stretches if is_present), key=len)


def _with_idle_tiles_added(arrangement: Arrangement, hand: Kinds) -> Arrangement:
    """Lengthen the melds with each idle tile that fits one, as a player would."""
    if len(arrangement.melded) == HAND_SIZE:  # The fifteenth tile of a finish stays out.
        return arrangement
    in_partial = tuple(kind for part in arrangement.partial for kind in part)
    melds = list(arrangement.melds)
    for idle in without(hand, arrangement.melded + in_partial):
        for index, meld in enumerate(melds):
            if faces := meld_formed_by((*meld.faces, idle)):
                kind_at = dict(zip(meld.faces, meld.kinds, strict=True))
                melds[index] = Meld(tuple(kind_at.get(face, idle) for face in faces), faces)
                break
    return Arrangement(tuple(melds), arrangement.partial)
