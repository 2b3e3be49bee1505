"""Plays a turn's table moves in advance, on a table that is built from the view alone.

A *line* is a sequence of actions within one turn. This one places all that `cover` finds, what is
least worth holding back first. Each point at which the player could discard instead is a *stop*.
"""

from typing import Any

import numpy as np

from agents.okey101.expert.cover import END, NO_COVER, Goal, Outlets, cover
from okey_env.core.jit import Array, helper, inline, lowest, popcount, record
from okey_env.core.okey101.actions import (
    ADD_HIGH,
    ADD_LOW,
    PAIR,
    ROWS,
    SWAP,
    action_at,
    allowed,
)
from okey_env.core.okey101.board import (
    CLOSED,
    FOR_OKEY,
    FOURTH,
    HAND_SIZE,
    HIGH_END,
    LOW_END,
    MELDS,
    PAIRS,
    Board,
    copy_board,
    fitting_faces,
    opened_with,
    still_needed,
)
from okey_env.core.okey101.legality import ends_with_room
from okey_env.core.okey101.melds import (
    places_on,
    size_of,
    value_of,
)
from okey_env.core.okey101.solver import Lookup
from okey_env.core.okey101.table import RUNNING, Table, is_over, move
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import (
    NO_TILE,
    NUMBERS,
    OKEY,
    Bag,
    bag_at,
    count,
    count_among,
    pop,
    put_bag,
)
from okey_env.core.turns import HAND, SEATS

# A take, a move for each tile and for each okey that it may free, the discard and the end mark.
LONGEST_LINE = 2 * (HAND_SIZE + 1) + 3
NO_ACTION = -1
EFFORT = 3000
_A_TILE = 16  # While turns remain, one tile fewer is worth more than any number.
_AN_OUTLET = 4  # The points that it costs to give an unseen tile a place on the table.
_CLASS = 1000  # More than any meld's value, so that a piece's class decides before its value.

_STOP = ("length", "once", "twice", "left_once", "left_twice", "opened", "elden", "ends")
STOP = record(
    *((name, np.int64) for name in (*_STOP, "low", "high", "fourth", "swaps", "fitting", "opening"))
)
Stop = Any


@inline
def set_table(view: PackedView, table: Table) -> None:
    """The other racks and the stock stay empty: no move before the discard looks at them."""
    copy_board(view, table)
    for word in range(len(view.legal)):
        table.legal[word] = view.legal[word]
    table.seat, table.ending = view.seat, RUNNING
    put_bag(table.racks, view.seat, bag_at(view.bags, HAND))


@inline
def goal_at(board: Board, needed: int, owed: int, effort: int) -> Goal:
    """With under three tiles in the stock another turn is unlikely, so points count instead."""
    return Goal(needed, owed, _A_TILE if board.stock_size >= SEATS - 1 else 1, effort)


@helper
def note_stop(table: Table, length: int, left: Bag, stop: Stop) -> None:
    stop.once, stop.twice = bag_at(table.racks, table.seat)
    stop.left_once, stop.left_twice = left
    stop.length, stop.opened, stop.ends = length, table.opened[table.seat], is_over(table)
    stop.low, stop.high = table.fitting[LOW_END], table.fitting[HIGH_END]
    stop.fourth, stop.swaps = table.fitting[FOURTH], table.fitting[FOR_OKEY]
    stop.fitting, stop.elden = fitting_faces(table), table.elden
    stop.opening = table.openings[table.seat]


@helper
def plan(table: Table, form: int, opening: bool, effort: int, nodes: Array, pieces: Array) -> Bag:
    """Cover the mover's rack as a player of this form, opening if that is asked and still due."""
    rack, fitting = bag_at(table.racks, table.seat), table.fitting
    needed = still_needed(table, table.seat, form) if opening else 0
    owed = 0 if table.owed == NO_TILE else 1 << table.owed
    goal = goal_at(table, needed, owed, effort)
    pairs = form == PAIRS or (needed <= 0 and opened_with(table, PAIRS) > 0)
    low, high = fitting[LOW_END], fitting[HIGH_END]
    if table.add_limit:
        low, high = ends_with_room(table, LOW_END), ends_with_room(table, HIGH_END)
    outlets = Outlets(low, high, fitting[FOURTH], form == MELDS, pairs, True)
    left = cover(rack, outlets, goal, nodes, pieces)
    if size_of(left) > 1 or not (table.elden or opened_with(table, CLOSED) == SEATS):
        return left
    by_laying = cover(rack, Outlets(0, 0, 0, form == MELDS, pairs, False), goal, nodes, pieces)
    return by_laying if by_laying != NO_COVER else cover(rack, outlets, goal, nodes, pieces)


@helper
def follow(
    lookup: Lookup,
    table: Table,
    form: int,
    unseen: Bag,
    line: Array,
    length: int,
    first_only: bool,
    work: tuple[Array, Array, Array],
) -> int:
    """Lengthen a line until nothing more can be placed. Returns how many stops it has."""
    nodes, pieces, stops = work
    stopped, stale, left = 0, True, NO_COVER
    while True:
        rack = bag_at(table.racks, table.seat)
        was_closed = table.opened[table.seat] == CLOSED
        may_stop = table.owed == NO_TILE and not was_closed
        swaps = allowed(table.legal, SWAP)
        if swaps:  # An okey does all that the tile could.
            action, stale = action_at(SWAP, lowest(swaps)), True
        else:
            action = NO_ACTION if stale else _next_piece(table, unseen, pieces)
            if action == NO_ACTION:
                left = plan(table, form, was_closed, EFFORT, nodes, pieces)
                action = _next_piece(table, unseen, pieces)
            stale = table.owed != NO_TILE
            if may_stop:
                note_stop(table, length, rack if left == NO_COVER else left, stops[stopped])
                stopped += 1
            if action == NO_ACTION and not may_stop:
                action, stale = _any_move(table, form), True
            elif action == NO_ACTION and count(rack, OKEY):
                action = _spare_okey(table, rack, unseen)
            if action == NO_ACTION:
                return stopped
        line[length] = action
        if first_only:
            return 0
        move(lookup, table, action)
        length += 1
        stale |= was_closed and table.opened[table.seat] != CLOSED


@helper
def _next_piece(table: Table, unseen: Bag, pieces: Array) -> int:
    """The most urgent action of the pieces, which is struck off them."""
    best, best_kind, best_urgency = END, 0, 0
    for index in range(len(pieces)):
        piece = pieces[index]
        if piece.row == END:
            break
        if not piece.faces:
            continue
        owed = table.owed != NO_TILE and piece.faces >> table.owed & 1
        kind, wild = piece.kind, piece.stars != 0
        if ADD_LOW <= piece.row <= ADD_HIGH:
            first = lowest(piece.faces)
            kind = first + popcount(piece.faces) - 1 if piece.row == ADD_LOW else first
            kind = table.owed if owed else kind
            wild = piece.stars >> kind & 1 != 0
        urgency = _CLASS * (1 + 2 * (not wild) + (piece.row <= PAIR)) + value_of(piece.faces)
        if piece.row <= PAIR:
            low, high, fourth, _ = places_on(piece.faces, 0, table.swaps)
            urgency -= _AN_OUTLET * count_among(unseen, low | high | fourth)
        if urgency > best_urgency and allowed(table.legal, piece.row) >> kind & 1:
            best, best_kind, best_urgency = index, kind, urgency
    if best == END:
        return NO_ACTION
    piece = pieces[best]
    piece.faces &= 0 if piece.row <= PAIR else ~(1 << best_kind)
    return action_at(piece.row, best_kind)


@helper
def _any_move(table: Table, form: int) -> int:
    """For when the search ran out of effort, but a take or an opening has to go on."""
    is_closed = table.opened[table.seat] == CLOSED
    for row in range(ROWS):
        kinds = allowed(table.legal, row)
        if kinds and not (is_closed and (row == PAIR) != (form == PAIRS)):
            return action_at(row, lowest(kinds))
    return NO_ACTION


@helper
def _spare_okey(table: Table, rack: Bag, unseen: Bag) -> int:
    """Put an okey where it is least likely to be swapped out."""
    best, fewest = NO_ACTION, NUMBERS
    for row in range(PAIR, SWAP):
        kinds = allowed(table.legal, row) & (-1 if row == PAIR else ~rack[0])
        while kinds:
            kind, kinds = pop(kinds)
            copies = 0 if row == PAIR else count(unseen, kind)
            if copies < fewest:
                best, fewest = action_at(row, kind), copies
    return best
