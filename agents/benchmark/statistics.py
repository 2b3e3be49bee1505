"""Intervals for a total that is taken once a deal.

The seatings of a deal share its luck, so the deal is the unit of sampling, not the hand.
"""

from math import ceil, floor, inf, log10, sqrt
from statistics import NormalDist
from typing import NamedTuple

Interval = tuple[float, float]

_Z = NormalDist().inv_cdf(0.975)
_Z_POWER = NormalDist().inv_cdf(0.8)  # For a test that finds a real edge four times in five.
_FIRST_T_QUANTILES = (inf, 12.706, 4.303, 3.182, 2.776, 2.571)  # By degrees of freedom, from 0.
# This many made-up deals, each one win away from the mean, are added to the spread. Otherwise never
# winning, or a few deals that happen to agree, would give an interval of no width.
_MADE_UP_DEALS = 2


class Sample(NamedTuple):
    """The sums of a whole-number total that each deal has."""

    deals: int
    total: int
    squares: int
    one_win: int  # How far a deal's total moves when one of its hands is won, not lost.

    @property
    def mean(self) -> float:
        return self.total / self.deals

    @property
    def variance(self) -> float:
        squared_deviations = (self.squares * self.deals - self.total**2) / self.deals
        made_up = _MADE_UP_DEALS * self.one_win**2
        return (squared_deviations + made_up) / max(1, self.deals - 1)

    def interval(self, divisor: int, lowest: float, highest: float) -> Interval:
        """Return the 95% interval of the mean over `divisor`, kept within what is possible."""
        margin = student_quantile(self.deals - 1) * sqrt(self.variance / self.deals)
        low = (self.mean - margin) / divisor
        high = (self.mean + margin) / divisor
        return max(lowest, low), min(highest, high)

    def deals_to_settle(self) -> int | None:
        """Return roughly how many deals tell a true mean of this size from 0, four times in five.

        There is no answer for a mean of 0, or from a single deal, which shows no spread.
        """
        if self.total == 0 or self.deals == 1:
            return None
        noise = self.variance / self.mean**2
        needed = max(2 * self.deals, ceil((_Z + _Z_POWER) ** 2 * noise))
        # A verdict goes by Student's t, which asks for a few deals more than the normal curve.
        while needed < (student_quantile(needed - 1) + _Z_POWER) ** 2 * noise:
            needed += 1
        return _rounded_up_to_two_digits(needed)


def _rounded_up_to_two_digits(number: int) -> int:
    unit: int = 10 ** max(0, floor(log10(number)) - 1)
    return ceil(number / unit) * unit


def student_quantile(freedom: int) -> float:
    """Return the 97.5% point of Student's t, to within 0.1%."""
    if freedom < len(_FIRST_T_QUANTILES):
        return _FIRST_T_QUANTILES[freedom]
    # These are the first terms of the Cornish-Fisher expansion around the normal quantile.
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / float(freedom**power) for power, term in enumerate(terms, start=1))
