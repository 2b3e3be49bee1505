"""One hand as the player sits through it: the game, their rack, and the match around it."""

import re
import secrets
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from okey_env import DECLARE, DRAW, TAKE, Game, Match, View, files, records
from okey_env.files import FormatError
from okey_env.rules.classic.match import HandScore
from play.table.arranging import Way, analysed, arranged, by_colour
from play.table.rack import SLOTS, Piece, Rack
from play.wording import Message

FORMAT = "okey-save"
HUMAN, PRACTISING = "human", "human (practice)"
_NAME = re.compile(r"[0-9A-Za-z-]{1,64}")


class RefusedError(Exception):
    """Something that the player may not do now."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.message = Message(key, **values)


def _new_name() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}"


@dataclass
class Sitting:
    game: Game
    seat: int
    rack: Rack
    opponents: tuple[str, ...]  # Agent specs for chairs 1 to 3.
    match: Match | None = None  # The player is its player 0, so its players are chairs.
    practice: bool = False  # The player has seen these tiles before.
    name: str = field(default_factory=_new_name)  # Of its record, which is thus written only once.

    @classmethod
    def begin(cls, game: Game | Match, opponents: tuple[str, ...], seat: int = 0) -> "Sitting":
        if isinstance(game, Match):
            return replace(cls.begin(game.game, opponents, game.seat_of(0)), match=game)
        return cls(game, seat, by_colour(game.view(seat)), opponents)

    def play(self, action: int) -> None:
        """Anyone's move. What every frame asks for is worked out only once between moves."""
        self.game.play(action)
        for known in ("view", "over", "scoreboard"):
            vars(self).pop(known, None)

    @cached_property
    def scoreboard(self) -> tuple[HandScore, ...]:
        """The match's hands so far, this one last. A single hand has none."""
        return self.match.hands if self.match else ()

    @cached_property
    def view(self) -> View:
        return self.game.view(self.seat)

    @cached_property
    def over(self) -> bool:
        return self.game.outcome is not None or (self.match is not None and self.match.over)

    @property
    def resumable(self) -> bool:
        return not (self.over if self.match is None else self.match.over)

    @property
    def under_way(self) -> bool:
        """There is play to lose, in this hand or in the match's earlier ones."""
        return self.resumable and (bool(self.game.moves) or len(self.scoreboard) > 1)

    @property
    def mover(self) -> int | None:
        """The chair whose turn it is."""
        return None if self.over else (self.game.seat - self.seat) % 4

    @property
    def may_draw(self) -> bool:
        return self.mover == 0 and DRAW in self.view.legal_actions

    @property
    def may_discard(self) -> bool:
        return self.mover == 0 and not self.may_draw

    @property
    def may_finish(self) -> bool:
        return self.mover == 0 and DECLARE in self.view.legal_actions

    def require_turn(self, *, to_draw: bool | None = None) -> None:
        if self.mover != 0:
            raise RefusedError("hand_over" if self.over else "not_your_turn")
        if to_draw is not None and to_draw != self.may_draw:
            raise RefusedError("discard_first" if to_draw else "draw_first")

    def pick_up(self, *, from_pile: bool, slot: int | None = None) -> Piece:
        self.require_turn(to_draw=True)
        before = self.view.hand
        self.play(TAKE if from_pile else DRAW)
        hand = self.view.hand
        piece = self.rack.new_piece(next(t for t in hand if hand.count(t) > before.count(t)))
        self.rack = self.rack.with_piece(piece, slot)
        return piece

    def discard(self, piece: Piece) -> None:
        self.require_turn(to_draw=False)
        self.play(self.view.discard_action(piece.tile))
        self.rack = self.rack.without(piece)

    def finish(self) -> None:
        self.require_turn(to_draw=False)
        if not self.may_finish:
            raise RefusedError("not_finished", distance=analysed(self.view).distance)
        self.play(DECLARE)

    def sort(self, way: Way) -> None:
        self.rack = self.rack.copying(arranged(self.view, way))

    def players(self) -> list[str]:
        """Who sits at each seat, as a record names them."""
        by_chair = [PRACTISING if self.practice else HUMAN, *self.opponents]
        return [by_chair[(seat - self.seat) % 4][-records.LONGEST_NAME :] for seat in range(4)]

    def to_data(self) -> dict[str, Any]:
        data = {"format": FORMAT, "version": 1, "name": self.name, "rack": self.rack.tiles}
        data |= {"opponents": list(self.opponents), "practice": self.practice}
        if self.match is not None:
            return data | {"match": self.match.to_data()}
        return data | {"seat": self.seat, "hand": records.to_data(self.game)}

    @classmethod
    def from_data(cls, stored: object) -> "Sitting":
        """Replay a save, checking all of it. Raises `FormatError`."""
        data = files.versioned(stored, FORMAT)
        opponents = tuple(files.field(data, "opponents", list))
        if len(opponents) != 3 or not all(isinstance(spec, str) for spec in opponents):
            raise FormatError('"opponents" must be three names')
        if "match" in data:
            sitting = cls.begin(Match.from_data(data["match"]), opponents)
        elif (seat := files.field(data, "seat", int)) in range(4):
            sitting = cls.begin(records.from_data(data.get("hand")).game, opponents, seat)
        else:
            raise FormatError('"seat" must be from 0 to 3')
        tiles = files.field(data, "rack", list)
        held = [tile for tile in tiles if tile is not None]
        if len(tiles) != SLOTS or sorted(held, key=str) != sorted(sitting.view.hand):
            raise FormatError(f'"rack" must be {SLOTS} slots that hold the player\'s hand')
        name = files.field(data, "name", str)
        if not _NAME.fullmatch(name):
            raise FormatError('"name" must be letters, digits and dashes')
        practice = files.field(data, "practice", bool)
        return replace(sitting, rack=Rack.of(tiles), practice=practice, name=name)
