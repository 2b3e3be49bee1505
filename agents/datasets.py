"""Recorded hands as batches of arrays, for offline learning. `agents.record` makes such hands."""

import os
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from okey_env import Games
from okey_env.engine.rules.game import AnyGame, checked_switch
from okey_env.engine.rules.view import BaseView
from okey_env.records import Record, read_records
from okey_env.util.arrays import Array
from okey_env.util.errors import checked_integer, short_repr
from okey_env.util.files.formats import FormatError
from okey_env.util.files.writing import PathLike

__all__ = ["Batch", "batches"]

MAX_BATCH_SIZE = 2**20


class Batch(NamedTuple):
    """Arrays with one row for each decision, in the order of play."""

    observations: Array  # float32: the mover's, before the move.
    masks: Array  # int8: 1 for a legal action.
    actions: Array  # int64
    returns: Array  # float32: what the hand paid the mover in the end.
    seats: Array  # int64
    hands: Array  # int64: the hand's number, counted from 0 through all the files.
    states: Array | None  # float32: the mover's `env.state()` before the move, if asked for.


class _Decision(NamedTuple):
    position: AnyGame
    action: int
    payoff: float
    hand_number: int


def batches(
    paths: PathLike | Iterable[PathLike],
    size: int = 1024,
    *,
    observation: str = "tiles",
    reward: str | None = None,
    player: str | None = None,
    states: bool = False,
) -> Iterator[Batch]:
    """Yield the decisions in record files of one game. Only the last batch may be smaller.

    Args:
        reward: "win" or "points"; by default the game's own.
        player: Keep only the moves of the player who has this name in the records.
        states: Fill in `Batch.states`, which has every hidden tile.
    """
    size = checked_integer("the batch size", size, 1, MAX_BATCH_SIZE)
    states = checked_switch("states", states)
    rows: list[_Decision] = []
    player_was_found = False
    for hand_number, record in enumerate(records_in(paths)):
        if player in (record.players or ()):
            player_was_found = True
        if record.game.outcome is None:
            warnings.warn("unfinished hands have no return, and are left out", stacklevel=2)
            continue
        [payoffs] = Games.of([record.game]).payoffs(reward)
        for position, action in _positions_and_actions(record, player):
            rows.append(_Decision(position, action, payoffs[position.seat], hand_number))
            if len(rows) == size:
                yield _as_batch(rows, observation, states)
                rows = []
    if player is not None and not player_was_found:
        raise ValueError(f"no hand in these records has a player named {short_repr(player)}")
    if rows:
        yield _as_batch(rows, observation, states)


def records_in(
    paths: PathLike | Iterable[PathLike], game_name: str | None = None
) -> Iterator[Record]:
    """Yield the hands of some files. All must be of the named game, or else of the first's."""
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    for path in paths:
        for record in read_records(path):
            found = record.game.game_name
            game_name = game_name or found
            if found != game_name:
                raise FormatError(f"{path} holds a hand of {found} Okey, not {game_name}")
            yield record


def decisions(record: Record, player: str | None = None) -> Iterator[tuple[BaseView, int]]:
    """Yield each mover's view with the action that followed, or only the named player's."""
    for position, action in _positions_and_actions(record, player):
        yield position.view(), action


def _positions_and_actions(record: Record, player: str | None) -> Iterator[tuple[AnyGame, int]]:
    position = record.game.as_dealt()
    for move in record.game.transcript:
        mover = record.players[position.seat] if record.players else None
        if not player or mover == player:
            # In 101 a move may take several actions, and a person's move may have no actions.
            mid_move = position.clone()
            for action in position.actions_for(move) or ():
                yield mid_move.clone(), action
                mid_move.play(action)
        position.play(move)


def _as_batch(rows: list[_Decision], observation: str, with_states: bool) -> Batch:
    games = Games.of(row.position for row in rows)
    return Batch(
        observations=games.observe(observation),
        masks=games.action_mask,
        actions=np.array([row.action for row in rows], np.int64),
        returns=np.array([row.payoff for row in rows], np.float32),
        seats=games.seat,
        hands=np.array([row.hand_number for row in rows], np.int64),
        states=games.state() if with_states else None,
    )
