"""This module stores finished hands and matches, and reads what each came to.

A record states its outcome, so reading a result replays nothing.
"""

import json
import os
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from okey_env import records
from okey_env.engine.rules import record_format
from okey_env.engine.rules.variant import Variant
from okey_env.engine.turns import SEATS
from okey_env.util.files.formats import FormatError, field, versioned
from okey_env.util.files.reading import read_json, read_json_lines
from play.games import GAMES
from play.session.hand_session import AnySession
from play.session.hand_state import HUMAN
from play.storage.folder import Folder
from play.storage.formats import MATCH_RESULT_FORMAT, MATCH_RESULT_VERSION
from play.storage.luck import HandLuck
from play.storage.settings import LEVELS
from play.table.scene import are_allies

RECORDS_FOLDER = "records"
MATCHES_FOLDER = "matches"
MATCH_KIND = "match"
OTHER_LEVEL = "other"  # The opponents were of mixed levels, or were not built-in levels.

# A record's name starts with the time of its deal in UTC, or with a daily deal's local date.
_DATED_NAME = re.compile(r"(?P<day>\d{8})-(?P<time>\d{6})?")
_MAX_PLAUSIBLE_HAND_SECONDS = 2 * 24 * 60 * 60


class Result(NamedTuple):
    """What a hand or a match came to, from the player's side."""

    variant: Variant
    level: str  # The opponents' common level, or `OTHER_LEVEL`.
    won: bool
    kind: str  # How the hand ended, or `MATCH_KIND`.
    finished_at: float  # In seconds since the epoch.
    score: int | None = None  # Only in a game whose hands score for every seat.
    luck: HandLuck | None = None  # None until the hand has been judged.
    index_key: str = ""  # The name, size and time of the result's file.


def record_file(record_name: str) -> str:
    return f"{RECORDS_FOLDER}/{record_name}.json"


def write_results(folder: Folder, session: AnySession) -> None:
    """Store the session's hand and match if they are over. A result is never replaced."""
    finished = {"finished": datetime.now(UTC).isoformat()}
    if session.game.outcome is not None:
        record = records.to_data(session.game, session.players())
        folder.write_once(record_file(session.record_name), record | finished)
    match = session.match
    if match is not None and match.over:
        match_result = {
            "format": MATCH_RESULT_FORMAT,
            "version": MATCH_RESULT_VERSION,
            "rules": session.game_name,
            **match.variant.to_data(),
            "players": [HUMAN, *session.opponents],
            "scores": list(match.scores),
            "winners": list(match.winners),
        }
        folder.write_once(f"{MATCHES_FOLDER}/{session.record_name}.json", match_result | finished)


def has_unwritten_results(folder: Folder) -> bool:
    return any(name.startswith((RECORDS_FOLDER, MATCHES_FOLDER)) for name in folder.waiting)


def read_match_result(file: os.DirEntry[str]) -> Result:
    """Read a finished match. Version 1 needs no upgrade: it is version 2 without house rules."""
    data = versioned(read_json(file.path), MATCH_RESULT_FORMAT, MATCH_RESULT_VERSION)
    variant = _variant_of(data)
    level = _opponents_level(data, seat=0, partners=variant.partners)
    won = 0 in field(data, "winners", list)
    return Result(variant, level, won, MATCH_KIND, _finish_time(data, file))


def read_hand_result(file: os.DirEntry[str]) -> Result | None:
    """Read a record. Return None for practice, an unfinished hand or someone else's hand."""
    # Making a `Path` would cost as much as reading the file.
    with open(file.path, "rb", buffering=0) as stream:  # noqa: PTH123
        content = stream.read(record_format.MAX_RECORD_CHARS)
    try:
        data = versioned(json.loads(content), record_format.FORMAT, record_format.VERSION)
        return _hand_result(data, file)
    except (ValueError, LookupError, TypeError, RecursionError):
        # The file is not as the window writes it. The full reader understands it or says why not.
        replayed = records.to_data(*records.read_record(file.path))
        [(_, stored)] = read_json_lines(file.path)
        return _hand_result(replayed | {"finished": stored.get("finished")}, file)


def _hand_result(record: dict[str, Any], file: os.DirEntry[str]) -> Result | None:
    players = record.get("players") or ()
    outcome = record["outcome"]
    if outcome is None or HUMAN not in players:
        return None
    seat = players.index(HUMAN)
    variant = _variant_of(record)
    return Result(
        variant,
        level=_opponents_level(record, seat, variant.partners),
        won=are_allies(seat, outcome["winner"], variant.partners),
        kind=_kind_of_ending(outcome),
        finished_at=_finish_time(record, file),
        score=GAMES[variant.game].scoring.recorded_score(outcome, seat),
    )


def _variant_of(data: dict[str, Any]) -> Variant:
    game_name = data.get("rules")
    if not isinstance(game_name, str) or game_name not in GAMES:
        raise FormatError(f'"rules" must be one of {", ".join(GAMES)}')
    return Variant.from_data(game_name, data)


def _opponents_level(data: dict[str, Any], seat: int, partners: bool) -> str:
    """Return the level that all of a seat's opponents share, or `OTHER_LEVEL`."""
    players = field(data, "players", list)
    if len(players) != SEATS:
        raise FormatError('"players" must be four names')
    opponents_chairs = (1, 3) if partners else (1, 2, 3)
    first, *others = (players[(seat + chair) % SEATS] for chair in opponents_chairs)
    if first in LEVELS and all(other == first for other in others):
        return str(first)
    return OTHER_LEVEL


def _kind_of_ending(outcome: dict[str, Any]) -> str:
    if outcome["winner"] is None:
        return "drawn"
    if outcome.get("elden"):
        return "elden"
    if outcome["pairs"]:
        return "pairs_okey" if outcome["okey_finish"] else "pairs"
    return "okey" if outcome["okey_finish"] else "melds"


def _finish_time(data: dict[str, Any], file: os.DirEntry[str]) -> float:
    """Return when a hand or match ended.

    A result without a "finished" field does not say. Its file was written at the end, but copying
    a folder can change a file's time. So that time is believed only if it is near the time of the
    deal, which is in the file's name.
    """
    if isinstance(data.get("finished"), str):
        with suppress(ValueError, OverflowError, OSError):
            return datetime.fromisoformat(data["finished"]).timestamp()
    written_at = file.stat().st_mtime
    dealt_at = _time_in_name(file.name)
    if dealt_at is None or abs(written_at - dealt_at) <= _MAX_PLAUSIBLE_HAND_SECONDS:
        return written_at
    return dealt_at


def _time_in_name(name: str) -> float | None:
    dated = _DATED_NAME.match(name)
    if dated is None:
        return None
    text = f"{dated['day']}T{dated['time']}Z" if dated["time"] else dated["day"]
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
