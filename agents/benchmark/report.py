"""Results for people: Rich tables on a terminal, and plain text anywhere else."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import IO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from agents.benchmark.result import Interval, Result, goes_by_points

_STYLES = {"stronger": "bold green", "weaker": "bold red", "not distinguishable": "yellow"}
_FINISHES = {"pairs": "by pairs", "okey": "okey", "pairs_and_okey": "okey by pairs"}
_UNWRAPPED = 100_000
# What Markdown, or GitHub on top of it, might take for a link, a tag, a formula or emphasis.
_MARKUP = re.compile(r"[*`<\[&~$@]|\b_|_\b|\\(?![^\W_])|:\w+:|://|www\.")


def printable(text: str) -> str:
    """Outside text with its control codes spelled out, so that nothing acts on them."""
    return "".join(mark if mark.isprintable() else ascii(mark)[1:-1] for mark in text)


def markdown(text: str) -> str:
    """Outside text that stays itself in Markdown."""
    text = printable(text)
    if not _MARKUP.search(text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`*", text))))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def margin(value: float, interval: Interval) -> float:
    """The longer arm of an interval: the other may have been cut at what is possible."""
    return max(value - interval[0], interval[1] - value)


def provenance(result: Result) -> str:
    game = "" if result.game == "classic" else f"{'rising ' * result.rising}{result.game} "
    return (
        f"{result.deals:,} {result.split} deals {'of ' * bool(game)}{game}"
        f"from {'both sides' if result.partners else 'all four seats'} ({result.games:,} hands), "
        f"seed {result.seed}, Okey {result.versions['okey']}"
    )


def line_up(result: Result, challenger: str, field: str) -> str:
    """Who sits at the table."""
    if result.partners:
        return f"Two of {challenger}, as partners, against two of {field}"
    return f"{challenger} against three of {field}"


def show(results: Sequence[Result], file: IO[str]) -> None:
    terminal = file.isatty()
    console = Console(file=file, force_terminal=terminal, width=None if terminal else _UNWRAPPED)
    as_text = printable if terminal or len(results) == 1 else markdown
    parts = _pairing(results[0]) if len(results) == 1 else _league(results, console)
    with console.capture() as capture:
        for part in (*parts, *_weights(results, as_text)):
            console.print(part)
    file.write("".join(line.rstrip() + "\n" for line in capture.get().splitlines()))


def _pairing(result: Result) -> Iterator[RenderableType]:
    def between(interval: Interval, spec: str) -> str:
        return " to ".join(format(end, spec) for end in interval)

    challenger, field = printable(result.challenger), printable(result.field)
    yield Text(line_up(result, challenger, field), "bold")
    yield Text(provenance(result) + "\n")
    table = Table("", "", "95% interval", box=None, pad_edge=False)
    table.columns[1].justify = "right"
    by_points = goes_by_points(result.game)
    spec = "+.1f" if by_points else "+.3f"
    points = (
        "Points a hand",
        format(result.points_a_hand, spec),
        between(result.points_a_hand_ci, spec),
    )
    if by_points:
        table.add_row(*points)
    table.add_row("Win rate", f"{result.win_rate:.2%}", between(result.win_rate_ci, ".2%"))
    table.add_row("Fair share", f"{result.fair_share:.2%}")
    table.add_row("Edge over it", f"{result.edge:+.2%}", between(result.edge_ci, "+.2%"))
    if not by_points:
        table.add_row(*points)
    table.add_row("Draw rate", f"{result.draw_rate:.2%}")
    for seat, rate in enumerate(result.seat_win_rates):
        interval = between(result.seat_win_rate_cis[seat], ".2%")
        seats = f"seats {seat} and {seat + 2}" if result.partners else f"seat {seat}"
        table.add_row(f"Wins at {seats}", f"{rate:.2%}", interval)
    table.add_row("Turns to win", f"{result.turns_to_win:.1f}" if result.turns_to_win else "-")
    yield table
    kinds = (f"{count:,} {_FINISHES.get(kind, kind)}" for kind, count in result.finishes.items())
    yield Text(f"\nFinishes: {', '.join(kinds)}")
    yield Text(
        f"Time a decision, in microseconds: {challenger} "
        f"{result.challenger_decision_seconds * 1e6:,.2f}, "
        f"{field} {result.field_decision_seconds * 1e6:,.2f}"
    )
    link = "from" if result.verdict == "not distinguishable" else "than"
    verdict = (result.verdict, _STYLES[result.verdict])
    basis = ", by points" if by_points else ""
    yield Text.assemble(f"\nVerdict: {challenger} is ", verdict, f" {link} {field}{basis}.")
    if result.deals_to_settle:
        yield Text(f"If this edge is real, about {result.deals_to_settle:,} deals would settle it.")
    elif result.verdict == "not distinguishable":
        yield Text(
            "The edge is exactly zero, so there is no saying how many deals would settle it."
        )


def _league(results: Sequence[Result], console: Console) -> Iterator[RenderableType]:
    def cell(name: str) -> str:
        return printable(name) if console.is_terminal else markdown(name).replace("|", r"\|")

    within = "±" if console.encoding.startswith("utf") else "+-"
    by_points = goes_by_points(results[0].game)
    order, digits = (-1, 1) if by_points else (1, 2)  # What the verdict goes by comes first.
    table = Table(box=box.SIMPLE_HEAD if console.is_terminal else box.MARKDOWN)
    table.show_edge = not console.is_terminal
    table.collapse_padding = console.is_terminal
    for heading in ("Challenger", "Field"):
        table.add_column(heading, overflow="fold")
    for heading in ("Win rate, %", "Fair, %", "Points a hand")[::order]:
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("Verdict", overflow="fold")
    for result in results:
        settle = f" (try {result.deals_to_settle:,} deals)" if result.deals_to_settle else ""
        figures = (
            f"{100 * result.win_rate:.1f} {within} "
            f"{100 * margin(result.win_rate, result.win_rate_ci):.1f}",
            f"{100 * result.fair_share:.1f}",
            f"{result.points_a_hand:+.{digits}f} {within} "
            f"{margin(result.points_a_hand, result.points_a_hand_ci):.{digits}f}",
        )
        table.add_row(
            Text(cell(result.challenger)),
            Text(cell(result.field)),
            *figures[::order],
            Text.assemble((result.verdict, _STYLES[result.verdict]), settle),
        )
    challenger = "the challenger" if results[0].partners else "One challenger"
    yield Text(f"{line_up(results[0], challenger, 'the field')}, with 95% intervals.", "bold")
    yield Text(f"Each row: {provenance(results[0])}." + "\n" * console.is_terminal)
    yield table


def _weights(results: Sequence[Result], as_text: Callable[[str], str]) -> Iterator[Text]:
    hashes = {result.challenger: result.challenger_weights_sha256 for result in results}
    hashes |= {result.field: result.field_weights_sha256 for result in results}
    for name, sha256 in hashes.items():
        if sha256:
            yield Text(f"Weights of {as_text(name)}: SHA-256 {sha256[:16]}...", "dim")
