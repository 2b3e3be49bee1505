"""Multiplies a row that is mostly zeros by a matrix. The row is a list of its nonzero *terms*."""

from typing import NamedTuple, Protocol

import numpy as np

from okey_env.engine.jit import inline, record, scratch
from okey_env.util.arrays import Array

MAX_TERMS = 128  # A face has at most 111, and `multiply` writes three more.
_AT_ONCE = 4  # So many terms are added in one pass, which shortens the chain of additions.
# The outputs are summed in blocks of a fixed size, so that the sums can stay in vector registers.
_BLOCK = 64
_SUMS = record(("values", np.float32, _BLOCK))

TERMS = record(("columns", np.uint64, MAX_TERMS), ("values", np.float32, MAX_TERMS))


class Terms(Protocol):
    """The fields of a `TERMS` record. Its user keeps count of the terms."""

    columns: Array
    values: Array


class Matrix(NamedTuple):
    """A matrix as `multiply` reads it."""

    blocks: Array  # (block, input, output within the block), padded with zeros.
    outputs: int

    @classmethod
    def of(cls, weight: Array) -> "Matrix":
        """Lay out a float32 array of (inputs, outputs)."""
        inputs, outputs = weight.shape
        padded = np.pad(weight, [(0, 0), (0, -outputs % _BLOCK)])
        blocks = padded.reshape(inputs, -1, _BLOCK).swapaxes(0, 1)
        return cls(np.ascontiguousarray(blocks), outputs)


@inline
def append(terms: Terms, count: int, column: int, value: float) -> int:
    """Add a term after the first `count`, unless its value is 0. Return the new count."""
    terms.columns[count] = column
    terms.values[count] = value
    return count + 1 if value != 0 else count


@inline
def multiply(terms: Terms, count: int, blocks: Array, out: Array) -> None:
    """Write the product of the first `count` terms and a `Matrix`'s blocks."""
    # The last pass may read past the count, so terms of 0 are put there.
    for padding in range(_AT_ONCE - 1):
        append(terms, count + padding, 0, 0.0)
    sums = scratch(_SUMS).values
    for block in range(len(blocks)):
        _multiply_block(terms, count, blocks[block], sums, out[_BLOCK * block :])


@inline
def _multiply_block(terms: Terms, count: int, weight: Array, sums: Array, out: Array) -> None:
    """Write one block of outputs at the start of `out`, as far as `out` reaches."""
    for unit in range(_BLOCK):
        sums[unit] = 0
    for first in range(0, count, _AT_ONCE):
        columns = terms.columns[first:]
        values = terms.values[first:]
        a, b, c, d = weight[columns[0]], weight[columns[1]], weight[columns[2]], weight[columns[3]]
        of_a, of_b, of_c, of_d = values[0], values[1], values[2], values[3]
        for unit in range(_BLOCK):
            sums[unit] += (of_a * a[unit] + of_b * b[unit]) + (of_c * c[unit] + of_d * d[unit])
    for unit in range(min(_BLOCK, len(out))):
        out[unit] = sums[unit]
