"""What one seat knows. `make_view` is the only way from a state to a player."""

from typing import Protocol

import numpy as np

from okey_env.engine.jit import helper, record
from okey_env.engine.tiles import NO_TILE, bag_at
from okey_env.engine.turns import NOBODY, TAKE, fill_bags
from okey_env.okey101.kernels.bits import contains
from okey_env.okey101.kernels.board import (
    BOARD_FIELDS,
    Board,
    clear_array,
    copy_array,
    copy_board,
)
from okey_env.okey101.kernels.legality import DISCARDS_WORD
from okey_env.okey101.kernels.rules import State, is_over
from okey_env.util.arrays import Array

VIEW = record(
    *BOARD_FIELDS,
    ("bags", np.int64, (2, 2)),
    ("to_move", np.int64),
    ("indicator", np.int64),
    ("offered", np.int64),
)


class PackedView(Board, Protocol):
    """The board as the observer `seat` sees it, with that seat's own tiles."""

    bags: Array  # [HAND] is the rack, and [UNSEEN] the tiles in the stock or hidden on other racks.
    to_move: int  # NOBODY once the hand is over.
    indicator: int
    offered: int  # The discard that the observer may take now, or NO_TILE.


@helper
def make_view(state: State, seat: int, view: PackedView) -> None:
    """Fill a view with what a seat knows."""
    copy_board(state, view)
    fill_bags(state.public, bag_at(state.racks, seat), bag_at(state.taken, seat), view.bags)
    view.seat = seat
    view.to_move = NOBODY if is_over(state) else state.seat
    view.indicator = state.deal[0]
    if seat == state.seat:
        copy_array(state.legal, view.legal)
    else:
        clear_array(view.legal)  # The mover's legal actions would give its rack away.
    may_take = contains(view.legal[DISCARDS_WORD], TAKE)
    view.offered = state.history[state.discards - 1] if may_take else NO_TILE
