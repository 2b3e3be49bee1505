"""Records: a hand's deal and moves as one line of JSON, which replays with no random generator."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from okey_env.core.classic.table import SEATS
from okey_env.deal import HIGHEST_SEED, Deal, dealt_table, rack_size
from okey_env.errors import IllegalMoveError, TileError, brief
from okey_env.files import (
    FormatError,
    PathLike,
    field,
    located,
    read_json_lines,
    replacing,
    versioned,
)
from okey_env.rules.classic.game import Game, game_at
from okey_env.rules.classic.view import MOVE_NAMES, why_illegal
from okey_env.rules.notation import kind_names

__all__ = [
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

FORMAT = "okey-hand"
VERSION = 1
RULES = "classic"
LONGEST_HAND = 100_000  # Characters. The longest possible hand takes about 2,500.
LONGEST_NAME = 1_000


class Record(NamedTuple):
    """A hand, and who sat at each seat. The names are labels: nothing is loaded from them."""

    game: Game
    players: tuple[str, ...] | None = None


def to_data(game: Game, players: Sequence[str] | None = None) -> dict[str, Any]:
    """A hand as plain JSON data."""
    kinds = _dealt_kinds(game)  # `game.deal` checks all 106 tiles, which takes far longer.
    words = _move_words(kinds[0])
    tiles = map(words.__getitem__, kinds)
    data: dict[str, Any] = {"format": FORMAT, "version": VERSION, "rules": RULES}
    if game.seed is not None:
        data["seed"] = game.seed
    if players is not None:
        data["players"] = list(_checked_players(players))
    data["deal"] = {
        "indicator": next(tiles),
        "hands": [" ".join(islice(tiles, rack_size(seat))) for seat in range(SEATS)],
        "stock": " ".join(tiles),
    }
    data["moves"] = " ".join(map(words.__getitem__, game.moves))
    data["outcome"] = _outcome_data(game)
    return data


def from_data(data: object) -> Record:
    """Replay what `to_data` made, checking every tile and move. Raises `FormatError`."""
    data = versioned(data, FORMAT, VERSION)
    if field(data, "rules", str) != RULES:
        raise FormatError(f"the rules are {brief(data['rules'])}; this Okey plays only {RULES!r}")
    players = field(data, "players", list, optional=True)
    players = None if players is None else _checked_players(players)
    game = _dealt(field(data, "deal", dict), field(data, "seed", int, optional=True))
    _replay(game, field(data, "moves", str))
    if "outcome" in data:
        _check_outcome(game, field(data, "outcome", dict, optional=True))
    return Record(game, players)


def record_line(game: Game, players: Sequence[str] | None = None) -> str:
    """A hand as one line of ASCII, with its line end."""
    return json.dumps(to_data(game, players)) + "\n"


def write_records(path: PathLike, hands: Iterable[Game | Record]) -> None:
    """Stream hands into a file, which replaces an old one only once all are written."""
    with replacing(path) as file:
        for hand in hands:
            line = record_line(hand) if isinstance(hand, Game) else record_line(*hand)
            file.write(line.encode())


def read_records(path: PathLike) -> Iterator[Record]:
    """Stream a file's hands. `FormatError` names the line of the first that is not sound."""
    empty = True
    for line, data in read_json_lines(path, LONGEST_HAND):
        try:
            record = from_data(data)
        except FormatError as error:
            raise located(path, line, error) from None
        empty = False
        yield record
    if empty:
        raise located(path, 1, "the file is empty: it holds no hand")


def read_record(path: PathLike) -> Record:
    """The hand in a file that holds only one."""
    first, *others = islice(read_records(path), 2)
    if others:
        raise FormatError(f"{path} holds several hands: read it with okey_env.records.read_records")
    return first


def positions(game: Game) -> Iterator[Game]:
    """A new copy of the hand as dealt and after each move: `game.moves[i]` follows position i."""
    position = Game(deal=game.deal) if game.seed is None else Game(seed=game.seed)
    yield position.clone()
    for action in game.moves:
        position.play(action)
        yield position.clone()


def _dealt_kinds(game: Game) -> list[int]:
    kinds: list[int] = game._tables["deal"][0].tolist()
    return kinds


def _move_words(indicator: int) -> tuple[str, ...]:
    """The word for each action. A discard is written as its tile."""
    return (*kind_names(indicator), *MOVE_NAMES.values())


def _outcome_data(game: Game) -> dict[str, Any] | None:
    outcome = game.outcome
    if outcome is None:
        return None
    names = ("winner", "pairs", "okey_finish", "points", "truncated")
    return {name: getattr(outcome, name) for name in names}


def _checked_players(players: Sequence[object]) -> tuple[str, ...]:
    names = tuple(name for name in players if isinstance(name, str) and len(name) <= LONGEST_NAME)
    if isinstance(players, str) or not len(names) == len(players) == SEATS:
        raise FormatError(
            f'"players" must be four names of at most {LONGEST_NAME:,} characters, '
            f"not {brief(players)}"
        )
    return names


def _dealt(data: dict[str, Any], seed: int | None) -> Game:
    try:
        deal = Deal(
            field(data, "indicator", str), field(data, "hands", list), field(data, "stock", str)
        )
    except (TileError, FormatError) as error:
        raise FormatError(f"in the deal, {error}") from None
    table = dealt_table(deal)
    # The tiles decide. A seed that does not give them is not this deal's number.
    known = seed is not None and 0 <= seed <= HIGHEST_SEED
    same = known and _dealt_kinds(Game(seed=seed)) == table["deal"][0].tolist()
    return game_at(table, seed if same else None)


def _replay(game: Game, moves: str) -> None:
    actions = {word: action for action, word in enumerate(_move_words(_dealt_kinds(game)[0]))}
    for number, word in enumerate(moves.replace(",", " ").split(), start=1):
        action = actions.get(word)
        if action is None:
            action = actions.get(word.lower(), actions.get(word.upper()))
        if action is None:
            raise FormatError(
                f"move {number} is {brief(word)}: expected draw, take, declare or a tile such as R7"
            )
        try:
            game.play(action)
        except IllegalMoveError:
            reason = why_illegal(game.view(), action)
            raise FormatError(f"move {number} is illegal: {reason}") from None


def _check_outcome(game: Game, stated: dict[str, Any] | None) -> None:
    actual = _outcome_data(game)
    if actual is None or stated is None:
        agrees = actual is stated
    else:
        agrees = all(stated.get(name, value) == value for name, value in actual.items())
    if not agrees:
        found = "leave the hand unfinished" if actual is None else f"give {json.dumps(actual)}"
        raise FormatError(f'"outcome" does not match the moves, which {found}')
