"""The frozen players who share the learner's games: bots, and its own earlier checkpoints."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from agents.trained import load
from okey_env import Views, make_agent
from okey_env.engine.rules.variant import Variant
from okey_env.engine.runtime.agent import ask
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array

LEARNER = -1  # Stands for the learner where a number names one of the pool's players.


class OpponentPool:
    """Seats its players in a batch of games, and makes their moves.

    At every deal one seat stays the learner's. Each other seat goes, with chance `share`, to one of
    the bots or of the last `max_checkpoints` checkpoints. With partners, whole sides do.
    """

    def __init__(
        self,
        variant: Variant,
        env_count: int,
        share: float,
        bots: Sequence[str],
        max_checkpoints: int,
    ) -> None:
        self._variant = variant
        self._share = share
        self._max_checkpoints = max_checkpoints if share > 0 else 0
        self._bots = [make_agent(spec, variant.game) for spec in bots]
        self._players = self._bots
        self._player_at = np.full((env_count, SEATS), LEARNER)

    def load_latest(self, checkpoints: Sequence[Path]) -> None:
        """Load the latest checkpoints. They take over their predecessors' seats, even mid-hand."""
        newest_first = checkpoints[::-1][: self._max_checkpoints]
        self._players = self._bots + [load(path, self._variant.game) for path in newest_first]
        self._player_at[self._player_at >= len(self._players)] = LEARNER

    def assign_seats(self, dealt: Array, rng: np.random.Generator) -> None:
        """Choose who sits where in the games that the mask marks as newly dealt."""
        if not self._players:
            return
        game_count = np.count_nonzero(dealt)
        sides = 2 if self._variant.partners else SEATS
        chosen = rng.integers(len(self._players), size=(game_count, sides))
        chosen[rng.random((game_count, sides)) >= self._share] = LEARNER
        learners_side = rng.integers(sides, size=game_count)
        chosen[np.arange(game_count), learners_side] = LEARNER
        self._player_at[dealt] = np.tile(chosen, SEATS // sides)

    @property
    def is_learners(self) -> Array:
        """Whether the learner has each seat, as (game, seat)."""
        is_learners: Array = self._player_at == LEARNER
        return is_learners

    def players_at(self, seats: Array) -> Array:
        """Return who sits at one given seat of each game: LEARNER, or a player's number."""
        players: Array = self._player_at[np.arange(len(seats)), seats]
        return players

    def fill_in_actions(
        self, actions: Array, movers: Array, views: Views, rng: np.random.Generator
    ) -> None:
        """Write the actions of the games in which one of the pool's players is to move."""
        for number, player in enumerate(self._players):
            rows = np.flatnonzero(movers == number)
            if len(rows) > 0:
                actions[rows] = ask(player, views[rows], rng)
