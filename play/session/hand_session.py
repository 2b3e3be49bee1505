"""`HandSession` makes the player's and the bots' moves in one hand, and keeps the rack in step."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, Self

from okey_env import DRAW, IllegalMoveError
from okey_env.engine.rules.game import AnyGame
from play.assets.wording import Words
from play.session.bots import STAND_IN, BotFailedError, BotTurns, pause_after
from play.session.hand_state import HandState, ViewT
from play.session.moves import Guide, News, Question, RefusedError, Spot
from play.session.position import ONLY_A_TAKE
from play.table.buttons import Button
from play.table.geometry import Point
from play.table.layout import SOURCE_PILE
from play.table.presenter import FORMS, Form
from play.table.rack import Piece, Rack
from play.table.spacing import drop_group, drop_tile


class _Sort(NamedTuple):
    before: Rack
    after: Rack


class HandSession(HandState[ViewT], ABC):
    """One hand in play. A move that the player may not make raises `RefusedError`.

    A take and moves on the board can be taken back, so they stay pending, and reach `game` only
    with the turn's discard. Each game has a subclass, which fills in the methods at the end.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        # A lesson replaces this function, to refuse moves that the rules would allow.
        self.check_move: Callable[[str], None] = lambda move: None
        self._sorts: list[_Sort] = []

    def practice_from(self, position: AnyGame) -> Self:
        """Return a practice hand at a position of this one, with the rack as it was then."""
        practice = type(self)(position, self.seat, self.opponents, practice=True)
        moves_made = len(position.transcript)
        practice.earlier_racks = {
            number: rack for number, rack in self.earlier_racks.items() if number < moves_made
        }
        later_moves = [number for number in self.earlier_racks if number >= moves_made]
        practice._restore_rack(self.earlier_racks[min(later_moves)] if later_moves else None)
        return practice

    def require_turn(self, *, to_draw: bool | None = None) -> None:
        """Refuse unless it is the player's turn.

        With `to_draw=True` they must have yet to draw, and with False they must have drawn.
        """
        if self.chair_to_move != 0:
            raise RefusedError("hand_over" if self.over else "not_your_turn")
        if to_draw is None or to_draw == self.may_draw:
            return
        if to_draw and self.may_put_back:
            raise RefusedError("put_back_first")
        raise RefusedError("discard_first" if to_draw else "draw_first", tiles=len(self.hand))

    def let_bots_play(self, turns: BotTurns, now: float, seconds_per_move: float) -> bool:
        """Make a bot's move if one is due, and return whether one was made.

        If the bot fails, the stand-in takes its chair, and `BotFailedError` is raised.
        """
        chair = self.chair_to_move
        if chair is None or chair == 0:
            return False
        pause = pause_after(self.view, seconds_per_move)
        try:
            move = turns.poll(self.opponents[chair - 1], self.game, now, pause)
        except BotFailedError:
            opponents = list(self.opponents)
            opponents[chair - 1] = STAND_IN
            self.opponents = tuple(opponents)
            raise
        if move is None:
            return False
        self.game.play(move)
        self.set_pending(())
        return True

    def pick_up(self, *, from_pile: bool, slot: int | None = None) -> None:
        """Take the last discard or draw from the stock, into a slot or into any free one."""
        self.require_turn(to_draw=True)
        self.check_move("take" if from_pile else "draw")
        self._remember_rack()
        if from_pile:
            self.set_pending(ONLY_A_TAKE)
        else:
            self.game.play(DRAW)  # A draw shows a hidden tile, so it can never be taken back.
            self.set_pending(())
        self._place_new_tiles(slot)

    def put_back(self) -> None:
        """Return the tile that was just taken to its pile."""
        piece = self.taken_piece
        if piece is None:
            raise RefusedError("nothing_to_undo")
        self.rack = self.rack.without(piece)
        self.newest_piece = None
        self.set_pending(())

    def play(self, move: str, pieces: Sequence[Piece] = (), *, ends_turn: bool = False) -> None:
        """Make one of the player's moves after the draw. `pieces` leave the rack with it."""
        self.require_turn(to_draw=False)
        try:
            game_after = self.position.after(move)
        except IllegalMoveError as error:
            raise RefusedError("refused", reason=error) from None
        self.check_move(move)
        self._remember_rack()
        first_freed_slot = min((self.rack.slot_of(piece) for piece in pieces), default=None)
        for piece in pieces:
            self.rack = self.rack.without(piece)
        self.face_up -= set(pieces)
        if ends_turn or game_after.outcome is not None:
            self._end_turn(move)
        else:
            self.set_pending((*self.pending, move))
        self._place_new_tiles(first_freed_slot)  # A swap brings an okey to the rack.

    def _end_turn(self, last_move: str) -> None:
        """Pass the pending moves and the turn's last move on to the game."""
        for move in (*self.pending, last_move):
            self.game.play(move)
        self.newest_piece = None
        self.set_pending(())

    def discard(self, piece: Piece) -> None:
        self.require_discard()
        self.play(piece.tile, [piece], ends_turn=True)

    def undo(self) -> None:
        """Take back the last sort, move on the board or take, whichever came last."""
        if self.may_undo_sort:
            self.rack = self._sorts.pop().before
        elif self.pending in ((), ONLY_A_TAKE):
            self.put_back()
        else:
            self.set_pending(self.pending[:-1])
            self._restore_rack(self.earlier_racks.get(len(self.moves)))

    @property
    def may_undo_sort(self) -> bool:
        """Whether the rack is still as the last sort left it."""
        return bool(self._sorts) and self._sorts[-1].after == self.rack

    def sort(self, form: Form) -> None:
        """Arrange the rack into its best melds or pairs, with the loose tiles last."""
        melds, loose = self.presenter.advised_groups(self.view, form, self.hand)
        sorted_rack = self.rack.arranged_like(
            Rack.laid_out(melds, loose, self.presenter.layout.columns)
        )
        if sorted_rack != self.rack:
            self._sorts.append(_Sort(self.rack, sorted_rack))
            self.rack = sorted_rack

    def rack_with_tile(self, piece: Piece, slot: int) -> Rack:
        """Return the rack as it would be with a tile dropped on a slot."""
        return drop_tile(self.rack, piece, slot, self.marks)

    def rack_with_group(self, pieces: Sequence[Piece], first_slot: int) -> Rack | None:
        """Return the rack as it would be with some tiles dropped together, or None without room."""
        return drop_group(self.rack, pieces, first_slot, self.marks)

    def turn_over(self, piece: Piece) -> None:
        """Turn an okey face up, or face down again. Any other tile stays as it is."""
        if piece.tile == self.view.okey:
            self.face_up ^= {piece}

    def _remember_rack(self) -> None:
        self.earlier_racks[len(self.moves)] = self.rack

    def _restore_rack(self, earlier_rack: Rack | None) -> None:
        """Go back to an earlier arrangement if it holds the hand, and otherwise sort the hand."""
        if earlier_rack is not None and self.matches_hand(earlier_rack):
            self.rack = earlier_rack
        else:
            self.rack = self.presenter.sorted_rack(self.view, hand=self.hand)

    def _place_new_tiles(self, slot: int | None) -> None:
        """Put on the rack whichever tiles of the hand it lacks, at a slot or at any free one."""
        on_rack = Counter(piece.tile for _, piece in self.rack.placed())
        for tile in Counter(self.hand) - on_rack:
            piece = self.rack.new_piece(tile)
            if slot is None:
                self.rack = self.rack.with_piece(piece)
            else:
                self.rack = self.rack_with_tile(piece, slot)
            self.newest_piece = piece

    # A game may extend or replace the methods below, and must define the abstract ones.

    def guide(self, move: str) -> Guide:
        """Return what to frame for a legal move. A game adds the moves that are its own."""
        if move == "take":
            return Guide(boxes=[self.presenter.layout.piles[SOURCE_PILE]])
        if move == "draw":
            return Guide(buttons=("draw", "put_back"))  # Only one of these shows at a time.
        return Guide(self.pieces_for([move], melded=False))

    def warm_up(self) -> None:
        """Call each kernel that a frame or a gesture may need."""
        for form in FORMS:
            self.sort(form)
            self.marks(self.rack)
        self.tableau().sprites()

    def require_discard(self) -> None:
        """Refuse unless the player may throw a tile."""
        self.require_turn(to_draw=False)

    def require_adding(self) -> None:
        """Refuse unless the player may put tiles on the board's melds."""
        self.require_turn(to_draw=False)

    def costly_discards(self) -> list[Piece]:
        """Return the tiles whose discard would be penalised."""
        return []

    def spots_for(self, piece: Piece) -> list[Spot]:
        """Return the places on the board's melds where a tile may go."""
        return []

    def drop_on_meld(self, piece: Piece, meld: int, point: Point) -> None:
        """Make the move that the player means by dropping a tile on a meld of the board."""
        raise RefusedError("fits_not_there")

    def drop_on_felt(self, pieces: Sequence[Piece], point: Point) -> None:
        """Make the move, if any, that a drop on bare felt means. Otherwise the tiles return."""
        return

    @abstractmethod
    def prompt(self, assisted: bool) -> tuple[str, bool]:
        """Return the key of the line for a player who has the turn's tile, and its urgency."""

    @abstractmethod
    def controls(self, words: Words, hint: Button | None, assisted: bool) -> list[Button]:
        """Return the game's own buttons, with the hint's button in its place among them."""

    @abstractmethod
    def news(self, names: Sequence[str]) -> dict[Hashable, News]:
        """Return a new dict of all that the game has had to announce, each under a lasting key."""

    @abstractmethod
    def question_before_discard(self, piece: Piece) -> Question | None:
        """Return why the player may regret this discard, or None if there is no reason to ask."""

    @abstractmethod
    def finishes_with(self, piece: Piece) -> bool:
        """Return whether throwing this tile to the centre would finish the hand."""

    @abstractmethod
    def finish(self, spare: Piece | None = None) -> None:
        """End the hand, with this tile thrown last if one is given."""


AnySession = HandSession[Any]
