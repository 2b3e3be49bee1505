"""What the `okey-hand` format says apart from any one game: its names, limits and files."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from okey_env.engine.turns import SEATS
from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError
from okey_env.util.files.reading import located, read_json_lines
from okey_env.util.files.writing import PathLike
from okey_env.util.words import Message

FORMAT = "okey-hand"
VERSION = 2  # Version 1 is the same without house rules, so it needs no upgrade.
MAX_RECORD_CHARS = 100_000  # The longest possible hand takes about 2,500.
MAX_NAME_CHARS = 1_000

Hand = TypeVar("Hand")


def checked_players(players: Sequence[object]) -> tuple[str, ...]:
    """Return the four players' names, or raise `FormatError`."""
    names = tuple(name for name in players if isinstance(name, str) and len(name) <= MAX_NAME_CHARS)
    if isinstance(players, str) or not len(names) == len(players) == SEATS:
        raise FormatError(
            f'"players" must be four names of at most {MAX_NAME_CHARS:,} characters, '
            f"not {short_repr(players)}"
        )
    return names


def read_each(path: PathLike, replay: Callable[[object], Hand]) -> Iterator[Hand]:
    """Yield what `replay` makes of each record in a file. An error names the file and the line."""
    empty = True
    for line, data in read_json_lines(path, MAX_RECORD_CHARS):
        try:
            hand = replay(data)
        except FormatError as error:
            raise located(path, line, error.message) from None
        empty = False
        yield hand
    if empty:
        raise located(path, 1, Message("file_no_hand"))


def read_only_one(path: PathLike, replay: Callable[[object], Hand]) -> Hand:
    """Return what `replay` makes of a file's one record, and refuse a file with more."""
    first, *others = islice(read_each(path, replay), 2)
    if others:
        raise FormatError(f"{path} holds several hands: read it with okey_env.records.read_records")
    return first
