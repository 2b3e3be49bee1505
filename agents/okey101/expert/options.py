"""Lists the ways to play the rest of a turn that are worth a look, each with its description."""

from typing import Any, NamedTuple

import numpy as np

from agents.okey101.expert import features
from agents.okey101.expert.cover import DEPTH, NO_COVER, NODE, PIECE, Outlets
from agents.okey101.expert.lines import (
    EFFORT,
    LONGEST_LINE,
    NO_ACTION,
    STOP,
    Stop,
    follow,
    goal_at,
    note_stop,
    plan,
    set_table,
)
from agents.okey101.expert.prospects import (
    FINISHING,
    NOTHING,
    OPENING,
    finishing_prospects,
    opening_prospects,
)
from okey_env import Games
from okey_env.core.jit import Array, helper, inline, kernel, scratch
from okey_env.core.okey101.actions import PAIR, allowed
from okey_env.core.okey101.board import CLOSED, MELDS, PAIRS, minimum, opened_with
from okey_env.core.okey101.melds import most_pairs, size_of
from okey_env.core.okey101.solver import LAYOUT, Lookup, best_melds, lookups
from okey_env.core.okey101.table import TABLE, is_legal, is_over, move
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import ALL_FACES, KINDS, NO_TILE, OKEY, Bag, bag_at, count, pop
from okey_env.core.turns import DRAW, HAND, TAKE, UNSEEN

_AN_OKEY = 3  # An okey adds as much to the work on a rack as so many more tiles.
_NEARLY_OUT = 4  # Loose tiles with which a rack that is not open may hope to finish at once.
_USUAL_OPTIONS = 16


class Lookahead(NamedTuple):
    """How much work goes into the next draw. A network needs the one that it was trained with."""

    small_rack: int  # It is worked out for racks up to this size.
    draw_effort: int  # Of `cover`, for each draw.
    pass_effort: int  # Of `cover`, for a rack that makes no table move.


NARROW, WIDE = Lookahead(11, 200, EFFORT), Lookahead(7, 40, 600)


class Options(NamedTuple):
    """The options of a batch of views, one after another."""

    owners: Array  # [option]: its view's row, ascending.
    lines: Array  # [option, step]: its actions, then NO_ACTION.
    features: Array  # [option, feature]


class _Work(NamedTuple):
    """Memory for the kernel, which may not allocate."""

    tables: Array
    nodes: Array
    pieces: Array
    stops: Array
    finishing: Array
    opening: Array
    line: Array
    situation: Array
    cursor: Array  # The view's row, and how many options have been listed.
    lookahead: Lookahead


def list_options(packed: Array, lookahead: Lookahead = WIDE, brief: bool = False) -> Options:
    """Every view with a choice gets at least one option, and a view that can only draw none.

    Args:
        brief: Where all options would begin alike, list that one action, and describe nothing.
    """
    work = _Work(
        np.zeros(1, TABLE),
        np.zeros(DEPTH, NODE),
        np.zeros(DEPTH, PIECE),
        np.zeros(LONGEST_LINE, STOP),
        np.zeros(KINDS + 1, FINISHING),
        np.zeros(KINDS + 1, OPENING),
        np.zeros(LONGEST_LINE, np.int16),
        np.zeros(features.WIDTH, np.float32),
        np.zeros(2, np.int64),
        lookahead,
    )
    room = _USUAL_OPTIONS * (len(packed) + 8)
    while True:
        options = Options(
            np.empty(room, np.int64),
            np.empty((room, LONGEST_LINE), np.int16),
            np.empty((room, features.WIDTH), np.float32),
        )
        listed = _list_options(lookups(), packed, brief, work, options)
        if listed <= room:
            return Options(*(part[:listed] for part in options))
        room = listed


def play_lines(games: Games, lines: Array) -> None:
    """Play one line in each game. Ended games ignore theirs."""
    lines = lines[np.arange(len(games))].astype(np.int16)  # The kernel trusts its length.
    if (row := _play_lines(lookups(), games.packed, lines)) >= 0:
        raise ValueError(f"game {row} cannot go on with the line {lines[row].tolist()}")


@kernel
def _play_lines(lookups: Array, tables: Array, lines: Array) -> int:
    for row in range(len(tables)):
        for action in lines[row]:
            if action == NO_ACTION or is_over(tables[row]):
                break
            if not is_legal(tables[row], action):
                return row
            move(lookups[0], tables[row], int(action))
    return -1


@kernel
def _list_options(lookups: Array, packed: Array, brief: bool, work: Any, options: Any) -> int:
    lookup, table = lookups[0], work.tables[0]
    work.cursor[1] = 0
    for row in range(len(packed)):
        view = packed[row]
        if not view.holding_extra and view.offered == NO_TILE:
            continue
        work.cursor[0] = row
        features.describe_situation(view, work.situation)
        opened, spare, finishes = view.opened[view.seat], 0, False
        is_bound = brief and (view.laying != CLOSED or (view.owed != NO_TILE and opened != CLOSED))
        for form in range(MELDS, PAIRS + 1):
            set_table(view, table)
            if not view.holding_extra:
                move(lookup, table, TAKE)
                work.line[0] = TAKE
            if opened == form or (opened == CLOSED and _may_open(table, form)):
                unseen, length = bag_at(view.bags, UNSEEN), 1 - view.holding_extra
                memory = work.nodes, work.pieces, work.stops
                stops = follow(lookup, table, form, unseen, work.line, length, is_bound, memory)
                if is_bound:
                    _add_first_action(work, options)
                left = _list_stops(view, stops, work, options)
                finishes |= stops > 0 and table.rack_sizes[view.seat] == 1
                spare |= left if form == MELDS else 0
        may_pass = opened == CLOSED and view.owed == NO_TILE and view.laying == CLOSED
        if not view.holding_extra or (may_pass and not finishes):
            _list_passes(lookup, view, spare, work, options)
    return int(work.cursor[1])


@inline
def _may_open(table: Any, form: int) -> bool:
    melds = 0
    for row in range(PAIR):
        melds |= allowed(table.legal, row)
    return (melds if form == MELDS else allowed(table.legal, PAIR)) != 0


@helper
def _list_stops(view: PackedView, stops: int, work: Any, options: Any) -> int:
    """List a line's stops from the last. Returns the tiles that the line leaves."""
    _forget(work.finishing)
    last = work.stops[max(0, stops - 1)]
    finishes = size_of((last.once, last.twice)) == 1
    for index in range(stops - 1, -1, -1):
        stop = work.stops[index]
        rack = stop.once, stop.twice
        has_okey, is_last = count(rack, OKEY) > 0, index == stops - 1
        is_small = is_last or _is_small(rack, work)
        # The only reason to put off a finish is the hope of finishing with an okey.
        if finishes and not is_last and not (has_okey and is_small and last.once != 1 << OKEY):
            continue
        wanted = rack[0] if has_okey and is_small else stop.left_once
        discards = 1 << NOTHING if stop.ends else _safest(stop, wanted)
        if is_small and size_of(rack) > 1 and view.stock_size and not stop.ends:
            _foresee(view, stop, discards | stop.left_once, work)
        while discards:
            discard, discards = pop(discards)
            _add_option(view, stop, discard, work, options)
    return int(last.left_once) if stops else 0


@helper
def _list_passes(lookup: Lookup, view: PackedView, spare: int, work: Any, options: Any) -> None:
    """The options with no table move: drawing, or throwing a tile without opening."""
    table, stop, rack = work.tables[0], work.stops[0], bag_at(view.bags, HAND)
    opened = view.opened[view.seat]
    set_table(view, table)
    left = plan(
        table, max(opened, MELDS), False, work.lookahead.pass_effort, work.nodes, work.pieces
    )
    note_stop(table, 0, rack if left == NO_COVER else left, stop)
    discards = 1 << NOTHING
    if view.holding_extra:
        wanted = spare or best_melds(lookup, rack, scratch(LAYOUT))[0]
        if not spare and most_pairs(rack) >= minimum(view, view.seat, PAIRS) - 1:
            wanted |= rack[0] & ~rack[1]
        discards = _safest(stop, wanted)
    if opened == CLOSED:
        needed, unseen = minimum(view, view.seat, MELDS), bag_at(view.bags, UNSEEN)
        opening_prospects(lookup, rack, needed, unseen, discards, work.opening)
    _forget(work.finishing)
    is_small = opened != CLOSED and _is_small(rack, work)
    if is_small or (spare and size_of(left) <= _NEARLY_OUT and view.stock_size):
        _foresee(view, stop, discards, work)
    while discards:
        discard, discards = pop(discards)
        _add_option(view, stop, discard, work, options)


@inline
def _is_small(rack: Bag, work: Any) -> bool:
    return bool(size_of(rack) + _AN_OKEY * count(rack, OKEY) <= work.lookahead.small_rack)


@inline
def _forget(finishing: Array) -> None:
    for kind in range(len(finishing)):
        finishing[kind].draws = 0


@inline
def _safest(stop: Stop, wanted: int) -> int:
    """The wanted discards that cost no penalty; else any that costs none; else any but an okey."""
    free = stop.once & ALL_FACES & ~stop.fitting
    return int(wanted & free or free or stop.once & ALL_FACES or stop.once)


@helper
def _foresee(view: PackedView, stop: Stop, discards: int, work: Any) -> None:
    pairs = stop.opened == PAIRS or opened_with(view, PAIRS) > 0
    outlets = Outlets(stop.low, stop.high, stop.fourth, stop.opened != PAIRS, pairs, True)
    goal, unseen = goal_at(view, 0, 0, work.lookahead.draw_effort), bag_at(view.bags, UNSEEN)
    memory = work.nodes, work.pieces, work.finishing
    finishing_prospects(
        (stop.once, stop.twice), outlets, stop.swaps, goal, unseen, discards, memory
    )


@inline
def _add_first_action(work: Any, options: Any) -> None:
    index = min(work.cursor[1], len(options.owners) - 1)
    work.cursor[1] += 1
    options.owners[index] = work.cursor[0]
    options.lines[index, 0], options.lines[index, 1] = work.line[0], NO_ACTION
    for feature in range(len(work.situation)):
        options.features[index, feature] = work.situation[feature]


@helper
def _add_option(view: PackedView, stop: Stop, discard: int, work: Any, options: Any) -> None:
    """Options past the room are only counted."""
    index = min(work.cursor[1], len(options.owners) - 1)
    work.cursor[1] += 1
    options.owners[index] = work.cursor[0]
    line, out = options.lines[index], options.features[index]
    for step in range(LONGEST_LINE):
        line[step] = work.line[step] if step < stop.length else NO_ACTION
    if not stop.ends:
        line[stop.length] = DRAW if discard == NOTHING else discard
    for feature in range(len(out)):
        out[feature] = work.situation[feature]
    features.describe_position(view, stop, discard, out)
    features.describe_finishing(view, work.finishing, discard, out)
    if stop.opened == CLOSED:
        features.describe_opening(view, (stop.once, stop.twice), work.opening, discard, out)
