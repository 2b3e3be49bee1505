"""Scores checkpoints through the benchmark, on deals that neither training nor tests use."""

import math
from typing import Literal, NamedTuple, cast

from agents.benchmark import Result, benchmark
from agents.networks.agent import TrainedAgent
from agents.networks.network import Stored
from okey_env import make_agent
from okey_env.engine.rules.variant import Variant
from okey_env.games import get_ruleset


class Score(NamedTuple):
    """A figure with its 95% interval. More is better. The trainer's file stores these fields."""

    name: str
    value: float
    low: float
    high: float
    points: float | None = None  # The points a hand, which are shown beside a win rate.
    is_share: bool = True  # A share lies between 0 and 1, and is written as a percentage.

    @classmethod
    def of(cls, result: Result, against: str) -> "Score":
        """Return the figure by which the result's game is judged."""
        if goes_by_wins(result):
            low, high = result.win_rate_ci
            return cls(f"wins against {against}", result.win_rate, low, high, result.points)
        low, high = result.points_a_hand_ci
        name = f"points a hand against {against}"
        return cls(name, result.points_a_hand, low, high, is_share=False)

    def is_clearly_above(self, other: "Score") -> bool:
        """Return whether the 95% interval of the difference between two scores lies above 0."""
        margin = math.hypot(self.value - self.low, other.high - other.value)
        return self.value - other.value > margin

    def format_number(self, number: float) -> str:
        return format(number, ".2%" if self.is_share else "+.1f")

    def format_interval(self) -> str:
        """Return the value and its interval, as in `25.00% (24.10% to 25.90%)`."""
        value, low, high = map(self.format_number, (self.value, self.low, self.high))
        return f"{value} ({low} to {high})"

    def __str__(self) -> str:
        points = "" if self.points is None else f", {self.points:+.3f} points a hand"
        return f"{self.name} {self.format_interval()}{points}"


def default_reward(game_name: str) -> Literal["win", "points"]:
    """Return what a hand of the game pays unless `--reward` says otherwise."""
    return cast(Literal["win", "points"], get_ruleset(game_name).reward)


def goes_by_wins(result: Result) -> bool:
    """Return whether the result's game is judged by wins, and not by points."""
    return default_reward(result.game) == "win"


class Evaluator:
    """Scores a frozen network by playing it against one agent on the validation deals."""

    def __init__(self, variant: Variant, against: str, deals: int) -> None:
        self._variant = variant
        self._against = against
        self._opponent = make_agent(against, variant.game)
        self._deals = deals

    def __call__(self, stored: Stored) -> Score:
        result = benchmark(
            TrainedAgent(stored.build()),
            self._opponent,
            deals=self._deals,
            split="validation",
            **self._variant.keywords,
        )
        return Score.of(result, self._against)
