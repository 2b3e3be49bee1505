"""Guesses the hidden tiles: a whole hand of play that fits what one seat has seen."""

import numpy as np

from okey_env.classic.constants import HAND_SIZE, MAX_DISCARDS
from okey_env.classic.kernels.rules import State, begin, move
from okey_env.classic.kernels.solver.lookup import Lookup
from okey_env.classic.kernels.view import PackedView
from okey_env.engine.jit import helper, inline, record, scratch
from okey_env.engine.kernels.heaps import HEAPS, UNSEEN_HEAP, Heaps, hide_tiles, pull, put
from okey_env.engine.kernels.shuffling import scramble
from okey_env.engine.tiles import TILES, put_bag
from okey_env.engine.turns import DRAW, SEATS, TAKE, TAKEN, note_parting, note_take, rack_start
from okey_env.util.arrays import Array

_DISCARD_FLAGS = record(("flags", np.int8, MAX_DISCARDS))


@helper
def sample(lookup: Lookup, view: PackedView, seed: int, racks: Array, state: State) -> None:
    """Fill in a random state that fits the view, and the four `racks` if they are given.

    The unseen tiles are placed at random. Undoing the moves then gives a deal, and playing them
    again from that deal gives the state.
    """
    placing_stream = scramble(seed, 0)
    undoing_stream = scramble(seed, 1)
    heaps = scratch(HEAPS)
    hide_tiles(view, placing_stream, racks, heaps)
    for index in range(TILES - view.stock_size, TILES):
        state.deal[index] = pull(heaps, UNSEEN_HEAP, placing_stream, heaps.sizes[UNSEEN_HEAP])

    was_public = scratch(_DISCARD_FLAGS).flags
    _flag_public_discards(view, state.taken, was_public)
    _undo_moves(view, undoing_stream, was_public, heaps, state.deal)

    state.partners = view.partners
    begin(lookup, state)
    for turn in range(view.discards):
        move(lookup, state, int(view.history[turn]) % TAKEN)
        if _was_answered(view, turn):
            move(lookup, state, TAKE if view.history[turn] >= TAKEN else DRAW)


@inline
def _was_answered(view: PackedView, turn: int) -> bool:
    """Return whether the next seat has drawn or taken since this discard."""
    return turn < view.discards - 1 or view.holding_extra != 0


@helper
def _flag_public_discards(view: PackedView, taken: Array, was_public: Array) -> None:
    """Flag each discard of a tile that its seat had been seen to take. `taken` is scratch space."""
    for seat in range(SEATS):
        put_bag(taken, seat, (0, 0))
    for turn in range(view.discards):
        kind = int(view.history[turn]) % TAKEN
        was_public[turn] = note_parting(taken, turn % SEATS, kind)
        if view.history[turn] >= TAKEN:
            note_take(taken, (turn + 1) % SEATS, kind)


@helper
def _undo_moves(
    view: PackedView, stream: int, was_public: Array, heaps: Heaps, deal: Array
) -> None:
    """Go back through the hand, and write all of the deal but the stock that is still left.

    Each seat's heap holds the hidden part of its rack, so a tile that it took is never in it.
    """
    stock_top = TILES - int(view.stock_size)
    for turn in range(int(view.discards) - 1, -1, -1):
        if view.history[turn] < TAKEN and _was_answered(view, turn):
            # The next seat drew, and any hidden tile on its rack may be the one that it drew.
            stock_top -= 1
            deal[stock_top] = pull(heaps, (turn + 1) % SEATS, stream, turn)
        if not was_public[turn]:
            put(heaps, turn % SEATS, int(view.history[turn]) % TAKEN)
    deal[0] = view.indicator
    for seat in range(SEATS):
        for index in range(heaps.sizes[seat]):
            deal[rack_start(seat, HAND_SIZE) + index] = heaps.tiles[seat, index]
