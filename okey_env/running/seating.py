"""Seats agents at a batch of tables. Every environment and the benchmark go through here."""

from collections.abc import Sequence

import numpy as np

from okey_env.core.classic.table import SEATS, TABLE, deal_seeds
from okey_env.core.classic.view import blank_sights
from okey_env.core.jit import Array
from okey_env.core.seating import CHAIR, relay
from okey_env.core.solver.lookup import lookups
from okey_env.deal import checked_seat, checked_seed
from okey_env.errors import AgentError
from okey_env.rules.classic.game import Game, game_at
from okey_env.rules.classic.view import Views
from okey_env.running.agent import Agent, ask, illegal_choice

_NO_ACTIONS = np.zeros(0, np.int64)


class Room:
    """A batch of tables, each with one marked chair."""

    def __init__(self, size: int) -> None:
        self.tables = np.zeros(size, TABLE)
        self.chairs = np.zeros(size, CHAIR)
        self._rows = np.zeros(size, np.int64)

    @classmethod
    def dealt(cls, seeds: Sequence[int], seat: int) -> "Room":
        room = cls(len(seeds))
        checked = np.array([checked_seed(seed) for seed in seeds], np.int64)
        room.chairs["seat"], room.chairs["seed"] = checked_seat(seat), checked
        deal_seeds(lookups(), room.tables, checked)
        return room

    def game(self, row: int) -> Game:
        """A copy of one table's hand."""
        seed = int(self.chairs["seed"][row])
        return game_at(self.tables[row], seed if seed >= 0 else None)

    def play(self, agents: Sequence[Agent], rng: np.random.Generator) -> None:
        """Let agents move for as long as one of them can. The first sits next after the chair.

        Three agents stop when the chair is to move. A fourth takes the chair, so they play every
        hand out. A failing agent raises `AgentError`, and its move is not made at any table.
        """
        if len(agents) > SEATS:
            raise ValueError(f"a table seats at most {SEATS} agents, not {len(agents)}")
        lookup, tables, chairs, rows = lookups(), self.tables, self.chairs, self._rows
        actions, place = _NO_ACTIONS, 0
        while True:
            # New memory each time: an agent that keeps its views must not find another's there.
            sights = blank_sights(len(rows))
            asked = place
            place, count = relay(lookup, tables, chairs, len(agents), rows, actions, sights)
            if place == 0:
                return
            if place < 0:
                game = self.game(rows[count])
                error = illegal_choice(agents[asked - 1], game.view(), actions[count])
                error.game = game
                raise error
            views = Views(sights if count == len(rows) else sights[:count])
            try:
                actions = ask(agents[place - 1], views, rng)
            except AgentError as error:
                error.game = self._failing_game(agents[place - 1], rows[:count], rng)
                raise

    def _failing_game(self, agent: Agent, rows: Array, rng: np.random.Generator) -> Game:
        """The hand on which the agent fails by itself, or else the batch's first."""
        for row in rows if len(rows) > 1 else ():
            try:
                agent.choose(self.game(row).view(), rng)
            except AgentError:
                return self.game(row)
        return self.game(rows[0])
