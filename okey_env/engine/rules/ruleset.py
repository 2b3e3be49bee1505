"""`Ruleset`: one game's classes and sizes, through which shared code reaches the game."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from okey_env.engine.kernels.loops import Loops
from okey_env.engine.rules.deal import BaseDeal
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.match import AnyMatch
from okey_env.engine.rules.view import BaseView
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr

REWARDS = ("win", "points")


@dataclass(frozen=True, eq=False)
class Ruleset:
    """What the engine needs to know of one game.

    Attributes:
        match_class: The game's `Match`, from which its other classes follow.
        observations: The width of each observation, by name. No two are as wide.
        slices: The parts of the "analysis" observation, which starts with all of "tiles".
        state_slices: The parts of the critic's state.
        action_rows: The table moves by name, in rows of one action for each kind of tile.
        reward: The default reward, "win" or "points".
        points_per_reward: The game's own points in one unit of the "points" reward.
        payoff_range: Bounds on the "points" reward, under any options but partners.
    """

    match_class: type[AnyMatch]
    observations: dict[str, int]
    slices: dict[str, slice]
    state_slices: dict[str, slice]
    action_rows: dict[str, range]
    reward: str
    points_per_reward: int
    payoff_range: tuple[float, float]

    @cached_property
    def name(self) -> str:
        return self.match_class.game_name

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
        """Return an observation's width, or raise `ValueError` if the game has none such."""
        if not isinstance(observation, str) or observation not in self.observations:
            known = " or ".join(map(repr, self.observations))
            raise ValueError(f"observation must be {known}, not {short_repr(observation)}")
        return self.observations[observation]

    def by_points(self, reward: str | None) -> bool:
        """Return whether a reward is "points" and not "win". None is the game's default."""
        reward = self.reward if reward is None else reward
        if not isinstance(reward, str) or reward not in REWARDS:
            raise ValueError(f"reward must be 'win' or 'points', not {short_repr(reward)}")
        return reward == "points"

    def encode_states(self, states: Array, seats: Array) -> Array:
        """Return every tile of each game for a critic, with places counted from its seat."""
        rows = np.zeros((len(states), self.state_width), np.float32)
        self.loops.encode_states(self.loops.lookups(), states, np.array(seats, np.int64), rows)
        return rows

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the fields, since the cached properties hold compiled code."""
        return Ruleset, tuple(getattr(self, field.name) for field in fields(self))
