"""`Result`: what a pairing's hands show."""

import dataclasses
import platform
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Literal

import numba
import numpy

from agents.benchmark.entrants import Entrant
from agents.benchmark.tally import FINISHES, HIGHEST_WORTH, LOSERS, Tally, sample, seat_sample
from okey_env.terms import SEATS

Interval = tuple[float, float]
Verdict = Literal["stronger", "weaker", "not distinguishable"]

_PROJECT_FILE = Path(__file__).parents[2] / "pyproject.toml"


@dataclass(frozen=True, kw_only=True)
class Result:
    """One challenger against three of the field. Rates are fractions of all games.

    Each `_ci` is a 95% interval, clustered by deal. Equality ignores timings and versions.
    """

    challenger: str
    field: str
    deals: int
    games: int  # Four a deal.
    wins: int
    win_rate: float
    win_rate_ci: Interval
    fair_share: float  # A quarter of the games that somebody won.
    edge: float  # The win rate less the fair share.
    edge_ci: Interval
    verdict: Verdict
    deals_to_settle: int | None  # Only where not distinguishable, and the edge is not exactly 0.
    points: float  # A hand. The winner gains the finish's worth; each loser drops a third of it.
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
    challenger: Entrant, field: Entrant, tally: Tally, split: str, seed: int, first_deal: int
) -> Result:
    wins, edge, points = (sample(tally, name) for name in ("wins", "edge", "points"))
    games, seats = SEATS * wins.deals, [seat_sample(tally, seat) for seat in range(SEATS)]
    low, high = edge.interval(SEATS * SEATS, -1 / SEATS, LOSERS / SEATS)

    def decision_seconds(role: str) -> float:
        return tally[f"{role}_nanoseconds"] / max(1, tally[f"{role}_decisions"]) / 1e9

    return Result(
        challenger=challenger.name,
        field=field.name,
        deals=wins.deals,
        games=games,
        wins=wins.total,
        win_rate=wins.total / games,
        win_rate_ci=wins.interval(SEATS, 0.0, 1.0),
        fair_share=(games - tally["draws"]) / (SEATS * games),
        edge=edge.total / (SEATS * games),
        edge_ci=(low, high),
        verdict="stronger" if low > 0 else "weaker" if high < 0 else "not distinguishable",
        deals_to_settle=edge.deals_to_settle() if low <= 0 <= high else None,
        points=points.total / (LOSERS * games),
        points_ci=points.interval(LOSERS * SEATS, -HIGHEST_WORTH / LOSERS, float(HIGHEST_WORTH)),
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
        versions={
            "okey": okey_version(),
            "numpy": numpy.__version__,
            "numba": numba.__version__,
            "python": platform.python_version(),
        },
    )
