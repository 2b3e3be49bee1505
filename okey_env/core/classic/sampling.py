"""Guessing the hidden tiles: a whole hand that fits what one seat has seen."""

import numpy as np

from okey_env.core.classic.solver.lookup import Lookup
from okey_env.core.classic.solver.melds import HAND_SIZE
from okey_env.core.classic.table import (
    MOST_DISCARDS,
    Table,
    begin,
    move,
)
from okey_env.core.classic.view import PackedView
from okey_env.core.heaps import HEAPS, UNSEEN_HEAP, Heaps, hide_tiles, pull, put
from okey_env.core.jit import Array, helper, inline, record, scratch
from okey_env.core.shuffling import scramble
from okey_env.core.tiles import (
    TILES,
    put_bag,
)
from okey_env.core.turns import DRAW, SEATS, TAKE, TAKEN, note_parting, note_take, rack_start

# For each discard, whether its seat had been seen to take that tile.
_RETHROWN = record(("flags", np.int8, MOST_DISCARDS))


@helper
def sample(lookup: Lookup, view: PackedView, seed: int, racks: Array, table: Table) -> None:
    """Place the unseen tiles at random, undo the moves to reach a deal, and play them again."""
    heaps = scratch(HEAPS)
    hide_tiles(view, scramble(seed, 0), racks, heaps)
    for index in range(TILES - view.stock_size, TILES):
        table.deal[index] = pull(heaps, UNSEEN_HEAP, scramble(seed, 0), heaps.sizes[UNSEEN_HEAP])
    _undo_moves(view, scramble(seed, 1), heaps, scratch(_RETHROWN).flags, table)
    table.partners = view.partners
    begin(lookup, table)
    for turn in range(view.discards):
        move(lookup, table, int(view.history[turn]) % TAKEN)
        if _was_answered(view, turn):
            move(lookup, table, TAKE if view.history[turn] >= TAKEN else DRAW)


@inline
def _was_answered(view: PackedView, turn: int) -> bool:
    """Whether the next seat has drawn or taken since this discard."""
    return turn < view.discards - 1 or view.holding_extra != 0


@helper
def _undo_moves(view: PackedView, stream: int, heaps: Heaps, rethrown: Array, table: Table) -> None:
    for seat in range(SEATS):
        put_bag(table.taken, seat, (0, 0))
    for turn in range(view.discards):
        kind = int(view.history[turn]) % TAKEN
        rethrown[turn] = note_parting(table.taken, turn % SEATS, kind)
        if view.history[turn] >= TAKEN:
            note_take(table.taken, (turn + 1) % SEATS, kind)

    drawn = TILES - int(view.stock_size)
    for turn in range(int(view.discards) - 1, -1, -1):
        if view.history[turn] < TAKEN and _was_answered(view, turn):
            drawn -= 1  # Any hidden tile on a rack may have been its last draw.
            table.deal[drawn] = pull(heaps, (turn + 1) % SEATS, stream, turn)
        if not rethrown[turn]:
            put(heaps, turn % SEATS, int(view.history[turn]) % TAKEN)
    table.deal[0] = view.indicator
    for seat in range(SEATS):
        for index in range(heaps.sizes[seat]):
            table.deal[rack_start(seat, HAND_SIZE) + index] = heaps.tiles[seat, index]
