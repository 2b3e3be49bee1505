"""Writes how another seat has played so far, from which the network can tell its kind of player.

A rule bot takes every discard that it may, opens as soon as it can, and places all that it holds.
A player that holds back takes less, opens later and with more, and places its tiles in bursts.
"""

from agents.okey101.expert.features import AT, TYPICAL_TILES
from okey_env.engine.jit import inline
from okey_env.engine.tiles import NUMBERS
from okey_env.engine.turns import SEATS
from okey_env.okey101.kernels.board import (
    MAX_DISCARDS,
    PENALTY,
    began_with_take,
    compiled_unpack_step,
    discarded_at,
)
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

_NEVER_OPENED = MAX_DISCARDS  # Stands for the opening turn of a seat that is closed.
_TYPICAL_OPENING_TILES = 15
_TYPICAL_ROUNDS = 4
_HIGH_NUMBER = 7


@inline
def describe_habits(view: PackedView, seat: int, place: int, out: Array) -> None:
    """Write the habits of the seat at a place, into a row that has zeros for them."""
    opening_turn = _describe_table_moves(view, seat, place, out)
    if opening_turn != _NEVER_OPENED:
        out[AT.opening_round + place] = (1 + opening_turn // SEATS) / _TYPICAL_ROUNDS
        out[AT.opened_by_take + place] = began_with_take(view, opening_turn)
    out[AT.fined + place] = view.penalties[seat] / PENALTY
    _describe_turns(view, seat, place, opening_turn, out)


@inline
def _describe_table_moves(view: PackedView, seat: int, place: int, out: Array) -> int:
    """Write what the seat has put on the board, and return the turn in which it opened."""
    opening_turn = _NEVER_OPENED
    for index in range(view.step_count):
        step = compiled_unpack_step(view.steps[index])
        if step.turn % SEATS != seat:
            continue
        opening_turn = min(opening_turn, step.turn)
        out[AT.placed_okeys + place] += step.is_okey
        if step.turn == opening_turn:
            out[AT.opening_tiles + place] += 1 / _TYPICAL_OPENING_TILES
        else:
            out[AT.placed_later + place] += 1 / TYPICAL_TILES
    return opening_turn


@inline
def _describe_turns(view: PackedView, seat: int, place: int, opening_turn: int, out: Array) -> None:
    """Write what the seat threw before it opened, and how often it took a tile afterwards."""
    for turn in range(seat, view.discards, SEATS):
        if turn < opening_turn:
            number = discarded_at(view, turn) % NUMBERS + 1
            out[AT.closed_turns + place] += 1 / _TYPICAL_ROUNDS
            out[AT.closed_threw_high + place] += number >= _HIGH_NUMBER
        elif turn > opening_turn:
            out[AT.took_once_open + place] += began_with_take(view, turn)
