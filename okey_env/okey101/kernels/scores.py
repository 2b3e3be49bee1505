"""What a hand is worth. Good play gets a low *score* and a high *payoff*."""

import numpy as np

from okey_env.engine.jit import helper, inline, kernel, record
from okey_env.engine.tiles import bag_at
from okey_env.engine.turns import SEATS, loss, same_side, win_payoff
from okey_env.okey101.kernels.board import CLOSED, MAX_RACK_SIZE, MELDS, PAIRS, minimum
from okey_env.okey101.kernels.melds import most_pairs, rack_value
from okey_env.okey101.kernels.rules import ALL_PAIRS, FINISHED, FORFEITED, RUNNING, State
from okey_env.okey101.kernels.solver import Lookup, best_value
from okey_env.util.arrays import Array

WINNING_SCORE = -101
MIN_FORFEIT_SCORE = 404
POINTS_PER_REWARD = 101

# The parts of a hand's scores, under the names that `Outcome` explains.
SCORE_SHEET = record(
    ("scores", np.int64, SEATS),
    ("base", np.int64, SEATS),
    ("factor", np.int64),
    ("okey_finish", np.bool_),
    ("pairs", np.bool_),
    ("elden", np.bool_),
)


@inline
def _is_elden_finish(state: State) -> bool:
    return state.ending == FINISHED and state.elden != 0


@inline
def _factor(state: State) -> int:
    """Return what the way of finishing multiplies every base score by."""
    factor = 1
    if state.okey_finish:
        factor *= 2
    if state.pairs:
        factor *= 2
    if _is_elden_finish(state):
        factor *= 2
    return factor


@inline
def _base_score(state: State, seat: int) -> int:
    """Return a seat's score before the factor and the penalties."""
    if seat == state.winner:
        return WINNING_SCORE
    if state.ending in (RUNNING, ALL_PAIRS) or same_side(seat, state.winner, state.partners):
        return 0
    if state.opened[seat] == CLOSED:
        return int(state.unopened)
    value = rack_value(bag_at(state.racks, seat))
    return 2 * value if state.opened[seat] == PAIRS else value


@helper
def score(state: State, seat: int) -> int:
    """Return a seat's score. While the hand is running, that is its penalties so far."""
    if state.ending != FORFEITED:
        return _base_score(state, seat) * _factor(state) + int(state.penalties[seat])
    if same_side(seat, state.seat, state.partners):
        return max(MIN_FORFEIT_SCORE, 2 * int(state.unopened))
    return 0


@kernel
def fill_score_sheets(states: Array, rows: Array, sheets: Array) -> None:
    """Fill one `SCORE_SHEET` for each of the states in these rows."""
    for index in range(len(rows)):
        state = states[rows[index]]
        sheet = sheets[index]
        sheet.okey_finish = state.okey_finish
        sheet.pairs = state.pairs
        sheet.elden = _is_elden_finish(state)
        sheet.factor = _factor(state)
        for seat in range(SEATS):
            sheet.base[seat] = _base_score(state, seat)
            sheet.scores[seat] = score(state, seat)


@helper
def payoff(state: State, seat: int, by_points: bool) -> float:
    """Return what the hand pays a seat under the reward `points`, or else under `win`."""
    if state.ending == FORFEITED and not same_side(seat, state.seat, state.partners):
        return 0.0  # The other seats did nothing to earn a reward for a masked action.
    if by_points:
        return _lead_in_points(state, seat) / POINTS_PER_REWARD
    if state.ending == FORFEITED:
        return loss(state.partners)
    return win_payoff(seat, state.winner, state.partners)


@inline
def _lead_in_points(state: State, seat: int) -> float:
    """Return the opponents' mean score less the mean score of the seat's own side."""
    own_total = opponents_total = 0
    for other in range(SEATS):
        if same_side(seat, other, state.partners):
            own_total += score(state, other)
        else:
            opponents_total += score(state, other)
    side_size = 2 if state.partners else 1
    return opponents_total / (SEATS - side_size) - own_total / side_size


@helper
def shortfall(lookup: Lookup, state: State, seat: int) -> float:
    """Return how far a seat is from finishing, for reward shaping.

    The scale falls from 2 to 1 as a rack nears an opening, and from there to 0 as it empties.
    """
    if state.opened[seat] != CLOSED:
        return float(state.rack_sizes[seat] / MAX_RACK_SIZE)
    if seat == state.seat and state.laying != CLOSED:
        return 1.0
    rack = bag_at(state.racks, seat)
    share_of_melds = best_value(lookup, rack) / minimum(state, seat, MELDS)
    share_of_pairs = most_pairs(rack) / minimum(state, seat, PAIRS)
    return 2 - min(1.0, max(share_of_melds, share_of_pairs))
