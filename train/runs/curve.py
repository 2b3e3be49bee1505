"""The learning curve: a picture of a run's validation scores."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from okey_env.files import replacing
from train.runs.evaluation import Score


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
