"""What a hand is worth. Scores are low for good play; payoffs are high."""

import numpy as np

from okey_env.core.jit import Array, helper, inline, kernel, record
from okey_env.core.okey101.board import CLOSED, HAND_SIZE, MELDS, PAIRS, minimum
from okey_env.core.okey101.melds import most_pairs, rack_value
from okey_env.core.okey101.solver import Lookup, best_value
from okey_env.core.okey101.table import ALL_PAIRS, FINISHED, FORFEITED, RUNNING, Table
from okey_env.core.tiles import bag_at
from okey_env.core.turns import SEATS, loss, same_side, win_payoff

WINNING, FORFEITING = -101, 404
POINTS_A_REWARD = 101

SHEET = record(
    ("scores", np.int64, SEATS),
    ("base", np.int64, SEATS),
    ("factor", np.int64),
    ("okey_finish", np.bool_),
    ("pairs", np.bool_),
    ("elden", np.bool_),
)


@inline
def doublings(table: Table) -> tuple[bool, bool, bool]:
    """Whether the hand was finished with an okey, by an opener of pairs, and elden."""
    return table.okey_finish, table.pairs, table.ending == FINISHED and table.elden != 0


@inline
def _factor(table: Table) -> int:
    okey_finish, pairs, elden = doublings(table)
    return 1 << okey_finish + pairs + elden


@inline
def _base_score(table: Table, seat: int) -> int:
    """Before the factor and the penalties."""
    if seat == table.winner:
        return WINNING
    if table.ending in (RUNNING, ALL_PAIRS) or same_side(seat, table.winner, table.partners):
        return 0
    if table.opened[seat] == CLOSED:
        return int(table.unopened)
    return rack_value(bag_at(table.racks, seat)) * (2 if table.opened[seat] == PAIRS else 1)


@helper
def score(table: Table, seat: int) -> int:
    if table.ending == FORFEITED:
        return max(FORFEITING, 2 * int(table.unopened)) * same_side(
            seat, table.seat, table.partners
        )
    return _base_score(table, seat) * _factor(table) + int(table.penalties[seat])


@kernel
def explain_scores(tables: Array, rows: Array, sheets: Array) -> None:
    for index in range(len(rows)):
        table, sheet = tables[rows[index]], sheets[index]
        sheet.okey_finish, sheet.pairs, sheet.elden = doublings(table)
        sheet.factor = _factor(table)
        for seat in range(SEATS):
            sheet.base[seat], sheet.scores[seat] = _base_score(table, seat), score(table, seat)


@helper
def payoff(table: Table, seat: int, by_points: bool) -> float:
    if not by_points:
        if table.ending == FORFEITED and same_side(seat, table.seat, table.partners):
            return loss(table.partners)
        return win_payoff(seat, table.winner, table.partners)
    ours = theirs = 0
    for other in range(SEATS):
        if same_side(seat, other, table.partners):
            ours += score(table, other)
        else:
            theirs += score(table, other)
    side = 2 if table.partners else 1
    return (theirs / (SEATS - side) - ours / side) / POINTS_A_REWARD


@helper
def shortfall(lookup: Lookup, table: Table, seat: int) -> float:
    """From 2 to 1 as a rack nears an opening, and from there to 0 as it empties."""
    if table.opened[seat] != CLOSED:
        return float(table.rack_sizes[seat] / (HAND_SIZE + 1))
    if seat == table.seat and table.laying != CLOSED:
        return 1.0
    rack = bag_at(table.racks, seat)
    by_melds = best_value(lookup, rack) / minimum(table, seat, MELDS)
    return 2 - min(1.0, max(by_melds, most_pairs(rack) / minimum(table, seat, PAIRS)))
