"""What a seat's discards, passes and takes say about its rack, as features for both games' beliefs.

Players throw and pass what their racks cannot use, and take what they can.
"""

from typing import Any

import numpy as np

from okey_env.core.jit import Array, helper, inline, popcount
from okey_env.core.okey101.melds import completing, one_higher, one_lower, same_numbers
from okey_env.core.tiles import ALL_FACES, OKEY, Bag, count, count_among
from okey_env.core.turns import SEATS, TAKEN

# The sets of faces in which a seat's moves are kept. The first four also have their surroundings.
_THROWN, _PASSED, _TOOK, _THROWN_BY_OTHERS, _LAST_THROWN, _LAST_PASSED = range(6)
_MOVES, _SURROUNDED, _RINGS = 6, 4, 3
SETS = _MOVES + _SURROUNDED * _RINGS
SHARED_FEATURES = SETS + _MOVES + 6


@inline
def turns_of(view: Any, seat: int) -> int:
    """How many turns a seat has begun."""
    begun = view.discards + (view.holding_extra != 0)
    return int(begun - seat + SEATS - 1) // SEATS


@helper
def note_moves(view: Any, seat: int, sets: Array) -> None:
    for index in range(_MOVES):
        sets[index] = 0
    for turn in range(view.discards):
        face = 1 << view.history[turn] % TAKEN & ALL_FACES
        if turn % SEATS == seat:
            sets[_THROWN], sets[_LAST_THROWN] = sets[_THROWN] | face, face
        elif (turn + 1) % SEATS != seat or turn + 1 == view.discards + (view.holding_extra != 0):
            sets[_THROWN_BY_OTHERS] |= face
        elif view.history[turn] >= TAKEN:
            sets[_TOOK] |= face
        else:
            sets[_PASSED], sets[_LAST_PASSED] = sets[_PASSED] | face, face
    for index in range(_SURROUNDED):
        above, below, ring = (
            one_higher(sets[index]),
            one_lower(sets[index]),
            _MOVES + _RINGS * index,
        )
        sets[ring], sets[ring + 1] = above | below, one_higher(above) | one_lower(below)
        sets[ring + 2] = same_numbers(sets[index])


@inline
def describe_rack(rack: Bag, sets: Array, out: Array) -> None:
    """Runs are taken not to turn the corner from 13 to 1, which is near enough for a belief."""
    held = rack[0] & ALL_FACES
    wanted = completing(held, 0)
    for index in range(SETS):
        out[index] = np.float32(count_among(rack, sets[index]))
    for index in range(_MOVES):
        out[SETS + index] = np.float32(popcount(wanted & ~held & sets[index]))
    at = SETS + _MOVES
    out[at], out[at + 1] = count(rack, OKEY), popcount(rack[1] & ALL_FACES)
    out[at + 2], out[at + 3] = popcount(wanted & held), popcount(held & one_higher(held))
    out[at + 4] = popcount(held & one_higher(one_higher(held)))
    out[at + 5] = popcount(held & same_numbers(held))
