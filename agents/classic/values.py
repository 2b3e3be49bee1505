"""Classic Okey for `agents.values`. A value is each seat's chance of finishing first."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from okey_env import Games
from okey_env.core.classic.solver.lookup import Lookup, lookups
from okey_env.core.classic.solver.neighbours import neighbour_score
from okey_env.core.classic.solver.survey import SURVEY, survey
from okey_env.core.classic.table import STOCK_SIZE, Table
from okey_env.core.jit import Array, helper, kernel, popcount, record, scratch
from okey_env.core.tiles import (
    ALL_FACES,
    ALL_KINDS,
    OKEY,
    Bag,
    bag_at,
    count,
    count_among,
    pop,
    subtract,
)
from okey_env.core.turns import SEATS, stock_of

_DISTANCES = 5  # One-hot: 1 or less, 2, 3, 4, and more.
_RANKS = 4  # Of a tile among those that its holder would throw: first, second, third, later.
_PER_SEAT = _DISTANCES + _RANKS + 17
WIDTH = SEATS * _PER_SEAT + 3

# Rows that follow each other mostly differ in one rack, so each seat's last solution is kept.
_SOLVED = record(
    *((name, np.int64) for name in ("once", "twice", "distance", "by_melds", "by_pairs")),
    *((name, np.int64) for name in ("spare", "useful")),
)


def features(tables: Array) -> Array:
    rows = np.zeros((len(tables), WIDTH), np.float32)
    _write_features(lookups(), tables, np.zeros(SEATS, _SOLVED), rows)
    return rows


def settled(games: Games) -> Array:
    return np.asarray(games.winner[:, None] == np.arange(SEATS), np.float64)


def to_come(outputs: Array, partners: Array) -> Array:
    """A softmax whose fifth outcome, a drawn hand, has a logit of 0."""
    odds = np.exp(outputs, dtype=np.float64)
    return np.asarray(odds / (1 + odds @ np.ones((SEATS, 1))))


def payoffs(values: Array, partners: Array) -> Array:
    ours = for_people(values, partners)
    theirs = values.sum(axis=1, keepdims=True) - ours
    return np.asarray(ours - theirs / np.where(partners, 1, SEATS - 1)[:, None])


def for_people(values: Array, partners: Array) -> Array:
    return np.asarray(values + np.roll(values, SEATS // 2, axis=1) * partners[:, None])


def table_moves(tables: Array) -> Mapping[int, Sequence[Callable[[Array], None]]]:
    return {}


@kernel
def _write_features(lookups: Array, tables: Array, solved: Array, rows: Array) -> None:
    for index in range(len(tables)):
        table, out = tables[index], rows[index]
        stock = stock_of(table)
        for seat in range(SEATS):
            _solve(lookups[0], bag_at(table.racks, seat), solved[seat])
        for place in range(SEATS):
            _write_seat(table, stock, solved, place, out)
        out[WIDTH - 3] = table.stock_size / STOCK_SIZE
        out[WIDTH - 2] = 2 / (1 + table.stock_size)
        out[WIDTH - 1] = count(stock, OKEY)


@helper
def _solve(lookup: Lookup, rack: Bag, solved: Any) -> None:
    if rack[0] != solved.once or rack[1] != solved.twice:
        found = scratch(SURVEY)
        survey(lookup, rack, True, found)
        solved.once, solved.twice = rack
        solved.distance, solved.spare = found.distance, found.spare & ALL_FACES
        solved.by_melds, solved.by_pairs = found.by_melds, found.by_pairs
        solved.useful = found.useful if found.distance else ALL_KINDS


@helper
def _write_seat(table: Table, stock: Bag, solved: Array, place: int, out: Array) -> None:
    seat = (table.seat + place) % SEATS
    feeder = (seat - 1) % SEATS
    own, fed_by, at = solved[seat], solved[feeder], place * _PER_SEAT
    rack, feeders = bag_at(table.racks, seat), bag_at(table.racks, feeder)
    size, in_stock = max(1, table.stock_size), count_among(stock, own.useful)
    passed_on = count_among(stock, own.useful & ~fed_by.useful) / size
    out[at + min(max(own.distance, 1), _DISTANCES) - 1] = 1
    at += _DISTANCES

    unseen = subtract(subtract((ALL_KINDS, ALL_KINDS), bag_at(table.public, 0)), feeders)
    coming, soon = own.useful & fed_by.spare, 0.0
    while coming:
        face, coming = pop(coming)
        score, rank, others = neighbour_score(feeders, unseen, face), 0, fed_by.spare
        while others and rank < _RANKS - 1:
            other, others = pop(others)
            rank += neighbour_score(feeders, unseen, other) < score
        out[at + rank] += 1
        soon = max(soon, 30 / (30 + score))
    at += _RANKS

    out[at] = soon
    out[at + 1] = min(own.by_melds - own.distance, 2) / 2
    out[at + 2] = min(own.by_pairs - own.distance, 2) / 2
    out[at + 3] = count(rack, OKEY)
    out[at + 4] = popcount(own.spare) / 8
    out[at + 5] = 3 * in_stock / size
    out[at + 6] = np.sqrt(in_stock) / 3
    out[at + 7] = 3 * passed_on
    out[at + 8] = count_among(feeders, own.useful & ~fed_by.spare) / 3
    out[at + 9] = count_among(bag_at(table.public, 0), own.useful) / 8
    out[at + 10] = popcount(own.useful) / 16
    out[at + 11] = min((table.stock_size + SEATS - 1 - place) // SEATS, 4) / 4
    last_step, second_last = own.distance <= 1, own.distance == 2
    out[at + 12] = last_step * 6 * in_stock / size
    out[at + 13] = last_step * 6 * passed_on
    out[at + 14] = last_step * soon
    out[at + 15] = second_last * 3 * in_stock / size
    out[at + 16] = second_last * soon
