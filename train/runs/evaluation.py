"""Scores checkpoints through the benchmark, on deals that neither training nor tests use."""

from typing import NamedTuple

from agents.benchmark import Result, benchmark
from agents.trained import TrainedAgent
from agents.trained.network import Stored
from okey_env import make_agent
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Variant


class Score(NamedTuple):
    """A figure with its 95% interval. More is better."""

    name: str
    value: float
    low: float
    high: float
    points: float | None = None
    is_share: bool = True

    @classmethod
    def of(cls, result: Result, against: str) -> "Score":
        if goes_by_wins(result):
            wins = result.win_rate, *result.win_rate_ci
            return cls(f"wins against {against}", *wins, result.points)
        points = result.points_a_hand, *result.points_a_hand_ci
        return cls(f"points a hand against {against}", *points, is_share=False)

    def written(self, number: float) -> str:
        return format(number, ".2%" if self.is_share else "+.1f")

    def figure(self) -> str:
        return "{} ({} to {})".format(*map(self.written, (self.value, self.low, self.high)))

    def __str__(self) -> str:
        points = "" if self.points is None else f", {self.points:+.3f} points a hand"
        return f"{self.name} {self.figure()}{points}"


def goes_by_wins(result: Result) -> bool:
    """A game is judged by its default reward."""
    return get_ruleset(result.game).reward == "win"


class Evaluator:
    def __init__(self, variant: Variant, against: str, deals: int) -> None:
        self._variant, self._against, self._deals = variant, against, deals
        self._field = make_agent(against, variant.game)

    def __call__(self, stored: Stored) -> Score:
        agent, keywords = TrainedAgent(stored), self._variant.keywords
        result = benchmark(agent, self._field, deals=self._deals, split="validation", **keywords)
        return Score.of(result, self._against)
