"""What one seat knows. `look` is the only way from a table to a player."""

from typing import Protocol

import numpy as np

from okey_env.core.classic.table import MOST_DISCARDS, Table, is_last_discard
from okey_env.core.jit import Array, helper, record
from okey_env.core.tiles import ALL_KINDS, NO_TILE, bag_at, count_among, put_bag
from okey_env.core.turns import NOBODY, SEATS, TAKE, fill_bags

VIEW = record(
    ("legal", np.int64),
    ("bags", np.int64, (2, 2)),
    ("taken", np.int64, (SEATS, 2)),
    ("history", np.int8, MOST_DISCARDS),
    ("discards", np.int16),
    ("rack_sizes", np.int8, SEATS),
    ("seat", np.int8),
    ("to_move", np.int8),
    ("holding_extra", np.int8),
    ("indicator", np.int8),
    ("offered", np.int8),
    ("stock_size", np.int8),
    ("last_discard", np.int8),
    ("partners", np.int8),
)


class PackedView(Protocol):
    legal: int  # 0 unless this seat moves: another seat's legal moves would give its rack away.
    bags: Array  # [HAND] and [UNSEEN].
    taken: Array
    history: Array
    discards: int
    rack_sizes: Array
    seat: int
    to_move: int
    holding_extra: int
    indicator: int
    offered: int
    stock_size: int
    last_discard: int
    partners: int


@helper
def look(table: Table, seat: int, view: PackedView) -> None:
    fill_bags(table.public, bag_at(table.racks, seat), bag_at(table.taken, seat), view.bags)
    for other in range(SEATS):
        put_bag(view.taken, other, bag_at(table.taken, other))
        view.rack_sizes[other] = count_among(bag_at(table.racks, other), ALL_KINDS)
    for index in range(MOST_DISCARDS):
        view.history[index] = table.history[index]
    view.legal = table.legal if table.seat == seat else 0
    view.discards, view.stock_size = table.discards, table.stock_size
    view.seat, view.to_move = seat, table.seat if table.legal else NOBODY
    view.holding_extra, view.indicator = table.holding_extra, table.deal[0]
    view.offered = table.history[table.discards - 1] if view.legal >> TAKE & 1 else NO_TILE
    view.last_discard, view.partners = is_last_discard(table), table.partners
