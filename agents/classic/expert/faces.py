"""Describes every tile face by what lies around it, so that all faces can share their weights."""

from itertools import accumulate
from typing import Any

import numpy as np

from agents.classic.expert.rows import analysed
from okey_env.constants import COLOURS, FACES, KINDS, NUMBERS, SEATS, Array
from okey_env.core.features import A_COPY, lay_out, starts
from okey_env.core.jit import helper, inline, kernel, record
from okey_env.core.tiles import pop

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
_FEATURES = lay_out(
    itself=_SIGHTINGS,
    in_group=_SIGHTINGS,  # Its three partners together, as colours are alike.
    in_run=len(STEPS) * _SIGHTINGS,
    is_okey=1,
    open_runs=1,  # How many ways the unseen tiles have to make a run with it.
    open_groups=1,
    is_one=1,  # The ends of a colour have fewer runs, or ones that turn the corner.
    is_two=1,
    is_thirteen=1,
    stock=1,  # From 1 at the deal to -1 at the end, so that it is centred.
    taken_by=SEATS - 1,
)
FACE_WIDTH, _AT = _FEATURES["taken_by"].stop, starts(_FEATURES)

# For each kind: the kinds whose sightings describe it, where each goes, and the flag that it has.
_AROUND = np.column_stack([np.arange(KINDS), GROUP_MATES, RUN_MATES])
_STARTS = np.array(
    [_AT.itself, *[_AT.in_group] * PARTNERS, *range(_AT.in_run, _AT.is_okey, _SIGHTINGS)]
)
_BY_NUMBER = [_AT.is_one, _AT.is_two, *[0] * (NUMBERS - 3), _AT.is_thirteen]
_FLAGS = np.array([*_BY_NUMBER * COLOURS, _AT.is_okey])

_AT_ONCE = 4  # Terms that are added in one pass over a row.
_MOST_TERMS = 2 * FACE_WIDTH
_WORK = record(
    ("sightings", np.float32, (KINDS + 1, _SIGHTINGS)),  # The last row, for NOWHERE, stays 0.
    ("sighted", np.int64, KINDS + 1),  # The set of those that are not 0.
    ("columns", np.uint64, _MOST_TERMS),
    ("values", np.float32, _MOST_TERMS),
)


def describe_faces(observations: Array) -> Array:
    """(batch, 53, FACE_WIDTH), from `analysis` observations."""
    cells, identity = np.arange(len(observations) * KINDS), np.eye(FACE_WIDTH, dtype=np.float32)
    return weigh_cells(observations, cells, identity).reshape(-1, KINDS, FACE_WIDTH)


def weigh_cells(observations: Array, cells: Array, weight: Array) -> Array:
    """The faces' features times a matrix. Most are 0, so they are never written out.

    Args:
        cells: Ascending places, each `53 * observation + kind`.
    """
    products = np.zeros((len(cells), weight.shape[1]), np.float32)
    _weigh_cells(analysed(observations), cells, weight, np.zeros(1, _WORK), products)
    return products


@kernel
def _weigh_cells(
    observations: Array, cells: Array, weight: Array, works: Array, out: Array
) -> None:
    work, sighted, shared = works[0], -1, 0
    for row in range(len(cells)):
        index, kind = divmod(cells[row], KINDS)
        if index != sighted:
            sighted, shared = index, _list_shared(observations[index], work)
        terms = _list_own(kind, work, shared)
        for spare in range(_AT_ONCE - 1):
            _put(work, terms + spare, 0, 0.0)
        for at in range(0, terms, _AT_ONCE):
            _add_terms(work.columns[at:], work.values[at:], weight, out[row])


@inline
def _add_terms(columns: Array, values: Array, weight: Array, out: Array) -> None:
    a, b, c, d = weight[columns[0]], weight[columns[1]], weight[columns[2]], weight[columns[3]]
    of_a, of_b, of_c, of_d = values[0], values[1], values[2], values[3]
    for unit in range(len(out)):
        out[unit] += (of_a * a[unit] + of_b * b[unit]) + (of_c * c[unit] + of_d * d[unit])


@inline
def _put(work: Any, terms: int, column: int, value: float) -> int:
    """Returns the new number of terms. A 0 is not counted, and so is overwritten."""
    work.columns[terms], work.values[terms] = column, value
    return terms + (value != 0)


@helper
def _list_shared(seen: Any, work: Any) -> int:
    """The terms that all faces have. It notes the sightings too."""
    for kind in range(KINDS):
        _sight(seen, kind, work.sightings[kind])
        sighted = 0
        for sighting in range(_SIGHTINGS):
            sighted |= (work.sightings[kind, sighting] != 0) << sighting
        work.sighted[kind] = sighted
    terms = _put(work, 0, _AT.stock, 2 * seen.stock_size - 1)
    for other in range(SEATS - 1):
        terms = _put(work, terms, _AT.taken_by + other, taken_by(seen, other))
    return terms


@inline
def _list_own(kind: int, work: Any, terms: int) -> int:
    for place in range(len(_STARTS)):
        other = _AROUND[kind, place]
        sighted = work.sighted[other]
        while sighted:
            sighting, sighted = pop(sighted)
            work.columns[terms] = _STARTS[place] + sighting
            work.values[terms], terms = work.sightings[other, sighting], terms + 1
    unseen, runs, groups = work.sightings[:, _UNSEEN], 0.0, 0.0
    for mate in range(PARTNERS):
        groups += unseen[GROUP_MATES[kind, mate]] * unseen[GROUP_MATES[kind, mate - 1]]
    for step in range(len(STEPS) - 1):
        runs += unseen[RUN_MATES[kind, step]] * unseen[RUN_MATES[kind, step + 1]]
    terms = _put(work, _put(work, terms, _AT.open_runs, runs), _AT.open_groups, groups)
    return _put(work, terms, _FLAGS[kind], 1.0 if _FLAGS[kind] else 0.0)


@inline
def _sight(seen: Any, kind: int, out: Array) -> None:
    out[_UNSEEN], out[_HELD] = seen.unseen[kind], seen.hand[kind]
    for place in range(SEATS):
        out[_PILES + place] = seen.piles[place, kind]
        out[_RECENCY + place] = seen.recency[place, kind]
    for place in range(SEATS - 1):
        out[_TAKEN + place] = seen.shown[place, kind]


@helper
def taken_by(seen: Any, other: int) -> float:
    """Half the tiles that one of the three other seats was seen to take, and still holds."""
    copies = 0  # Whole numbers, whose sum the compiler may vectorise.
    for kind in range(KINDS):
        copies += (seen.shown[other, kind] > 0) + (seen.shown[other, kind] > A_COPY)
    return float(A_COPY * copies)
