"""Guessing the hidden tiles: a whole hand that fits what one seat has seen."""

from typing import Protocol

import numpy as np

from okey_env.core.heaps import HEAPS, UNSEEN_HEAP, Heaps, hide_tiles, pull, put
from okey_env.core.jit import Array, helper, inline, record, scratch
from okey_env.core.okey101.board import (
    CLOSED,
    HAND_SIZE,
    MOST_DISCARDS,
    MOST_STEPS,
    PAIRS,
    SWAPS,
    copy_board,
    unpacked_step,
)
from okey_env.core.okey101.melds import most_pairs
from okey_env.core.okey101.solver import Lookup, best_value
from okey_env.core.okey101.table import Table, await_move, set_running
from okey_env.core.okey101.view import PackedView
from okey_env.core.shuffling import below, scramble
from okey_env.core.tiles import ALL_KINDS, OKEY, TILES, add, bag_at, put_bag, subtract
from okey_env.core.turns import HAND, SEATS, TAKEN, UNSEEN, note_parting, note_take, rack_start

_KNOWN = record(
    ("taken", np.int64, (SEATS, 2)),
    ("discards", np.int8, MOST_DISCARDS),
    ("steps", np.int8, MOST_STEPS),
)
_SETBACKS = 32  # One exchange in so many is kept though it harms the rack, to get out of corners.


class _Known(Protocol):
    taken: Array
    discards: Array  # [turn]: whether everyone knew that its seat held the tile.
    steps: Array  # [step]: the same.


@helper
def sample(lookup: Lookup, view: PackedView, seed: int, racks: Array, table: Table) -> None:
    """Place the unseen tiles at random, then undo the moves to reach a deal."""
    copy_board(view, table)
    set_running(table)
    table.seat = view.to_move
    own = subtract(bag_at(view.bags, HAND), bag_at(view.taken, view.seat))
    public = subtract(subtract((ALL_KINDS, ALL_KINDS), bag_at(view.bags, UNSEEN)), own)
    put_bag(table.public, 0, public)
    heaps = scratch(HEAPS)
    hide_tiles(view, scramble(seed, 0), racks, heaps)
    if view.seat != view.to_move and not len(racks):
        _let_mover_go_on(lookup, view, scramble(seed, 2), heaps, table)
    for seat in range(SEATS):
        _fill_rack(heaps, table, seat)
    await_move(lookup, table)
    for index in range(TILES - view.stock_size, TILES):
        table.deal[index] = pull(heaps, UNSEEN_HEAP, scramble(seed, 3), index)
    _undo_moves(view, scramble(seed, 1), heaps, scratch(_KNOWN), table)


@inline
def _fill_rack(heaps: Heaps, table: Table, seat: int) -> None:
    rack = bag_at(table.taken, seat)
    for index in range(heaps.sizes[seat]):
        rack = add(rack, int(heaps.tiles[seat, index]))
    put_bag(table.racks, seat, rack)


@helper
def _let_mover_go_on(
    lookup: Lookup, view: PackedView, stream: int, heaps: Heaps, table: Table
) -> None:
    """Another seat that has taken a tile, or begun to open, must hold what it needs to go on.

    Exchange its hidden tiles with others, mostly for the better, until it has a legal move.
    """
    seat, tries, merit = table.seat, 0, 0
    index = other = other_index = 0
    while True:
        _fill_rack(heaps, table, seat)
        await_move(lookup, table)
        for word in table.legal:
            if word:
                return
        rack, tries = bag_at(table.racks, seat), tries + 4
        found = most_pairs(rack) if table.laying == PAIRS else best_value(lookup, rack)
        if table.opened[seat] == CLOSED and found < merit and below(_SETBACKS, stream, tries):
            _exchange(heaps, seat, index, other, other_index)
        else:
            merit = found
        index, other = (
            below(heaps.sizes[seat], stream, tries + 1),
            below(SEATS + 1, stream, tries + 2),
        )
        if other == view.seat or heaps.sizes[other] == 0:
            other = seat
        other_index = below(heaps.sizes[other], stream, tries + 3)
        _exchange(heaps, seat, index, other, other_index)


@inline
def _exchange(heaps: Heaps, heap: int, index: int, other: int, other_index: int) -> None:
    tiles = heaps.tiles
    tiles[heap, index], tiles[other, other_index] = tiles[other, other_index], tiles[heap, index]


@helper
def _undo_moves(view: PackedView, stream: int, heaps: Heaps, known: _Known, table: Table) -> None:
    _find_known(view, known)
    drawn, step = TILES - view.stock_size, view.step_count - 1
    for turn in range(view.discards, -1, -1):
        seat = turn % SEATS
        if turn < view.discards and not known.discards[turn]:
            put(heaps, seat, view.history[turn] % TAKEN)
        while step >= 0 and unpacked_step(view.steps[step])[0] == turn:
            if not known.steps[step]:
                put(heaps, seat, _tile_of(view.steps[step]))
            step -= 1
        begun = turn < view.discards or view.holding_extra
        if turn and begun and view.history[turn - 1] < TAKEN:
            drawn -= 1  # Any hidden tile on a rack may have been its last draw.
            table.deal[drawn] = pull(heaps, seat, stream, turn)
    table.deal[0] = view.indicator
    for seat in range(SEATS):
        for index in range(heaps.sizes[seat]):
            table.deal[rack_start(seat, HAND_SIZE) + index] = heaps.tiles[seat, index]


@inline
def _find_known(view: PackedView, known: _Known) -> None:
    for seat in range(SEATS):
        put_bag(known.taken, seat, (0, 0))
    step = 0
    for turn in range(view.discards + 1):
        seat = turn % SEATS
        if turn and view.history[turn - 1] >= TAKEN:
            note_take(known.taken, seat, view.history[turn - 1] % TAKEN)
        while step < view.step_count and unpacked_step(view.steps[step])[0] == turn:
            known.steps[step] = note_parting(known.taken, seat, _tile_of(view.steps[step]))
            if unpacked_step(view.steps[step])[1] == SWAPS:
                note_take(known.taken, seat, OKEY)
            step += 1
        if turn < view.discards:
            known.discards[turn] = note_parting(known.taken, seat, view.history[turn] % TAKEN)


@inline
def _tile_of(step: int) -> int:
    _, _, _, kind, starred = unpacked_step(step)
    return OKEY if starred else kind
