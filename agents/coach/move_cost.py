"""What a move cost, by playing it and its rivals out, and whether that is more than noise.

The rival is picked on worlds of its own, since the best of several flatters itself on the worlds
that picked it. Fresh worlds then test it, a batch at a time, until the answer is clear.
"""

from collections.abc import Callable, Sequence
from math import sqrt
from statistics import NormalDist
from typing import Any, Literal, NamedTuple

import numpy as np

from agents.coach.findings import Doubt
from agents.rollouts import Rollouts, roll_out
from okey_env import Games
from okey_env.rules.view import BaseView

FALSE_ALARMS = 0.05  # At most this chance that a review of sound moves marks any of them.
_NINETY_FIVE = NormalDist().inv_cdf(0.975)
_HOPE = 1.5  # Standard errors by which a cost may still rise, for more worlds to be worth playing.
_BATCHES = (1, 1, 2, 4)  # In units of `Stakes.worlds`.


class Stakes(NamedTuple):
    """How one game's moves are weighed."""

    measure: Literal["won", "payoffs"]
    unit: float  # A cost is this many times the measure.
    smallest: float  # A lower cost is a matter of taste, however surely it is known.
    worlds: int
    sample: Callable[[Any, int, np.random.Generator], Games]


class Verdict(NamedTuple):
    doubt: Doubt
    cost: float
    margin: float
    chance: float  # Of winning, after the better move.


def weigh(
    view: BaseView, played: tuple[int, ...], doubts: Sequence[Doubt], stakes: Stakes, tests: int
) -> Verdict | None:
    """None unless the move is shown to be worse. `tests` is how many moves the review weighs."""
    rng = np.random.default_rng(0)

    def play(moves: list[tuple[int, ...]], batch: int) -> Rollouts:
        worlds = stakes.sample(view, batch * stakes.worlds, rng)
        return roll_out(view, moves, worlds, rng, reward="points")

    doubt = doubts[0]
    if len(doubts) > 1:
        doubt = _strongest(doubts, play([each.better.actions for each in doubts], 1), stakes)
    better, found = doubt.better.actions, None
    # Each look at each move gets an equal share of the false alarms (Bonferroni).
    sure = NormalDist().inv_cdf(1 - FALSE_ALARMS / (tests * len(_BATCHES)))
    for batch in _BATCHES:
        more = play([better, played], batch)
        found = more if found is None else found + more
        cost, error = (stakes.unit * part for part in found.gain(better, played, stakes.measure))
        points = found.gain(better, played)
        shown = cost > max(sure * error, stakes.smallest)
        if doubt.certain or (shown and (not doubt.gamble or points.mean > sure * points.error)):
            return Verdict(doubt, cost, _NINETY_FIVE * error, float(found.won[0].mean()))
        last_error = error * sqrt(found.worlds / (sum(_BATCHES) * stakes.worlds))
        hopeless = cost + _HOPE * error < max(sure * last_error, stakes.smallest)
        if hopeless or (doubt.gamble and points.mean < 0):
            break
    return None


def _strongest(doubts: Sequence[Doubt], found: Rollouts, stakes: Stakes) -> Doubt:
    """The first, which is the hint's, unless another is clearly better."""

    def lead(doubt: Doubt) -> float:
        mean, error = found.gain(doubt.better.actions, doubts[0].better.actions, stakes.measure)
        return mean - _NINETY_FIVE * error

    return max(doubts, key=lead)
