"""`Save` is a game in progress, with its conversion to and from the `okey-save` format."""

import re
from datetime import date
from typing import Any, NamedTuple

from okey_env import IllegalMoveError, TileError, records
from okey_env.engine.rules.match import AnyMatch
from okey_env.engine.rules.variant import GAME_NAMES
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError, field, versioned
from play.games import begin
from play.session.hand_session import AnySession
from play.storage.formats import SAVE_FORMAT, SAVE_VERSION
from play.table.rack import Rack

_RECORD_NAME = re.compile(r"[0-9A-Za-z-]{1,64}")  # It becomes a file's name, so it holds no path.


class Save(NamedTuple):
    """The hand on the table, and any game that waits behind a practice hand or a daily deal."""

    session: AnySession
    suspended: AnySession | None = None

    @property
    def main_session(self) -> AnySession:
        """The player's own game, whether it is on the table or waiting."""
        return self.suspended or self.session

    def to_data(self) -> dict[str, Any]:
        data = {"format": SAVE_FORMAT, "version": SAVE_VERSION, **_session_data(self.main_session)}
        if self.suspended and not self.session.over:
            data["practising"] = _session_data(self.session)
        return data

    @classmethod
    def from_data(cls, stored: object) -> "Save":
        """Replay a save of any version, checking all of it. Raises `FormatError`."""
        data = _upgraded(versioned(stored, SAVE_FORMAT, SAVE_VERSION))
        main_session = _read_session(data)
        side_hand = field(data, "practising", dict, optional=True)
        if side_hand is None:
            return cls(main_session)
        return cls(_read_session(side_hand), suspended=main_session)


def _upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """Return a save as the newest version has it. Version 1 may lack two of a session's lists."""
    if data["version"] == SAVE_VERSION:
        return data
    defaults: dict[str, Any] = {"pending": [], "earlier_racks": []}
    upgraded = defaults | data
    if isinstance(data.get("practising"), dict):
        upgraded["practising"] = defaults | data["practising"]
    return upgraded


def _session_data(session: AnySession) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": session.record_name,
        "opponents": list(session.opponents),
        "practice": session.practice,
        "rack": session.rack.tiles,
        "pending": list(session.pending),
        "earlier_racks": [[number, rack.tiles] for number, rack in session.earlier_racks.items()],
    }
    if session.day:
        data["day"] = session.day.isoformat()
    if session.match is not None:
        data["match"] = session.match.to_data()
    else:
        data["seat"] = session.seat
        data["hand"] = records.to_data(session.game)
    return data


def _read_session(data: dict[str, Any]) -> AnySession:
    opponents = tuple(field(data, "opponents", list))
    if len(opponents) != SEATS - 1 or not all(isinstance(spec, str) for spec in opponents):
        raise FormatError('"opponents" must be three names')
    if "match" in data:
        session = begin(_read_match(field(data, "match", dict)), opponents)
    else:
        seat = field(data, "seat", int)
        if seat not in range(SEATS):
            raise FormatError('"seat" must be from 0 to 3')
        session = begin(records.from_data(data.get("hand")).game, opponents, seat)
    session.record_name = field(data, "name", str)
    if not _RECORD_NAME.fullmatch(session.record_name):
        raise FormatError('"name" must be letters, digits and dashes')
    session.practice = field(data, "practice", bool)
    session.day = _read_day(field(data, "day", str, optional=True))
    try:
        _restore_pending_moves(session, tuple(field(data, "pending", list)))
    except (IllegalMoveError, TileError) as error:
        raise FormatError(f'"pending" must be moves of this turn: {error}') from None
    _restore_racks(session, data)
    return session


def _read_match(data: dict[str, Any]) -> AnyMatch:
    game_name = data.get("rules", "classic")  # Version 1 of `okey-match` names no game.
    if game_name not in GAME_NAMES:
        raise FormatError(
            f"the match's rules are {short_repr(game_name)}, which this Okey does not play"
        )
    return get_ruleset(game_name).match_class.from_data(data)


def _read_day(text: str | None) -> date | None:
    if text is None:
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise FormatError(f'"day" must be a date, not {short_repr(text)}') from None


def _restore_pending_moves(session: AnySession, moves: tuple[Any, ...]) -> None:
    """Make the stored moves that the player can still take back. Raises `IllegalMoveError`."""
    if not moves:
        return
    # A draw cannot be taken back, so pending moves start with a take exactly if no tile was drawn.
    fits_the_turn = session.chair_to_move == 0 and (moves[0] == "take") == session.may_draw
    if not (fits_the_turn and all(isinstance(move, str) for move in moves)):
        raise IllegalMoveError("they are not the player's to make")
    earlier_events = len(session.view.history)
    session.set_pending(moves)
    has_discarded = any(event.kind == "discard" for event in session.view.history[earlier_events:])
    if has_discarded or session.position.game_with_pending.outcome is not None:
        raise IllegalMoveError("they end the turn")


def _restore_racks(session: AnySession, data: dict[str, Any]) -> None:
    slot_count = len(session.rack.slots)
    session.rack = _read_rack("rack", field(data, "rack", list), slot_count)
    if not session.matches_hand(session.rack):
        raise FormatError(f'"rack" must be {slot_count} slots that hold the hand')
    for entry in field(data, "earlier_racks", list):
        if not (isinstance(entry, list) and len(entry) == 2 and type(entry[0]) is int):
            raise FormatError('"earlier_racks" must be pairs of a move\'s number and a rack')
        move_number, tiles = entry
        session.earlier_racks[move_number] = _read_rack("earlier_racks", tiles, slot_count)


def _read_rack(member: str, tiles: object, slot_count: int) -> Rack:
    if not (isinstance(tiles, list) and len(tiles) == slot_count and all(map(_is_slot, tiles))):
        raise FormatError(f'"{member}" must be {slot_count} slots, each a tile or null')
    return Rack.of(tiles)


def _is_slot(tile: object) -> bool:
    return tile is None or (isinstance(tile, str) and tile != "")
