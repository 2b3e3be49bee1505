"""What is kept of played hands: whole-number sums, which add up alike in any order."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agents.benchmark.statistics import Sample
from agents.benchmark.variant import Variant
from okey_env import Games
from okey_env.constants import SEATS, Array

Tally = Counter[str]  # Add with `update`: `+` drops negative sums.

FINISHES = ("ordinary", "pairs", "okey", "pairs_and_okey")
_SAMPLED = ("wins", "edge", "points")
_ORDINARY_WIN = 2  # As a "points" payoff: exactly in classic Okey, and roughly in 101.

SUMS = frozenset(
    ["deals", "draws", "turns", *FINISHES, *_SAMPLED]
    + [f"{name}_squares" for name in _SAMPLED]
    + [f"seat_{seat}" for seat in range(SEATS)]
    + [f"{role}_{of}" for role in ("challenger", "field") for of in ("decisions", "nanoseconds")]
)


class Hands(NamedTuple):
    """How finished hands went, each as [the challenger's side, deal]."""

    win: Array  # The challenger's payoffs, by each reward.
    points: Array
    turns: Array  # The winner's.
    finish: Array  # An index into FINISHES.

    @classmethod
    def of(cls, seatings: Sequence[Games]) -> "Hands":
        """`seatings[side]` has the same deals, with the challenger on that side."""

        def paid(reward: str) -> Array:
            return np.array([games.payoffs(reward)[:, side] for side, games in enumerate(seatings)])

        def column(name: str) -> Array:
            return np.array([games.packed[name] for games in seatings], np.int64)

        turns = (column("discards") - column("winner")) // SEATS + 1
        return cls(paid("win"), paid("points"), turns, column("pairs") + 2 * column("okey_finish"))


def points_scale(variant: Variant) -> int:
    """What makes a "points" payoff a whole number: it is a mean over the opponents' scores."""
    return variant.opponents * variant.rules.points_a_reward


def tally_hands(hands: Hands, variant: Variant) -> Tally:
    won = hands.win > 0
    sums = {"deals": won.shape[1], "draws": (hands.win == 0).sum(), "turns": hands.turns[won].sum()}
    edge, points = (variant.sides - 1) * hands.win, points_scale(variant) * hands.points
    for name, values in zip(_SAMPLED, (won, np.rint(edge), np.rint(points)), strict=True):
        totals = values.astype(np.int64).sum(axis=0)
        sums[name], sums[f"{name}_squares"] = totals.sum(), (totals**2).sum()
    for seat in range(SEATS):
        sums[f"seat_{seat}"] = won[seat].sum() if seat < variant.sides else 0
    for kind, name in enumerate(FINISHES):
        sums[name] = (hands.finish[won] == kind).sum()
    return Counter({name: int(value) for name, value in sums.items()})


def sample(tally: Tally, variant: Variant, name: str) -> Sample:
    """A deal's "wins", its "edge" in one side's shares of a win, or its scaled "points"."""
    # How far a deal's total moves when one of its hands is won, not lost.
    steps = {
        "wins": 1,
        "edge": variant.sides,
        "points": _ORDINARY_WIN * SEATS * variant.rules.points_a_reward,
    }
    return Sample(tally["deals"], tally[name], tally[f"{name}_squares"], steps[name])


def seat_sample(tally: Tally, seat: int) -> Sample:
    wins = tally[f"seat_{seat}"]
    return Sample(tally["deals"], wins, wins, step=1)


def is_possible(tally: Tally, variant: Variant) -> bool:
    """Whether played hands could have given these sums."""
    wins, samples = tally["wins"], [sample(tally, variant, name) for name in _SAMPLED]
    seats = [tally[f"seat_{side}"] for side in range(variant.sides)]
    return (
        all(tally[name] >= 0 for name in SUMS - {"edge", "points"})
        and all(each.total**2 <= each.squares * each.deals for each in samples)
        and max(seats) <= tally["deals"]
        and wins == sum(seats) == sum(tally[kind] for kind in FINISHES)
        and wins + tally["draws"] <= variant.sides * tally["deals"]
        and tally["edge"] == variant.sides * (wins - tally["deals"]) + tally["draws"]
    )
