"""`HandState` holds one hand as the player has it, and answers questions about it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, ClassVar, Generic, TypeVar

from okey_env import records
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.match import AnyMatch
from okey_env.engine.turns import SEATS
from play.session.position import ONLY_A_TAKE, Position
from play.table.presenter import Presenter
from play.table.rack import Mark, Piece, Rack
from play.table.scene import are_allies
from play.table.tableau import Tableau
from play.table.views import SeatView

# A record gives one of these names to the person at the window.
HUMAN = "human"
PRACTISING_HUMAN = "human (practice)"

ViewT = TypeVar("ViewT", bound=SeatView)


def _new_record_name() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}"


@dataclass(eq=False)
class HandState(Generic[ViewT]):
    """The game, the player's rack and the company. `HandSession` adds the moves that change them.

    A *seat* is the engine's, and counts from the hand's opener. A *chair* counts from the player,
    who has chair 0 at the bottom of the screen.

    Attributes:
        game: The engine's hand, without the moves that the player can still take back.
        seat: The player's seat.
        opponents: The agents' specs, for chairs 1 to 3.
        match: The match that the hand belongs to. Its player numbers are chairs.
        practice: Whether the player has seen these tiles before, so that the hand does not count.
        day: The date, if this is a deal of the day.
        record_name: The name under which the finished hand is stored.
        earlier_racks: The rack as it stood before each of the player's moves, by move number.
        newest_piece: The tile that came to the rack last in this turn.
        spare: The tile that the player chose to throw with their finish.
        face_up: The okeys that the player has turned over.
    """

    presenter: ClassVar[Presenter]

    game: AnyGame
    seat: int
    opponents: tuple[str, ...]
    match: AnyMatch | None = None
    practice: bool = False
    day: date | None = None
    record_name: str = field(default_factory=_new_record_name)
    earlier_racks: dict[int, Rack] = field(default_factory=dict)
    newest_piece: Piece | None = None
    spare: Piece | None = None
    face_up: frozenset[Piece] = frozenset()

    def __post_init__(self) -> None:
        self.set_pending(())
        self.rack = self.presenter.rack_by_colour(self.view)

    def set_pending(self, moves: tuple[str, ...]) -> None:
        """Set the moves that can be taken back. Call this after any change to `game`, too."""
        self.position = Position(self.game, self.match, self.seat, moves)

    @property
    def game_name(self) -> str:
        return self.game.game_name

    @property
    def pending(self) -> tuple[str, ...]:
        return self.position.pending

    @property
    def view(self) -> ViewT:
        view: ViewT = self.position.view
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
    def chair_to_move(self) -> int | None:
        return self.position.chair_to_move

    @property
    def may_draw(self) -> bool:
        return self.position.may_draw

    @property
    def may_discard(self) -> bool:
        """Whether it is the player's turn, and they already have the turn's tile."""
        return self.chair_to_move == 0 and not self.may_draw

    @property
    def may_put_back(self) -> bool:
        return self.pending == ONLY_A_TAKE

    @property
    def finished_game(self) -> AnyGame:
        """The game with all of its tiles. Screens may see it only once no tile is a secret."""
        if not self.over:
            raise RuntimeError("the hand is still being played")
        return self.game

    @property
    def resumable(self) -> bool:
        """Whether there is more to play, in this hand or in its match."""
        if self.match is not None:
            return not self.match.over
        return not self.over

    @property
    def under_way(self) -> bool:
        """Whether giving up would lose any play, in this hand or in the match's earlier ones."""
        has_earlier_hands = len(self.scoreboard) > 1
        return self.resumable and (bool(self.moves) or has_earlier_hands)

    @property
    def won(self) -> bool:
        """Whether the player or their partner has finished the hand."""
        outcome = self.game.outcome
        return outcome is not None and are_allies(self.seat, outcome.winner, self.game.partners)

    @property
    def hand(self) -> tuple[str, ...]:
        """The tiles on the player's rack, with any that they have picked up only to try it."""
        if self.position.holds_unusable_take:
            left_pile = self.view.piles[self.seat - 1]
            return (*self.view.hand, left_pile[-1])
        return tuple(self.view.hand)

    @property
    def taken_piece(self) -> Piece | None:
        """The tile that the player has just taken from the left, while it may be put back."""
        if not self.may_put_back:
            return None
        tile = self.moves[-2]  # The move before the take is the neighbour's discard.
        newest = self.newest_piece
        if newest and newest.tile == tile and newest in self.rack.slots:
            return newest
        # A resumed game, or an undone move, has forgotten which of two twins was taken.
        return self.rack.piece(tile)

    def players(self) -> list[str]:
        """Return who sits in each seat, as a record names them."""
        by_chair = [PRACTISING_HUMAN if self.practice else HUMAN, *self.opponents]
        by_seat = [by_chair[(seat - self.seat) % SEATS] for seat in range(SEATS)]
        return [name[-records.MAX_NAME_CHARS :] for name in by_seat]

    def tableau(self) -> Tableau:
        """Return all that the player sees on the table. After the hand, all racks are open."""
        if self.over:
            shown = Tableau.open(
                self.presenter, self.finished_game, self.seat, self.rack, self.spare
            )
        else:
            is_lifted = self.position.holds_unusable_take
            shown = Tableau(self.presenter, self.view, self.rack, lifted=is_lifted)
        return shown._replace(face_up=self.face_up)

    def marks(self, rack: Rack) -> list[Mark]:
        """Return the stretches of a rack that are melds or pairs as they stand."""
        return self.presenter.marks(rack, self.view)

    def matches_hand(self, rack: Rack) -> bool:
        """Return whether a rack holds exactly the player's tiles."""
        return sorted(piece.tile for _, piece in rack.placed()) == sorted(self.hand)

    def pieces_for(self, tiles: Sequence[str], *, melded: bool) -> list[Piece]:
        """Return a piece of the rack for each tile.

        Of two twins, `melded` chooses the one that stands in a meld, or the one that does not.
        Where that does not decide, the twin further along the rack is chosen.
        """
        melded_slots = {slot for mark in self.marks(self.rack) for slot in mark.slots}
        pieces: list[Piece] = []
        for tile in tiles:
            twins = {
                slot: piece
                for slot, piece in self.rack.placed()
                if piece.tile == tile and piece not in pieces
            }
            preferred_slots = [slot for slot in twins if (slot in melded_slots) == melded]
            pieces.append(twins[max(preferred_slots or twins)])
        return pieces
