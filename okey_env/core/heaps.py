"""Heaps of tiles to pull from at random: the scratch space in which hands are sampled."""

from typing import Any, Protocol

import numpy as np

from okey_env.core.jit import Array, helper, inline, record
from okey_env.core.shuffling import below
from okey_env.core.tiles import ALL_KINDS, KINDS, TILES, Bag, bag_at, count, count_among, subtract
from okey_env.core.turns import HAND, SEATS, UNSEEN

UNSEEN_HEAP = SEATS
HEAPS = record(("sizes", np.int64, SEATS + 1), ("tiles", np.int8, (SEATS + 1, TILES)))


class Heaps(Protocol):
    sizes: Array
    tiles: Array  # [seat]: the part of its rack that others do not know. Then [UNSEEN_HEAP].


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
    """Remove a tile at random."""
    index = below(heaps.sizes[heap], stream, step)
    kind = int(heaps.tiles[heap, index])
    heaps.sizes[heap] -= 1
    heaps.tiles[heap, index] = heaps.tiles[heap, heaps.sizes[heap]]
    return kind


@helper
def hide_tiles(view: Any, stream: int, racks: Array, heaps: Heaps) -> None:
    """Fill the racks, at random unless four are given. The unseen tiles left are the stock."""
    unseen = bag_at(view.bags, UNSEEN)
    for seat in range(SEATS):
        heaps.sizes[seat] = 0
        if seat == view.seat or len(racks):
            rack = bag_at(view.bags, HAND) if seat == view.seat else bag_at(racks, seat)
            hidden = subtract(rack, bag_at(view.taken, seat))
            put_all(heaps, seat, hidden)
            unseen = unseen if seat == view.seat else subtract(unseen, hidden)
    heaps.sizes[UNSEEN_HEAP] = 0
    put_all(heaps, UNSEEN_HEAP, unseen)
    for seat in range(SEATS):
        known = count_among(bag_at(view.taken, seat), ALL_KINDS)
        for _ in range(view.rack_sizes[seat] - known - heaps.sizes[seat]):
            put(heaps, seat, pull(heaps, UNSEEN_HEAP, stream, heaps.sizes[UNSEEN_HEAP]))
