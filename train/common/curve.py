"""The learning curve: a picture of a run's validation scores."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from okey_env.util.files.writing import atomic_write
from train.common.evaluation import Score


def draw_curve(scores: Mapping[int, Score], path: Path, seeds: int = 1) -> None:
    """Draw the scores by step, with their intervals. The path's suffix chooses the format."""
    steps = list(scores)
    values = [score.value for score in scores.values()]
    lows = [score.low for score in scores.values()]
    highs = [score.high for score in scores.values()]
    last = scores[steps[-1]]
    label = f"95% interval over {seeds} seeds" if seeds > 1 else "95% interval"

    figure = Figure((7, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.fill_between(steps, lows, highs, alpha=0.2, linewidth=0, label=label)
    axes.plot(steps, values, marker="o", markersize=4)
    axes.set_title(f"Validation deals: {last.name}", parse_math=False)
    axes.set(xlabel="Training steps", xlim=0)
    axes.xaxis.set_major_formatter(EngFormatter())
    if last.is_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")

    with atomic_write(path) as file, warnings.catch_warnings():
        # The title names an agent, whose file may have letters that the font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=path.suffix.removeprefix(".").lower())
