"""What one seat knows. `look` is the only way from a table to a player."""

from typing import Protocol

import numpy as np

from okey_env.core.jit import Array, helper, kernel, record
from okey_env.core.table import MOST_DISCARDS, NOBODY, SEATS, TAKE, Table, bag_at, put_bag
from okey_env.core.tiles import ALL_KINDS, NO_TILE, Bag, subtract

HAND, UNSEEN = 0, 1

SIGHT = record(
    ("legal", np.int64),
    ("bags", np.int64, (2, 2)),
    ("shown", np.int64, (SEATS, 2)),
    ("history", np.int8, MOST_DISCARDS),
    ("discards", np.int16),
    ("seat", np.int8),
    ("to_move", np.int8),
    ("holding_extra", np.int8),
    ("indicator", np.int8),
    ("offered", np.int8),
    ("stock_size", np.int8),
)


class Sight(Protocol):
    legal: int  # 0 unless this seat moves: another seat's legal moves would give its rack away.
    bags: Array  # [HAND] and [UNSEEN].
    shown: Array
    history: Array
    discards: int
    seat: int
    to_move: int
    holding_extra: int
    indicator: int
    offered: int
    stock_size: int


def blank_sights(count: int) -> Array:
    """As np.zeros, which is more than twice as slow to make a few records."""
    return np.ndarray(count, SIGHT, bytearray(count * SIGHT.itemsize))


@helper
def look(table: Table, seat: int, sight: Sight) -> None:
    hand = bag_at(table.racks, seat)
    hidden: Bag = subtract((ALL_KINDS, ALL_KINDS), bag_at(table.public, 0))
    put_bag(sight.bags, HAND, hand)
    put_bag(sight.bags, UNSEEN, subtract(hidden, subtract(hand, bag_at(table.shown, seat))))
    for other in range(SEATS):
        put_bag(sight.shown, other, bag_at(table.shown, other))
    for index in range(MOST_DISCARDS):
        sight.history[index] = table.history[index]
    sight.legal = table.legal if table.seat == seat else 0
    sight.discards, sight.stock_size = table.discards, table.stock_size
    sight.seat, sight.to_move = seat, table.seat if table.legal else NOBODY
    sight.holding_extra, sight.indicator = table.holding_extra, table.deal[0]
    sight.offered = table.history[table.discards - 1] if sight.legal >> TAKE & 1 else NO_TILE


@kernel
def look_at(tables: Array, seat: int, sights: Array) -> None:
    look(tables[0], seat, sights[0])
