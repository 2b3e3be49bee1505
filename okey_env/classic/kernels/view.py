"""What one seat knows. `make_view` is the only way from a state to a player."""

from typing import Protocol

import numpy as np

from okey_env.classic.constants import MAX_DISCARDS
from okey_env.classic.kernels.rules import State, is_last_discard, is_over
from okey_env.engine.jit import helper, record
from okey_env.engine.tiles import ALL_KINDS, NO_TILE, bag_at, count_among, put_bag
from okey_env.engine.turns import NOBODY, SEATS, TAKE, fill_bags
from okey_env.util.arrays import Array

VIEW = record(
    ("legal", np.int64),
    ("bags", np.int64, (2, 2)),
    ("taken", np.int64, (SEATS, 2)),
    ("history", np.int8, MAX_DISCARDS),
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
    """The fields of a `VIEW` record. Those without a comment are as in `State`."""

    legal: int  # 0 unless this seat moves: another seat's legal moves would give its rack away.
    bags: Array  # [HAND] and [UNSEEN].
    taken: Array
    history: Array
    discards: int
    rack_sizes: Array  # [seat]
    seat: int  # The seat whose view this is.
    to_move: int  # NOBODY once the hand is over.
    holding_extra: int
    indicator: int  # Its face.
    offered: int  # The kind that this seat may take now, or NO_TILE.
    stock_size: int
    last_discard: int  # Whether the next discard ends the hand.
    partners: int


@helper
def make_view(state: State, seat: int, view: PackedView) -> None:
    """Fill in what a seat knows."""
    fill_bags(state.public, bag_at(state.racks, seat), bag_at(state.taken, seat), view.bags)
    for other in range(SEATS):
        put_bag(view.taken, other, bag_at(state.taken, other))
        view.rack_sizes[other] = count_among(bag_at(state.racks, other), ALL_KINDS)
    for turn in range(MAX_DISCARDS):
        view.history[turn] = state.history[turn]
    view.legal = state.legal if state.seat == seat else 0
    view.discards = state.discards
    view.stock_size = state.stock_size
    view.seat = seat
    view.to_move = NOBODY if is_over(state) else state.seat
    view.holding_extra = state.holding_extra
    view.indicator = state.deal[0]
    may_take = view.legal & (1 << TAKE)
    view.offered = state.history[state.discards - 1] if may_take else NO_TILE
    view.last_discard = is_last_discard(state)
    view.partners = state.partners
