"""`Result`: what a pairing's hands show."""

import dataclasses
import platform
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from math import inf
from pathlib import Path
from typing import Any, Literal

import numba
import numpy

from agents.benchmark.pairing import Pairing
from agents.benchmark.statistics import Interval
from agents.benchmark.tally import (
    FINISHES,
    LUCK_UNITS,
    Tally,
    goes_by_points,
    points_scale,
    sample_of,
    seat_sample,
)
from okey_env.engine.rules.variant import Variant
from okey_env.games import get_ruleset

Verdict = Literal["stronger", "weaker", "not distinguishable"]

_PROJECT_FILE = Path(__file__).parents[2] / "pyproject.toml"
_NANOSECONDS_A_SECOND = 1e9


@dataclass(frozen=True, kw_only=True)
class Result:
    """One challenger against the field in the other seats. Rates are fractions of all games.

    Each `_ci` is a 95% interval, clustered by deal. Equality ignores timings and versions.
    """

    challenger: str
    field: str  # At a mixed table, the three names with commas between them.
    deals: int
    games: int  # Four a deal, or two where the challenger is its own partner.
    wins: int
    win_rate: float
    win_rate_ci: Interval
    fair_share: float  # A quarter of the games that somebody won, or half with partners.
    edge: float  # The win rate less the fair share.
    edge_ci: Interval
    verdict: Verdict
    deals_to_settle: int | None  # Only where the verdict is "not distinguishable".
    points: float  # The mean of the game's "points" reward.
    points_ci: Interval
    draw_rate: float
    seat_win_rates: tuple[float, ...]
    seat_win_rate_cis: tuple[Interval, ...]
    finishes: dict[str, int]  # The challenger's wins, by kind.
    turns_to_win: float | None  # The challenger's own turns, the last one included.
    split: str
    seed: int
    first_deal: int  # The deals are Game(seed=first_deal) and those that follow it.
    challenger_weights_sha256: str | None
    field_weights_sha256: str | None
    challenger_decision_seconds: float = dataclasses.field(compare=False)
    field_decision_seconds: float = dataclasses.field(compare=False)
    versions: dict[str, str] = dataclasses.field(compare=False)
    game: str
    partners: bool
    rising: bool
    points_a_hand: float  # The same as `points`, but counted as the score sheet counts.
    points_a_hand_ci: Interval
    house_rules: dict[str, Any]
    opponents: tuple[str, ...] | None  # At a mixed table: the other seats in playing order.
    opponents_weights_sha256: tuple[str | None, ...] | None
    # The rest are in the game's measure: `edge`, or `points_a_hand` where it goes by points.
    luck_adjusted: float | None  # With `luck`: the measure, less the challenger's luck.
    luck_adjusted_ci: Interval | None
    lead_over: str | None  # With `against`: the first agent named.
    lead: float | None  # The lead over that agent, deal by deal.
    lead_ci: Interval | None
    luck_adjusted_lead: float | None  # With both `luck` and `against`.
    luck_adjusted_lead_ci: Interval | None

    @property
    def variant(self) -> Variant:
        return Variant.from_data(self.game, vars(self))


def verdict_of(interval: Interval) -> Verdict:
    low, high = interval
    if low > 0:
        return "stronger"
    if high < 0:
        return "weaker"
    return "not distinguishable"


def ranked(results: list[Result]) -> list[Result]:
    """Return the results best first, by the most precise lead that they have, if they have any."""

    def lead(result: Result) -> float:
        return result.luck_adjusted_lead or result.lead or 0.0

    return sorted(results, key=lead, reverse=True)


@cache
def okey_version() -> str:
    """Return a checkout's own version, since it may not be installed, or else the installed one."""
    with suppress(OSError, KeyError, ValueError):
        project = tomllib.loads(_PROJECT_FILE.read_text("utf-8"))["project"]
        if project["name"] == "okey":
            return str(project["version"])
    try:
        return metadata.version("okey")
    except metadata.PackageNotFoundError:
        return "unknown"


def variant_members(variant: Variant) -> dict[str, Any]:
    """Return a variant as a result and a progress file hold it."""
    return {
        "game": variant.game,
        "partners": variant.partners,
        "rising": variant.rising,
        "house_rules": variant.house_rules,
    }


def summarise(
    pairing: Pairing,
    tally: Tally,
    *,
    split: str,
    seed: int,
    first_deal: int,
    lead_over: str | None = None,
) -> Result:
    """Return the result that a pairing's sums give."""
    return Result(
        **_agent_members(pairing, tally),
        **_win_members(pairing, tally),
        **_measure_members(pairing, tally),
        **_estimate("luck_adjusted", pairing, tally, LUCK_UNITS),
        **_lead_members(pairing, tally, lead_over),
        **variant_members(pairing.variant),
        split=split,
        seed=seed,
        first_deal=first_deal,
        versions={
            "okey": okey_version(),
            "numpy": numpy.__version__,
            "numba": numba.__version__,
            "python": platform.python_version(),
        },
    )


def _agent_members(pairing: Pairing, tally: Tally) -> dict[str, Any]:
    """Return who played, and how fast."""

    def decision_seconds(role: str) -> float:
        decisions = max(1, tally[f"{role}_decisions"])
        return tally[f"{role}_nanoseconds"] / decisions / _NANOSECONDS_A_SECOND

    names = tuple(entrant.name for entrant in pairing.field)
    hashes = tuple(entrant.weights_sha256 for entrant in pairing.field)
    return {
        "challenger": pairing.challenger.name,
        "challenger_weights_sha256": pairing.challenger.weights_sha256,
        "challenger_decision_seconds": decision_seconds("challenger"),
        "field": pairing.field_name,
        "field_weights_sha256": None if pairing.is_mixed else hashes[0],
        "field_decision_seconds": decision_seconds("field"),
        "opponents": names if pairing.is_mixed else None,
        "opponents_weights_sha256": hashes if pairing.is_mixed else None,
    }


def _win_members(pairing: Pairing, tally: Tally) -> dict[str, Any]:
    """Return how often, from where and in what way the challenger won."""
    wins = sample_of(tally, pairing, "wins")
    games = pairing.seatings * wins.deals
    seats = [seat_sample(tally, seat) for seat in range(pairing.seatings)]
    return {
        "deals": wins.deals,
        "games": games,
        "wins": wins.total,
        "win_rate": wins.total / games,
        "win_rate_ci": wins.interval(pairing.seatings, 0.0, 1.0),
        "fair_share": (games - tally["draws"]) / (pairing.sides * games),
        "draw_rate": tally["draws"] / games,
        "seat_win_rates": tuple(seat.mean for seat in seats),
        "seat_win_rate_cis": tuple(seat.interval(1, 0.0, 1.0) for seat in seats),
        "finishes": {kind: tally[kind] for kind in FINISHES},
        "turns_to_win": tally["turns"] / wins.total if wins.total else None,
    }


def _measure_members(pairing: Pairing, tally: Tally) -> dict[str, Any]:
    """Return the edge and the points, and the verdict by whichever the game goes by."""
    ruleset = get_ruleset(pairing.variant.game)
    sides = pairing.sides
    games = pairing.seatings * tally["deals"]

    edge = sample_of(tally, pairing, "edge")
    edge_ci = edge.interval(sides * pairing.seatings, -1 / sides, (sides - 1) / sides)

    points = sample_of(tally, pairing, "points")
    lowest, highest = ruleset.payoff_range
    if pairing.variant.partners:  # One side loses all that the other gains.
        lowest = -highest
    points_ci = points.interval(points_scale(pairing) * pairing.seatings, lowest, highest)
    mean_points = points.total / (points_scale(pairing) * games)

    by_points = goes_by_points(pairing.variant.game)
    verdict = verdict_of(points_ci if by_points else edge_ci)
    measure = points if by_points else edge
    return {
        "edge": edge.total / (sides * games),
        "edge_ci": edge_ci,
        "points": mean_points,
        "points_ci": points_ci,
        "points_a_hand": ruleset.points_per_reward * mean_points,
        "points_a_hand_ci": tuple(ruleset.points_per_reward * end for end in points_ci),
        "verdict": verdict,
        "deals_to_settle": measure.deals_to_settle() if verdict == "not distinguishable" else None,
    }


def _lead_members(pairing: Pairing, tally: Tally, lead_over: str | None) -> dict[str, Any]:
    is_exact = pairing.challenger.name == lead_over  # An agent's lead over itself is surely 0.
    return {
        "lead_over": lead_over,
        **_estimate("lead", pairing, tally, 1, is_exact),
        **_estimate("luck_adjusted_lead", pairing, tally, LUCK_UNITS, is_exact),
    }


def _estimate(
    name: str, pairing: Pairing, tally: Tally, units: int, is_exact: bool = False
) -> dict[str, Any]:
    """Return a mean in the game's measure and its interval, or None if the tally lacks its sums.

    The tally counts it in parts of 1 / `units`.
    """
    if name not in tally:
        return {name: None, f"{name}_ci": None}
    ruleset = get_ruleset(pairing.variant.game)
    if goes_by_points(pairing.variant.game):
        divisor = units * pairing.seatings * pairing.opponent_count
        _, highest_payoff = ruleset.payoff_range
        widest_gap = 2.0 * highest_payoff * ruleset.points_per_reward
    else:
        divisor = units * pairing.seatings * pairing.sides
        widest_gap = 1.0
    sample = sample_of(tally, pairing, name)
    mean = sample.mean / divisor
    lowest, highest = -widest_gap, widest_gap
    if name == "luck_adjusted" and not goes_by_points(pairing.variant.game):
        lowest, highest = -1 / pairing.sides, 1 - 1 / pairing.sides  # No wins, and all of them.
    ends = (mean, mean) if is_exact else sample.interval(divisor, -inf, inf)
    # Without its luck, the mean of a few deals can lie past what is possible.
    mean, low, high = (min(max(figure, lowest), highest) for figure in (mean, *ends))
    return {name: mean, f"{name}_ci": (low, high)}
