"""Results for people: Rich tables on a terminal, and plain text or Markdown anywhere else."""

import re
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from agents.benchmark.phrases import Escape, describe_deals, describe_table, format_margin
from agents.benchmark.result import Result, Verdict, verdict_of
from agents.benchmark.statistics import Interval
from agents.benchmark.tally import goes_by_points
from okey_env.engine.turns import SEATS

_STYLES = {"stronger": "bold green", "weaker": "bold red", "not distinguishable": "yellow"}
_FINISH_NAMES = {"pairs": "by pairs", "pairs_and_okey": "okey by pairs"}
_UNWRAPPED_WIDTH = 100_000
_PERCENT = 100
_MICROSECONDS_A_SECOND = 1e6
_HASH_DIGITS = 16
# What Markdown, or GitHub on top of it, might take for a link, a tag, a formula or emphasis.
_MARKUP = re.compile(r"[*`<\[&~$@]|\b_|_\b|\\(?![^\W_])|:\w+:|://|www\.")


def printable(text: str) -> str:
    """Return outside text with its control codes spelled out, so that nothing acts on them."""
    return "".join(char if char.isprintable() else ascii(char).strip("'") for char in text)


def markdown(text: str) -> str:
    """Return outside text in a form that Markdown shows as it is: as code, if need be."""
    text = printable(text)
    if not _MARKUP.search(text):
        return text
    longest_backticks = max(len(run) for run in re.findall("`*", text))
    fence = "`" * (longest_backticks + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def show(results: Sequence[Result], file: IO[str]) -> None:
    """Write one result in full, or several as a table with a row for each."""
    is_terminal = file.isatty()
    width = None if is_terminal else _UNWRAPPED_WIDTH
    console = Console(file=file, force_terminal=is_terminal, width=width)
    if len(results) == 1:
        parts = [*_full_report(results[0]), *_weights_lines(results, printable)]
    else:
        tables = _Tables(console)
        table_of = tables.league if results[0].lead_over is None else tables.ranking
        parts = [*table_of(results), *_weights_lines(results, tables.escape)]
    with console.capture() as capture:
        for part in parts:
            console.print(part)
    file.write("".join(line.rstrip() + "\n" for line in capture.get().splitlines()))


def _full_report(result: Result) -> Iterator[RenderableType]:
    challenger = printable(result.challenger)
    yield Text(describe_table(result, challenger, printable), "bold")
    yield Text(describe_deals(result) + "\n")

    table = Table("", "", "95% interval", box=None, pad_edge=False)
    table.columns[1].justify = "right"
    for row in _figure_rows(result):
        table.add_row(*row)
    yield table

    finishes = (f"{n:,} {_FINISH_NAMES.get(kind, kind)}" for kind, n in result.finishes.items())
    yield Text(f"\nFinishes: {', '.join(finishes)}")
    field = "the others" if result.opponents else printable(result.field)
    yield Text(
        f"Time a decision, in microseconds: "
        f"{challenger} {result.challenger_decision_seconds * _MICROSECONDS_A_SECOND:,.2f}, "
        f"{field} {result.field_decision_seconds * _MICROSECONDS_A_SECOND:,.2f}"
    )

    yield _verdict_line(result, "\nVerdict", result.verdict)
    if result.deals_to_settle:
        yield Text(f"If this edge is real, about {result.deals_to_settle:,} deals would settle it.")
    elif result.verdict == "not distinguishable":
        cause = "One deal shows no spread" if result.deals == 1 else "The edge is exactly zero"
        yield Text(f"{cause}, so there is no saying how many deals would settle it.")
    if result.luck_adjusted_ci:
        yield _verdict_line(result, "Without luck", verdict_of(result.luck_adjusted_ci))


class _Row(NamedTuple):
    label: str
    figure: str
    interval: str = ""


def _figure_rows(result: Result) -> list[_Row]:
    """Return the rows of a full report. The measure that the verdict goes by comes first."""
    by_points = goes_by_points(result.game)
    points_spec = "+.1f" if by_points else "+.3f"
    points = [_row("Points a hand", result.points_a_hand, result.points_a_hand_ci, points_spec)]
    wins = [
        _row("Win rate", result.win_rate, result.win_rate_ci, ".2%"),
        _Row("Fair share", f"{result.fair_share:.2%}"),
        _row("Edge over it", result.edge, result.edge_ci, "+.2%"),
    ]
    rows, other_rows = (points, wins) if by_points else (wins, points)
    if result.luck_adjusted is not None and result.luck_adjusted_ci is not None:
        spec = points_spec if by_points else "+.2%"
        rows.append(_row("  without luck", result.luck_adjusted, result.luck_adjusted_ci, spec))
    rows += other_rows
    rows.append(_Row("Draw rate", f"{result.draw_rate:.2%}"))
    holds_two_seats = len(result.seat_win_rates) < SEATS
    for seat, rate in enumerate(result.seat_win_rates):
        seats = f"seats {seat} and {seat + SEATS // 2}" if holds_two_seats else f"seat {seat}"
        rows.append(_row(f"Wins at {seats}", rate, result.seat_win_rate_cis[seat], ".2%"))
    rows.append(_Row("Turns to win", f"{result.turns_to_win:.1f}" if result.turns_to_win else "-"))
    return rows


def _row(label: str, value: float, interval: Interval, spec: str) -> _Row:
    low, high = (format(end, spec) for end in interval)
    if low == high:  # Rounding must not leave an interval of no width.
        finer_spec = re.sub(r"\d", "6", spec)
        low, high = (format(end, finer_spec) for end in interval)
    return _Row(label, format(value, spec), f"{low} to {high}")


def _verdict_line(result: Result, heading: str, verdict: Verdict) -> Text:
    """Return a sentence that says exactly who is compared with whom."""
    subject = printable(result.challenger)
    rival = printable(result.field)
    if result.opponents:
        first, second, third = map(printable, result.opponents)
        if result.partners:
            subject = f"{subject} with {second}"
            rival = f"{first} with {third}"
        else:
            rival = f"the average of {first}, {second} and {third}"
    link = "from" if verdict == "not distinguishable" else "than"
    basis = ", by points" if goes_by_points(result.game) else ""
    return Text.assemble(
        f"{heading}: {subject} is ", _coloured(verdict), f" {link} {rival}{basis}."
    )


def _coloured(verdict: Verdict) -> Text:
    return Text(verdict, _STYLES[verdict])


class _Tables:
    """Lays several results out as a table: for a terminal, or else as Markdown."""

    def __init__(self, console: Console) -> None:
        self._is_terminal = console.is_terminal
        self._plus_minus = "±" if console.encoding.startswith("utf") else "+-"
        self.escape: Escape = printable if console.is_terminal else markdown

    def league(self, results: Sequence[Result]) -> Iterator[RenderableType]:
        first = results[0]
        table = self._empty_table(["Challenger", "Field"], list(self._league_figures(first)))
        for result in results:
            table.add_row(
                self._name_cell(result.challenger),
                self._name_cell(result.field),
                *self._league_figures(result).values(),
                _league_verdict(result),
            )
        if first.partners:
            line_up = "Two of the challenger, as partners, against two of the field"
        else:
            line_up = "One challenger against three of the field"
        yield Text(f"{line_up}, with 95% intervals.", "bold")
        yield self._deals_line(first)
        yield table

    def _league_figures(self, result: Result) -> dict[str, str]:
        """Return a row's figures by heading. The measure that the verdict goes by comes first."""
        by_points = goes_by_points(result.game)
        points_digits = 1 if by_points else 2
        figures = {
            "Win rate, %": self._figure(result.win_rate, result.win_rate_ci, 1, _PERCENT, sign=""),
            "Fair, %": f"{_PERCENT * result.fair_share:.1f}",
            "Points a hand": self._figure(
                result.points_a_hand, result.points_a_hand_ci, points_digits
            ),
        }
        if by_points:
            figures = dict(reversed(figures.items()))
        if result.luck_adjusted is not None:
            heading = "Without luck" if by_points else "Edge without luck, %"
            figures[heading] = self._in_measure(result, "luck_adjusted")
        return figures

    def ranking(self, results: Sequence[Result]) -> Iterator[RenderableType]:
        first = results[0]
        # These map members of `Result` to their headings.
        own_columns = {"edge": "Edge, %"}
        if goes_by_points(first.game):
            own_columns = {"points_a_hand": "Points a hand"}
        lead_columns = {"lead": "Lead"}
        if first.luck_adjusted is not None:
            own_columns["luck_adjusted"] = "Without luck"
            lead_columns["luck_adjusted_lead"] = "Without luck"

        table = self._empty_table(["Challenger"], [*own_columns.values(), *lead_columns.values()])
        for result in results:
            cells: list[RenderableType] = [self._in_measure(result, name) for name in own_columns]
            lead_ci = result.luck_adjusted_lead_ci or result.lead_ci
            if lead_ci and result.challenger != result.lead_over:
                cells += [self._in_measure(result, name) for name in lead_columns]
                cells.append(_coloured(verdict_of(lead_ci)))
            table.add_row(self._name_cell(result.challenger), *cells)

        is_own_partner = first.partners and first.opponents is None
        challenger = "each challenger" if is_own_partner else "Each challenger"
        yield Text(f"{describe_table(first, challenger, self.escape)}, with 95% intervals.", "bold")
        yield Text(
            f"Leads and verdicts are over {self.escape(str(first.lead_over))}, deal by deal."
        )
        yield self._deals_line(first)
        yield table

    def _deals_line(self, result: Result) -> Text:
        gap = "\n" if self._is_terminal else ""  # A Markdown table brings its own blank line.
        return Text(f"Each row: {describe_deals(result)}.{gap}")

    def _empty_table(self, name_headings: Sequence[str], figure_headings: Sequence[str]) -> Table:
        table = Table(box=box.SIMPLE_HEAD if self._is_terminal else box.MARKDOWN)
        table.show_edge = not self._is_terminal
        table.collapse_padding = self._is_terminal
        for heading in name_headings:
            table.add_column(heading, overflow="fold")
        for heading in figure_headings:
            table.add_column(heading, justify="right", no_wrap=True)
        table.add_column("Verdict", overflow="fold")
        return table

    def _name_cell(self, name: str) -> Text:
        text = self.escape(name)
        return Text(text if self._is_terminal else text.replace("|", r"\|"))

    def _figure(
        self, value: float, interval: Interval, digits: int, scale: int = 1, sign: str = "+"
    ) -> str:
        margin = format_margin(value, interval, digits, scale)
        return f"{scale * value:{sign}.{digits}f} {self._plus_minus} {margin}"

    def _in_measure(self, result: Result, member: str) -> str:
        """Return a member that is in the game's measure: as points, or else as a percentage."""
        value = getattr(result, member)
        interval = getattr(result, f"{member}_ci")
        if goes_by_points(result.game):
            return self._figure(value, interval, digits=1)
        return self._figure(value, interval, digits=2, scale=_PERCENT)


def _league_verdict(result: Result) -> Text:
    """Return a row's verdict, or the sharper verdict without luck where that differs."""
    if result.luck_adjusted_ci:
        sharper = verdict_of(result.luck_adjusted_ci)
        if sharper != result.verdict:
            return Text.assemble(_coloured(sharper), " without luck")
    advice = f" (try {result.deals_to_settle:,} deals)" if result.deals_to_settle else ""
    return Text.assemble(_coloured(result.verdict), advice)


def _weights_lines(results: Sequence[Result], escape: Escape) -> Iterator[Text]:
    """Yield a line for each agent that was given as a file, with the start of the file's hash."""
    hashes = {result.challenger: result.challenger_weights_sha256 for result in results}
    for result in results:
        if result.opponents and result.opponents_weights_sha256:
            hashes.update(zip(result.opponents, result.opponents_weights_sha256, strict=True))
        else:
            hashes[result.field] = result.field_weights_sha256
    for name, sha256 in hashes.items():
        if sha256:
            yield Text(f"Weights of {escape(name)}: SHA-256 {sha256[:_HASH_DIGITS]}...", "dim")
