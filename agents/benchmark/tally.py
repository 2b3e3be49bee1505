"""What is kept of played hands: whole-number sums, which add up alike in any order.

Each deal gives a total over its seatings for each of these, and a tally sums the totals and their
squares:

- "wins": the hands that the challenger's side won.
- "edge": its wins less its fair share, times the number of sides to make that a whole number.
- "points": its "points" payoffs, times `points_scale`.
- "luck_adjusted": the game's measure less the challenger's luck, times `LUCK_UNITS`.
- "lead", "luck_adjusted_lead": the measure, plain or adjusted, less that of the first challenger.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agents.benchmark.pairing import Pairing
from agents.benchmark.statistics import Sample
from agents.luck import gains_over_hard
from okey_env import Games
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array

Tally = Counter[str]  # Add with `update`, because `+` drops negative sums.
Totals = dict[str, Array]  # By name, a whole number for each deal.

FINISHES = ("ordinary", "pairs", "okey", "pairs_and_okey")
LUCK_UNITS = 2**16  # Luck is no whole number, so sums that hold it count in finer units.
_ORDINARY_WIN = 2  # As a "points" payoff: exactly in classic Okey, and roughly in 101.


class Hands(NamedTuple):
    """How finished hands went. Each array is indexed by [seating, deal]."""

    win: Array  # The challenger's payoff by the "win" reward.
    points: Array  # The challenger's payoff by the "points" reward.
    turns: Array  # The winner's turns.
    finish: Array  # An index into FINISHES.
    without_luck: Array | None = None  # The challenger's gain over `hard`, by the game's reward.

    @classmethod
    def of(cls, seatings: Sequence[Games], with_luck: bool) -> "Hands":
        """Read some finished games. In `seatings[n]` the challenger is at seat `n`."""

        def payoffs(reward: str) -> Array:
            return np.array([games.payoffs(reward)[:, seat] for seat, games in enumerate(seatings)])

        def column(name: str) -> Array:
            return np.array([games.packed[name] for games in seatings], np.int64)

        hands = cls(
            win=payoffs("win"),
            points=payoffs("points"),
            turns=(column("discards") - column("winner")) // SEATS + 1,
            finish=column("pairs") + FINISHES.index("okey") * column("okey_finish"),
        )
        if not with_luck:
            return hands
        gains = [gains_over_hard(games)[:, seat] for seat, games in enumerate(seatings)]
        return hands._replace(without_luck=np.array(gains))


def goes_by_points(game_name: str) -> bool:
    """Return whether a game is judged by points and not by wins, as its default reward says."""
    return get_ruleset(game_name).reward == "points"


def measure_of(game_name: str) -> str:
    """Return the name of the total that a game is judged by."""
    return "points" if goes_by_points(game_name) else "edge"


def points_scale(pairing: Pairing) -> int:
    """Return the factor that makes a "points" payoff, a mean over the opponents, a whole number."""
    return pairing.opponent_count * get_ruleset(pairing.variant.game).points_per_reward


def deal_totals(hands: Hands, pairing: Pairing) -> Totals:
    """Return each deal's totals, all but the leads."""
    scales = {"edge": pairing.sides - 1, "points": points_scale(pairing)}
    by_hand = {
        "wins": hands.win > 0,
        "edge": scales["edge"] * hands.win,
        "points": scales["points"] * hands.points,
    }
    if hands.without_luck is not None:
        measure = measure_of(pairing.variant.game)
        by_hand["luck_adjusted"] = LUCK_UNITS * scales[measure] * hands.without_luck
    return {name: np.rint(each).astype(np.int64).sum(axis=0) for name, each in by_hand.items()}


def tally_hands(hands: Hands, pairing: Pairing) -> Tally:
    """Return the sums of the deals' totals, with the counts that a report shows beside them."""
    won = hands.win > 0
    tally = _sums_and_squares(deal_totals(hands, pairing))
    tally["deals"] = won.shape[1]
    tally["draws"] = int((hands.win == 0).sum())
    tally["turns"] = int(hands.turns[won].sum())
    for seat in range(pairing.seatings):
        tally[f"seat_{seat}"] = int(won[seat].sum())
    for kind, name in enumerate(FINISHES):
        tally[name] = int((hands.finish[won] == kind).sum())
    return tally


def tally_lead(totals: Totals, first_totals: Totals, game_name: str) -> Tally:
    """Return the sums of one challenger's lead over the first challenger, deal by deal."""
    measure = measure_of(game_name)
    leads = {"lead": totals[measure] - first_totals[measure]}
    if "luck_adjusted" in totals:
        leads["luck_adjusted_lead"] = totals["luck_adjusted"] - first_totals["luck_adjusted"]
    return _sums_and_squares(leads)


def _sums_and_squares(totals: Totals) -> Tally:
    tally = Tally()
    for name, array in totals.items():
        values = array.tolist()  # Python's integers cannot overflow.
        tally[name] = sum(values)
        tally[f"{name}_squares"] = sum(value**2 for value in values)
    return tally


def sample_of(tally: Tally, pairing: Pairing, name: str) -> Sample:
    """Return the sums of one of the totals, such as "wins"."""
    game_name = pairing.variant.game
    one_win = {
        "wins": 1,
        "edge": pairing.sides,
        "points": _ORDINARY_WIN * SEATS * get_ruleset(game_name).points_per_reward,
    }
    one_win["lead"] = one_win[measure_of(game_name)]
    one_win["luck_adjusted"] = one_win["luck_adjusted_lead"] = LUCK_UNITS * one_win["lead"]
    return Sample(tally["deals"], tally[name], tally[f"{name}_squares"], one_win[name])


def seat_sample(tally: Tally, seat: int) -> Sample:
    """Return the sums of the wins at one seat. A deal gives 0 or 1, which is its own square."""
    wins = tally[f"seat_{seat}"]
    return Sample(tally["deals"], total=wins, squares=wins, one_win=1)
