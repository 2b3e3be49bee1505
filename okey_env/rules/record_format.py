"""What the `okey-hand` format says apart from any one game: its names, limits and files."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from okey_env.core.turns import SEATS
from okey_env.errors import brief
from okey_env.files import FormatError, PathLike, located, read_json_lines
from okey_env.words import Message

FORMAT = "okey-hand"
# Version 2 adds house rules, which a reader of version 1 would overlook.
PLAIN_VERSION, VERSION = 1, 2
LONGEST_HAND = 100_000  # Characters. The longest possible hand takes about 2,500.
LONGEST_NAME = 1_000

Hand = TypeVar("Hand")


def checked_players(players: Sequence[object]) -> tuple[str, ...]:
    names = tuple(name for name in players if isinstance(name, str) and len(name) <= LONGEST_NAME)
    if isinstance(players, str) or not len(names) == len(players) == SEATS:
        raise FormatError(
            f'"players" must be four names of at most {LONGEST_NAME:,} characters, '
            f"not {brief(players)}"
        )
    return names


def read_each(path: PathLike, replay: Callable[[object], Hand]) -> Iterator[Hand]:
    empty = True
    for line, data in read_json_lines(path, LONGEST_HAND):
        try:
            hand = replay(data)
        except FormatError as error:
            raise located(path, line, error.message) from None
        empty = False
        yield hand
    if empty:
        raise located(path, 1, Message("file_no_hand"))


def read_only_one(path: PathLike, replay: Callable[[object], Hand]) -> Hand:
    first, *others = islice(read_each(path, replay), 2)
    if others:
        raise FormatError(f"{path} holds several hands: read it with okey_env.records.read_records")
    return first
