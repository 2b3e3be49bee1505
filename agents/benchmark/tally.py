"""What is kept of played hands: whole-number sums, which add up alike in any order."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agents.benchmark.sides import opponent_count, side_count
from agents.benchmark.statistics import Sample
from okey_env import Games
from okey_env.constants import SEATS, Array
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Variant

Tally = Counter[str]  # Add with `update`: `+` drops negative sums.
Totals = dict[str, Array]  # Whole numbers, one a deal.

FINISHES = ("ordinary", "pairs", "okey", "pairs_and_okey")
LUCK_UNITS = 2**16  # Luck is no whole number, so sums that hold it count in finer units.
_ORDINARY_WIN = 2  # As a "points" payoff: exactly in classic Okey, and roughly in 101.


class Hands(NamedTuple):
    """How finished hands went, each as [the challenger's side, deal]."""

    win: Array  # The challenger's payoffs, by each reward.
    points: Array
    turns: Array  # The winner's.
    finish: Array  # An index into FINISHES.
    luck: Array | None = None  # The challenger's, by the game's own reward.

    @classmethod
    def of(cls, seatings: Sequence[Games], with_luck: bool) -> "Hands":
        """`seatings[side]` has the same deals, with the challenger on that side."""

        def paid(reward: str) -> Array:
            return np.array([games.payoffs(reward)[:, side] for side, games in enumerate(seatings)])

        def column(name: str) -> Array:
            return np.array([games.packed[name] for games in seatings], np.int64)

        turns = (column("discards") - column("winner")) // SEATS + 1
        hands = cls(paid("win"), paid("points"), turns, column("pairs") + 2 * column("okey_finish"))
        if not with_luck:
            return hands
        from agents.luck import luck  # Not before it is needed: it may compile.

        lucks = [luck(games)[:, side] for side, games in enumerate(seatings)]
        return hands._replace(luck=np.array(lucks))


def goes_by_points(game_name: str) -> bool:
    """A game is judged by its default reward."""
    return get_ruleset(game_name).reward == "points"


def measure_of(variant: Variant) -> str:
    """The sum that the game is judged by."""
    return "points" if goes_by_points(variant.game) else "edge"


def points_scale(variant: Variant) -> int:
    """What makes a "points" payoff a whole number: it is a mean over the opponents' scores."""
    return opponent_count(variant) * get_ruleset(variant.game).points_a_reward


def deal_totals(hands: Hands, variant: Variant) -> Totals:
    scales = {"edge": side_count(variant) - 1, "points": points_scale(variant)}
    by_hand = {
        "wins": hands.win > 0,
        "edge": scales["edge"] * hands.win,
        "points": scales["points"] * hands.points,
    }
    if hands.luck is not None:
        measure = measure_of(variant)
        by_hand["luck_adjusted"] = LUCK_UNITS * (by_hand[measure] - scales[measure] * hands.luck)
    return {name: np.rint(each).astype(np.int64).sum(axis=0) for name, each in by_hand.items()}


def tally_hands(hands: Hands, variant: Variant) -> Tally:
    won = hands.win > 0
    sums = {"deals": won.shape[1], "draws": (hands.win == 0).sum(), "turns": hands.turns[won].sum()}
    for seat in range(SEATS):
        sums[f"seat_{seat}"] = won[seat].sum() if seat < side_count(variant) else 0
    for kind, name in enumerate(FINISHES):
        sums[name] = (hands.finish[won] == kind).sum()
    counts = {name: int(value) for name, value in sums.items()}
    return Counter({**counts, **_moments(deal_totals(hands, variant))})


def tally_lead(totals: Totals, first: Totals, variant: Variant) -> Tally:
    """The sums of one challenger's lead over the first, deal by deal."""
    sources = {"lead": measure_of(variant), "luck_adjusted_lead": "luck_adjusted"}
    return _moments({lead: totals[of] - first[of] for lead, of in sources.items() if of in totals})


def _moments(totals: Totals) -> Tally:
    sums = Tally()
    for name, array in totals.items():
        values = array.tolist()  # Python's integers cannot overflow.
        sums[name], sums[f"{name}_squares"] = sum(values), sum(value**2 for value in values)
    return sums


def sample(tally: Tally, variant: Variant, name: str) -> Sample:
    """A deal's "wins", its "edge" in one side's shares of a win, its scaled "points", and so on."""
    # How far a deal's total moves when one of its hands is won, not lost.
    steps = {
        "wins": 1,
        "edge": side_count(variant),
        "points": _ORDINARY_WIN * SEATS * get_ruleset(variant.game).points_a_reward,
    }
    steps["lead"] = steps[measure_of(variant)]
    steps["luck_adjusted"] = steps["luck_adjusted_lead"] = LUCK_UNITS * steps["lead"]
    return Sample(tally["deals"], tally[name], tally[f"{name}_squares"], steps[name])


def seat_sample(tally: Tally, seat: int) -> Sample:
    wins = tally[f"seat_{seat}"]
    return Sample(tally["deals"], wins, wins, step=1)
