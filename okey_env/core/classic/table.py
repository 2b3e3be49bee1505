"""One hand of play: the deal, which moves are legal, and what they do."""

from typing import Protocol

import numpy as np

from okey_env.core.jit import Array, helper, inline, kernel, record
from okey_env.core.solver.lookup import Lookup
from okey_env.core.solver.melds import HAND_SIZE
from okey_env.core.solver.survey import best_finish, is_finished
from okey_env.core.tiles import FACES, KINDS, TILES, Bag, add, count, remove

SEATS = 4
NOBODY = -1
DRAW, TAKE, DECLARE = KINDS, KINDS + 1, KINDS + 2  # Lower actions discard that kind.
ACTIONS = DECLARE + 1

# A deal lists the indicator, the opener's 15 tiles, three racks of 14, then the stock.
STOCK_START = 2 + SEATS * HAND_SIZE
STOCK_SIZE = TILES - STOCK_START
MOST_DISCARDS = 200
TAKEN = 64  # Added to a discard's kind in the history once the next seat takes it.

TABLE = record(
    ("legal", np.int64),
    ("seat", np.int64),
    ("stock_size", np.int64),
    ("discards", np.int64),
    ("holding_extra", np.int64),
    ("winner", np.int64),
    ("pairs", np.int8),
    ("okey_finish", np.int8),
    ("points", np.int8),
    ("truncated", np.int8),
    ("racks", np.int64, (SEATS, 2)),
    ("shown", np.int64, (SEATS, 2)),
    ("public", np.int64, (1, 2)),
    ("history", np.int8, MOST_DISCARDS),
    ("deal", np.int8, TILES),
)


class Table(Protocol):
    legal: int  # One bit an action; 0 once the hand is over.
    seat: int
    stock_size: int
    discards: int
    holding_extra: int  # Whether the mover has 15 tiles.
    winner: int
    pairs: int
    okey_finish: int
    points: int
    truncated: int
    racks: Array  # [seat]: a bag.
    shown: Array  # [seat]: the tiles that it was seen to take and has not thrown since.
    public: Array  # [0]: every tile whose place all know: the indicator, the piles and `shown`.
    history: Array  # Discard i is by seat i % 4.
    deal: Array


@inline
def bag_at(bags: Array, index: int) -> Bag:
    return int(bags[index, 0]), int(bags[index, 1])


@inline
def put_bag(bags: Array, index: int, bag: Bag) -> None:
    bags[index, 0], bags[index, 1] = bag


@inline
def scramble(seed: int, index: int) -> int:
    """Output `index` of the SplitMix64 generator, less its lowest bit. Deals must never change."""
    bits = np.uint64(seed) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1))  # type: ignore[return-value]


@helper
def shuffle(table: Table, seed: int) -> None:
    """Turn up an indicator, then shuffle the other tiles behind it (Fisher-Yates)."""
    stream = scramble(seed, 0)
    for place in range(TILES):
        table.deal[place] = place >> 1
    for place in range(TILES - 1):
        choices = TILES - place if place else 2 * FACES
        other = place + ((scramble(stream, place) >> 31) * choices >> 32)
        table.deal[place], table.deal[other] = table.deal[other], table.deal[place]


@helper
def begin(lookup: Lookup, table: Table) -> None:
    """Hand out `table.deal`."""
    for seat in range(SEATS):
        rack = (0, 0)
        for place in range(2 + HAND_SIZE * seat - (seat == 0), 2 + HAND_SIZE * (seat + 1)):
            rack = add(rack, int(table.deal[place]))
        put_bag(table.racks, seat, rack)
        put_bag(table.shown, seat, (0, 0))
    put_bag(table.public, 0, (1 << int(table.deal[0]), 0))
    for index in range(MOST_DISCARDS):
        table.history[index] = 0
    table.seat = table.discards = table.pairs = table.okey_finish = 0
    table.points = table.truncated = 0
    table.stock_size, table.winner = STOCK_SIZE, NOBODY
    _await_discard(lookup, table)


@inline
def is_legal(legal: int, action: int) -> bool:
    return 0 <= action < ACTIONS and legal >> action & 1 == 1


@helper
def move(lookup: Lookup, table: Table, action: int) -> None:
    """Play an action that is known to be legal."""
    if action < KINDS:
        _discard(table, action)
    elif action == DECLARE:
        pairs, okey_finish = best_finish(lookup, bag_at(table.racks, table.seat))
        table.pairs, table.okey_finish = pairs, okey_finish
        table.points = 2 * (2 if pairs else 1) * (2 if okey_finish else 1)
        table.winner, table.legal = table.seat, 0
    else:
        if action == DRAW:
            kind = int(table.deal[TILES - table.stock_size])
            table.stock_size -= 1
        else:
            kind = int(table.history[table.discards - 1])
            table.history[table.discards - 1] += TAKEN
            put_bag(table.shown, table.seat, add(bag_at(table.shown, table.seat), kind))
        put_bag(table.racks, table.seat, add(bag_at(table.racks, table.seat), kind))
        _await_discard(lookup, table)


@inline
def _await_discard(lookup: Lookup, table: Table) -> None:
    rack = bag_at(table.racks, table.seat)
    table.holding_extra = 1
    table.legal = rack[0] | (1 << DECLARE if is_finished(lookup, rack) else 0)


@inline
def _discard(table: Table, kind: int) -> None:
    put_bag(table.racks, table.seat, remove(bag_at(table.racks, table.seat), kind))
    shown = bag_at(table.shown, table.seat)
    if count(shown, kind):
        put_bag(table.shown, table.seat, remove(shown, kind))
    else:
        put_bag(table.public, 0, add(bag_at(table.public, 0), kind))
    table.history[table.discards] = kind
    table.discards += 1
    table.seat, table.holding_extra = table.discards % SEATS, 0
    table.truncated = table.stock_size > 0 and table.discards == MOST_DISCARDS
    table.legal = 0 if table.stock_size == 0 or table.truncated else 1 << DRAW | 1 << TAKE


@kernel
def deal_seeds(lookups: Array, tables: Array, seeds: Array) -> None:
    """Start each table from its seed, or from the tiles in its `deal` if the seed is negative."""
    for index in range(len(tables)):
        if seeds[index] >= 0:
            shuffle(tables[index], seeds[index])
        begin(lookups[0], tables[index])


@kernel
def try_move(lookups: Array, tables: Array, action: int) -> bool:
    """Play an action at the first table if it is legal."""
    if not is_legal(tables[0].legal, action):
        return False
    move(lookups[0], tables[0], action)
    return True
