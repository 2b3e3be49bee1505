"""Describes a tile's face by what was seen around it, so that all faces can share their weights.

These features are the forecaster's inputs. Stored weights depend on their order and their scales.
A *cell* is one kind in one observation of a batch, and has the number `53 * observation + kind`.
A kind's *sightings* are the 13 numbers that say of it: how many copies are unseen and held, how
many lie in each pile and how recently, and how many each other seat was seen to take.
"""

from typing import Any, Protocol

import numpy as np

from agents.classic.expert import sparse
from agents.classic.expert.mates import GROUP_MATES, GROUP_PARTNERS, RUN_MATES, RUN_STEPS
from agents.classic.expert.rows import as_records
from agents.classic.expert.sparse import TERMS, Matrix, Terms
from okey_env.classic.kernels.observe import ANALYSIS_SLICES
from okey_env.engine.jit import helper, inline, kernel, record
from okey_env.engine.kernels.features import A_COPY, lay_out, starts
from okey_env.engine.tiles import COLOURS, KINDS, NUMBERS, pop_lowest
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array

# Where each sighting's row of one number a kind starts in the observation.
_SIGHTING_STARTS = np.concatenate(
    [
        np.arange(ANALYSIS_SLICES[name].start, ANALYSIS_SLICES[name].stop, KINDS)
        for name in ("unseen", "hand", "piles", "recency", "shown")
    ]
)
_SIGHTINGS = len(_SIGHTING_STARTS)
_RUN_MATES = len(RUN_STEPS)

_FEATURES = lay_out(
    itself=_SIGHTINGS,
    in_group=_SIGHTINGS,  # The sum over its three partners, since the colours are alike.
    in_run=_RUN_MATES * _SIGHTINGS,
    is_okey=1,
    open_runs=1,  # How many ways the unseen tiles have to make a run with it.
    open_groups=1,
    is_one=1,  # The ends of a colour have fewer runs, or runs that turn the corner.
    is_two=1,
    is_thirteen=1,
    stock=1,  # From 1 at the deal to -1 at the end, so that it is centred.
    taken_by=SEATS - 1,
)
FACE_WIDTH = _FEATURES["taken_by"].stop
_AT = starts(_FEATURES)

_NO_FLAG = 0


def _list_flags() -> Array:
    """Return, for each kind, the column of the one `is_` feature that it has, or _NO_FLAG."""
    by_number = {1: _AT.is_one, 2: _AT.is_two, 13: _AT.is_thirteen}
    one_colour = [by_number.get(number, _NO_FLAG) for number in range(1, NUMBERS + 1)]
    return np.array([*one_colour * COLOURS, _AT.is_okey])


_FLAGS = _list_flags()

# Eight kinds describe a face, in two *quartets*: itself with its group's partners, and its mates in
# a run. A quartet's nonzero sightings are one set, with 16 bits for each member. Looping over that
# set is far quicker than looping over each member's few sightings in turn.
_QUARTETS = 2
_MEMBERS = 4
_MEMBER_BITS = 16
_AROUND = np.column_stack([np.arange(KINDS), GROUP_MATES, RUN_MATES]).reshape(
    -1, _QUARTETS, _MEMBERS
)


def _by_bit(by_member: Array, by_sighting: Array) -> Array:
    """Return a lookup from each bit of a quartet's set to a sum of two numbers.

    A bit stands for one member of the quartet and one kind of sighting. The sum is that member's
    entry in `by_member` plus that sighting's entry in `by_sighting`.
    """
    sums: Array = by_member[..., None] + np.pad(by_sighting, (0, _MEMBER_BITS - _SIGHTINGS))
    return sums.reshape(*by_member.shape[:-1], -1).astype(np.uint16)


_FIRST_COLUMNS = np.array(
    [
        [_AT.itself, _AT.in_group, _AT.in_group, _AT.in_group],
        _AT.in_run + _SIGHTINGS * np.arange(_RUN_MATES),
    ]
)
_COLUMNS = _by_bit(_FIRST_COLUMNS, np.arange(_SIGHTINGS))  # [quartet, bit]: which feature it is.
_SOURCES = _by_bit(_AROUND, _SIGHTING_STARTS)  # [kind, quartet, bit]: where the observation has it.

# Each array has one more entry, for the mate NOWHERE, which stays 0.
_SEEN = record(("sighted", np.int32, KINDS + 1), ("unseen", np.float32, KINDS + 1))


class _Seen(Protocol):
    """The fields of a `_SEEN` record, which sums up one observation by kind."""

    sighted: Array  # The set of the kind's sightings that are not 0.
    unseen: Array


def describe_faces(observations: Array) -> Array:
    """Return the (batch, 53, FACE_WIDTH) features of all kinds in `analysis` observations."""
    every_cell = np.arange(len(observations) * KINDS)
    identity = Matrix.of(np.eye(FACE_WIDTH, dtype=np.float32))
    return weigh_cells(observations, every_cell, identity).reshape(-1, KINDS, FACE_WIDTH)


def weigh_cells(observations: Array, cells: Array, matrix: Matrix) -> Array:
    """Return the features of some cells, in ascending order, times a matrix of FACE_WIDTH rows.

    Most features are 0, so they are never written out.
    """
    rows = np.ascontiguousarray(observations, np.float32)
    products = np.empty((len(cells), matrix.outputs), np.float32)
    seen = np.zeros(1, _SEEN)
    terms = np.empty(1, TERMS)
    _weigh_cells(as_records(rows), rows, cells, matrix.blocks, seen, terms, products)
    return products


@kernel
def _weigh_cells(
    observations: Array,
    rows: Array,
    cells: Array,
    blocks: Array,
    seen: Array,
    terms: Array,
    products: Array,
) -> None:
    """List each cell's nonzero features as terms, and multiply them by the matrix.

    `observations` and `rows` are the same numbers, as records and as plain rows. `seen` and `terms`
    are scratch space, of one record each.
    """
    last_index = -1
    shared_count = 0
    for row in range(len(cells)):
        index, kind = divmod(cells[row], KINDS)
        if index != last_index:
            last_index = index
            _note_seen(observations[index], rows[index], seen[0])
            shared_count = _list_shared_terms(observations[index], terms[0])
        count = _append_sightings(rows[index], seen[0], kind, terms[0], shared_count)
        count = _append_own_terms(seen[0], kind, terms[0], count)
        sparse.multiply(terms[0], count, blocks, products[row])


@helper
def _note_seen(observation: Any, row: Array, seen: _Seen) -> None:
    for kind in range(KINDS):
        seen.unseen[kind] = observation.unseen[kind]
        sighted = 0
        for sighting in range(_SIGHTINGS):
            sighted |= (row[_SIGHTING_STARTS[sighting] + kind] != 0) << sighting
        seen.sighted[kind] = sighted


@helper
def _list_shared_terms(observation: Any, terms: Terms) -> int:
    """Start the terms with those that all of an observation's faces have. Return their count."""
    count = sparse.append(terms, 0, _AT.stock, 2 * observation.stock_size - 1)
    for other in range(SEATS - 1):
        count = sparse.append(terms, count, _AT.taken_by + other, taken_by(observation, other))
    return count


@inline
def _append_sightings(row: Array, seen: _Seen, kind: int, terms: Terms, count: int) -> int:
    """Append the sightings of a kind and of its mates, and return the new count of terms."""
    for quartet in range(_QUARTETS):
        sighted = 0
        for member in range(_MEMBERS):
            sighted |= seen.sighted[_AROUND[kind, quartet, member]] << (_MEMBER_BITS * member)
        while sighted:
            bit, sighted = pop_lowest(sighted)
            end = np.uint64(count)  # An unsigned index skips the test for a negative one.
            terms.columns[end] = _COLUMNS[quartet, bit]
            terms.values[end] = row[_SOURCES[kind, quartet, bit]]
            count += 1
    return count


@inline
def _append_own_terms(seen: _Seen, kind: int, terms: Terms, count: int) -> int:
    """Append a kind's open melds and its flag, and return the new count of terms."""
    runs = groups = 0.0
    for mate in range(_RUN_MATES - 1):
        runs += seen.unseen[RUN_MATES[kind, mate]] * seen.unseen[RUN_MATES[kind, mate + 1]]
    for mate in range(GROUP_PARTNERS):
        groups += seen.unseen[GROUP_MATES[kind, mate]] * seen.unseen[GROUP_MATES[kind, mate - 1]]
    count = sparse.append(terms, count, _AT.open_runs, runs)
    count = sparse.append(terms, count, _AT.open_groups, groups)
    flag = _FLAGS[kind]
    return sparse.append(terms, count, flag, 0.0 if flag == _NO_FLAG else 1.0)


@helper
def taken_by(observation: Any, other: int) -> float:
    """Return half the tiles that one of the three other seats was seen to take and still holds."""
    copies = 0  # The compiler may vectorise a sum of whole numbers, but not one of floats.
    for kind in range(KINDS):
        copies += int(np.int32(observation.shown[other, kind] / np.float32(A_COPY)))
    return float(A_COPY * copies)
