"""Guesses the hidden tiles: makes a whole state, with its deal, that fits what a seat has seen."""

from typing import NamedTuple, Protocol

import numpy as np

from okey_env.engine.jit import helper, inline, record, scratch
from okey_env.engine.kernels.heaps import HEAPS, UNSEEN_HEAP, Heaps, hide_tiles, pull, put
from okey_env.engine.kernels.shuffling import below, scramble
from okey_env.engine.tiles import ALL_KINDS, OKEY, TILES, add, bag_at, put_bag, subtract
from okey_env.engine.turns import HAND, SEATS, UNSEEN, note_parting, note_take, rack_start
from okey_env.okey101.kernels.bits import EMPTY_BAG
from okey_env.okey101.kernels.board import (
    CLOSED,
    HAND_SIZE,
    MAX_DISCARDS,
    MAX_STEPS,
    PAIRS,
    SWAPS,
    Step,
    began_with_take,
    compiled_unpack_step,
    copy_board,
    discarded_at,
)
from okey_env.okey101.kernels.melds import most_pairs
from okey_env.okey101.kernels.rules import State, clear_result, update_legal
from okey_env.okey101.kernels.solver import Lookup, best_value
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

# Each job draws its random numbers from a stream of its own.
_RACKS_STREAM, _PAST_DRAWS_STREAM, _REPAIR_STREAM, _STOCK_STREAM = range(4)
_RANDOM_NUMBERS_PER_EXCHANGE = 4
# One harmful exchange in so many is kept, so that the repair cannot get stuck at a local optimum.
_SETBACK_ODDS = 32

_KNOWN = record(
    ("taken", np.int64, (SEATS, 2)),
    ("discards", np.int8, MAX_DISCARDS),
    ("steps", np.int8, MAX_STEPS),
)


class _Known(Protocol):
    """Which of the tiles that left a rack had been seen to reach it, by a take or a swap."""

    taken: Array  # [seat]: a bag of such tiles that the seat holds, as the hand is replayed.
    discards: Array  # [turn]: whether the discard was such a tile.
    steps: Array  # [step]: whether the tile that was put down was such a tile.


class _Exchange(NamedTuple):
    """A hidden tile of the mover, and a tile of some heap with which it changes places."""

    own_index: int
    other_heap: int
    other_index: int


@helper
def sample(lookup: Lookup, view: PackedView, seed: int, racks: Array, state: State) -> None:
    """Fill a state that fits the view: place the unseen tiles, then undo the moves to get a deal.

    `racks` holds the four racks to use, or is empty to have the hidden racks drawn at random.
    """
    copy_board(view, state)
    clear_result(state)
    state.seat = view.to_move
    seen = subtract((ALL_KINDS, ALL_KINDS), bag_at(view.bags, UNSEEN))
    seen_privately = subtract(bag_at(view.bags, HAND), bag_at(view.taken, view.seat))
    put_bag(state.public, 0, subtract(seen, seen_privately))

    heaps = scratch(HEAPS)
    hide_tiles(view, scramble(seed, _RACKS_STREAM), racks, heaps)
    if view.seat != view.to_move and len(racks) == 0:
        _repair_movers_rack(lookup, view, scramble(seed, _REPAIR_STREAM), heaps, state)
    for seat in range(SEATS):
        _fill_rack(heaps, seat, state)
    update_legal(lookup, state)

    stock_stream = scramble(seed, _STOCK_STREAM)
    for index in range(TILES - view.stock_size, TILES):
        state.deal[index] = pull(heaps, UNSEEN_HEAP, stock_stream, index)
    _undo_moves(view, scramble(seed, _PAST_DRAWS_STREAM), heaps, state)


@inline
def _fill_rack(heaps: Heaps, seat: int, state: State) -> None:
    """Give a seat the tiles that it was seen to take, and those of its heap."""
    rack = bag_at(state.taken, seat)
    for index in range(heaps.sizes[seat]):
        rack = add(rack, int(heaps.tiles[seat, index]))
    put_bag(state.racks, seat, rack)


@helper
def _repair_movers_rack(
    lookup: Lookup, view: PackedView, stream: int, heaps: Heaps, state: State
) -> None:
    """Exchange the mover's hidden tiles with other hidden tiles until it has a legal move.

    A mover that has taken a tile, or has begun to open, must hold what it needs to go on. This is
    hill climbing: an exchange that takes a closed rack further from its opening is mostly undone.
    """
    seat = state.seat
    exchange = _Exchange(0, 0, 0)
    last_merit = 0
    counter = 0  # The place in the stream of random numbers.
    while True:
        _fill_rack(heaps, seat, state)
        update_legal(lookup, state)
        for word in state.legal:
            if word:
                return

        counter += _RANDOM_NUMBERS_PER_EXCHANGE
        rack = bag_at(state.racks, seat)
        merit = most_pairs(rack) if state.laying == PAIRS else best_value(lookup, rack)
        was_harmful = state.opened[seat] == CLOSED and merit < last_merit
        if was_harmful and below(_SETBACK_ODDS, stream, counter) != 0:
            _apply_exchange(heaps, seat, exchange)  # Making an exchange again undoes it.
        else:
            last_merit = merit
        exchange = _random_exchange(view, heaps, stream, counter)
        _apply_exchange(heaps, seat, exchange)


@inline
def _random_exchange(view: PackedView, heaps: Heaps, stream: int, counter: int) -> _Exchange:
    own_index = below(heaps.sizes[view.to_move], stream, counter + 1)
    other_heap = below(len(heaps.sizes), stream, counter + 2)
    if other_heap == view.seat or heaps.sizes[other_heap] == 0:
        other_heap = view.to_move  # The observer's tiles are known, and an empty heap has none.
    return _Exchange(own_index, other_heap, below(heaps.sizes[other_heap], stream, counter + 3))


@inline
def _apply_exchange(heaps: Heaps, seat: int, exchange: _Exchange) -> None:
    own = (seat, exchange.own_index)
    other = (exchange.other_heap, exchange.other_index)
    heaps.tiles[own], heaps.tiles[other] = heaps.tiles[other], heaps.tiles[own]


@helper
def _undo_moves(view: PackedView, stream: int, heaps: Heaps, state: State) -> None:
    """Take back every turn, from the last to the first, and write the deal that this leads to.

    A hidden tile that left a rack goes back to its seat's heap. For each draw, a random tile of
    the heap goes back to the stock, since any hidden tile of a rack may have been its last draw.
    """
    known = scratch(_KNOWN)
    _find_known_tiles(view, known)
    stock_top = TILES - view.stock_size
    index = view.step_count - 1
    for turn in range(view.discards, -1, -1):
        seat = turn % SEATS
        has_ended = turn < view.discards
        if has_ended and not known.discards[turn]:
            put(heaps, seat, discarded_at(view, turn))
        while index >= 0 and compiled_unpack_step(view.steps[index]).turn == turn:
            if not known.steps[index]:
                put(heaps, seat, _tile_of(compiled_unpack_step(view.steps[index])))
            index -= 1
        has_begun = has_ended or view.holding_extra
        if turn > 0 and has_begun and not began_with_take(view, turn):
            stock_top -= 1
            state.deal[stock_top] = pull(heaps, seat, stream, turn)

    state.deal[0] = view.indicator
    for seat in range(SEATS):
        for place in range(heaps.sizes[seat]):
            state.deal[rack_start(seat, HAND_SIZE) + place] = heaps.tiles[seat, place]


@inline
def _find_known_tiles(view: PackedView, known: _Known) -> None:
    """Fill in `known` by replaying the public moves from the first."""
    for seat in range(SEATS):
        put_bag(known.taken, seat, EMPTY_BAG)
    index = 0
    for turn in range(view.discards + 1):
        seat = turn % SEATS
        if began_with_take(view, turn):
            note_take(known.taken, seat, discarded_at(view, turn - 1))
        while index < view.step_count:
            step = compiled_unpack_step(view.steps[index])
            if step.turn != turn:
                break
            known.steps[index] = note_parting(known.taken, seat, _tile_of(step))
            if step.verb == SWAPS:
                note_take(known.taken, seat, OKEY)
            index += 1
        if turn < view.discards:
            known.discards[turn] = note_parting(known.taken, seat, discarded_at(view, turn))


@inline
def _tile_of(step: Step) -> int:
    """Return the kind that left the rack in a step."""
    return OKEY if step.is_okey else step.kind
