"""Seats agents at a batch of games, and lets them play on until someone else must move."""

from collections.abc import Sequence

import numpy as np

from okey_env.core.jit import Array
from okey_env.core.seating import ILLEGAL
from okey_env.core.turns import SEATS
from okey_env.errors import AgentError
from okey_env.rules.game import AnyGame
from okey_env.rules.games import BaseGames
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.view import Views
from okey_env.runtime.agent import Agent, ask, illegal_choice

_NO_ACTIONS = np.zeros(0, np.int64)


class Seating:
    """Games with a lead seat each. Agents sit at the places after it, in playing order."""

    def __init__(self, games: BaseGames, lead: int) -> None:
        self.games, self.tables, self.ruleset = games, games.packed, get_ruleset(games.rules)
        self.leads = np.full(len(games), lead, np.int64)
        self._rows = np.zeros(len(games), np.int64)
        self._gathered = bytearray(len(games) * self.ruleset.loops.api.VIEW.itemsize)

    def play(self, agents: Sequence[Agent], rng: np.random.Generator) -> None:
        """Let agents move for as long as one of them can.

        Three agents stop when the lead is to move. A fourth sits there, so they play every hand
        out. A failing agent raises `AgentError`, and its move is not made in any game.
        """
        if len(agents) > SEATS:
            raise ValueError(f"a table seats at most {SEATS} agents, not {len(agents)}")
        tables, leads, rows = self.tables, self.leads, self._rows
        loops, view_class = self.ruleset.loops, self.ruleset.view_class
        lookups, relay, dtype = loops.lookups(), loops.relay, loops.api.VIEW
        packed = np.ndarray(len(rows), dtype, self._gathered)
        actions, place, last_place = _NO_ACTIONS, 1, len(agents)
        while True:
            asked = place
            place, count = relay(lookups, tables, leads, last_place, place, rows, actions, packed)
            if place == ILLEGAL:
                game = self.games[rows[count]]
                error = illegal_choice(agents[asked - 1], game.view(), actions[count])
                error.game = game
                raise error
            if not count:
                return
            # A copy: an agent that keeps its views must not find another's there later.
            own = np.ndarray(count, dtype, self._gathered[: count * dtype.itemsize])
            views = Views(own, view_class)
            try:
                actions = ask(agents[place - 1], views, rng)
            except AgentError as error:
                error.game = self._failing_game(agents[place - 1], rows[:count], rng)
                raise

    def _failing_game(self, agent: Agent, rows: Array, rng: np.random.Generator) -> AnyGame:
        """The hand on which the agent fails by itself, or else the batch's first."""
        games: list[AnyGame] = list(self.games[rows])
        for game in games if len(games) > 1 else ():
            try:
                agent.choose(game.view(), rng)
            except AgentError:
                return game
        return games[0]
