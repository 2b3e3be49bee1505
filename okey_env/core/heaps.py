"""Heaps of tiles to pull from at random: the scratch space in which hands are sampled."""

from typing import Protocol

import numpy as np

from okey_env.core.jit import Array, inline, record
from okey_env.core.shuffling import below
from okey_env.core.tiles import KINDS, TILES, Bag, count
from okey_env.core.turns import SEATS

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
def pull(heaps: Heaps, heap: int, luck: int, step: int) -> int:
    """Remove a tile at random."""
    index = below(heaps.sizes[heap], luck, step)
    kind = int(heaps.tiles[heap, index])
    heaps.sizes[heap] -= 1
    heaps.tiles[heap, index] = heaps.tiles[heap, heaps.sizes[heap]]
    return kind
