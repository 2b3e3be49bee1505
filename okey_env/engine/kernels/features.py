"""Laying out and writing the rows of numbers that networks read. Every value lies in [0, 1]."""

from collections import namedtuple
from typing import Any

import numpy as np

from okey_env.engine.jit import inline
from okey_env.engine.tiles import KINDS, NO_TILE, Bag, bag_at, count
from okey_env.engine.turns import HAND, SEATS, TAKEN, UNSEEN
from okey_env.util.arrays import Array

A_COPY = 0.5  # What one copy of a tile counts, so that both copies make 1.
# What a discard adds to its pile, indexed by whether it was taken. This is quicker than a branch.
_IN_PILE = np.array([A_COPY, 0], np.float32)


def lay_out(**widths: int) -> dict[str, slice]:
    """Return a slice for each name, of that width, one after another from 0."""
    slices = {}
    start = 0
    for name, width in widths.items():
        slices[name] = slice(start, start + width)
        start += width
    return slices


def starts(slices: dict[str, slice]) -> Any:
    """Return where each slice starts, as attributes that compiled code reads as constants."""
    names = namedtuple("names", slices)  # type: ignore[misc]
    return names(*(part.start for part in slices.values()))


@inline
def write_bag(out: Array, start: int, bag: Bag) -> None:
    """Write the count of each kind in a bag. Those 53 entries of `out` must be zeros."""
    if bag[0]:
        counts = out[start : start + KINDS]  # Indices that cannot be negative let it vectorise.
        for kind in range(KINDS):
            counts[kind] = np.float32(A_COPY) * np.float32(np.int32(count(bag, kind)))


@inline
def write_set(out: Array, start: int, kinds: int) -> None:
    """Write a 1 for each kind in a set. Those 53 entries of `out` must be zeros."""
    if kinds:
        flags = out[start : start + KINDS]
        for kind in range(KINDS):
            flags[kind] = np.float32(np.int32((kinds >> kind) & 1))


@inline
def place_of(view: Any, seat: int) -> int:
    """Return how many seats after the observer a seat sits. A discard's number will do as well."""
    return (seat - int(view.seat)) % SEATS


@inline
def discard_at(view: Any, turn: int) -> int:
    """Return an entry of the history, unsigned so that indexing and division by it are quicker."""
    return np.uint8(view.history[np.uint64(turn)])  # type: ignore[return-value]


@inline
def write_tiles(out: Array, at: Any, view: Any) -> None:
    """Write the slices that both games' observations have. `at` says where each starts."""
    write_bag(out, at.hand, bag_at(view.bags, HAND))
    write_bag(out, at.unseen, bag_at(view.bags, UNSEEN))
    if view.offered != NO_TILE:
        out[at.offered + int(view.offered)] = 1
    out[at.indicator + int(view.indicator)] = 1
    for seat in range(SEATS):
        pile = out[at.piles + place_of(view, seat) * KINDS :]
        for turn in range(seat, view.discards, SEATS):
            entry = discard_at(view, turn)
            pile[entry % TAKEN] += _IN_PILE[entry // TAKEN]


@inline
def write_discard_order(out: Array, at: Any, view: Any) -> None:
    """Write every discard in order. Tiles and places count from 1, since 0 means no discard."""
    for turn in range(view.discards):
        entry = int(view.history[turn])
        out[at.order_tiles + turn] = (entry % TAKEN + 1) / KINDS
        out[at.order_places + turn] = (place_of(view, turn) + 1) / SEATS
        out[at.order_taken + turn] = entry >= TAKEN
