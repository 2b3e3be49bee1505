"""The frozen players who share the learner's tables: bots, and its own earlier checkpoints."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from agents.trained import load
from okey_env import Views, make_agent
from okey_env.constants import SEATS, Array
from okey_env.runtime.agent import ask
from train.args.selfplay import Args

LEARNER = -1


class OpponentPool:
    """At every deal one seat stays the learner's, and each other may go to any of the players."""

    def __init__(self, args: Args) -> None:
        self._variant, self._share = args.variant, args.pool_share
        self._selves = args.pool if args.pool_share else 0
        self._players = self._bots = [
            make_agent(spec, args.variant.game) for spec in args.opponents
        ]
        self._seated = np.full((args.tables, SEATS), LEARNER)

    def remember(self, checkpoints: Sequence[Path]) -> None:
        """Keep the latest. They take over their predecessors' seats, also in mid-hand."""
        latest = checkpoints[::-1][: self._selves]
        self._players = [*self._bots, *(load(path, self._variant.game) for path in latest)]
        self._seated[self._seated >= len(self._players)] = LEARNER

    def seat(self, dealt: Array, rng: np.random.Generator) -> None:
        """Choose who sits at the tables that have just been dealt."""
        if not self._players:
            return
        size, sides = np.count_nonzero(dealt), 2 if self._variant.partners else SEATS
        chosen = rng.integers(len(self._players), size=(size, sides))
        chosen[rng.random((size, sides)) >= self._share] = LEARNER
        chosen[np.arange(size), rng.integers(sides, size=size)] = LEARNER
        self._seated[dealt] = np.tile(chosen, SEATS // sides)

    def movers(self, seats: Array) -> Array:
        """For each table, LEARNER or the number of the player whose move it is."""
        movers: Array = self._seated[np.arange(len(seats)), seats]
        return movers

    def play(self, movers: Array, views: Views, actions: Array, rng: np.random.Generator) -> None:
        """Fill in the actions of the tables at which it is not the learner's move."""
        for number, player in enumerate(self._players):
            if len(rows := np.flatnonzero(movers == number)):
                actions[rows] = ask(player, views[rows], rng)
