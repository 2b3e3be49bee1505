"""Recorded hands as batches of arrays, for offline learning. `agents.record` makes some."""

import os
import warnings
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, overload

import numpy as np

from okey_env import Games
from okey_env.constants import Array
from okey_env.errors import brief, checked_integer
from okey_env.files import FormatError, PathLike
from okey_env.records import Record, read_records
from okey_env.rules.game import AnyGame, checked_switch
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.view import BaseView

__all__ = ["Batch", "BatchWithStates", "batches"]

LARGEST_BATCH = 2**20


class Batch(NamedTuple):
    """One row for each decision, in the order of play."""

    observations: Array  # float32: the mover's, before the move.
    masks: Array  # int8: 1 for a legal action.
    actions: Array  # int64
    returns: Array  # float32: what the hand paid the mover in the end.
    seats: Array  # int64
    hands: Array  # int64: the hand's number, counted from 0 through all the files.


class BatchWithStates(NamedTuple):
    """A `Batch`, and the hidden tiles as labels."""

    observations: Array
    masks: Array
    actions: Array
    returns: Array
    seats: Array
    hands: Array
    states: Array  # float32: the mover's `env.state()`, before the move.


@overload
def batches(
    paths: PathLike | Iterable[PathLike],
    size: int = ...,
    *,
    observation: str = ...,
    reward: str | None = ...,
    player: str | None = ...,
    states: Literal[False] = ...,
) -> Iterator[Batch]: ...
@overload
def batches(
    paths: PathLike | Iterable[PathLike],
    size: int = ...,
    *,
    observation: str = ...,
    reward: str | None = ...,
    player: str | None = ...,
    states: Literal[True],
) -> Iterator[BatchWithStates]: ...
def batches(
    paths: PathLike | Iterable[PathLike],
    size: int = 1024,
    *,
    observation: str = "tiles",
    reward: str | None = None,
    player: str | None = None,
    states: bool = False,
) -> Iterator[Batch | BatchWithStates]:
    """Stream the decisions in record files of one game. Only the last batch may be smaller.

    Args:
        reward: "win" or "points"; by default the game's own.
        player: Keep only the moves of the player who has this name in the records.
        states: Add a seventh array, with every hidden tile.
    """
    size = checked_integer("the batch size", size, 1, LARGEST_BATCH)
    states = checked_switch("states", states)
    rows: list[tuple[AnyGame, int, float, int]] = []
    found = player is None
    for number, record in enumerate(records_in(paths)):
        found = found or player in (record.players or ())
        if record.game.outcome is None:
            warnings.warn("unfinished hands have no return, and are left out", stacklevel=2)
            continue
        payoffs = Games.of([record.game]).payoffs(reward)[0]
        for position, action in _positions(record, player):
            rows.append((position, action, payoffs[position.seat], number))
            if len(rows) == size:
                yield _batch(rows, observation, states)
                rows = []
    if not found:
        raise ValueError(f"no hand in these records has a player named {brief(player)}")
    if rows:
        yield _batch(rows, observation, states)


def records_in(
    paths: PathLike | Iterable[PathLike], game_name: str | None = None
) -> Iterator[Record]:
    """The hands of some files, which must all be of one game."""
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        for record in read_records(path):
            found = record.game.rules
            if found != (game_name := game_name or found):
                raise FormatError(f"{path} holds a hand of {found} Okey, not {game_name}")
            yield record


def decisions(record: Record, player: str | None = None) -> Iterator[tuple[BaseView, int]]:
    """Each view with the action that followed it."""
    return ((position.view(), action) for position, action in _positions(record, player))


def _positions(record: Record, player: str | None) -> Iterator[tuple[AnyGame, int]]:
    position = record.game.as_dealt()
    for move in record.game.transcript:
        if not player or (record.players and record.players[position.seat] == player):
            # A move of 101 may take several actions, and a person's may be one that none can make.
            step = position.clone()
            for action in position.actions_for(move) or ():
                yield step.clone(), action
                step.play(action)
        position.play(move)


def _batch(
    rows: list[tuple[AnyGame, int, float, int]], observation: str, states: bool
) -> Batch | BatchWithStates:
    positions, actions, returns, hands = zip(*rows, strict=True)
    games = Games.of(positions)
    batch = Batch(
        games.observe(observation),
        games.action_mask,
        np.array(actions, np.int64),
        np.array(returns, np.float32),
        games.seat,
        np.array(hands, np.int64),
    )
    if not states:
        return batch
    return BatchWithStates(*batch, get_ruleset(games.rules).states(games.packed, batch.seats))
