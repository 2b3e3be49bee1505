"""One hand of play: the deal, which moves are legal, and what they do."""

from typing import Protocol

import numpy as np

from okey_env.classic.constants import ACTIONS, HAND_SIZE, MAX_DISCARDS, ORDINARY_POINTS
from okey_env.classic.constants import DECLARE as DECLARE
from okey_env.classic.constants import STOCK_SIZE as STOCK_SIZE
from okey_env.classic.kernels.solver.distance import best_finish, distance, is_finished
from okey_env.classic.kernels.solver.lookup import Lookup
from okey_env.engine.jit import helper, inline, record
from okey_env.engine.tiles import KINDS, TILES, add, bag_at, put_bag, remove
from okey_env.engine.turns import (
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
from okey_env.util.arrays import Array

STATE = record(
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
    ("history", np.int8, MAX_DISCARDS),
    ("deal", np.int8, TILES),
)


class State(Protocol):
    """The fields of a `STATE` record: everything about one hand, hidden tiles included."""

    legal: int  # One bit for each legal action, and so 0 once the hand is over.
    seat: int  # The seat to move.
    stock_size: int
    discards: int  # How many have been made.
    holding_extra: int  # Whether the mover has 15 tiles.
    winner: int
    partners: int
    forfeited: int  # Whether the mover ended the hand with a masked action.
    pairs: int  # Whether the winner finished with seven pairs.
    okey_finish: int
    points: int
    truncated: int  # Whether the hand was drawn at MAX_DISCARDS.
    racks: Array  # [seat]: a bag.
    taken: Array  # [seat]: the tiles that it was seen to take and has not thrown since.
    public: Array  # [0]: every tile whose place all know: the indicator, the piles and `taken`.
    history: Array  # [turn]: the kind that seat `turn % 4` threw, plus TAKEN once it is taken.
    deal: Array


@helper
def begin(lookup: Lookup, state: State) -> None:
    """Start a hand by handing out `state.deal`."""
    hand_out(state, HAND_SIZE)
    for turn in range(MAX_DISCARDS):
        state.history[turn] = 0
    state.seat = 0
    state.discards = 0
    state.stock_size = STOCK_SIZE
    state.winner = NOBODY
    state.points = 0
    state.pairs = state.okey_finish = state.truncated = state.forfeited = False
    _await_discard(lookup, state)


@inline
def is_over(state: State) -> bool:
    return state.legal == 0


@inline
def is_legal(state: State, action: int) -> bool:
    return 0 <= action < ACTIONS and bool((state.legal >> action) & 1)


@inline
def write_mask(state: State, out: Array) -> None:
    legal = state.legal
    for action in range(ACTIONS):
        out[action] = (legal >> action) & 1


@inline
def is_last_discard(state: State) -> bool:
    """Return whether the next discard ends the hand, whichever tile it is."""
    return state.stock_size == 0 or state.discards == MAX_DISCARDS - 1


@helper
def move(lookup: Lookup, state: State, action: int) -> None:
    """Play an action that is known to be legal."""
    if action < KINDS:
        _discard(state, action)
    elif action == DECLARE:
        _declare(lookup, state)
    else:
        _pick_up(state, action)
        _await_discard(lookup, state)


@inline
def _pick_up(state: State, action: int) -> None:
    """Put the top of the stock, or the tile on offer, on the mover's rack."""
    if action == DRAW:
        kind = int(state.deal[TILES - state.stock_size])
        state.stock_size -= 1
    else:
        kind = int(state.history[state.discards - 1])
        state.history[state.discards - 1] += TAKEN
        note_take(state.taken, state.seat, kind)
    put_bag(state.racks, state.seat, add(bag_at(state.racks, state.seat), kind))


@inline
def _await_discard(lookup: Lookup, state: State) -> None:
    """Let the mover discard any held kind, or declare if the rack is finished."""
    rack = bag_at(state.racks, state.seat)
    state.holding_extra = True
    state.legal = rack[0]
    if is_finished(lookup, rack):
        state.legal |= 1 << DECLARE


@inline
def _discard(state: State, kind: int) -> None:
    put_bag(state.racks, state.seat, remove(bag_at(state.racks, state.seat), kind))
    was_public = note_parting(state.taken, state.seat, kind)
    if not was_public:
        put_bag(state.public, 0, add(bag_at(state.public, 0), kind))
    ends_hand = is_last_discard(state)
    state.history[state.discards] = kind
    state.discards += 1
    state.seat = state.discards % SEATS
    state.holding_extra = False
    state.truncated = ends_hand and state.stock_size > 0
    state.legal = 0 if ends_hand else (1 << DRAW) | (1 << TAKE)


@inline
def _declare(lookup: Lookup, state: State) -> None:
    state.pairs, state.okey_finish = best_finish(lookup, bag_at(state.racks, state.seat))
    state.points = ORDINARY_POINTS
    if state.pairs:
        state.points *= 2
    if state.okey_finish:
        state.points *= 2
    state.winner = state.seat
    state.legal = 0


@inline
def forfeit(state: State) -> None:
    """End the hand against the mover, who played a masked action."""
    state.forfeited = True
    state.legal = 0


@inline
def payoff(state: State, seat: int, by_points: bool) -> float:
    """Return what the hand pays a seat.

    A forfeit is an ordinary loss for the mover's side, and pays the other seats nothing.
    """
    if state.forfeited and same_side(seat, state.seat, state.partners):
        return loss(state.partners) * (ORDINARY_POINTS if by_points else 1)
    return win_payoff(seat, state.winner, state.partners) * (state.points if by_points else 1)


@inline
def shortfall(lookup: Lookup, state: State, seat: int) -> float:
    """Return how far a seat is from its goal, which in classic Okey is its rack's distance."""
    return distance(lookup, bag_at(state.racks, seat))
