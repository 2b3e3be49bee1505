"""Recorded hands as batches of arrays, for offline learning. `agents.record` makes some."""

import os
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from okey_env import Games, Views
from okey_env.constants import Array
from okey_env.errors import brief, checked_integer
from okey_env.files import FormatError, PathLike
from okey_env.observation import observe
from okey_env.records import Record, read_records
from okey_env.rules.view import BaseView

__all__ = ["Batch", "batches"]

LARGEST_BATCH = 2**20


class Batch(NamedTuple):
    """One row for each decision, in the order of play."""

    observations: Array  # float32: the mover's, before the move.
    masks: Array  # int8: 1 for a legal action.
    actions: Array  # int64
    returns: Array  # float32: what the hand paid the mover in the end.
    seats: Array  # int64
    hands: Array  # int64: the hand's number, counted from 0 through all the files.


def batches(
    paths: PathLike | Iterable[PathLike],
    size: int = 1024,
    *,
    observation: str = "tiles",
    reward: str | None = None,
    player: str | None = None,
) -> Iterator[Batch]:
    """Stream the decisions in record files of one game. Only the last batch may be smaller.

    Args:
        reward: "win" or "points"; by default the game's own.
        player: Keep only the moves of the player who has this name in the records.
    """
    size = checked_integer("the batch size", size, 1, LARGEST_BATCH)
    rows: list[tuple[BaseView, int, float, int]] = []
    found = player is None
    for number, record in enumerate(records_in(paths)):
        found = found or player in (record.players or ())
        if record.game.outcome is None:
            warnings.warn("unfinished hands have no return, and are left out", stacklevel=2)
            continue
        payoffs = Games.of([record.game]).payoffs(reward)[0]
        for view, action in decisions(record, player):
            rows.append((view, action, payoffs[view.seat], number))
            if len(rows) == size:
                yield _batch(rows, observation)
                rows = []
    if not found:
        raise ValueError(f"no hand in these records has a player named {brief(player)}")
    if rows:
        yield _batch(rows, observation)


def records_in(paths: PathLike | Iterable[PathLike], game: str | None = None) -> Iterator[Record]:
    """The hands of some files, which must all be of one game."""
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        for record in read_records(path):
            game = game or record.game.rules
            if record.game.rules != game:
                raise FormatError(f"{path} holds a hand of {record.game.rules} Okey, not {game}")
            yield record


def decisions(record: Record, player: str | None = None) -> Iterator[tuple[BaseView, int]]:
    """Each view with the action that followed it."""
    game, position = record.game, record.game.as_dealt()
    for move in game.moves if game.rules == "classic" else game.transcript:
        if not player or (record.players and record.players[position.seat] == player):
            # A move of 101 may take several actions, and a person's may be one that none can make.
            actions = position.actions_for(move) if isinstance(move, str) else [move]
            step = position.clone()
            for action in actions or ():
                yield step.view(), action
                step.play(action)
        position.play(move)


def _batch(rows: list[tuple[BaseView, int, float, int]], observation: str) -> Batch:
    listed, actions, returns, hands = zip(*rows, strict=True)
    views = Views.of(listed)
    return Batch(
        observe(views, observation),
        views.action_mask,
        np.array(actions, np.int64),
        np.array(returns, np.float32),
        views.seat,
        np.array(hands, np.int64),
    )
