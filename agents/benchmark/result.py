"""`Result`: what a pairing's hands show."""

import dataclasses
import platform
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

import numba
import numpy

from agents.benchmark.checkpoint import variant_members
from agents.benchmark.entrants import Entrant
from agents.benchmark.sides import opponent_count, side_count
from agents.benchmark.tally import (
    FINISHES,
    LUCK_UNITS,
    Tally,
    goes_by_points,
    points_scale,
    sample,
    seat_sample,
)
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Variant

Interval = tuple[float, float]
Verdict = Literal["stronger", "weaker", "not distinguishable"]

_PROJECT_FILE = Path(__file__).parents[2] / "pyproject.toml"


@dataclass(frozen=True, kw_only=True)
class Result:
    """One challenger against the field in the other seats. Rates are fractions of all games.

    Each `_ci` is a 95% interval, clustered by deal. Equality ignores timings and versions.
    """

    challenger: str
    field: str
    deals: int
    games: int  # Four a deal, or two with partners.
    wins: int
    win_rate: float
    win_rate_ci: Interval
    fair_share: float  # A quarter of the games that somebody won, or half with partners.
    edge: float  # The win rate less the fair share.
    edge_ci: Interval
    verdict: Verdict
    deals_to_settle: int | None  # Only where not distinguishable, and the lead is not exactly 0.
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
    game: str = "classic"
    partners: bool = False
    rising: bool = False
    # Worked out from `points`, which counts in rewards. These count as the score sheet does.
    points_a_hand: float = 0.0
    points_a_hand_ci: Interval = (0.0, 0.0)
    house_rules: dict[str, Any] = dataclasses.field(default_factory=dict)
    # The rest are in the game's measure: `edge`, or `points_a_hand` where it goes by points.
    luck_adjusted: float | None = None  # With `luck`: the measure, less the challenger's luck.
    luck_adjusted_ci: Interval | None = None
    lead_over: str | None = None  # With `against`: the first agent named.
    lead: float | None = None  # The lead over that agent, deal by deal.
    lead_ci: Interval | None = None
    luck_adjusted_lead: float | None = None  # With both.
    luck_adjusted_lead_ci: Interval | None = None

    @property
    def variant(self) -> Variant:
        return Variant.from_data(self.game, vars(self))

    def __post_init__(self) -> None:
        scale, (low, high) = get_ruleset(self.game).points_a_reward, self.points_ci
        object.__setattr__(self, "points_a_hand", scale * self.points)
        object.__setattr__(self, "points_a_hand_ci", (scale * low, scale * high))


def verdict_of(interval: Interval) -> Verdict:
    low, high = interval
    return "stronger" if low > 0 else "weaker" if high < 0 else "not distinguishable"


def ranked(results: list[Result]) -> list[Result]:
    """Best first, by the most precise lead that they have."""
    return sorted(results, key=lambda each: -(each.luck_adjusted_lead or each.lead or 0))


@cache
def okey_version() -> str:
    """A checkout's own, since it may never have been installed, or else the installed one."""
    with suppress(OSError, KeyError, ValueError):
        project = tomllib.loads(_PROJECT_FILE.read_text("utf-8"))["project"]
        if project["name"] == "okey":
            return str(project["version"])
    try:
        return metadata.version("okey")
    except metadata.PackageNotFoundError:
        return "unknown"


def summarise(
    challenger: Entrant,
    field: Entrant,
    variant: Variant,
    tally: Tally,
    split: str,
    seed: int,
    first_deal: int,
    lead_over: str | None = None,
) -> Result:
    wins, edge, points = (sample(tally, variant, name) for name in ("wins", "edge", "points"))
    sides, scale = side_count(variant), points_scale(variant)
    games, seats = sides * wins.deals, [seat_sample(tally, side) for side in range(sides)]
    edge_ci = edge.interval(sides * sides, -1 / sides, (sides - 1) / sides)
    least, most = get_ruleset(variant.game).payoff_range
    points_ci = points.interval(scale * sides, -most if variant.partners else least, most)
    measure, interval = (points, points_ci) if goes_by_points(variant.game) else (edge, edge_ci)
    verdict = verdict_of(interval)

    def decision_seconds(role: str) -> float:
        return tally[f"{role}_nanoseconds"] / max(1, tally[f"{role}_decisions"]) / 1e9

    return Result(
        challenger=challenger.name,
        field=field.name,
        deals=wins.deals,
        games=games,
        wins=wins.total,
        win_rate=wins.total / games,
        win_rate_ci=wins.interval(sides, 0.0, 1.0),
        fair_share=(games - tally["draws"]) / (sides * games),
        edge=edge.total / (sides * games),
        edge_ci=edge_ci,
        verdict=verdict,
        deals_to_settle=measure.deals_to_settle() if verdict == "not distinguishable" else None,
        points=points.total / (scale * games),
        points_ci=points_ci,
        draw_rate=tally["draws"] / games,
        seat_win_rates=tuple(seat.mean for seat in seats),
        seat_win_rate_cis=tuple(seat.interval(1, 0.0, 1.0) for seat in seats),
        finishes={kind: tally[kind] for kind in FINISHES},
        turns_to_win=tally["turns"] / wins.total if wins.total else None,
        split=split,
        seed=seed,
        first_deal=first_deal,
        challenger_weights_sha256=challenger.weights_sha256,
        field_weights_sha256=field.weights_sha256,
        challenger_decision_seconds=decision_seconds("challenger"),
        field_decision_seconds=decision_seconds("field"),
        **variant_members(variant),
        **_further_estimates(tally, variant, challenger.name == lead_over),
        lead_over=lead_over,
        versions={
            "okey": okey_version(),
            "numpy": numpy.__version__,
            "numba": numba.__version__,
            "python": platform.python_version(),
        },
    )


def _further_estimates(tally: Tally, variant: Variant, is_first: bool) -> dict[str, Any]:
    """Those that the tally has sums for, in the game's measure."""
    sides, ruleset = side_count(variant), get_ruleset(variant.game)
    scale, widest = sides * sides, 1.0
    if goes_by_points(variant.game):
        scale = sides * opponent_count(variant)
        widest = 2.0 * ruleset.payoff_range[1] * ruleset.points_a_reward
    estimates: dict[str, Any] = {}
    units = {"lead": 1, "luck_adjusted": LUCK_UNITS, "luck_adjusted_lead": LUCK_UNITS}
    for name in units.keys() & tally.keys():
        found, divisor = sample(tally, variant, name), scale * units[name]
        estimates[name] = mean = found.mean / divisor
        # An agent's lead over itself is known exactly.
        reach = 0.0 if is_first and name != "luck_adjusted" else max(widest, abs(mean))
        estimates[f"{name}_ci"] = found.interval(divisor, 0.0 - reach, reach)
    return estimates
