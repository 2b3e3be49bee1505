"""What a move cost, by playing it and its rivals out, and whether that is more than noise.

The rival is picked on worlds of its own, since the best of several flatters itself on the worlds
that picked it. Fresh worlds then test it, a batch at a time, until the answer is clear.
"""

from collections.abc import Sequence
from math import hypot, sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from agents.coach.findings import Doubt
from agents.rollouts import Move, Rollouts, completed, roll_out
from agents.trained import shared_expert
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
    model_error: float = 0.0  # The standard error that a value network adds, however many worlds.


class Verdict(NamedTuple):
    doubt: Doubt
    cost: float
    margin: float
    chance: float  # Of winning, after the better move.


def weigh(
    view: BaseView,
    played: tuple[int | str, ...],
    doubts: Sequence[Doubt],
    stakes: Stakes,
    tests: int,
) -> Verdict | None:
    """None unless the move is shown to be worse. `tests` is how many moves the review weighs."""
    rng, judge = np.random.default_rng(0), shared_expert(view.rules)
    # Where the expert can value a position, that stands in for the rest of the hand and its noise.
    # It then completes each move's turn too, so that no move is blamed for the next.
    leaf = judge.values

    def line_of(move: tuple[int | str, ...]) -> Move:
        return completed(view, move, judge, rng) if leaf else move

    def play(lines: list[Move], batch: int) -> Rollouts:
        return roll_out(view, lines, batch * stakes.worlds, rng, reward="points", leaf=leaf)

    rivals, own = [line_of(doubt.line) for doubt in doubts], line_of(played)
    chosen = _strongest(play(rivals, 1), stakes) if len(doubts) > 1 else 0
    doubt, better, found = doubts[chosen], rivals[chosen], None
    # Each look at each move gets an equal share of the false alarms (Bonferroni).
    sure = NormalDist().inv_cdf(1 - FALSE_ALARMS / (tests * len(_BATCHES)))
    for batch in _BATCHES:
        more = play([better, own], batch)
        found = more if found is None else found + more
        cost, error = (stakes.unit * part for part in found.gain(better, own, stakes.measure))
        last_error = error * sqrt(found.worlds / (sum(_BATCHES) * stakes.worlds))
        noise, error = error, hypot(error, stakes.model_error)
        points = found.gain(better, own)
        shown = cost > max(sure * error, stakes.smallest)
        if doubt.certain or (shown and (not doubt.gamble or points.mean > sure * points.error)):
            won = (roll_out(view, [better], stakes.worlds, rng) if leaf else found).won[0]
            return Verdict(doubt, cost, _NINETY_FIVE * error, float(won.mean()))
        bar = max(sure * hypot(last_error, stakes.model_error), stakes.smallest)
        hopeless = cost + _HOPE * noise < bar
        if hopeless or (doubt.gamble and points.mean < 0):
            break
    return None


def _strongest(found: Rollouts, stakes: Stakes) -> int:
    """The first rival, which is the hint's, unless another is clearly better."""
    gains = [found.gain(line, found.moves[0], stakes.measure) for line in found.moves]
    return int(np.argmax([mean - _NINETY_FIVE * error for mean, error in gains]))
