"""What is kept of played hands: whole-number sums, which add up alike in any order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from agents.benchmark.statistics import Sample
from okey_env.terms import NOBODY, SEATS, Array

Tally = Counter[str]  # Add with `update`: `+` drops negative sums.

FINISHES = ("ordinary", "pairs", "okey", "pairs_and_okey")
LOSERS = SEATS - 1
LOWEST_WORTH, HIGHEST_WORTH = 2, 8

# How far a deal's total moves when one of its hands is won, not lost.
_STEPS = {"wins": 1, "edge": SEATS, "points": LOWEST_WORTH * SEATS}

SUMS = frozenset(
    ["deals", "draws", "turns", *FINISHES, *_STEPS]
    + [f"{name}_squares" for name in _STEPS]
    + [f"seat_{seat}" for seat in range(SEATS)]
    + [f"{role}_{of}" for role in ("challenger", "field") for of in ("decisions", "nanoseconds")]
)


def tally_hands(seatings: Sequence[Array]) -> Tally:
    """Sum up finished tables. `seatings[seat]` has the same deals, with the challenger there."""

    def column(name: str) -> Array:
        return np.array([tables[name] for tables in seatings], np.int64)

    won = column("winner") == np.arange(SEATS)[:, None]
    decided = column("winner") != NOBODY
    edge = SEATS * won - decided  # Against the fair share: +3 for a win, -1 for a loss.
    sums = {
        "deals": won.shape[1],
        "draws": (~decided).sum(),
        "turns": (column("discards")[won] // SEATS + 1).sum(),
    }
    for name, hands in {"wins": won, "edge": edge, "points": edge * column("points")}.items():
        totals = hands.sum(axis=0)
        sums[name], sums[f"{name}_squares"] = totals.sum(), (totals**2).sum()
    for seat in range(SEATS):
        sums[f"seat_{seat}"] = won[seat].sum()
    kinds = (column("pairs") + 2 * column("okey_finish"))[won]
    for kind, name in enumerate(FINISHES):
        sums[name] = (kinds == kind).sum()
    return Counter({name: int(value) for name, value in sums.items()})


def sample(tally: Tally, name: str) -> Sample:
    """A deal's "wins", its "edge" in quarters of a win, or its "points" in thirds."""
    return Sample(tally["deals"], tally[name], tally[f"{name}_squares"], _STEPS[name])


def seat_sample(tally: Tally, seat: int) -> Sample:
    wins = tally[f"seat_{seat}"]
    return Sample(tally["deals"], wins, wins, _STEPS["wins"])


def is_possible(tally: Tally) -> bool:
    """Whether played hands could have given these sums."""
    wins, samples = tally["wins"], [sample(tally, name) for name in _STEPS]
    seats = [tally[f"seat_{seat}"] for seat in range(SEATS)]
    return (
        all(tally[name] >= 0 for name in SUMS - {"edge", "points"})
        and all(each.total**2 <= each.squares * each.deals for each in samples)
        and max(seats) <= tally["deals"]
        and wins == sum(seats) == sum(tally[kind] for kind in FINISHES)
        and wins + tally["draws"] <= SEATS * tally["deals"]
        and tally["edge"] == SEATS * (wins - tally["deals"]) + tally["draws"]
    )
