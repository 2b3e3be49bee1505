"""The league's chart: a grid of win rates or points, coloured by verdict."""

import io
import warnings
from collections.abc import Iterable, Sequence
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from agents.benchmark.report import margin, printable, provenance
from agents.benchmark.result import Result
from agents.benchmark.tally import goes_by_points

_COLOURS = {"stronger": "#9ecae1", "not distinguishable": "#e8e8e8", "weaker": "#fdd0a2"}
_LONGEST_LABEL, _LONGEST_CAPTION = 28, 110
# Names are text, not TeX. The salt keeps an SVG the same from run to run.
_SETTINGS: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "svg.hashsalt": "okey"}


def chart(results: Sequence[Result], kind: str) -> bytes:
    """The picture as a "png", "svg" or "pdf" file."""
    picture = io.BytesIO()
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure(results).savefig(picture, format=kind, dpi=130, bbox_inches="tight")
    return picture.getvalue()


def figure(results: Sequence[Result]) -> Figure:
    rows = list(dict.fromkeys(result.challenger for result in results))
    columns = rows if len({result.field for result in results}) > 1 else [results[0].field]
    drawing = Figure(figsize=(1.2 * len(columns), 0.7 * len(rows)))
    axes = drawing.add_axes((0, 0, 1, 1))
    by_points, partners = goes_by_points(results[0].game), results[0].partners
    for result in results:
        x, y = columns.index(result.field), rows.index(result.challenger)
        colour = _COLOURS[result.verdict]
        axes.add_patch(Rectangle((x - 0.48, y - 0.46), 0.96, 0.92, color=colour, linewidth=0))
        if by_points:
            value = f"{result.points_a_hand:+.1f}".replace("-", "−")
            within = margin(result.points_a_hand, result.points_a_hand_ci)
        else:
            value = f"{result.win_rate:.1%}"
            within = 100 * margin(result.win_rate, result.win_rate_ci)
        axes.text(x, y, value, ha="center", size=13, weight="bold")
        axes.text(x, y + 0.3, f"± {within:.1f}", ha="center", size=9)

    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    slanted: dict[str, Any] = {"rotation": 30, "ha": "left"} if max(map(len, columns)) > 12 else {}
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set_xticks(range(len(columns)), _labels(columns), **slanted)
    axes.set_yticks(range(len(rows)), _labels(rows))
    axes.set_xlabel(f"against {'two' if partners else 'three'} of", color="dimgrey")
    axes.set_ylabel("two partners of" if partners else "challenger", color="dimgrey")
    measure = "points a hand, with their" if by_points else "win rate, with its"
    axes.set_title(f"The challenger's {measure} 95% interval", weight="bold", pad=12)
    axes.tick_params(length=0, labelsize=11)
    axes.spines[:].set_visible(False)
    axes.legend(
        handles=[Patch(color=colour, label=verdict) for verdict, colour in _COLOURS.items()],
        title=fill(f"Each cell: {provenance(results[0])}", _LONGEST_CAPTION),
        title_fontsize=8,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=len(_COLOURS),
        frameon=False,
    )
    return drawing


def _labels(names: Iterable[str]) -> list[str]:
    """Paths differ at their ends, so a long name loses its start, unless it is then another's."""
    whole = list(map(printable, names))
    short = [n if len(n) <= _LONGEST_LABEL else "…" + n[1 - _LONGEST_LABEL :] for n in whole]
    return [cut if short.count(cut) == 1 else name for cut, name in zip(short, whole, strict=True)]
