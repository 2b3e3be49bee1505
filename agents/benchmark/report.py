"""Results for people: Rich tables on a terminal, and plain text anywhere else."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import IO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from agents.benchmark.result import Interval, Result, Verdict, verdict_of
from agents.benchmark.tally import goes_by_points
from okey_env.rules.variant import HOUSE_RULES, Variant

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


def _variant_words(variant: Variant) -> str:
    """Nothing for the default game. The line-up tells of partners."""
    switches = [name for name in variant.options if name not in (*HOUSE_RULES, "partners")]
    rules = ", ".join(f"{name}={value}".lower() for name, value in variant.house_rules.items())
    if not switches and not rules and variant.game == Variant.game:
        return ""
    return f"of {' '.join([*switches, variant.game])} " + f"with {rules} " * bool(rules)


def provenance(result: Result) -> str:
    return (
        f"{result.deals:,} {result.split} deals {_variant_words(result.variant)}"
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
    if len(results) == 1:
        parts = _pairing(results[0])
    else:
        parts = (_league if results[0].lead_over is None else _ranking)(results, console)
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
    adjusted = []
    if result.luck_adjusted_ci:
        form = spec if by_points else "+.2%"
        figures = format(result.luck_adjusted, form), between(result.luck_adjusted_ci, form)
        adjusted = [("  without luck", *figures)]
    for row in [points, *adjusted] if by_points else []:
        table.add_row(*row)
    table.add_row("Win rate", f"{result.win_rate:.2%}", between(result.win_rate_ci, ".2%"))
    table.add_row("Fair share", f"{result.fair_share:.2%}")
    table.add_row("Edge over it", f"{result.edge:+.2%}", between(result.edge_ci, "+.2%"))
    for row in [] if by_points else [*adjusted, points]:
        table.add_row(*row)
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

    def judged(heading: str, verdict: Verdict) -> Text:
        link = "from" if verdict == "not distinguishable" else "than"
        end = f" {link} {field}{', by points' * by_points}."
        return Text.assemble(f"{heading}: {challenger} is ", (verdict, _STYLES[verdict]), end)

    yield judged("\nVerdict", result.verdict)
    if result.deals_to_settle:
        yield Text(f"If this edge is real, about {result.deals_to_settle:,} deals would settle it.")
    elif result.verdict == "not distinguishable":
        yield Text(
            "The edge is exactly zero, so there is no saying how many deals would settle it."
        )
    if result.luck_adjusted_ci:
        yield judged("Without luck", verdict_of(result.luck_adjusted_ci))


def _league(results: Sequence[Result], console: Console) -> Iterator[RenderableType]:
    first = results[0]
    by_points = goes_by_points(first.game)
    order, digits = (-1, 1) if by_points else (1, 2)  # What the verdict goes by comes first.
    headings = ["Win rate, %", "Fair, %", "Points a hand"][::order]
    if first.luck_adjusted_ci:
        headings.append("Without luck" if by_points else "Edge without luck, %")
    table = _table(console, ["Challenger", "Field"], headings, "Verdict")
    for result in results:
        figures = [
            _within(console, result.win_rate, result.win_rate_ci, ".1f", 100),
            f"{100 * result.fair_share:.1f}",
            _within(console, result.points_a_hand, result.points_a_hand_ci, f"+.{digits}f"),
        ][::order]
        settle = f" (try {result.deals_to_settle:,} deals)" if result.deals_to_settle else ""
        verdict = Text.assemble((result.verdict, _STYLES[result.verdict]), settle)
        if result.luck_adjusted_ci:
            figures.append(_measured(console, result, "luck_adjusted"))
            if (sharper := verdict_of(result.luck_adjusted_ci)) != result.verdict:
                verdict = Text.assemble((sharper, _STYLES[sharper]), " without luck")
        names = (_name_cell(console, name) for name in (result.challenger, result.field))
        table.add_row(*names, *figures, verdict)
    challenger = "the challenger" if first.partners else "One challenger"
    yield Text(f"{line_up(first, challenger, 'the field')}, with 95% intervals.", "bold")
    yield Text(f"Each row: {provenance(first)}." + "\n" * console.is_terminal)
    yield table


def _ranking(results: Sequence[Result], console: Console) -> Iterator[RenderableType]:
    first = results[0]
    by_points, with_luck = goes_by_points(first.game), first.luck_adjusted is not None
    columns = {"points_a_hand": "Points a hand"} if by_points else {"edge": "Edge, %"}
    columns |= {"luck_adjusted": "Without luck"} if with_luck else {}
    columns |= {"lead": "Lead"}
    columns |= {"luck_adjusted_lead": "Without luck"} if with_luck else {}
    table = _table(console, ["Challenger"], list(columns.values()), "Verdict")
    for result in results:
        cells: list[RenderableType] = [_measured(console, result, name) for name in columns]
        if result.challenger == result.lead_over:
            cells[len(cells) // 2 :] = [""] * (len(cells) // 2 + 1)
        elif interval := result.luck_adjusted_lead_ci or result.lead_ci:
            cells.append(Text(verdict_of(interval), _STYLES[verdict_of(interval)]))
        table.add_row(_name_cell(console, result.challenger), *cells)
    as_text = printable if console.is_terminal else markdown
    challenger = "each challenger" if first.partners else "Each challenger"
    yield Text(f"{line_up(first, challenger, as_text(first.field))}, with 95% intervals.", "bold")
    yield Text(f"Leads and verdicts are over {as_text(str(first.lead_over))}, deal by deal.")
    yield Text(f"Each row: {provenance(first)}." + "\n" * console.is_terminal)
    yield table


def _table(console: Console, names: Sequence[str], figures: Sequence[str], last: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD if console.is_terminal else box.MARKDOWN)
    table.show_edge = not console.is_terminal
    table.collapse_padding = console.is_terminal
    for heading in names:
        table.add_column(heading, overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(last, overflow="fold")
    return table


def _name_cell(console: Console, name: str) -> Text:
    return Text(printable(name) if console.is_terminal else markdown(name).replace("|", r"\|"))


def _within(console: Console, value: float, interval: Interval, spec: str, scale: int = 1) -> str:
    sign = "±" if console.encoding.startswith("utf") else "+-"
    return f"{scale * value:{spec}} {sign} {scale * margin(value, interval):{spec.lstrip('+')}}"


def _measured(console: Console, result: Result, name: str) -> str:
    """A member that is in the game's measure."""
    spec, scale = ("+.1f", 1) if goes_by_points(result.game) else ("+.2f", 100)
    return _within(console, getattr(result, name), getattr(result, f"{name}_ci"), spec, scale)


def _weights(results: Sequence[Result], as_text: Callable[[str], str]) -> Iterator[Text]:
    hashes = {result.challenger: result.challenger_weights_sha256 for result in results}
    hashes |= {result.field: result.field_weights_sha256 for result in results}
    for name, sha256 in hashes.items():
        if sha256:
            yield Text(f"Weights of {as_text(name)}: SHA-256 {sha256[:16]}...", "dim")
