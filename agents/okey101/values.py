"""Okey 101 for `agents.values`. A value is each seat's expected payoff by points."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from okey_env import Games
from okey_env.core.jit import Array, helper, kernel, record, scratch
from okey_env.core.okey101.board import (
    CLOSED,
    GOES_ON,
    MELDS,
    PAIRS,
    STOCK_SIZE,
    fitting_faces,
    may_lay,
    minimum,
    read_step,
)
from okey_env.core.okey101.melds import completing, most_pairs, rack_value, size_of, value_of
from okey_env.core.okey101.scores import POINTS_A_REWARD
from okey_env.core.okey101.solver import LAYOUT, Lookup, best_melds, best_value, lookups
from okey_env.core.okey101.table import Table, move_exactly
from okey_env.core.tiles import (
    ALL_FACES,
    KINDS,
    OKEY,
    Bag,
    add,
    bag_at,
    count,
    count_among,
    pop,
)
from okey_env.core.turns import SEATS, stock_of

_CLOSED_WIDTH, _OPEN_WIDTH = 16, 14
_PER_SEAT = _CLOSED_WIDTH + _OPEN_WIDTH + 3
WIDTH = SEATS * _PER_SEAT + 4
_UNKNOWN = -1

# Rows that follow each other mostly differ in one rack, so each seat's last solution is kept.
_SOLVED = record(
    *((name, np.int64) for name in ("once", "twice", "value", "loose_once", "loose_twice")),
    ("value_with", np.int64, KINDS),  # [one more tile], solved when it is first asked for.
)


def features(tables: Array) -> Array:
    rows = np.zeros((len(tables), WIDTH), np.float32)
    _write_features(lookups(), tables, np.zeros(SEATS, _SOLVED), rows)
    return rows


def settled(games: Games) -> Array:
    return games.payoffs_so_far("points")


def to_come(outputs: Array, partners: Array) -> Array:
    """Payoffs add up to 0, and partners share theirs."""
    own = outputs.astype(np.float64)
    own = np.where(partners[:, None], (own + np.roll(own, SEATS // 2, axis=1)) / 2, own)
    return np.asarray(own - own @ np.full((SEATS, 1), 1 / SEATS))


def payoffs(values: Array, partners: Array) -> Array:
    return values


def for_people(values: Array, partners: Array) -> Array:
    return POINTS_A_REWARD * values


def table_moves(tables: Array) -> Mapping[int, Sequence[Callable[[Array], None]]]:
    moves: list[tuple[int, int, int, dict[int, list[int]]]] = []
    for step in tables["steps"][0, : tables["step_count"][0]].tolist():
        turn, verb, meld, kind, starred = read_step(step)
        if verb != GOES_ON:
            moves.append((turn, verb, meld, {}))
        shape = moves[-1][-1].setdefault(meld, [0, 0])  # Its faces and its stars.
        shape[0] |= 1 << kind
        shape[1] |= starred << kind
    by_turn = defaultdict(list)
    for turn, verb, meld, shapes in moves:
        by_turn[turn].append(partial(_move, verb, meld, np.array([*shapes.values()], np.int64)))
    return by_turn


def _move(verb: int, meld: int, shapes: Array, tables: Array) -> None:
    move_exactly(lookups(), tables, verb, meld, shapes)


@kernel
def _write_features(lookups: Array, tables: Array, solved: Array, rows: Array) -> None:
    for index in range(len(tables)):
        table, out = tables[index], rows[index]
        stock = stock_of(table)
        for seat in range(SEATS):
            _solve(lookups[0], bag_at(table.racks, seat), solved[seat])
        for place in range(SEATS):
            _write_seat(lookups[0], table, stock, solved, place, out)
        out[WIDTH - 4] = table.stock_size / STOCK_SIZE
        out[WIDTH - 3] = count(stock, OKEY)
        out[WIDTH - 2] = table.partners
        out[WIDTH - 1] = table.meld_count / 16


@helper
def _solve(lookup: Lookup, rack: Bag, solved: Any) -> None:
    if rack[0] != solved.once or rack[1] != solved.twice:
        layout = scratch(LAYOUT)
        solved.loose_once, solved.loose_twice = best_melds(lookup, rack, layout)
        solved.once, solved.twice = rack
        solved.value = layout.value
        for kind in range(KINDS):
            solved.value_with[kind] = _UNKNOWN


@helper
def _write_seat(
    lookup: Lookup, table: Table, stock: Bag, solved: Array, place: int, out: Array
) -> None:
    seat = (table.seat + place) % SEATS
    own, fed_by, at = solved[seat], solved[(seat - 1) % SEATS], place * _PER_SEAT
    rack, size = bag_at(table.racks, seat), max(1, table.stock_size)
    turns, fitting = (table.stock_size + SEATS - 1 - place) // SEATS, fitting_faces(table)
    feeders = fed_by.loose_once & ALL_FACES & ~fitting  # What the seat before may throw.
    loose = own.loose_once & ~fitting & ALL_FACES, own.loose_twice & ~fitting & ALL_FACES
    joining = completing(rack[0] & ALL_FACES, count(rack, OKEY)) & ALL_FACES | 1 << OKEY
    twins = rack[0] & ~rack[1] | 1 << OKEY
    out[at], out[at + 1], out[at + 2] = turns / 5, turns == 0, count(rack, OKEY)
    at += 3

    if table.opened[seat] == CLOSED:
        short, pairs_short = minimum(table, seat, MELDS) - own.value, minimum(table, seat, PAIRS)
        pairs_short -= most_pairs(rack)
        opening = gains = fed = half_way = 0
        kinds = (stock[0] | feeders) & joining & ~rack[1] if short > 0 and turns else 0
        while kinds:
            kind, kinds = pop(kinds)
            if own.value_with[kind] == _UNKNOWN:
                own.value_with[kind] = best_value(lookup, add(rack, kind))
            gain, copies = own.value_with[kind] - own.value, count(stock, kind)
            opening += copies * (gain >= short)
            half_way += copies * (2 * gain >= short)
            gains += copies * min(gain, short)
            fed += (feeders >> kind & 1) * (gain >= short)
        is_ready = short <= 0 or pairs_short <= 0
        misses = 0.0 if is_ready and turns else (1 - opening / size) ** float(turns)
        at_stake = table.unopened / 202
        out[at], out[at + 1], out[at + 2] = 1, short <= 0, min(max(short, 0), 80) / 40
        out[at + 3], out[at + 4] = pairs_short <= 0, min(max(pairs_short, 0), 4) / 2
        out[at + 5], out[at + 6] = 2 * opening / size, 2 * half_way / size
        out[at + 7], out[at + 8] = turns * gains / size / max(short, 1), min(fed, 3) / 2
        out[at + 9] = (pairs_short == 1) * count_among(stock, twins) / size
        out[at + 10] = (pairs_short == 1) * min(count_among((feeders, 0), twins), 3) / 2
        out[at + 11], out[at + 12], out[at + 13] = misses, misses * at_stake, at_stake
        out[at + 14] = (value_of(loose[0]) + value_of(loose[1])) / 60
        out[at + 15] = size_of(loose) / 8
        return

    at += _CLOSED_WIDTH
    if not may_lay(table, seat, MELDS):
        loose, joining = (rack[0] & ~fitting & ALL_FACES, 0), 0
    helping = joining | fitting | (twins if may_lay(table, seat, PAIRS) else 0)
    held = size_of(rack)
    out[at], out[at + 1] = table.opened[seat] == MELDS, table.opened[seat] == PAIRS
    out[at + 2] = rack_value(rack) * (1 + (table.opened[seat] == PAIRS)) / 60
    out[at + 3], out[at + 4] = held / 8, size_of(loose) / 8
    out[at + 5], out[at + 6], out[at + 7] = size_of(loose) <= 1, size_of(loose) <= 2, held <= 2
    out[at + 8] = min(max(size_of(loose) - turns, -2), 5) / 3
    out[at + 9] = count_among(stock, helping) / size
    out[at + 10] = count_among(stock, joining) / size * 2
    out[at + 11] = min(count_among((feeders, 0), helping), 3) / 2
    out[at + 12] = (value_of(loose[0]) + value_of(loose[1])) / 40
    out[at + 13] = may_lay(table, seat, PAIRS)
