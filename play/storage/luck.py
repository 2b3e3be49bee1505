"""This module takes the luck out of the player's results, and says how sure the rest is."""

from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from agents.benchmark.statistics import student_quantile
from agents.luck import result_and_luck
from okey_env.engine.rules.game import AnyGame

MIN_HANDS = 10  # With fewer hands, the spread of the results is itself little more than a guess.
_MAX_PERIODS = 8
_STORED_DECIMALS = 4


class HandLuck(NamedTuple):
    """A side's result in a hand, which is 1 for a win or in 101 its score, and the luck in it."""

    result: float
    luck: float


class Estimate(NamedTuple):
    """The mean result of some hands, as they were played and with their luck subtracted."""

    hands: int
    plain: float
    adjusted: float
    margin: float | None  # Half of the 95% interval of `adjusted`; None below `MIN_HANDS` hands.

    def interval_within(self, lowest: float, highest: float) -> tuple[float, float] | None:
        """Return the possible part of the 95% interval, or None if there is no figure to give yet.

        Subtracting luck can take the mean of a few hands past what is possible, such as a share of
        wins above 100%. Such a mean says only that more hands are needed.
        """
        if self.margin is None or not lowest <= self.adjusted <= highest:
            return None
        return max(lowest, self.adjusted - self.margin), min(highest, self.adjusted + self.margin)


def luck_of_hand(game: AnyGame, seat: int) -> HandLuck:
    results, lucks = result_and_luck(game, scores=True)
    return HandLuck(float(results[seat]), round(float(lucks[seat]), _STORED_DECIMALS))


def estimate(hands: Sequence[HandLuck]) -> Estimate:
    """Return the mean result of these hands, with Student's interval around the adjusted mean."""
    count = len(hands)
    adjusted = [hand.result - hand.luck for hand in hands]
    margin = None
    if count >= MIN_HANDS:
        margin = student_quantile(count - 1) * stdev(adjusted) / sqrt(count)
    return Estimate(count, fmean(hand.result for hand in hands), fmean(adjusted), margin)


def estimates_by_period(hands: Sequence[HandLuck]) -> list[Estimate]:
    """Split the hands into consecutive periods of about equal length, and estimate each."""
    periods = min(_MAX_PERIODS, len(hands) // MIN_HANDS)
    if periods == 0:
        return []
    borders = [len(hands) * period // periods for period in range(periods + 1)]
    return [estimate(hands[start:end]) for start, end in pairwise(borders)]
