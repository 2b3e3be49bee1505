"""Laying out and writing the rows of numbers that networks read. Every value lies in [0, 1]."""

from collections import namedtuple
from typing import Any

import numpy as np

from okey_env.core.jit import Array, inline
from okey_env.core.tiles import KINDS, Bag, count

A_COPY = 0.5  # There are two copies of a tile.


def lay_out(**widths: int) -> dict[str, slice]:
    """Named slices, one after another."""
    slices, start = {}, 0
    for name, width in widths.items():
        slices[name] = slice(start, start + width)
        start += width
    return slices


def starts(slices: dict[str, slice]) -> Any:
    """Where each slice starts, as attributes that compiled code reads as constants."""
    names = namedtuple("names", slices)  # type: ignore[misc]
    return names(*(part.start for part in slices.values()))


@inline
def write_bag(out: Array, start: int, bag: Bag) -> None:
    """Over zeros, A_COPY for each copy."""
    if bag[0]:
        counts = out[start : start + KINDS]  # Indices that cannot be negative let it vectorise.
        for kind in range(KINDS):
            counts[kind] = np.float32(A_COPY) * np.float32(np.int32(count(bag, kind)))


@inline
def write_set(out: Array, start: int, kinds: int) -> None:
    """Over zeros, 1 for each member."""
    if kinds:
        flags = out[start : start + KINDS]
        for kind in range(KINDS):
            flags[kind] = np.float32(np.int32(kinds >> kind & 1))
