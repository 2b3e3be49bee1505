"""A run's scores on held-out deals, and their picture."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from agents.benchmark import Result
from okey_env.files import replacing

CHART_KINDS = ("png", "svg", "pdf")


class Score(NamedTuple):
    """A figure with its 95% interval. More is better."""

    name: str
    value: float
    low: float
    high: float
    points: float | None = None
    is_share: bool = True

    @classmethod
    def of(cls, result: Result, against: str, game: str) -> "Score":
        """Classic Okey is judged by wins, and 101 by points."""
        if game == "classic":
            wins = result.win_rate, *result.win_rate_ci
            return cls(f"wins against {against}", *wins, result.points)
        points = result.points_a_hand, *result.points_a_hand_ci
        return cls(f"points a hand against {against}", *points, is_share=False)

    def written(self, number: float) -> str:
        return format(number, ".2%" if self.is_share else "+.1f")

    def figure(self) -> str:
        return "{} ({} to {})".format(*map(self.written, (self.value, self.low, self.high)))

    def __str__(self) -> str:
        points = "" if self.points is None else f", {self.points:+.3f} points a hand"
        return f"{self.name} {self.figure()}{points}"


def draw_curve(scores: Mapping[int, Score], path: Path, seeds: int = 1) -> None:
    names, values, lows, highs, _, are_shares = zip(*scores.values(), strict=True)
    over = f" over {seeds} seeds" if seeds > 1 else ""
    figure = Figure((7, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.fill_between(
        list(scores), lows, highs, alpha=0.2, linewidth=0, label=f"95% interval{over}"
    )
    axes.plot(list(scores), values, marker="o", markersize=4)
    axes.set_title(f"Validation deals: {names[-1]}", parse_math=False)
    axes.set(xlabel="Training steps", xlim=0)
    axes.xaxis.set_major_formatter(EngFormatter())
    if all(are_shares):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    with replacing(path) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=path.suffix[1:].lower())
