"""A face's *mates*: the faces that can share a meld of three with it.

A 1 has mates on both sides, since it may follow 12 and 13. These tables therefore also take 13 1 2
for a run. They only make features, and the stored weights were trained on those features.
"""

import numpy as np

from okey_env.engine.tiles import COLOURS, FACES, KINDS, NUMBERS
from okey_env.util.arrays import Array

NOWHERE = -1  # Stands for a mate that does not exist. An okey has no mates at all.
RUN_STEPS = (-2, -1, 1, 2)
GROUP_PARTNERS = COLOURS - 1
RELATIONS = NEXT_IN_RUN, TWO_AWAY, IN_GROUP = range(3)


def _along_run(face: int, step: int) -> int:
    """Return the face that lies so many places further on in a run, or NOWHERE."""
    colour, number = divmod(face, NUMBERS)
    if number == 0 and step < 0:  # Below a 1 lie 13 and 12.
        number = NUMBERS
    if not 0 <= number + step <= NUMBERS:
        return NOWHERE
    return NUMBERS * colour + (number + step) % NUMBERS


def _in_other_colours(face: int) -> list[int]:
    return [(face + NUMBERS * step) % FACES for step in range(1, COLOURS)]


RUN_MATES = np.full((KINDS, len(RUN_STEPS)), NOWHERE)
RUN_MATES[:FACES] = [[_along_run(face, step) for step in RUN_STEPS] for face in range(FACES)]
GROUP_MATES = np.full((KINDS, GROUP_PARTNERS), NOWHERE)
GROUP_MATES[:FACES] = [_in_other_colours(face) for face in range(FACES)]


def _as_set(faces: Array) -> int:
    return sum(1 << face for face in faces.tolist() if face != NOWHERE)


def _list_mate_sets() -> Array:
    """Return the set of mates by kind and relation."""
    is_adjacent = np.abs(RUN_STEPS) == 1
    mates = np.zeros((KINDS, len(RELATIONS)), np.int64)
    for face in range(FACES):
        mates[face, NEXT_IN_RUN] = _as_set(RUN_MATES[face, is_adjacent])
        mates[face, TWO_AWAY] = _as_set(RUN_MATES[face, ~is_adjacent])
        mates[face, IN_GROUP] = _as_set(GROUP_MATES[face])
    return mates


def _list_thirds() -> Array:
    """Return, by kind and mate, the set of faces that make a meld of three with the two."""
    thirds = np.zeros((KINDS, KINDS), np.int64)
    for face in range(FACES):
        for mate in GROUP_MATES[face].tolist():
            thirds[face, mate] = _as_set(GROUP_MATES[face]) & ~(1 << mate)
        for index, mate in enumerate(RUN_MATES[face].tolist()):
            if mate != NOWHERE:
                # The thirds are the entries on either side of the mate.
                around_mate = RUN_MATES[face, max(0, index - 1) : index + 2]
                thirds[face, mate] = _as_set(around_mate) & ~(1 << mate)
    return thirds


MATE_SETS = _list_mate_sets()
THIRDS = _list_thirds()
