"""What one seat knows. `look` is the only way from a table to a player."""

from typing import Protocol

import numpy as np

from okey_env.core.jit import Array, helper, record
from okey_env.core.okey101.actions import WORDS
from okey_env.core.okey101.board import BOARD_FIELDS, Board, copy_board
from okey_env.core.okey101.table import Table, is_over
from okey_env.core.tiles import NO_TILE, bag_at
from okey_env.core.turns import NOBODY, TAKE, fill_bags

VIEW = record(
    *BOARD_FIELDS,
    ("bags", np.int64, (2, 2)),
    ("to_move", np.int64),
    ("indicator", np.int64),
    ("offered", np.int64),
)


class PackedView(Board, Protocol):
    """Its `seat` is the observer. `legal` is empty off its turn, or it would give a rack away."""

    bags: Array  # [HAND] and [UNSEEN].
    to_move: int
    indicator: int
    offered: int


@helper
def look(table: Table, seat: int, view: PackedView) -> None:
    copy_board(table, view)
    fill_bags(table.public, bag_at(table.racks, seat), bag_at(table.taken, seat), view.bags)
    for word in range(WORDS):
        view.legal[word] = table.legal[word] if table.seat == seat else 0
    view.seat, view.to_move = seat, NOBODY if is_over(table) else table.seat
    view.indicator = table.deal[0]
    view.offered = table.history[table.discards - 1] if view.legal[0] >> TAKE & 1 else NO_TILE
