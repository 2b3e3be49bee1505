"""Seats agents at a batch of games, and lets them play on until someone else must move."""

from collections.abc import Sequence

import numpy as np

from okey_env.engine.kernels.seating import ILLEGAL
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.ruleset import Ruleset
from okey_env.engine.rules.view import Views
from okey_env.engine.runtime.agent import Agent, ask, illegal_choice
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array
from okey_env.util.errors import AgentError

_NO_ACTIONS = np.zeros(0, np.int64)


class Seating:
    """Packed states, each with a *lead* seat. Agents sit at the places after it, in playing order.

    The states are the caller's own, and `play` moves them in place.
    """

    def __init__(self, ruleset: Ruleset, states: Array, lead: int) -> None:
        self.ruleset = ruleset
        self.packed = states
        self.leads = np.full(len(states), lead, np.int64)
        # The kernel gathers here the rows at which one agent is to move, and their views.
        self._rows = np.zeros(len(states), np.int64)
        self._view_bytes = bytearray(len(states) * ruleset.loops.api.VIEW.itemsize)

    def play(self, agents: Sequence[Agent], rng: np.random.Generator) -> None:
        """Let agents move for as long as one of them can.

        Three agents stop when the lead is to move. A fourth sits there, so they play every hand
        out. A failing agent raises `AgentError`, and its move is not made in any game.
        """
        if len(agents) > SEATS:
            raise ValueError(f"a table seats at most {SEATS} agents, not {len(agents)}")
        loops = self.ruleset.loops
        lookups = loops.lookups()
        view_type = loops.api.VIEW
        rows = self._rows
        gathered = np.ndarray(len(rows), view_type, self._view_bytes)
        place = 1
        actions = _NO_ACTIONS
        while True:
            next_place, count = loops.relay(
                lookups, self.packed, self.leads, len(agents), place, rows, actions, gathered
            )
            if next_place == ILLEGAL:  # Then `count` is the index of the illegal action.
                raise self._illegal_move(agents[place - 1], rows[count], actions[count])
            if count == 0:
                return
            place = next_place
            agent = agents[place - 1]
            # The slice is a copy: an agent that keeps its views must not find another's there.
            packed = np.ndarray(count, view_type, self._view_bytes[: count * view_type.itemsize])
            try:
                actions = ask(agent, Views(packed, self.ruleset.view_class), rng)
            except AgentError as error:
                error.game = self._failing_game(agent, rows[:count], rng)
                raise

    def game(self, row: int) -> AnyGame:
        """Return a copy of one of the games."""
        return self.ruleset.game_class.at(self.packed[row])

    def _illegal_move(self, agent: Agent, row: int, action: int) -> AgentError:
        game = self.game(row)
        error = illegal_choice(agent, game.view(), action)
        error.game = game
        return error

    def _failing_game(self, agent: Agent, rows: Array, rng: np.random.Generator) -> AnyGame:
        """Return the first hand on which the agent fails by itself, or else the batch's first."""
        games = [self.game(row) for row in rows]
        if len(games) > 1:
            for game in games:
                try:
                    agent.choose(game.view(), rng)
                except AgentError:
                    return game
        return games[0]
