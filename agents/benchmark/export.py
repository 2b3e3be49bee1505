"""Results for programs: JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from agents.benchmark.report import printable
from agents.benchmark.result import Result

FORMAT = "okey-benchmark"
# Programs read these files, so the version rises only for results that they could misread.
PLAIN_VERSION = 1
HOUSE_RULES_VERSION = 2
MIXED_TABLE_VERSION = 3

# These members are left out unless an option has filled them in.
_OPTIONAL_PREFIXES = ("house_rules", "opponents", "luck_adjusted", "lead")
_FORMULA_STARTS = ("=", "+", "-", "@")


def as_json(results: Sequence[Result]) -> str:
    data = {
        "format": FORMAT,
        "version": max(map(_version, results)),
        "results": [_members(result) for result in results],
    }
    return json.dumps(data, indent=2, allow_nan=False) + "\n"


def as_csv(results: Sequence[Result]) -> str:
    """Return a row for each result. The columns are the JSON's, with nested values spread out."""
    rows = [dict(_cells("", _members(result))) for result in results]
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _version(result: Result) -> int:
    if result.opponents:
        return MIXED_TABLE_VERSION
    return HOUSE_RULES_VERSION if result.house_rules else PLAIN_VERSION


def _members(result: Result) -> dict[str, object]:
    return {
        name: value
        for name, value in asdict(result).items()
        if value not in (None, {}) or not name.startswith(_OPTIONAL_PREFIXES)
    }


def _cells(column: str, value: object) -> Iterator[tuple[str, object]]:
    """Yield (column, value) for each plain value inside a value, as in ("edge_ci_low", 0.01)."""
    if isinstance(value, tuple):
        is_interval = column.endswith("_ci") or "_cis_" in column
        keys = ("low", "high") if is_interval else range(len(value))
        value = dict(zip(keys, value, strict=True))
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _cells(f"{column}_{key}" if column else key, member)
    elif isinstance(value, str):
        yield column, _spreadsheet_text(value)
    else:
        yield column, value


def _spreadsheet_text(text: str) -> str:
    """Return a cell's text, after an apostrophe if a spreadsheet would run it as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text
