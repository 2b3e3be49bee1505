"""The public batch of games: the rules' batch, with agents that can play it out."""

from typing import Any

import numpy as np

from okey_env.core.jit import Array
from okey_env.core.turns import SEATS
from okey_env.rules.games import BaseGames, SeedLike
from okey_env.rules.view import BaseView
from okey_env.runtime.agent import AgentSpecs, make_agents
from okey_env.runtime.seating import Seating


class Games(BaseGames):
    """Many hands at once. `Games(1024, seed=0)` deals afresh; see also `of` and `sample`."""

    def play_out(self, agents: AgentSpecs, rng: SeedLike = None) -> None:
        """Play every hand to its end, with one agent at all seats or with four by seat."""
        seated = make_agents(agents, SEATS, self.rules)
        Seating(self, lead=SEATS - 1).play(seated, np.random.default_rng(rng))

    def state(self) -> Array:
        """Every tile, hidden ones included: each row is the mover's `env.state()`."""
        return self._ruleset.states(self._tables, self._tables["seat"])


def sample_game(view: BaseView, rng: SeedLike = None) -> Any:
    """One game in which `game.view(view.seat) == view`. See `Games.sample`."""
    return Games.sample(view, 1, rng)[0]
