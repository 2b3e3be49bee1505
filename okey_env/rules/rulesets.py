"""The games that Okey plays. Everything above the rules reaches a game through its `Ruleset`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from okey_env.core.classic import observe, state
from okey_env.core.jit import Array
from okey_env.core.loops import Loops
from okey_env.core.okey101 import observe as observe101
from okey_env.core.okey101 import state as state101
from okey_env.core.okey101.actions import ACTION_ROWS
from okey_env.core.okey101.scores import POINTS_A_REWARD
from okey_env.errors import brief
from okey_env.rules.classic.match import Match
from okey_env.rules.deal import BaseDeal
from okey_env.rules.game import AnyGame
from okey_env.rules.match import AnyMatch
from okey_env.rules.okey101.match import Match as Match101
from okey_env.rules.variant import Variant
from okey_env.rules.view import BaseView

REWARDS = ("win", "points")


@dataclass(frozen=True, eq=False)
class Ruleset:
    match_class: type[AnyMatch]
    observations: dict[str, int]  # Each one's width. No two are as wide.
    slices: dict[str, slice]  # Of "analysis", which starts with "tiles".
    state_slices: dict[str, slice]
    action_rows: dict[str, range]  # The table moves, in rows of one action for each kind.
    reward: str  # The default.
    points_a_reward: int  # The game's own points in one unit of the "points" reward.
    payoff_range: tuple[float, float]  # Bounds on that reward under any options but partners.

    @cached_property
    def name(self) -> str:
        return self.match_class.rules

    @cached_property
    def game_class(self) -> type[AnyGame]:
        game: type[AnyGame] = vars(self.match_class)["game_class"]
        return game

    @cached_property
    def deal_class(self) -> type[BaseDeal]:
        deal: type[BaseDeal] = vars(self.game_class)["deal_class"]
        return deal

    @cached_property
    def view_class(self) -> type[BaseView]:
        view: type[BaseView] = vars(self.game_class)["view_class"]
        return view

    @cached_property
    def loops(self) -> Loops:
        return self.game_class.loops

    @cached_property
    def actions(self) -> int:
        return self.loops.api.ACTIONS

    @cached_property
    def state_width(self) -> int:
        return int(max(part.stop for part in self.state_slices.values()))

    def width_of(self, observation: str) -> int:
        if not isinstance(observation, str) or observation not in self.observations:
            known = " or ".join(map(repr, self.observations))
            raise ValueError(f"observation must be {known}, not {brief(observation)}")
        return self.observations[observation]

    def by_points(self, reward: str) -> bool:
        if not isinstance(reward, str) or reward not in REWARDS:
            raise ValueError(f"reward must be 'win' or 'points', not {brief(reward)}")
        return reward == "points"

    def states(self, tables: Array, seats: Array) -> Array:
        """Every tile at each table, with places counted from its seat."""
        states = np.zeros((len(tables), self.state_width), np.float32)
        self.loops.encode_states(self.loops.lookups(), tables, np.array(seats, np.int64), states)
        return states

    def __reduce__(self) -> tuple[Any, ...]:
        return get_ruleset, (self.name,)


CLASSIC = Ruleset(
    Match,
    observations={
        "tiles": observe.TILES_WIDTH,
        "analysis": observe.ANALYSIS_WIDTH,
        "history": observe.HISTORY_WIDTH,
    },
    slices=observe.ANALYSIS_SLICES,
    state_slices=state.STATE_SLICES,
    action_rows={},
    reward="win",
    points_a_reward=1,
    payoff_range=(-8 / 3, 8),
)
OKEY_101 = Ruleset(
    Match101,
    observations={
        "tiles": observe101.TILES_WIDTH,
        "analysis": observe101.ANALYSIS_WIDTH,
        "history": observe101.HISTORY_WIDTH,
    },
    slices=observe101.ANALYSIS_SLICES,
    state_slices=state101.STATE_SLICES,
    action_rows=ACTION_ROWS,
    reward="points",
    points_a_reward=POINTS_A_REWARD,
    # 999 at a factor of 8, a penalty for every discard, and the winner's 808 stay within this.
    payoff_range=(-140, 140),
)
RULESETS = {each.name: each for each in (CLASSIC, OKEY_101)}


def get_ruleset(game: object) -> Ruleset:
    """By name. The number 101 will do for its name."""
    return RULESETS[Variant.of(game).game]
