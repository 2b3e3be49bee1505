"""Which tile `hard` throws: the one whose prospects, less the harm in throwing it, are least."""

import numpy as np

from agents.okey101.laying import NO_ACTION
from okey_env.core.jit import Array, helper, inline, record, scratch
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
from okey_env.core.okey101.melds import completing, most_pairs, one_higher, one_lower
from okey_env.core.okey101.solver import LAYOUT, Lookup, best_melds, best_value
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import (
    ALL_FACES,
    FACES,
    KINDS,
    NUMBERS,
    OKEY,
    Bag,
    add,
    bag_at,
    count,
    pop,
    remove,
    subtract,
)
from okey_env.core.turns import HAND, SEATS, TAKEN, UNSEEN

C_NEAR = 1.0
C_NEAR_FLAT = 1.0
C_MELDED = 0.2
C_FAR = 0.1
C_NUMBER = 0.0
C_NUMBER_LATE = 0.0
C_TWIN0 = 0.0
C_TWIN1 = 10.0
C_TWIN2 = 30.0
C_SINGLE = 1.0
C_GAIN = 0.5
C_OPENS = 10.0
C_LOSS = 5.0
D_CLOSED = 0.1
D_CLOSED_FLAT = 0.0
D_OPEN = 0.3
D_PAIR = 1.0
D_PAIR_OPEN = 5.0
D_THROWN = 0.3
O_NEAR = 0.1
O_NEAR_FLAT = 1.5
O_FAR = 0.05
O_END = 2.0
O_TWIN = 1.0
O_PAIR = 2.0
O_DANGER = 0.3
O_LATE = 0.1
LOOK = 1.0

_MERITS = record(("of", np.float64, KINDS))


@inline
def _prospects(face: int, loose: int, melded: int, unseen: Bag) -> tuple[int, int, int]:
    """Over the melds of three that a face could be in, the unseen copies that complete one with a
    loose tile, those that do with a melded tile, and the ways to find two unseen partners."""
    near = beside = far = 0
    number = face % NUMBERS
    for way in range(6):
        if way < 3:
            if not 0 <= number - way <= NUMBERS - 3:
                continue
            first, second = face - way + (way == 0), face - way + 2 - (way == 2)
        else:
            first = (face + NUMBERS * (way - 2)) % FACES
            second = (face + NUMBERS * ((way - 2) % 3 + 1)) % FACES
        one, other = count(unseen, first), count(unseen, second)
        near += (loose >> first & 1) * other + (loose >> second & 1) * one
        beside += (melded >> first & 1) * other + (melded >> second & 1) * one
        far += one * other
    return near, beside, far


@inline
def _danger(view: PackedView, face: int, far: int, thrown: int) -> float:
    following = view.opened[(view.seat + 1) % SEATS]
    twin = count(bag_at(view.bags, UNSEEN), face)
    if view.stock_size == 0:
        return 0.0
    if following == CLOSED:
        danger = far * (D_CLOSED * (face % NUMBERS + 1) + D_CLOSED_FLAT) + D_PAIR * twin
    else:
        danger = D_OPEN * far * (following == MELDS) + D_PAIR_OPEN * twin * (
            opened_with(view, PAIRS) > 0
        )
    return danger * (D_THROWN if thrown >> face & 1 else 1.0)


@helper
def _look_ahead(
    lookup: Lookup, view: PackedView, loose: Bag, value: int, needed: int, merits: Array
) -> None:
    rack, unseen = bag_at(view.bags, HAND), bag_at(view.bags, UNSEEN)
    layout = scratch(LAYOUT)
    for kind in range(KINDS):
        merits.of[kind] = 0
    if LOOK < 0.5:
        return
    draws = (completing(rack[0] & ALL_FACES, min(1, count(rack, OKEY))) | 1 << OKEY) & unseen[0]
    while draws:
        kind, draws = pop(draws)
        used = subtract(loose, best_melds(lookup, add(rack, kind), layout))[0]
        merit = count(unseen, kind) * (
            C_GAIN * (layout.value - value) + C_OPENS * (layout.value >= needed)
        )
        used &= ~loose[1]
        while used:
            face, used = pop(used)
            merits.of[face] += merit


@helper
def best_discard(lookup: Lookup, view: PackedView) -> int:
    rack, unseen = bag_at(view.bags, HAND), bag_at(view.bags, UNSEEN)
    candidates = rack[0] & ~costly_kinds(view)
    if candidates == 0:
        candidates = rack[0] & ALL_FACES
        if candidates == 0:
            return OKEY
    thrown = 0
    for turn in range((view.seat + 1) % SEATS, view.discards, SEATS):
        thrown |= 1 << view.history[turn] % TAKEN
    closed = view.opened[view.seat] == CLOSED
    loose, value, short, pairs_short = rack, 0, 0, 0
    merits = scratch(_MERITS)
    if closed:
        layout = scratch(LAYOUT)
        loose = best_melds(lookup, rack, layout)
        value, needed = layout.value, still_needed(view, view.seat, MELDS)
        pairs_short = still_needed(view, view.seat, PAIRS) - most_pairs(rack)
        _look_ahead(lookup, view, loose, value, needed, merits)
        if candidates & loose[0]:
            candidates &= loose[0]
    late = view.stock_size < SEATS
    chosen, least = NO_ACTION, np.inf
    while candidates:
        face, candidates = pop(candidates)
        number, twin = face % NUMBERS + 1, rack[1] >> face & 1
        near, beside, far = _prospects(face, loose[0], rack[0] & ~loose[0], unseen)
        danger = _danger(view, face, far, thrown)
        if closed:
            merit = (near + C_MELDED * beside + C_FAR * far) * (C_NEAR * number + C_NEAR_FLAT)
            if loose[1] >> face & 1:
                merit *= 0.2
            merit += merits.of[face] - C_NUMBER * number
            if twin:
                merit += C_TWIN2 if pairs_short <= 1 else C_TWIN1 if pairs_short == 2 else C_TWIN0
            elif pairs_short <= 2:
                merit += C_SINGLE * count(unseen, face)
            if not loose[0] >> face & 1:
                merit += C_LOSS * (value - best_value(lookup, remove(rack, face)))
            merit = merit * (0.1 if late else 1.0) + danger
        else:
            merit = 0.0
            if view.opened[view.seat] == MELDS and not twin:
                merit += (near + O_FAR * far) * (O_NEAR * number + O_NEAR_FLAT)
            ends = one_lower(view.fitting[LOW_END]) | one_higher(view.fitting[HIGH_END])
            merit += O_END * (ends >> face & 1) + O_TWIN * twin
            if opened_with(view, PAIRS):
                merit += O_PAIR * count(unseen, face)
            merit = merit * (O_LATE if late else 1.0) - number + O_DANGER * danger
        if merit < least:
            chosen, least = face, merit
    return chosen
