"""What each finished hand and match came to, read quickly however many there are.

A record states its outcome, so it need not be replayed. An index remembers what each file said,
because opening thousands of files is slow on some systems. Deleting it loses nothing.
"""

import gzip
import json
import os
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from okey_env import records
from okey_env.errors import Refusal
from okey_env.files import FormatError, field, read_json, versioned, write_atomically
from okey_env.rules.record_format import FORMAT, LONGEST_HAND, VERSION
from okey_env.rules.variant import Variant
from play.games import GAMES
from play.session.hand_session import HUMAN, AnySession
from play.storage.folder import cause
from play.storage.luck import HandLuck, judge
from play.storage.settings import LEVELS
from play.table.scene import are_allies

RECORDS, MATCHES = "records", "matches"
MATCH, OTHER = "match", "other"
INDEX = "statistics-3.gz"  # The number goes up whenever `Result` changes.
_SECONDS_A_BATCH = 0.5
_MATCH_FORMAT = "okey-match-result"


class Result(NamedTuple):
    """A hand or a match, from the player's side."""

    variant: Variant
    level: str  # The opponents' common level, or OTHER.
    won: bool
    kind: str  # How the hand ended, or MATCH.
    score: int | None = None  # In a game whose hands score for every seat.
    luck: HandLuck | None = None  # Once it has been judged.
    key: str = ""  # Its file's name, size and time.


def match_result(session: AnySession) -> dict[str, Any]:
    """The stored form of a finished match. Its hands have records of their own."""
    assert session.match is not None
    variant = session.match.variant
    return {
        "format": _MATCH_FORMAT,
        "version": 2 if variant.house_rules else 1,
        "rules": session.game_name,
        "partners": variant.partners,
        **variant.to_data(),
        "players": [HUMAN, *session.opponents],
        "scores": list(session.match.scores),
        "winners": list(session.match.winners),
    }


def read_results(home: Path) -> tuple[list[Result], list[tuple[str, Refusal]]]:
    """The results, oldest first, and each file that cannot be read, with the cause."""
    known, rows, unreadable = _read_index(home), {}, []
    for folder in (RECORDS, MATCHES):
        for entry in _files_in(home / folder):
            try:
                status = entry.stat()
                key = f"{folder}/{entry.name} {status.st_size} {status.st_mtime_ns}"
                row = known[key] if key in known else _read(folder, entry.path)
                rows[key] = row._replace(key=key) if row and not row.key else row
            except (FormatError, OSError) as error:
                unreadable.append((f"{folder}/{entry.name}", cause(error, entry.path)))
    if rows.keys() != known.keys():
        with suppress(OSError):
            _write_index(home, rows)
    return list(filter(None, rows.values())), unreadable


def judging(home: Path, hands: Sequence[Result]) -> Iterator[list[Result]]:
    """The hands again and again, each time with more of their luck. The index keeps it."""
    hands, due = list(hands), time.monotonic() + _SECONDS_A_BATCH
    try:
        for number in reversed([n for n, hand in enumerate(hands) if hand.luck is None]):
            with suppress(ValueError, OSError):  # It was counted by its stated outcome alone.
                game, players = records.read_record(home / hands[number].key.rsplit(" ", 2)[0])
                hands[number] = hands[number]._replace(
                    luck=judge(game, (players or ()).index(HUMAN))
                )
            if time.monotonic() > due:
                yield hands.copy()
                due = time.monotonic() + _SECONDS_A_BATCH
        yield hands
    finally:
        with suppress(OSError):
            _write_index(home, _read_index(home) | {hand.key: hand for hand in hands if hand.luck})


def _files_in(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        found = [entry for entry in entries if entry.name.endswith(".json")]
        yield from sorted(found, key=lambda entry: entry.name)  # Names begin with the time.


def _write_index(home: Path, rows: dict[str, Result | None]) -> None:
    numbers: dict[Variant, int] = {}
    stored = {
        key: row and (numbers.setdefault(row.variant, len(numbers)), *row[1:-1])
        for key, row in rows.items()
    }
    index = [[variant.keywords for variant in numbers], stored]
    write_atomically(home / INDEX, gzip.compress(json.dumps(index).encode(), 1))


def _read_index(home: Path) -> dict[str, Result | None]:
    """Damage shows in gzip's checksum, and means only that everything is read again."""
    try:
        keywords, rows = json.loads(gzip.decompress((home / INDEX).read_bytes()))
        variants = [Variant.of(**each) for each in keywords]
        return {key: row and _indexed(key, variants, *row) for key, row in rows.items()}
    except (OSError, EOFError, zlib.error, ValueError, TypeError, LookupError, AttributeError):
        return {}


def _indexed(key: str, variants: list[Variant], number: int, *fields: Any) -> Result:
    level, won, kind, score, luck = fields
    return Result(variants[number], level, won, kind, score, luck and HandLuck(*luck), key)


def _read(folder: str, path: str) -> Result | None:
    """None for what does not count: practice, other people's hands, unfinished ones."""
    if folder == MATCHES:
        return _of_match(versioned(read_json(path), _MATCH_FORMAT, 2))
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs as much as the read)
        content = file.read(LONGEST_HAND)
    try:
        return _of_hand(versioned(json.loads(content), FORMAT, VERSION))
    except (ValueError, LookupError, TypeError, RecursionError):
        # Not as the window writes them. The full reader either understands it, or says why not.
        return _of_hand(records.to_data(*records.read_record(path)))


def _of_hand(data: dict[str, Any]) -> Result | None:
    players, outcome = data.get("players") or (), data["outcome"]
    if outcome is None or HUMAN not in players:
        return None
    seat, winner = players.index(HUMAN), outcome["winner"]
    variant, level = _company(data, seat)
    score = GAMES[variant.game].scoring.recorded_score(outcome, seat)
    return Result(variant, level, are_allies(seat, winner, variant.partners), _kind(outcome), score)


def _of_match(data: dict[str, Any]) -> Result:
    return Result(*_company(data, 0), won=0 in field(data, "winners", list), kind=MATCH)


def _company(data: dict[str, Any], seat: int) -> tuple[Variant, str]:
    game_name, players = data.get("rules"), field(data, "players", list)
    if game_name not in tuple(GAMES) or len(players) != 4:
        raise FormatError(f'expected four "players", and "rules" from {", ".join(GAMES)}')
    variant = Variant.from_data(str(game_name), data)
    places = (1, 3) if variant.partners else (1, 2, 3)
    level, *others = (players[(seat + place) % 4] for place in places)
    alike = level in LEVELS and all(other == level for other in others)
    return variant, level if alike else OTHER


def _kind(outcome: dict[str, Any]) -> str:
    if outcome["winner"] is None:
        return "drawn"
    if outcome.get("elden"):
        return "elden"
    marks = [mark for mark, key in (("pairs", "pairs"), ("okey", "okey_finish")) if outcome[key]]
    return "_".join(marks) or "melds"
