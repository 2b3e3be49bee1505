"""Describes every tile face by what lies around it, so that all faces can share their weights."""

from itertools import accumulate
from typing import Any

import numpy as np

from agents.classic.expert.rows import ONE, analysed, row_type, width
from okey_env.constants import COLOURS, FACES, KINDS, NUMBERS, OKEY, SEATS, Array
from okey_env.core.features import A_COPY
from okey_env.core.jit import helper, inline, kernel

NOWHERE = -1
STEPS = (-2, -1, 1, 2)


def _along_run(face: int, step: int) -> int:
    number = face % NUMBERS + step
    if face % NUMBERS == 0 and step < 0:  # A 1 may follow 12 and 13.
        number += NUMBERS
    return face - face % NUMBERS + number % NUMBERS if 0 <= number <= NUMBERS else NOWHERE


# For each kind, its four neighbours in a run and its three partners in a group.
RUN_MATES = np.full((KINDS, len(STEPS)), NOWHERE)
RUN_MATES[:FACES] = [[_along_run(face, step) for step in STEPS] for face in range(FACES)]
PARTNERS = COLOURS - 1
GROUP_MATES = np.full((KINDS, PARTNERS), NOWHERE)
GROUP_MATES[:FACES] = (np.arange(FACES)[:, None] + NUMBERS * np.arange(1, COLOURS)) % FACES

# The sightings of one kind, in the observation's own units: where each starts, and their number.
_UNSEEN, _HELD, _PILES, _RECENCY, _TAKEN, _SIGHTINGS = accumulate(
    (0, 1, 1, SEATS, SEATS, SEATS - 1)
)
FACE = row_type(
    itself=(_SIGHTINGS,),
    in_group=(_SIGHTINGS,),  # Its three partners together, as colours are alike.
    in_run=(len(STEPS), _SIGHTINGS),
    is_okey=ONE,
    open_runs=ONE,  # How many ways the unseen tiles have to make a run with it.
    open_groups=ONE,
    is_one=ONE,  # The ends of a colour have fewer runs, or ones that turn the corner.
    is_two=ONE,
    is_thirteen=ONE,
    stock=ONE,  # From 1 at the deal to -1 at the end, so that it is centred.
    taken_by=(SEATS - 1,),
)
FACE_WIDTH = width(FACE)


def describe_faces(observations: Array) -> Array:
    """(batch, 53, FACE_WIDTH), from `analysis` observations."""
    cells = np.arange(len(observations) * KINDS)
    return describe_cells(observations, cells).reshape(-1, KINDS, FACE_WIDTH)


def describe_cells(observations: Array, cells: Array) -> Array:
    """The rows of `describe_faces` at these ascending places, each `53 * observation + kind`."""
    faces = np.zeros((len(cells), FACE_WIDTH), np.float32)
    sightings = np.empty((KINDS, _SIGHTINGS), np.float32)
    _describe_cells(analysed(observations), cells, sightings, faces.view(FACE)[:, 0])
    return faces


@kernel
def _describe_cells(observations: Array, cells: Array, sightings: Array, faces: Array) -> None:
    sighted, taken = -1, (0.0, 0.0, 0.0)
    for row in range(len(cells)):
        index, kind = divmod(cells[row], KINDS)
        seen, face = observations[index], faces[row]
        if index != sighted:
            for other in range(KINDS):
                _sight(seen, other, sightings[other])
            sighted, taken = index, (taken_by(seen, 0), taken_by(seen, 1), taken_by(seen, 2))
        for sighting in range(_SIGHTINGS):
            face.itself[sighting] = sightings[kind, sighting]
        if kind != OKEY:
            _look_around(seen, sightings, kind, face)
        face.is_okey, face.stock = kind == OKEY, 2 * seen.stock_size - 1
        face.taken_by[0], face.taken_by[1], face.taken_by[2] = taken


@inline
def _sight(seen: Any, kind: int, out: Array) -> None:
    out[_UNSEEN], out[_HELD] = seen.unseen[kind], seen.hand[kind]
    for place in range(SEATS):
        out[_PILES + place] = seen.piles[place, kind]
        out[_RECENCY + place] = seen.recency[place, kind]
    for place in range(SEATS - 1):
        out[_TAKEN + place] = seen.shown[place, kind]


@inline
def _look_around(seen: Any, sightings: Array, kind: int, face: Any) -> None:
    for mate in range(PARTNERS):
        first, second = GROUP_MATES[kind, mate], GROUP_MATES[kind, (mate + 1) % PARTNERS]
        face.open_groups += seen.unseen[first] * seen.unseen[second]
        for sighting in range(_SIGHTINGS):
            face.in_group[sighting] += sightings[first, sighting]
    for step in range(len(STEPS)):
        other = RUN_MATES[kind, step]
        for sighting in range(_SIGHTINGS if other != NOWHERE else 0):
            face.in_run[step, sighting] = sightings[other, sighting]
    for step in range(len(STEPS) - 1):
        face.open_runs += face.in_run[step, _UNSEEN] * face.in_run[step + 1, _UNSEEN]
    number = kind % NUMBERS + 1
    face.is_one, face.is_two, face.is_thirteen = number == 1, number == 2, number == NUMBERS


@helper
def taken_by(seen: Any, other: int) -> float:
    """Half the tiles that one of the three other seats was seen to take, and still holds."""
    copies = 0  # Whole numbers, whose sum the compiler may vectorise.
    for kind in range(KINDS):
        copies += (seen.shown[other, kind] > 0) + (seen.shown[other, kind] > A_COPY)
    return float(A_COPY * copies)
