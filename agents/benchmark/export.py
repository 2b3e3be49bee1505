"""Results for programs: JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import MISSING, asdict, fields

from agents.benchmark.report import printable
from agents.benchmark.result import Result

FORMAT = "okey-benchmark"
PLAIN_VERSION, VERSION = 1, 2  # Version 2 has house rules, which a reader of 1 would overlook.

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_json(results: Sequence[Result]) -> str:
    version = VERSION if any(result.house_rules for result in results) else PLAIN_VERSION
    data = {"format": FORMAT, "version": version, "results": list(map(_members, results))}
    return json.dumps(data, indent=2, allow_nan=False) + "\n"


def as_csv(results: Sequence[Result]) -> str:
    """A row a result. The columns are the JSON's names, with nested values spread out."""
    rows = [dict(_columns("", _members(result))) for result in results]
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _members(result: Result) -> dict[str, object]:
    """All but those which only an option fills in, when it was not given."""
    optional = {f.name for f in fields(Result) if f.default is None or f.default_factory != MISSING}
    members = asdict(result).items()
    return {name: v for name, v in members if name not in optional or v not in (None, {})}


def _columns(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, tuple):
        is_interval = name.endswith("_ci") or "_cis_" in name
        value = dict(zip(("low", "high"), value, strict=True) if is_interval else enumerate(value))
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _columns(f"{name}_{key}" if name else key, member)
    elif isinstance(value, str):
        text = printable(value)
        # A spreadsheet runs such a cell, quoted or not, unless an apostrophe marks it as text.
        yield name, "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text
    else:
        yield name, value
