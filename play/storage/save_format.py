"""A save's stored form. Members that later versions of Okey added are optional."""

import re
from datetime import date
from typing import Any, NamedTuple

from okey_env import IllegalMoveError, TileError, records
from okey_env.errors import brief
from okey_env.files import FormatError, field, versioned
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import GAME_NAMES, Variant
from play.games import begin
from play.session.hand_session import AnySession
from play.table.rack import Rack

FORMAT = "okey-save"
VERSION = 2  # Only with house rules.
_NAME = re.compile(r"[0-9A-Za-z-]{1,64}")


class Save(NamedTuple):
    session: AnySession
    parked: AnySession | None = None  # The game that waits while a hand is played aside.

    @property
    def main(self) -> AnySession:
        return self.parked or self.session

    def to_data(self) -> dict[str, Any]:
        house_rules = any(each.game.variant.house_rules for each in filter(None, self))
        data = {
            "format": FORMAT,
            "version": VERSION if house_rules else 1,
            **_session_data(self.main),
        }
        if self.parked and not self.session.over:
            data["practising"] = _session_data(self.session)
        return data

    @classmethod
    def from_data(cls, stored: object) -> "Save":
        """Replay a save, checking all of it. Raises `FormatError`."""
        data = versioned(stored, FORMAT, VERSION)
        main, practised = _read_session(data), field(data, "practising", dict, optional=True)
        return cls(main) if practised is None else cls(_read_session(practised), main)


def _session_data(session: AnySession) -> dict[str, Any]:
    data: dict[str, Any] = {"name": session.name, "opponents": list(session.opponents)}
    data |= {
        "practice": session.practice,
        "rack": session.rack.tiles,
        "pending": [*session.pending],
    }
    data["earlier_racks"] = [[move, rack.tiles] for move, rack in session.racks.items()]
    if session.day:
        data["day"] = session.day.isoformat()
    if session.match is not None:
        return data | {"match": session.match.to_data()}
    return data | {"seat": session.seat, "hand": records.to_data(session.game)}


def _read_session(data: dict[str, Any]) -> AnySession:
    opponents = tuple(field(data, "opponents", list))
    if len(opponents) != 3 or not all(isinstance(spec, str) for spec in opponents):
        raise FormatError('"opponents" must be three names')
    if "match" in data:
        match = field(data, "match", dict)
        game_name = match.get("rules", Variant.game)
        if game_name not in GAME_NAMES:
            raise FormatError(
                f"the match's rules are {brief(game_name)}, which this Okey does not play"
            )
        session = begin(get_ruleset(game_name).match_class.from_data(match), opponents)
    elif (seat := field(data, "seat", int)) in range(4):
        session = begin(records.from_data(data.get("hand")).game, opponents, seat)
    else:
        raise FormatError('"seat" must be from 0 to 3')
    session.name, session.practice = field(data, "name", str), field(data, "practice", bool)
    if not _NAME.fullmatch(session.name):
        raise FormatError('"name" must be letters, digits and dashes')
    if (day := field(data, "day", str, optional=True)) is not None:
        try:
            session.day = date.fromisoformat(day)
        except ValueError:
            raise FormatError(f'"day" must be a date, not {brief(day)}') from None
    _restore(session, {"pending": [], "earlier_racks": [], **data})
    return session


def _restore(session: AnySession, data: dict[str, Any]) -> None:
    try:
        _restore_pending(session, tuple(field(data, "pending", list)))
    except (IllegalMoveError, TileError) as error:
        raise FormatError(f'"pending" must be moves of this turn: {error}') from None
    slots = len(session.rack.slots)
    session.rack = _read_rack("rack", field(data, "rack", list), slots)
    if not session.holds_the_hand(session.rack):
        raise FormatError(f'"rack" must be {slots} slots that hold the hand')
    for entry in field(data, "earlier_racks", list):
        if not (isinstance(entry, list) and len(entry) == 2 and type(entry[0]) is int):
            raise FormatError('"earlier_racks" must be pairs of a move\'s number and a rack')
        session.racks[entry[0]] = _read_rack("earlier_racks", entry[1], slots)


def _restore_pending(session: AnySession, moves: tuple[Any, ...]) -> None:
    if not moves:
        return
    own = session.mover == 0 and (moves[0] == "take") == session.may_draw
    if not (own and all(isinstance(move, str) for move in moves)):
        raise IllegalMoveError("they are not the player's to make")
    made = len(session.view.history)
    session.set_pending(moves)
    kinds = {event.kind for event in session.view.history[made:]}
    if "discard" in kinds or session.position.ahead.outcome is not None:
        raise IllegalMoveError("they end the turn")


def _read_rack(name: str, tiles: object, slots: int) -> Rack:
    if not (isinstance(tiles, list) and len(tiles) == slots and all(map(_is_slot, tiles))):
        raise FormatError(f'"{name}" must be {slots} slots, each a tile or null')
    return Rack.of(tiles)


def _is_slot(tile: object) -> bool:
    return tile is None or (isinstance(tile, str) and bool(tile))
