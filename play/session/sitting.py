"""One hand of either game as the player sits through it: their rack, their turn, the match."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from okey_env import DRAW, TAKE, IllegalMoveError, TileError, files, records
from okey_env.files import FormatError
from okey_env.rules.game import AnyGame
from okey_env.rules.match import AnyMatch, BaseMatch
from play.session.bots import STAND_IN, BotFailedError, BotTurns, pause_after
from play.table.arranging import arranged, by_colour
from play.table.melds import Way
from play.table.rack import Piece, Rack
from play.table.spread import Spread
from play.table.views import SeatView
from play.wording import Message

HUMAN, PRACTISING = "human", "human (practice)"
_PICKED_UP = ("take",)
_KNOWN_BETWEEN_MOVES = ("_ahead", "moves", "view", "over", "scoreboard", "ended", "_allowed")


class RefusedError(Exception):
    """Something that the player may not do now."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.message = Message(key, **values)


def _new_name() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}"


@dataclass
class Sitting:
    """A take and table moves can be taken back, so they reach `game` only with the discard."""

    game: AnyGame
    seat: int
    rack: Rack
    opponents: tuple[str, ...]  # Agent specs for chairs 1 to 3.
    match: AnyMatch | None = None  # The player is its player 0, so its players are chairs.
    practice: bool = False  # The player has seen these tiles before.
    name: str = field(default_factory=_new_name)  # Of its record, which is thus written only once.
    pending: tuple[str, ...] = ()
    racks: dict[int, Rack] = field(default_factory=dict)  # As it stood before each own move.
    newest: Piece | None = None  # Drawn or taken in this turn.
    spare: Piece | None = None  # What the player chose to finish with.

    @classmethod
    def begin(
        cls, game: AnyGame | AnyMatch, opponents: tuple[str, ...], seat: int = 0
    ) -> "Sitting":
        if isinstance(game, BaseMatch):
            return replace(cls.begin(game.game, opponents, game.seat_of(0)), match=game)
        return cls(game, seat, by_colour(game.view(seat)), opponents)

    def again_from(self, position: AnyGame) -> "Sitting":
        """Practice from a position of this hand, with the rack as the player had it then."""
        again = replace(Sitting.begin(position, self.opponents, self.seat), practice=True)
        made = len(position.transcript)
        again.racks = {move: rack for move, rack in self.racks.items() if move < made}
        next_own = min((move for move in self.racks if move >= made), default=made)
        again._stand_as(self.racks.get(next_own))
        return again

    @property
    def rules(self) -> str:
        return self.game.rules

    @cached_property
    def _ahead(self) -> AnyGame:
        """The game with the pending moves made."""
        if not self.pending:
            return self.game
        game = self.game.clone()
        if self.pending != _PICKED_UP or TAKE in game.legal_actions:
            for move in self.pending:
                game.play(move)
        return game

    @cached_property
    def view(self) -> SeatView:
        view: SeatView = self._ahead.view(self.seat)
        return view

    @cached_property
    def moves(self) -> tuple[str, ...]:
        return (*self.game.transcript, *self.pending)

    @cached_property
    def scoreboard(self) -> Sequence[Any]:
        """The match's hands so far, this one last. A single hand has none."""
        return self.match.hands if self.match else ()

    @cached_property
    def over(self) -> bool:
        return self.game.outcome is not None or (self.match is not None and self.match.over)

    @cached_property
    def ended(self) -> AnyGame:
        """The whole game. Screens may see it only once no tile is a secret any more."""
        if not self.over:
            raise RuntimeError("the hand is still being played")
        return self.game

    def spread(self) -> Spread:
        """All that the player sees on the table."""
        if self.over:
            return Spread.open(self.ended, self.seat, self.rack, self.spare)
        return Spread(self.view, self.rack, lifted=self.trying)

    @property
    def resumable(self) -> bool:
        return not (self.over if self.match is None else self.match.over)

    @property
    def under_way(self) -> bool:
        """There is play to lose, in this hand or in the match's earlier ones."""
        return self.resumable and (bool(self.moves) or len(self.scoreboard) > 1)

    @property
    def won(self) -> bool:
        """The player or their partner has finished."""
        outcome = self.game.outcome
        if outcome is None or outcome.winner is None:
            return False
        return outcome.winner in (self.seat, (self.seat + 2 * self.game.partners) % 4)

    @property
    def mover(self) -> int | None:
        """The chair whose turn it is."""
        return None if self.over else (self.game.seat - self.seat) % 4

    @property
    def may_draw(self) -> bool:
        return self.mover == 0 and not self.pending and DRAW in self.view.legal_actions

    @property
    def may_discard(self) -> bool:
        return self.mover == 0 and not self.may_draw

    @property
    def may_put_back(self) -> bool:
        return self.pending == _PICKED_UP

    @property
    def trying(self) -> bool:
        """The tile picked up is one that the rules of 101 will not let the player keep."""
        return self.may_put_back and DRAW in self.view.legal_actions

    @property
    def hand(self) -> tuple[str, ...]:
        lifted = self.view.piles[self.seat - 1][-1:] if self.trying else ()
        return (*self.view.hand, *lifted)

    @property
    def picked_up(self) -> Piece | None:
        """The tile that may be put back."""
        if not self.may_put_back:
            return None
        tile = self.game.transcript[-1]
        known = self.newest and self.newest.tile == tile and self.newest in self.rack.slots
        return self.newest if known else self.rack.piece(tile)

    def require_turn(self, *, to_draw: bool | None = None) -> None:
        if self.mover != 0:
            raise RefusedError("hand_over" if self.over else "not_your_turn")
        if to_draw and self.may_put_back:
            raise RefusedError("put_back_first")
        if to_draw is not None and to_draw != self.may_draw:
            raise RefusedError("discard_first" if to_draw else "draw_first", tiles=len(self.hand))

    def let_bots_play(self, turns: BotTurns, now: float, seconds: float) -> bool:
        """True if one has moved. Raises `BotFailedError` after seating the stand-in."""
        if not (chair := self.mover):
            return False
        seated = self.opponents
        try:
            move = turns.poll(seated[chair - 1], self.game, now, pause_after(self.view, seconds))
        except BotFailedError:
            self.opponents = (*seated[: chair - 1], STAND_IN, *seated[chair:])
            raise
        if move is not None:
            self.game.play(move)
            self._now_pending(())
        return move is not None

    def pick_up(self, *, from_pile: bool, slot: int | None = None) -> None:
        self.require_turn(to_draw=True)
        self.racks[len(self.moves)] = self.rack
        if not from_pile:
            self.game.play(DRAW)
        self._now_pending(_PICKED_UP if from_pile else ())
        self._receive(slot)

    def put_back(self) -> None:
        if (piece := self.picked_up) is None:
            raise RefusedError("nothing_to_undo")
        self.rack, self.newest = self.rack.without(piece), None
        self._now_pending(())

    def take_back(self) -> None:
        """Undo this turn's table moves or, when there are none, the take."""
        kept = _PICKED_UP if self.pending[:1] == _PICKED_UP else ()
        if self.pending == kept:
            self.put_back()
        else:
            self._now_pending(kept)
            self._stand_as(self.racks.get(len(self.moves)))

    def _after(self, move: str) -> AnyGame:
        trial = self.game.clone()
        for text in (*self.pending, move):
            trial.play(text)
        return trial

    @cached_property
    def _allowed(self) -> dict[str, bool]:
        return {}

    def allows(self, move: str) -> bool:
        """Whether the rules would let the player make this move now."""
        if move not in self._allowed:
            self._allowed[move] = False
            with suppress(IllegalMoveError):
                self._allowed[move] = self.may_discard and bool(self._after(move))
        return self._allowed[move]

    def play(self, move: str, pieces: Sequence[Piece] = (), *, ends_turn: bool = False) -> None:
        """One of the player's moves after the draw. `pieces` leave the rack with it."""
        self.require_turn(to_draw=False)
        try:
            trial = self._after(move)
        except IllegalMoveError as error:
            raise RefusedError("refused", reason=error) from None
        self.racks[len(self.moves)] = self.rack
        slots = [self.rack.slot_of(piece) for piece in pieces]
        for piece in pieces:
            self.rack = self.rack.without(piece)
        pending = (*self.pending, move)
        if ends_turn or trial.outcome is not None:
            for text in pending:
                self.game.play(text)
            pending, self.newest = (), None
        self._now_pending(pending)
        self._receive(min(slots, default=None))  # A swap brings an okey.

    def sort(self, way: Way) -> None:
        self.rack = self.rack.copying(arranged(self.view, way, self.hand))

    def _now_pending(self, moves: tuple[str, ...]) -> None:
        """What every frame asks for is worked out only once between moves."""
        self.pending = moves
        for known in _KNOWN_BETWEEN_MOVES:
            vars(self).pop(known, None)

    def _receive(self, slot: int | None) -> None:
        for tile in Counter(self.hand) - Counter(filter(None, self.rack.tiles)):
            self.newest = self.rack.new_piece(tile)
            self.rack = self.rack.with_piece(self.newest, slot)

    def _holds_the_hand(self, rack: Rack) -> bool:
        return sorted(filter(None, rack.tiles)) == sorted(self.hand)

    def _stand_as(self, rack: Rack | None) -> None:
        fits = rack is not None and self._holds_the_hand(rack)
        self.rack = rack if rack and fits else arranged(self.view, hand=self.hand)

    def players(self) -> list[str]:
        """Who sits at each seat, as a record names them."""
        by_chair = [PRACTISING if self.practice else HUMAN, *self.opponents]
        return [by_chair[(seat - self.seat) % 4][-records.LONGEST_NAME :] for seat in range(4)]

    def table_data(self) -> dict[str, Any]:
        """What a save holds beside the game."""
        earlier = [[move, rack.tiles] for move, rack in self.racks.items()]
        return {"rack": self.rack.tiles, "pending": list(self.pending), "earlier_racks": earlier}

    def restore(self, data: Mapping[str, Any]) -> None:
        """Take over `table_data`, checking all of it. Raises `FormatError`."""
        data = {"pending": [], "earlier_racks": [], **data}
        self._restore_pending(files.field(data, "pending", list))
        self.rack = self._read_rack("rack", files.field(data, "rack", list))
        if not self._holds_the_hand(self.rack):
            raise FormatError(f'"rack" must be {len(self.rack.slots)} slots that hold the hand')
        for entry in files.field(data, "earlier_racks", list):
            if not (isinstance(entry, list) and len(entry) == 2 and type(entry[0]) is int):
                raise FormatError('"earlier_racks" must be pairs of a move\'s number and a rack')
            self.racks[entry[0]] = self._read_rack("earlier_racks", entry[1])

    def _restore_pending(self, moves: list[Any]) -> None:
        takes = moves[:1] == ["take"]
        laid = all(str(move).startswith(("lay ", "add ", "swap ")) for move in moves[takes:])
        try:
            if moves and not (laid and self.mover == 0 and takes == self.may_draw):
                raise IllegalMoveError("they are not the player's to make")
            self._now_pending(tuple(moves))
            if self._ahead.outcome is not None and moves:
                raise IllegalMoveError("they end the hand")
        except (IllegalMoveError, TileError) as error:
            raise FormatError(f'"pending" must be moves of this turn: {error}') from None

    def _read_rack(self, name: str, tiles: object) -> Rack:
        slots = len(self.rack.slots)
        fits = isinstance(tiles, list) and len(tiles) == slots
        if not (isinstance(tiles, list) and fits and all(_is_slot(tile) for tile in tiles)):
            raise FormatError(f'"{name}" must be {slots} slots, each a tile or null')
        return Rack.of(tiles)


def _is_slot(tile: object) -> bool:
    return tile is None or (isinstance(tile, str) and bool(tile))
