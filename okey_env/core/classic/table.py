"""One hand of play: the deal, which moves are legal, and what they do."""

from typing import Protocol

import numpy as np

from okey_env.core.classic.solver.lookup import Lookup
from okey_env.core.classic.solver.melds import HAND_SIZE
from okey_env.core.classic.solver.survey import best_finish, distance, is_finished
from okey_env.core.jit import Array, helper, inline, record
from okey_env.core.tiles import KINDS, TILES, add, bag_at, put_bag, remove
from okey_env.core.turns import (
    DRAW,
    NOBODY,
    SEATS,
    TAKE,
    TAKEN,
    hand_out,
    loss,
    note_parting,
    note_take,
    same_side,
    win_payoff,
)

DECLARE = TAKE + 1
ACTIONS = DECLARE + 1
ORDINARY_POINTS = 2

# A deal lists the indicator, the opener's 15 tiles, three racks of 14, then the stock.
STOCK_START = 2 + SEATS * HAND_SIZE
STOCK_SIZE = TILES - STOCK_START
MOST_DISCARDS = 200

TABLE = record(
    ("legal", np.int64),
    ("seat", np.int64),
    ("stock_size", np.int64),
    ("discards", np.int64),
    ("holding_extra", np.int64),
    ("winner", np.int64),
    ("seed", np.int64),
    ("partners", np.int8),
    ("forfeited", np.int8),
    ("pairs", np.int8),
    ("okey_finish", np.int8),
    ("points", np.int8),
    ("truncated", np.int8),
    ("racks", np.int64, (SEATS, 2)),
    ("taken", np.int64, (SEATS, 2)),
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
    partners: int
    forfeited: int  # Whether the mover ended the hand with a masked action.
    pairs: int
    okey_finish: int
    points: int
    truncated: int
    racks: Array  # [seat]: a bag.
    taken: Array  # [seat]: the tiles that it was seen to take and has not thrown since.
    public: Array  # [0]: every tile whose place all know: the indicator, the piles and `taken`.
    history: Array  # Discard i is by seat i % 4.
    deal: Array


@helper
def begin(lookup: Lookup, table: Table) -> None:
    """Hand out `table.deal`."""
    hand_out(table, HAND_SIZE)
    for index in range(MOST_DISCARDS):
        table.history[index] = 0
    table.seat = table.discards = table.pairs = table.okey_finish = 0
    table.points = table.truncated = table.forfeited = 0
    table.stock_size, table.winner = STOCK_SIZE, NOBODY
    _await_discard(lookup, table)


@inline
def is_over(table: Table) -> bool:
    return table.legal == 0


@inline
def is_legal(table: Table, action: int) -> bool:
    return 0 <= action < ACTIONS and table.legal >> action & 1 == 1


@inline
def write_mask(table: Table, out: Array) -> None:
    legal = table.legal
    for action in range(ACTIONS):
        out[action] = legal >> action & 1


@inline
def is_last_discard(table: Table) -> bool:
    """Whether the next discard ends the hand, whichever tile it is."""
    return table.stock_size == 0 or table.discards == MOST_DISCARDS - 1


@helper
def move(lookup: Lookup, table: Table, action: int) -> None:
    """Play an action that is known to be legal."""
    if action < KINDS:
        _discard(table, action)
    elif action == DECLARE:
        pairs, okey_finish = best_finish(lookup, bag_at(table.racks, table.seat))
        table.pairs, table.okey_finish = pairs, okey_finish
        table.points = ORDINARY_POINTS * (2 if pairs else 1) * (2 if okey_finish else 1)
        table.winner, table.legal = table.seat, 0
    else:
        if action == DRAW:
            kind = int(table.deal[TILES - table.stock_size])
            table.stock_size -= 1
        else:
            kind = int(table.history[table.discards - 1])
            table.history[table.discards - 1] += TAKEN
            note_take(table.taken, table.seat, kind)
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
    if not note_parting(table.taken, table.seat, kind):
        put_bag(table.public, 0, add(bag_at(table.public, 0), kind))
    last = is_last_discard(table)
    table.history[table.discards] = kind
    table.discards += 1
    table.seat, table.holding_extra = table.discards % SEATS, 0
    table.truncated = last and table.stock_size > 0
    table.legal = 0 if last else 1 << DRAW | 1 << TAKE


@inline
def forfeit(table: Table) -> None:
    table.forfeited, table.legal = 1, 0


@inline
def payoff(table: Table, seat: int, by_points: bool) -> float:
    """A forfeit is an ordinary loss for its side, and changes nothing for the others."""
    if table.forfeited and same_side(seat, table.seat, table.partners):
        return loss(table.partners) * (ORDINARY_POINTS if by_points else 1)
    return win_payoff(seat, table.winner, table.partners) * (table.points if by_points else 1)


@inline
def shortfall(lookup: Lookup, table: Table, seat: int) -> float:
    return distance(lookup, bag_at(table.racks, seat))
