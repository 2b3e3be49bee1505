"""What a seat's discards, passes and takes say about its rack, as features for both games' beliefs.

Players throw and pass what their racks cannot use, and take what they can. So the *evidence* about
a seat is some sets of faces, such as those that it threw, and a rack's features count how its tiles
lie to those sets. Runs are taken not to turn the corner from 13 to 1, which is near enough here.
"""

from typing import Any

import numpy as np

from okey_env.engine.face_sets import completing_faces, one_higher, one_lower, same_numbers
from okey_env.engine.jit import helper, inline, popcount
from okey_env.engine.tiles import ALL_FACES, OKEY, Bag, count, count_among
from okey_env.engine.turns import SEATS, TAKEN
from okey_env.util.arrays import Array

# The evidence starts with these sets of faces, each a kind of move.
_THROWN, _PASSED, _TOOK, _THROWN_BY_OTHERS, _LAST_THROWN, _LAST_PASSED = range(6)
_MOVE_SETS = 6
# Each of the first four is followed by its neighbourhoods: the faces one step away in a run, those
# two steps away, and those of the same number.
_SETS_WITH_NEIGHBOURS = 4
_NEIGHBOURHOODS = 3
EVIDENCE_SETS = _MOVE_SETS + _SETS_WITH_NEIGHBOURS * _NEIGHBOURHOODS

_SHAPE_FEATURES = 6
SHARED_FEATURES = EVIDENCE_SETS + _MOVE_SETS + _SHAPE_FEATURES


@inline
def turns_begun(view: Any, seat: int) -> int:
    """Return how many turns a seat has begun. A turn begins when its player has the extra tile."""
    return int(_turns_begun_by_all(view) - seat + SEATS - 1) // SEATS


@inline
def _turns_begun_by_all(view: Any) -> int:
    return int(view.discards + (view.holding_extra != 0))


@helper
def gather_evidence(view: Any, seat: int, evidence: Array) -> None:
    """Fill `evidence` with the sets of faces that the seat's moves tell of."""
    for index in range(_MOVE_SETS):
        evidence[index] = 0
    for turn in range(view.discards):
        face = (1 << (view.history[turn] % TAKEN)) & ALL_FACES  # A thrown okey tells nothing.
        was_offered = (turn + 1) % SEATS == seat
        has_decided = turn + 1 < _turns_begun_by_all(view)
        if turn % SEATS == seat:
            evidence[_THROWN] |= face
            evidence[_LAST_THROWN] = face
        elif not (was_offered and has_decided):
            evidence[_THROWN_BY_OTHERS] |= face
        elif view.history[turn] >= TAKEN:
            evidence[_TOOK] |= face
        else:
            evidence[_PASSED] |= face
            evidence[_LAST_PASSED] = face
    for index in range(_SETS_WITH_NEIGHBOURS):
        above = one_higher(evidence[index])
        below = one_lower(evidence[index])
        start = _MOVE_SETS + _NEIGHBOURHOODS * index
        evidence[start] = above | below
        evidence[start + 1] = one_higher(above) | one_lower(below)
        evidence[start + 2] = same_numbers(evidence[index])


@inline
def describe_rack(rack: Bag, evidence: Array, out: Array) -> None:
    """Write the first `SHARED_FEATURES` features of a rack."""
    held = rack[0] & ALL_FACES
    completing = completing_faces(held)
    for index in range(EVIDENCE_SETS):
        out[index] = np.float32(count_among(rack, evidence[index]))
    for index in range(_MOVE_SETS):
        out[EVIDENCE_SETS + index] = np.float32(popcount(completing & ~held & evidence[index]))

    shape = EVIDENCE_SETS + _MOVE_SETS
    out[shape] = count(rack, OKEY)
    out[shape + 1] = popcount(rack[1] & ALL_FACES)  # Pairs.
    out[shape + 2] = popcount(completing & held)  # Faces that are in a meld.
    out[shape + 3] = popcount(held & one_higher(held))  # Neighbours, as 5 and 6.
    out[shape + 4] = popcount(held & one_higher(one_higher(held)))  # Gaps, as 5 and 7.
    out[shape + 5] = popcount(held & same_numbers(held))  # Faces with a mate for a group.
