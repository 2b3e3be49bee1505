"""Files that people keep: written in one step, and read as JSON tolerantly but within limits."""

from okey_env.files.formats import FormatError, field, versioned
from okey_env.files.reading import DEEPEST_JSON, LONGEST_JSON, located, read_json, read_json_lines
from okey_env.files.writing import PathLike, naming, patiently, replacing, write_atomically

__all__ = [
    "DEEPEST_JSON",
    "LONGEST_JSON",
    "FormatError",
    "PathLike",
    "field",
    "located",
    "naming",
    "patiently",
    "read_json",
    "read_json_lines",
    "replacing",
    "versioned",
    "write_atomically",
]
