"""Intervals for a total that is taken once a deal.

The seatings of a deal share its luck, so the deal is the unit of sampling, not the hand.
"""

from math import ceil, floor, inf, log10, sqrt
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_Z_POWER = NormalDist().inv_cdf(0.8)
# Deals that stray by one win are added to the spread, so that never winning, or a few deals
# that happen to agree, cannot pass for certainty.
_PADDING = 2


class Sample(NamedTuple):
    """Whole-number totals, one a deal. `step` is how far one more win moves a total."""

    deals: int
    total: int
    squares: int
    step: int

    @property
    def mean(self) -> float:
        return self.total / self.deals

    @property
    def variance(self) -> float:
        spread = (self.squares * self.deals - self.total**2) / self.deals
        return (spread + _PADDING * self.step**2) / max(1, self.deals - 1)

    def interval(self, scale: int, lowest: float, highest: float) -> tuple[float, float]:
        """The 95% interval of the mean divided by `scale`, kept within what is possible."""
        margin = student_quantile(self.deals - 1) * sqrt(self.variance / self.deals)
        return max(lowest, (self.mean - margin) / scale), min(highest, (self.mean + margin) / scale)

    def deals_to_settle(self) -> int | None:
        """Roughly how many deals tell a true mean of this size from zero, four times in five."""
        if self.total == 0:
            return None
        needed = max(2 * self.deals, (_Z + _Z_POWER) ** 2 * self.variance / self.mean**2)
        unit: int = 10 ** max(0, floor(log10(needed)) - 1)
        return ceil(needed / unit) * unit


def student_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t, to within 1%."""
    if freedom < 3:
        return (inf, 12.706, 4.303)[freedom]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / float(freedom**power) for power, term in enumerate(terms, start=1))
