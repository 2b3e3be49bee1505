"""Which tile `hard` throws: of those that cost no penalty, the one that is least worth keeping.

The weights were fitted by playing pairs of hands with each weight nudged up and down. Only their
ratios matter, and play is nearly as good anywhere near them.
"""

from typing import NamedTuple

import numpy as np

from okey_env.engine.face_sets import (
    one_higher,
    one_lower,
)
from okey_env.engine.jit import helper, inline, lowest, popcount, scratch
from okey_env.engine.tiles import (
    ALL_FACES,
    FACES,
    NUMBERS,
    OKEY,
    Bag,
    bag_at,
    count,
    pop_lowest,
    remove,
)
from okey_env.engine.turns import HAND, SEATS, UNSEEN
from okey_env.okey101.kernels.bits import contains, faces_in, kinds_in, okeys_in, preferring
from okey_env.okey101.kernels.board import (
    CLOSED,
    MELDS,
    PAIRS,
    costly_kinds,
    discarded_by,
    opened_with,
    still_needed,
)
from okey_env.okey101.kernels.melds import (
    HIGH_END,
    LOW_END,
    MIN_MELD_SIZE,
    most_pairs,
)
from okey_env.okey101.kernels.solver import LAYOUT, Lookup, best_melds, best_value
from okey_env.okey101.kernels.view import PackedView

TWO_MISSING_WEIGHT = 0.12  # A meld that lacks two tiles counts this much of one that lacks one.
LAST_TURN_WEIGHT = 0.15  # What the future counts when the stock is unlikely to come round again.
FEEDING_COST = 0.16  # For each point of a tile, and each way in which it might open the next seat.

# Weights before opening.
POINT_WORTH = 1.5  # For each unseen copy that completes a meld, times the tile's number.
POINT_WORTH_PER_OKEY = 0.6  # More for each okey on the rack, which completes the meld at will.
OPENING_WORTH = 9.0  # More if that meld would be enough to open.
MELDED_PARTNER_WEIGHT = 0.2  # A partner that is already in a meld counts this much of a loose one.
SECOND_COPY_WEIGHT = 0.3  # What a tile's melds count when its twin is loose too.
LAST_PAIR_WORTH = 45.0  # A pair, when the rack is at most one pair short of an opening.
NEXT_TO_LAST_PAIR_WORTH = 15.0  # A pair, when the rack is two pairs short.
HALF_PAIR_WORTH = 3.0  # A single tile in either case, for each unseen twin.
BROKEN_POINT_WORTH = 5.0  # For each point of the best melds that would be lost with the tile.

# Weights once open, in points on the rack.
COPY_WORTH = 2.5  # For each unseen copy that completes a meld.
COPY_WORTH_PER_POINT = 0.15  # More for each such copy, times the tile's number.
NEXT_BUT_ONE_WORTH = 6.0  # The tile will fit a run once anyone adds the tile between.
TWIN_WORTH = 4.0
UNSEEN_TWIN_WORTH = 1.5
FEW_TILES = 4  # With so few tiles on the rack, each chance of a meld is a chance to finish.
FEW_TILES_WEIGHT = 2.3
OPEN_FEEDING_WEIGHT = 0.25


def _partners_of(face: int) -> list[int]:
    """Return the set of the two other faces of each meld of three that a face can be in.

    There are three runs and three groups. A run that would leave the colour is given as 0.
    """
    partners = []
    for start in range(face - MIN_MELD_SIZE + 1, face + 1):
        run = range(start, start + MIN_MELD_SIZE)
        fits = run[0] // NUMBERS == run[-1] // NUMBERS
        partners.append(sum(1 << other for other in run if other != face) if fits else 0)
    others = [other for other in range(face % NUMBERS, FACES, NUMBERS) if other != face]
    for left_out in others:
        partners.append(sum(1 << other for other in others if other != left_out))
    return partners


_PARTNERS = np.array([_partners_of(face) for face in range(FACES)])


class _MeldChances(NamedTuple):
    """The ways in which unseen tiles could complete a meld of three around one face."""

    with_loose: int  # One partner is loose on the rack, and the other is unseen.
    with_melded: int  # One partner is on the rack but already in a meld.
    both_unseen: int


@helper
def best_discard(lookup: Lookup, view: PackedView) -> int:
    rack = bag_at(view.bags, HAND)
    candidates = preferring(faces_in(rack), ~costly_kinds(view))
    if not candidates:
        return OKEY
    if popcount(candidates) == 1:
        return lowest(candidates)
    future_weight = LAST_TURN_WEIGHT if view.stock_size < SEATS else 1.0
    if view.opened[view.seat] == CLOSED:
        return _discard_before_opening(lookup, view, candidates, future_weight)
    return _discard_once_open(view, candidates, future_weight)


@helper
def _discard_before_opening(
    lookup: Lookup, view: PackedView, candidates: int, future_weight: float
) -> int:
    """Return the candidate that does least for an opening, and is least likely to feed one."""
    rack = bag_at(view.bags, HAND)
    unseen = bag_at(view.bags, UNSEEN)
    layout = scratch(LAYOUT)
    loose = best_melds(lookup, rack, layout)
    melded = kinds_in(rack) & ~kinds_in(loose)
    points_short = still_needed(view, view.seat, MELDS) - layout.value
    pairs_short = still_needed(view, view.seat, PAIRS) - most_pairs(rack)
    feeding = _feeding_faces(view)

    chosen = OKEY
    least_worth = np.inf
    candidates = preferring(candidates, kinds_in(loose))
    while candidates:
        face, candidates = pop_lowest(candidates)
        chances = _meld_chances(face, kinds_in(loose), melded, unseen)
        worth = _worth_for_melds(face, chances, rack, loose, points_short)
        worth += _worth_for_pairs(face, rack, unseen, pairs_short, points_short)
        if contains(melded, face):
            worth += BROKEN_POINT_WORTH * (layout.value - best_value(lookup, remove(rack, face)))
        worth = future_weight * worth + _feeding_cost(face, chances, feeding)
        if worth < least_worth:
            chosen = face
            least_worth = worth
    return chosen


@inline
def _worth_for_melds(
    face: int, chances: _MeldChances, rack: Bag, loose: Bag, points_short: int
) -> float:
    number = face % NUMBERS + 1
    weighted_chances = (
        chances.with_loose
        + MELDED_PARTNER_WEIGHT * chances.with_melded
        + TWO_MISSING_WEIGHT * chances.both_unseen
    )
    worth = POINT_WORTH * number * weighted_chances
    if count(loose, face) == 2:
        worth *= SECOND_COPY_WEIGHT
    if MIN_MELD_SIZE * number >= points_short:
        worth += chances.with_loose * OPENING_WORTH
    return worth + chances.with_loose * POINT_WORTH_PER_OKEY * number * okeys_in(rack)


@inline
def _worth_for_pairs(
    face: int, rack: Bag, unseen: Bag, pairs_short: int, points_short: int
) -> float:
    if pairs_short > 2:
        return 0.0
    if count(rack, face) == 1:
        return HALF_PAIR_WORTH * count(unseen, face)
    # The further the melds fall short, the more depends on the pairs.
    return points_short + (LAST_PAIR_WORTH if pairs_short <= 1 else NEXT_TO_LAST_PAIR_WORTH)


@helper
def _discard_once_open(view: PackedView, candidates: int, future_weight: float) -> int:
    """Return the candidate whose points most outweigh its chances of reaching the board."""
    rack = bag_at(view.bags, HAND)
    unseen = bag_at(view.bags, UNSEEN)
    feeding = _feeding_faces(view)
    next_but_one = one_lower(view.fitting[LOW_END]) | one_higher(view.fitting[HIGH_END])
    if view.rack_sizes[view.seat] <= FEW_TILES:
        future_weight *= FEW_TILES_WEIGHT

    chosen = OKEY
    least_worth = np.inf
    while candidates:
        face, candidates = pop_lowest(candidates)
        number = face % NUMBERS + 1
        chances = _meld_chances(face, kinds_in(rack), 0, unseen)
        worth = NEXT_BUT_ONE_WORTH if contains(next_but_one, face) else 0.0
        if count(rack, face) == 2:
            worth += TWIN_WORTH
        elif view.opened[view.seat] == MELDS:
            weighted_chances = chances.with_loose + TWO_MISSING_WEIGHT * chances.both_unseen
            worth += weighted_chances * (COPY_WORTH + COPY_WORTH_PER_POINT * number)
        if opened_with(view, PAIRS):
            worth += UNSEEN_TWIN_WORTH * count(unseen, face)
        worth = future_weight * worth - number
        worth += OPEN_FEEDING_WEIGHT * _feeding_cost(face, chances, feeding)
        if worth < least_worth:
            chosen = face
            least_worth = worth
    return chosen


@inline
def _meld_chances(face: int, loose: int, melded: int, unseen: Bag) -> _MeldChances:
    with_loose = with_melded = both_unseen = 0
    for partners in _PARTNERS[face]:
        if not partners:
            continue
        first, rest = pop_lowest(partners)
        second = lowest(rest)
        with_loose += _copies_to_complete(first, second, loose, unseen)
        with_melded += _copies_to_complete(first, second, melded, unseen)
        both_unseen += count(unseen, first) * count(unseen, second)
    return _MeldChances(with_loose, with_melded, both_unseen)


@inline
def _copies_to_complete(first: int, second: int, held: int, unseen: Bag) -> int:
    """Return the unseen copies of each of two faces for which the other face is held."""
    firsts = count(unseen, first) if contains(held, second) else 0
    seconds = count(unseen, second) if contains(held, first) else 0
    return firsts + seconds


@inline
def _feeding_faces(view: PackedView) -> int:
    """Return the faces that might open the next seat: any that it has not thrown itself."""
    next_seat = (view.seat + 1) % SEATS
    if view.opened[next_seat] != CLOSED or view.stock_size == 0:
        return 0
    return ALL_FACES & ~discarded_by(view, next_seat)


@inline
def _feeding_cost(face: int, chances: _MeldChances, feeding: int) -> float:
    if not contains(feeding, face):
        return 0.0
    return FEEDING_COST * (face % NUMBERS + 1) * chances.both_unseen
