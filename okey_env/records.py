"""Records: a hand's deal and moves as one line of JSON, which replays with no random generator."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from okey_env.engine.rules.game import AnyGame, BaseGame
from okey_env.engine.rules.record_format import (
    FORMAT,
    MAX_NAME_CHARS,
    MAX_RECORD_CHARS,
    VERSION,
    read_each,
    read_only_one,
)
from okey_env.games import RULESETS
from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError, field, versioned
from okey_env.util.files.writing import PathLike, atomic_write

__all__ = [
    "MAX_NAME_CHARS",
    "MAX_RECORD_CHARS",
    "FormatError",
    "Record",
    "from_data",
    "positions",
    "read_record",
    "read_records",
    "record_line",
    "to_data",
    "write_records",
]

SomeGame = TypeVar("SomeGame", bound=AnyGame)


class Record(NamedTuple):
    """A hand, and who sat at each seat. The names are labels: nothing is loaded from them."""

    game: Any  # A `Game` of classic Okey or of 101.
    players: tuple[str, ...] | None = None


def to_data(game: AnyGame, players: Sequence[str] | None = None) -> dict[str, Any]:
    """Return a hand as plain JSON data."""
    return game.to_data(players)


def from_data(data: object) -> Record:
    """Replay what `to_data` made, checking every tile and move. Raises `FormatError`."""
    data = versioned(data, FORMAT, VERSION)
    game_name = field(data, "rules", str)
    if game_name not in RULESETS:
        known = " and ".join(map(repr, RULESETS))
        raise FormatError(f"the rules are {short_repr(game_name)}; this Okey plays only {known}")
    game = RULESETS[game_name].game_class.from_data(data)  # This checks the players' names too.
    players = data.get("players")
    return Record(game, None if players is None else tuple(players))


def record_line(game: AnyGame, players: Sequence[str] | None = None) -> str:
    """Return a hand as one line of ASCII, with its line end."""
    return json.dumps(to_data(game, players)) + "\n"


def write_records(path: PathLike, hands: Iterable[AnyGame | Record]) -> None:
    """Stream hands into a file, which replaces an older file only once all are written."""
    with atomic_write(path) as file:
        for hand in hands:
            line = record_line(hand) if isinstance(hand, BaseGame) else record_line(*hand)
            file.write(line.encode())


def read_records(path: PathLike) -> Iterator[Record]:
    """Yield a file's hands one by one. At a damaged hand, `FormatError` names its line."""
    return read_each(path, from_data)


def read_record(path: PathLike) -> Record:
    """Return the hand in a file that holds only one."""
    return read_only_one(path, from_data)


def positions(game: SomeGame) -> Iterator[SomeGame]:
    """Yield a copy of the hand as dealt and after each move. `transcript[i]` follows copy i."""
    position = game.as_dealt()
    yield position.clone()
    for move in game.transcript:
        position.play(move)
        yield position.clone()
