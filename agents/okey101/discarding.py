"""Which tile `hard` throws: of those that cost no penalty, the one least worth keeping.

The weights were fitted by playing pairs of hands with each one nudged up and down. Only their
ratios matter, and play is nearly as good anywhere near them.
"""

from typing import NamedTuple

import numpy as np

from okey_env.core.jit import helper, inline, lowest, scratch
from okey_env.core.okey101.board import (
    CLOSED,
    HIGH_END,
    LOW_END,
    MELDS,
    PAIRS,
    costly_kinds,
    opened_with,
    still_needed,
)
from okey_env.core.okey101.melds import SHORTEST, most_pairs, one_higher, one_lower
from okey_env.core.okey101.solver import LAYOUT, Lookup, best_melds, best_value
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import ALL_FACES, FACES, NUMBERS, OKEY, Bag, bag_at, count, pop, remove
from okey_env.core.turns import HAND, SEATS, TAKEN, UNSEEN

TWO_AWAY = 0.12  # A meld that lacks two tiles, against one that lacks one.
LAST_TURN = 0.15  # What prospects count for when the stock is unlikely to come round again.
GIFT = 0.16  # For each point and way in which the tile might open the next seat.

# Before opening.
A_POINT = 1.5  # For each unseen copy that completes a meld, times the tile's number.
A_POINT_WITH_OKEY = 0.6  # More for each okey held, which completes it at will.
OPENS = 9.0  # More if that meld would be enough to open.
BESIDE_A_MELD = 0.2  # A partner that is already melded, against a loose one.
SECOND_COPY = 0.3  # A tile's prospects when its twin is loose too.
LAST_PAIR, NEXT_TO_LAST_PAIR, HALF_A_PAIR = 45.0, 15.0, 3.0
BROKEN = 5.0  # For each point lost by breaking a meld.

# Once open, in points on the rack.
A_COPY, A_COPY_A_POINT = 2.5, 0.15  # For each unseen copy that completes a meld.
NEXT_BUT_ONE = 6.0  # The tile will fit a run once anyone adds the one between.
A_TWIN, A_TWIN_TO_COME = 4.0, 1.5
FEW_TILES, NEAR_THE_END = 4, 2.3  # With so few tiles, prospects are chances to finish.
GIFT_ONCE_OPEN = 0.25


class Prospects(NamedTuple):
    """Over the melds of three that a face could be in: the ways to find what they lack."""

    with_loose: int  # One partner is loose on the rack.
    with_melded: int
    alone: int  # Neither is on the rack.


@inline
def _prospects(face: int, loose: int, melded: int, unseen: Bag) -> Prospects:
    with_loose = with_melded = alone = 0
    for way in range(2 * SHORTEST):
        if way >= SHORTEST:  # A group, with two of the three other colours.
            first = (face + NUMBERS * (1 + way % SHORTEST)) % FACES
            second = (face + NUMBERS * (1 + (way + 1) % SHORTEST)) % FACES
        elif 0 <= face % NUMBERS - way <= NUMBERS - SHORTEST:  # A run, which starts so far below.
            first, second = face - way + (way == 0), face - way + 2 - (way == 2)
        else:
            continue
        firsts, seconds = count(unseen, first), count(unseen, second)
        with_loose += (loose >> first & 1) * seconds + (loose >> second & 1) * firsts
        with_melded += (melded >> first & 1) * seconds + (melded >> second & 1) * firsts
        alone += firsts * seconds
    return Prospects(with_loose, with_melded, alone)


@inline
def _gifts(view: PackedView) -> int:
    """The faces that might open the next seat: any that it has not thrown itself."""
    following, faces = (view.seat + 1) % SEATS, ALL_FACES
    for turn in range(following, view.discards, SEATS):
        faces &= ~(1 << view.history[turn] % TAKEN)
    return faces if view.opened[following] == CLOSED and view.stock_size else 0


@helper
def best_discard(lookup: Lookup, view: PackedView) -> int:
    held = bag_at(view.bags, HAND)[0]
    candidates = held & ~costly_kinds(view)
    if candidates == 0:
        candidates = held & ALL_FACES
    if candidates & candidates - 1 == 0:
        return lowest(candidates) if candidates else OKEY
    horizon = LAST_TURN if view.stock_size < SEATS else 1.0
    if view.opened[view.seat] == CLOSED:
        return _before_opening(lookup, view, candidates, horizon)
    return _once_open(view, candidates, horizon)


@helper
def _before_opening(lookup: Lookup, view: PackedView, candidates: int, horizon: float) -> int:
    rack, unseen, layout = bag_at(view.bags, HAND), bag_at(view.bags, UNSEEN), scratch(LAYOUT)
    loose, gifts = best_melds(lookup, rack, layout), _gifts(view)
    points_short = still_needed(view, view.seat, MELDS) - layout.value
    pairs_short = still_needed(view, view.seat, PAIRS) - most_pairs(rack)
    if candidates & loose[0]:
        candidates &= loose[0]
    chosen, least = OKEY, np.inf
    while candidates:
        face, candidates = pop(candidates)
        number, ways = face % NUMBERS + 1, _prospects(face, loose[0], rack[0] & ~loose[0], unseen)
        chances = ways.with_loose + BESIDE_A_MELD * ways.with_melded + TWO_AWAY * ways.alone
        worth = A_POINT * number * chances * (SECOND_COPY if count(loose, face) == 2 else 1.0)
        worth += ways.with_loose * OPENS * (SHORTEST * number >= points_short)
        worth += ways.with_loose * A_POINT_WITH_OKEY * number * count(rack, OKEY)
        if pairs_short <= 2 and count(rack, face) == 2:
            # The further the melds fall short, the more depends on the pairs.
            worth += (LAST_PAIR if pairs_short <= 1 else NEXT_TO_LAST_PAIR) + points_short
        elif pairs_short <= 2:
            worth += HALF_A_PAIR * count(unseen, face)
        if count(loose, face) == 0:
            worth += BROKEN * (layout.value - best_value(lookup, remove(rack, face)))
        worth = horizon * worth + GIFT * number * ways.alone * (gifts >> face & 1)
        if worth < least:
            chosen, least = face, worth
    return chosen


@helper
def _once_open(view: PackedView, candidates: int, horizon: float) -> int:
    rack, unseen, gifts = bag_at(view.bags, HAND), bag_at(view.bags, UNSEEN), _gifts(view)
    next_but_one = one_lower(view.fitting[LOW_END]) | one_higher(view.fitting[HIGH_END])
    horizon *= NEAR_THE_END if view.rack_sizes[view.seat] <= FEW_TILES else 1.0
    chosen, least = OKEY, np.inf
    while candidates:
        face, candidates = pop(candidates)
        number, ways = face % NUMBERS + 1, _prospects(face, rack[0], 0, unseen)
        worth = NEXT_BUT_ONE * (next_but_one >> face & 1)
        if count(rack, face) == 2:
            worth += A_TWIN
        elif view.opened[view.seat] == MELDS:
            worth += (ways.with_loose + TWO_AWAY * ways.alone) * (A_COPY + A_COPY_A_POINT * number)
        if opened_with(view, PAIRS):
            worth += A_TWIN_TO_COME * count(unseen, face)
        gift = GIFT * number * ways.alone * (gifts >> face & 1)
        worth = horizon * worth - number + GIFT_ONCE_OPEN * gift
        if worth < least:
            chosen, least = face, worth
    return chosen
