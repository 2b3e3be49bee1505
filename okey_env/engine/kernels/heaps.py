"""Heaps of tiles to pull from at random: the scratch space in which hands are sampled."""

from typing import Any, Protocol

import numpy as np

from okey_env.engine.jit import helper, inline, record
from okey_env.engine.kernels.shuffling import below
from okey_env.engine.tiles import ALL_KINDS, KINDS, TILES, Bag, bag_at, count, count_among, subtract
from okey_env.engine.turns import HAND, SEATS, UNSEEN
from okey_env.util.arrays import Array

UNSEEN_HEAP = SEATS  # The heaps before it belong to the seats.
HEAPS = record(("sizes", np.int64, SEATS + 1), ("tiles", np.int8, (SEATS + 1, TILES)))


class Heaps(Protocol):
    """The fields of a `HEAPS` record."""

    sizes: Array
    tiles: Array  # A seat's heap is the part of its rack that the others do not know.


@inline
def put(heaps: Heaps, heap: int, kind: int) -> None:
    heaps.tiles[heap, heaps.sizes[heap]] = kind
    heaps.sizes[heap] += 1


@inline
def put_all(heaps: Heaps, heap: int, bag: Bag) -> None:
    for kind in range(KINDS):
        for _ in range(count(bag, kind)):
            put(heaps, heap, kind)


@inline
def pull(heaps: Heaps, heap: int, stream: int, step: int) -> int:
    """Remove a random tile from a heap, and return its kind."""
    index = below(heaps.sizes[heap], stream, step)
    kind = int(heaps.tiles[heap, index])
    heaps.sizes[heap] -= 1
    heaps.tiles[heap, index] = heaps.tiles[heap, heaps.sizes[heap]]
    return kind


@helper
def hide_tiles(view: Any, stream: int, racks: Array, heaps: Heaps) -> None:
    """Fill each seat's heap, at random unless four racks are given.

    The tiles left in the unseen heap are then the stock.
    """
    unseen = bag_at(view.bags, UNSEEN)
    for seat in range(SEATS):
        heaps.sizes[seat] = 0
        known = bag_at(view.taken, seat)
        if seat == view.seat:
            put_all(heaps, seat, subtract(bag_at(view.bags, HAND), known))
        elif len(racks):
            hidden = subtract(bag_at(racks, seat), known)
            put_all(heaps, seat, hidden)
            unseen = subtract(unseen, hidden)
    heaps.sizes[UNSEEN_HEAP] = 0
    put_all(heaps, UNSEEN_HEAP, unseen)
    for seat in range(SEATS):
        known_count = count_among(bag_at(view.taken, seat), ALL_KINDS)
        for _ in range(view.rack_sizes[seat] - known_count - heaps.sizes[seat]):
            put(heaps, seat, pull(heaps, UNSEEN_HEAP, stream, heaps.sizes[UNSEEN_HEAP]))
