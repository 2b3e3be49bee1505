"""What one seat knows. `look` is the only way from a table to a player."""

from typing import Protocol

import numpy as np

from okey_env.core.classic.table import MOST_DISCARDS, NOBODY, SEATS, TAKE, Table, bag_at, put_bag
from okey_env.core.jit import Array, helper, kernel, record
from okey_env.core.tiles import ALL_KINDS, NO_TILE, Bag, subtract

HAND, UNSEEN = 0, 1

VIEW = record(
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


class PackedView(Protocol):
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
    return np.ndarray(count, VIEW, bytearray(count * VIEW.itemsize))


@helper
def look(table: Table, seat: int, view: PackedView) -> None:
    hand = bag_at(table.racks, seat)
    hidden: Bag = subtract((ALL_KINDS, ALL_KINDS), bag_at(table.public, 0))
    put_bag(view.bags, HAND, hand)
    put_bag(view.bags, UNSEEN, subtract(hidden, subtract(hand, bag_at(table.shown, seat))))
    for other in range(SEATS):
        put_bag(view.shown, other, bag_at(table.shown, other))
    for index in range(MOST_DISCARDS):
        view.history[index] = table.history[index]
    view.legal = table.legal if table.seat == seat else 0
    view.discards, view.stock_size = table.discards, table.stock_size
    view.seat, view.to_move = seat, table.seat if table.legal else NOBODY
    view.holding_extra, view.indicator = table.holding_extra, table.deal[0]
    view.offered = table.history[table.discards - 1] if view.legal >> TAKE & 1 else NO_TILE


@kernel
def look_at(tables: Array, seat: int, packed: Array) -> None:
    look(tables[0], seat, packed[0])
