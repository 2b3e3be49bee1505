"""Laying out and writing the rows of numbers that networks read. Every value lies in [0, 1]."""

from collections import namedtuple
from typing import Any

import numpy as np

from okey_env.core.jit import Array, inline
from okey_env.core.tiles import KINDS, NO_TILE, Bag, bag_at, count
from okey_env.core.turns import HAND, SEATS, TAKEN, UNSEEN

A_COPY = 0.5  # There are two copies of a tile.
_IN_PILE = np.array([A_COPY, 0], np.float32)  # By whether it was taken: quicker than a branch.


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


@inline
def place_of(view: Any, seat: int) -> int:
    """The place of a seat, or of whoever made the discard with this number."""
    return (seat - int(view.seat)) & SEATS - 1


@inline
def discard_at(view: Any, turn: int) -> int:
    """Unsigned, so that indexing and division skip the handling of negative numbers."""
    return np.uint8(view.history[np.uint64(turn)])  # type: ignore[return-value]


@inline
def write_tiles(out: Array, at: Any, view: Any) -> None:
    """The slices that both games' observations have. `at` says where they start."""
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
    """Tiles and places are numbered from 1 here, so that 0 marks a discard still to come."""
    for turn in range(view.discards):
        entry = int(view.history[turn])
        out[at.order_tiles + turn] = (entry % TAKEN + 1) / KINDS
        out[at.order_places + turn] = (place_of(view, turn) + 1) / SEATS
        out[at.order_taken + turn] = entry >= TAKEN
