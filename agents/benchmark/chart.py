"""The chart of some results: a grid of win rates or points, coloured by verdict."""

import io
import warnings
from collections.abc import Iterable, Sequence
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from agents.benchmark.phrases import describe_deals, format_margin
from agents.benchmark.report import printable
from agents.benchmark.result import Result
from agents.benchmark.tally import goes_by_points

_COLOURS = {"stronger": "#9ecae1", "not distinguishable": "#e8e8e8", "weaker": "#fdd0a2"}
_MAX_UPRIGHT_LABEL_CHARS = 12
_MAX_LABEL_CHARS = 28
_MAX_CAPTION_CHARS = 110
# Names are text, not TeX. The salt keeps an SVG the same from run to run.
_SETTINGS: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "svg.hashsalt": "okey"}


def chart(results: Sequence[Result], file_format: str) -> bytes:
    """Return the chart as the content of a "png", "svg" or "pdf" file."""
    picture = io.BytesIO()
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure(results).savefig(picture, format=file_format, dpi=130, bbox_inches="tight")
    return picture.getvalue()


def figure(results: Sequence[Result]) -> Figure:
    """Draw a row for each challenger, and a column for each field."""
    rows = list(dict.fromkeys(result.challenger for result in results))
    is_league = len({result.field for result in results}) > 1
    columns = rows if is_league else [results[0].field]
    drawing = Figure(figsize=(1.2 * len(columns), 0.7 * len(rows)))
    axes = drawing.add_axes((0, 0, 1, 1))
    for result in results:
        _draw_cell(axes, result, x=columns.index(result.field), y=rows.index(result.challenger))
    _label_grid(axes, rows, columns)
    _add_captions(axes, results[0])
    return drawing


def _draw_cell(axes: Axes, result: Result, x: int, y: int) -> None:
    colour = _COLOURS[result.verdict]
    axes.add_patch(Rectangle((x - 0.48, y - 0.46), 0.96, 0.92, color=colour, linewidth=0))
    if goes_by_points(result.game):
        value = f"{result.points_a_hand:+.1f}".replace("-", "−")
        margin = format_margin(result.points_a_hand, result.points_a_hand_ci, digits=1)
    else:
        value = f"{result.win_rate:.1%}"
        margin = format_margin(result.win_rate, result.win_rate_ci, digits=1, scale=100)
    axes.text(x, y, value, ha="center", size=13, weight="bold")
    axes.text(x, y + 0.3, f"± {margin}", ha="center", size=9)


def _label_grid(axes: Axes, rows: Sequence[str], columns: Sequence[str]) -> None:
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    slant: dict[str, Any] = {}
    if len(columns) > 1 and max(map(len, columns)) > _MAX_UPRIGHT_LABEL_CHARS:
        slant = {"rotation": 30, "ha": "left"}
    # A lone column has room for its whole name, which at a mixed table is three names.
    labels = _short_labels(columns) if len(columns) > 1 else [printable(columns[0])]
    axes.set_xticks(range(len(columns)), labels, **slant)
    axes.set_yticks(range(len(rows)), _short_labels(rows))
    axes.tick_params(length=0, labelsize=11)
    axes.spines[:].set_visible(False)


def _add_captions(axes: Axes, result: Result) -> None:
    """Add the axes' titles, the chart's title and the legend, which any one result can tell."""
    rows_title = "challenger"
    if result.opponents and result.partners:
        columns_title = "followed by these, the second as its partner"
    elif result.opponents:
        columns_title = "followed in playing order by"
    elif result.partners:
        rows_title = "two partners of"
        columns_title = "against two of"
    else:
        columns_title = "against three of"
    axes.set_xlabel(columns_title, color="dimgrey")
    axes.set_ylabel(rows_title, color="dimgrey")
    measure = "points a hand, with their" if goes_by_points(result.game) else "win rate, with its"
    axes.set_title(f"The challenger's {measure} 95% interval", weight="bold", pad=12)
    axes.legend(
        handles=[Patch(color=colour, label=verdict) for verdict, colour in _COLOURS.items()],
        title=fill(f"Each cell: {describe_deals(result)}", _MAX_CAPTION_CHARS),
        title_fontsize=8,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=len(_COLOURS),
        frameon=False,
    )


def _short_labels(names: Iterable[str]) -> list[str]:
    """Cut long names at the start, since paths differ at their ends, unless two become alike."""

    def shortened(name: str) -> str:
        return name if len(name) <= _MAX_LABEL_CHARS else "…" + name[-(_MAX_LABEL_CHARS - 1) :]

    whole = [printable(name) for name in names]
    short = [shortened(name) for name in whole]
    return [cut if short.count(cut) == 1 else name for cut, name in zip(short, whole, strict=True)]
