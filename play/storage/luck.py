"""The player's results with the luck taken out, and how sure they are."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from agents.benchmark.statistics import student_quantile
from agents.luck import Timeline, timeline
from okey_env.rules.game import AnyGame

FEWEST_HANDS = 10  # With fewer, the spread of results is itself little more than a guess.
_MOST_PERIODS = 8


class HandLuck(NamedTuple):
    """One seat's hand, in the units of `agents.luck.timeline`."""

    result: float
    luck: float

    @classmethod
    def of(cls, line: Timeline, seat: int) -> "HandLuck":
        luck = line.deal_luck[seat] + sum(draw.luck[seat] for draw in line.draws)
        return cls(round(float(line.values[-1][seat]), 4), round(float(luck), 4))


class Estimate(NamedTuple):
    hands: int
    plain: float
    adjusted: float
    margin: float | None  # Half of the 95% interval.


def judge(game: AnyGame, seat: int) -> HandLuck:
    return HandLuck.of(timeline(game), seat)


def estimate(hands: Sequence[HandLuck]) -> Estimate:
    adjusted, count = [hand.result - hand.luck for hand in hands], len(hands)
    mean, margin = fmean(adjusted), None
    if count >= FEWEST_HANDS:
        squares = sum((value - mean) ** 2 for value in adjusted)
        margin = student_quantile(count - 1) * sqrt(squares / (count - 1) / count)
    return Estimate(count, fmean(hand.result for hand in hands), mean, margin)


def over_time(hands: Sequence[HandLuck]) -> list[Estimate]:
    """Consecutive periods of equally many hands, oldest first."""
    periods, count = min(_MOST_PERIODS, len(hands) // FEWEST_HANDS), len(hands)
    return [
        estimate(hands[count * i // periods : count * (i + 1) // periods]) for i in range(periods)
    ]
