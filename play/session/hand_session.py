"""`HandSession`: one hand as the player has it, with their rack, their turn and the match."""

import secrets
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, ClassVar, Generic, Self, TypeVar

from okey_env import DRAW, IllegalMoveError, records
from okey_env.rules.game import AnyGame
from okey_env.rules.match import AnyMatch
from play.buttons import Button
from play.geometry import Point
from play.session.bots import STAND_IN, BotFailedError, BotTurns, pause_after
from play.session.moves import Guide, News, Question, RefusedError, Spot
from play.session.position import PICKED_UP, Position
from play.table.layout import SOURCE_PILE
from play.table.rack import Mark, Piece, Rack
from play.table.scene import are_allies
from play.table.spacing import drop_group, drop_tile
from play.table.table_rules import FORMS, Form, TableRules
from play.table.tableau import Tableau
from play.table.views import SeatView
from play.wording import Words

HUMAN, PRACTISING = "human", "human (practice)"
ItsView = TypeVar("ItsView", bound=SeatView)


def _new_name() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}"


@dataclass(eq=False)
class HandSession(ABC, Generic[ItsView]):
    """A take and table moves can be taken back, so they reach `game` only with the discard.

    Each game's subclass answers the methods at the end. Moves raise `RefusedError`.
    """

    table: ClassVar[TableRules]

    game: AnyGame
    seat: int
    opponents: tuple[str, ...]  # Agent specs for chairs 1 to 3.
    match: AnyMatch | None = None  # The player is its player 0, so its players are chairs.
    practice: bool = False  # The player has seen these tiles before.
    day: date | None = None  # It is the deal of this day.
    name: str = field(default_factory=_new_name)  # Of its record, which is thus written only once.
    racks: dict[int, Rack] = field(default_factory=dict)  # As it stood before each own move.
    newest: Piece | None = None  # Drawn or taken in this turn.
    spare: Piece | None = None  # What the player chose to finish with.
    face_up: frozenset[Piece] = frozenset()  # Okeys that the player has turned over.
    vet: Callable[[str], None] = lambda move: None  # It may refuse a move that the rules allow.

    def __post_init__(self) -> None:
        self.set_pending(())
        self.rack = self.table.by_colour(self.view)
        self._sorts: list[tuple[Rack, Rack]] = []  # The rack before and after each.

    def again_from(self, position: AnyGame) -> Self:
        """Practice from a position of this hand, with the rack as the player had it then."""
        again = type(self)(position, self.seat, self.opponents, practice=True)
        made = len(position.transcript)
        again.racks = {move: rack for move, rack in self.racks.items() if move < made}
        next_own = min((move for move in self.racks if move >= made), default=made)
        again._stand_as(self.racks.get(next_own))
        return again

    def set_pending(self, moves: tuple[str, ...]) -> None:
        self.position = Position(self.game, self.match, self.seat, moves)

    @property
    def game_name(self) -> str:
        return self.game.rules

    @property
    def pending(self) -> tuple[str, ...]:
        return self.position.pending

    @property
    def view(self) -> ItsView:
        view: ItsView = self.position.view
        return view

    @property
    def moves(self) -> tuple[str, ...]:
        return self.position.moves

    @property
    def scoreboard(self) -> Sequence[Any]:
        return self.position.scoreboard

    @property
    def over(self) -> bool:
        return self.position.over

    @property
    def mover(self) -> int | None:
        return self.position.mover

    @property
    def may_draw(self) -> bool:
        return self.position.may_draw

    @property
    def may_discard(self) -> bool:
        return self.mover == 0 and not self.may_draw

    @property
    def may_put_back(self) -> bool:
        return self.pending == PICKED_UP

    @property
    def may_unsort(self) -> bool:
        return bool(self._sorts) and self._sorts[-1][1] == self.rack

    @property
    def ended(self) -> AnyGame:
        """The whole game. Screens may see it only once no tile is a secret any more."""
        if not self.over:
            raise RuntimeError("the hand is still being played")
        return self.game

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
        return outcome is not None and are_allies(self.seat, outcome.winner, self.game.partners)

    @property
    def hand(self) -> tuple[str, ...]:
        lifted = self.view.piles[self.seat - 1][-1:] if self.position.trying else ()
        return (*self.view.hand, *lifted)

    @property
    def picked_up(self) -> Piece | None:
        """The tile that may be put back."""
        if not self.may_put_back:
            return None
        tile = self.moves[-2]
        known = self.newest and self.newest.tile == tile and self.newest in self.rack.slots
        return self.newest if known else self.rack.piece(tile)

    def players(self) -> list[str]:
        """Who sits at each seat, as a record names them."""
        by_chair = [PRACTISING if self.practice else HUMAN, *self.opponents]
        return [by_chair[(seat - self.seat) % 4][-records.LONGEST_NAME :] for seat in range(4)]

    def tableau(self) -> Tableau:
        """All that the player sees on the table."""
        if self.over:
            shown = Tableau.open(self.table, self.ended, self.seat, self.rack, self.spare)
        else:
            shown = Tableau(self.table, self.view, self.rack, lifted=self.position.trying)
        return shown._replace(face_up=self.face_up)

    def marks(self, rack: Rack) -> list[Mark]:
        return self.table.marks(rack, self.view)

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
            self.set_pending(())
        return move is not None

    def pick_up(self, *, from_pile: bool, slot: int | None = None) -> None:
        self.require_turn(to_draw=True)
        self.vet("take" if from_pile else "draw")
        self.racks[len(self.moves)] = self.rack
        if not from_pile:
            self.game.play(DRAW)
        self.set_pending(PICKED_UP if from_pile else ())
        self._receive(slot)

    def put_back(self) -> None:
        if (piece := self.picked_up) is None:
            raise RefusedError("nothing_to_undo")
        self.rack, self.newest = self.rack.without(piece), None
        self.set_pending(())

    def undo(self) -> None:
        """The last sort, table move or take, whichever came last."""
        if self.may_unsort:
            self.rack = self._sorts.pop()[0]
        elif self.pending in ((), PICKED_UP):
            self.put_back()
        else:
            self.set_pending(self.pending[:-1])
            self._stand_as(self.racks.get(len(self.moves)))

    def play(self, move: str, pieces: Sequence[Piece] = (), *, ends_turn: bool = False) -> None:
        """One of the player's moves after the draw. `pieces` leave the rack with it."""
        self.require_turn(to_draw=False)
        try:
            trial = self.position.after(move)
        except IllegalMoveError as error:
            raise RefusedError("refused", reason=error) from None
        self.vet(move)
        self.racks[len(self.moves)] = self.rack
        slots = [self.rack.slot_of(piece) for piece in pieces]
        for piece in pieces:
            self.rack = self.rack.without(piece)
        self.face_up -= set(pieces)
        pending = (*self.pending, move)
        if ends_turn or trial.outcome is not None:
            for text in pending:
                self.game.play(text)
            pending, self.newest = (), None
        self.set_pending(pending)
        self._receive(min(slots, default=None))  # A swap brings an okey.

    def discard(self, piece: Piece) -> None:
        self.require_discard()
        self.play(piece.tile, [piece], ends_turn=True)

    def sort(self, form: Form) -> None:
        before, groups = self.rack, self.table.advised(self.view, form, self.hand)
        self.rack = before.copying(Rack.laid_out(*groups, self.table.layout.columns))
        if self.rack != before:
            self._sorts.append((before, self.rack))

    def with_tile(self, piece: Piece, slot: int) -> Rack:
        """The rack as it would be with a tile dropped there."""
        return drop_tile(self.rack, piece, slot, self.marks)

    def with_group(self, pieces: Sequence[Piece], slot: int) -> Rack | None:
        return drop_group(self.rack, pieces, slot, self.marks)

    def turn_over(self, piece: Piece) -> None:
        if piece.tile == self.view.okey:
            self.face_up ^= {piece}

    def _receive(self, slot: int | None) -> None:
        for tile in Counter(self.hand) - Counter(filter(None, self.rack.tiles)):
            piece = self.newest = self.rack.new_piece(tile)
            self.rack = self.rack.with_piece(piece) if slot is None else self.with_tile(piece, slot)

    def holds_the_hand(self, rack: Rack) -> bool:
        return sorted(filter(None, rack.tiles)) == sorted(self.hand)

    def _stand_as(self, rack: Rack | None) -> None:
        fits = rack is not None and self.holds_the_hand(rack)
        self.rack = rack if rack and fits else self.table.arranged(self.view, hand=self.hand)

    def pieces_for(self, tiles: Sequence[str], *, melded: bool) -> list[Piece]:
        """Of two twins, the one that stands in a meld, or else the one that does not."""
        marked, found = {slot for mark in self.marks(self.rack) for slot in mark.slots}, []
        for tile in tiles:
            twins = [(s, p) for s, p in self.rack.placed() if p.tile == tile and p not in found]
            found.append(max(twins, key=lambda twin: ((twin[0] in marked) == melded, twin[0]))[1])
        return found

    def guide(self, move: str) -> Guide:
        """How to make a legal move. A game adds the moves of its own."""
        if move == "take":
            return Guide(boxes=[self.table.layout.piles[SOURCE_PILE]])
        if move == "draw":
            return Guide(buttons=("draw", "put_back"))
        return Guide(self.pieces_for([move], melded=False))

    def warm_up(self) -> None:
        """Call each kernel that a frame or a gesture may need."""
        for form in FORMS:
            self.sort(form)
            self.marks(self.rack)
        self.tableau().sprites()

    def require_discard(self) -> None:
        self.require_turn(to_draw=False)

    def require_adding(self) -> None:
        """Refuse unless the player may put tiles on the table's melds."""
        self.require_turn(to_draw=False)

    @abstractmethod
    def prompt(self, assisted: bool) -> tuple[str, bool]:
        """What to tell a player who holds the turn's tile, as a key, and whether it is urgent."""

    @abstractmethod
    def controls(self, words: Words, hint: Button | None, assisted: bool) -> list[Button]:
        """The game's own buttons, with the hint's in its place among them."""

    @abstractmethod
    def news(self, names: Sequence[str]) -> dict[Hashable, News]:
        """All that there has been to announce in this hand, each under a lasting key."""

    @abstractmethod
    def question(self, piece: Piece) -> Question | None:
        """Why the player may regret this discard."""

    @abstractmethod
    def finishes_with(self, piece: Piece) -> bool:
        """Whether throwing this tile to the centre would finish the hand."""

    @abstractmethod
    def finish(self, spare: Piece | None = None) -> None:
        """End the hand, with this tile thrown last if one is given."""

    def costly(self) -> list[Piece]:
        """The tiles whose discard would be penalised."""
        return []

    def spots(self, piece: Piece) -> list[Spot]:
        """Where on the table's melds a tile may go."""
        return []

    def put_on(self, piece: Piece, meld: int, point: Point) -> None:
        """A tile is dropped on one of `table.laid`."""
        raise RefusedError("fits_not_there")

    def put_down(self, pieces: Sequence[Piece], point: Point) -> None:
        """Tiles are dropped on bare felt. They return, unless the game makes a move of it."""
        return


AnySession = HandSession[Any]
