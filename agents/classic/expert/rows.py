"""Rows of float32 numbers as records, so that compiled code reads and writes features by name."""

from typing import Any

import numpy as np

from okey_env.classic.kernels.observe import ANALYSIS_SLICES
from okey_env.engine.jit import inline, record
from okey_env.engine.kernels.features import A_COPY
from okey_env.engine.tiles import KINDS, Bag
from okey_env.util.arrays import Array

SCALAR = ()  # The shape of a single number.
_NUMBER_BYTES = np.dtype(np.float32).itemsize


def row_type(**shapes: tuple[int, ...]) -> np.dtype[Any]:
    """Return a record type with a float32 field of each name and shape, in order."""
    return record(*((name, np.float32, shape) for name, shape in shapes.items()))


def width(row: np.dtype[Any]) -> int:
    """Return how many numbers a row has."""
    return row.itemsize // _NUMBER_BYTES


def column(row: np.dtype[Any], name: str) -> int:
    """Return where a field starts, for code that sees the row as plain numbers."""
    assert row.fields is not None
    byte_offset: int = row.fields[name][1]
    return byte_offset // _NUMBER_BYTES


def _shape_of(part: slice) -> tuple[int, ...]:
    """Return the shape of a slice of the observation. A long slice is rows of one number a kind."""
    size = part.stop - part.start
    if size == 1:
        return SCALAR
    if size <= KINDS:
        return (size,)
    return (size // KINDS, KINDS)


_ANALYSIS = row_type(**{name: _shape_of(part) for name, part in ANALYSIS_SLICES.items()})


def as_records(observations: Array) -> Array:
    """Return a record for each `analysis` observation, with the slices as its fields."""
    return np.ascontiguousarray(observations, np.float32).view(_ANALYSIS)[:, 0]


@inline
def read_set(values: Array) -> int:
    """Return the set of kinds that are not 0 in a row of one number a kind."""
    return _kinds_above(values, np.float32(0))


@inline
def read_bag(counts: Array) -> Bag:
    """Return the bag whose copies a row of one number a kind counts."""
    return read_set(counts), _kinds_above(counts, np.float32(A_COPY))


@inline
def _kinds_above(values: Array, threshold: np.float32) -> int:
    kinds = 0
    for kind in range(KINDS):
        kinds |= (values[kind] > threshold) << kind
    return kinds
