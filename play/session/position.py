"""`Position` is the hand between two moves. It caches what every frame asks about the hand."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from okey_env import DRAW, TAKE, IllegalMoveError
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.match import AnyMatch
from okey_env.engine.turns import SEATS

ONLY_A_TAKE = ("take",)  # The pending moves of a player who has just picked up the last discard.


class Position:
    """The game as the player in `seat` has it. After any move, a new position must be made.

    `pending` holds the player's moves that can still be taken back, and have not reached `game`.
    """

    def __init__(
        self, game: AnyGame, match: AnyMatch | None, seat: int, pending: tuple[str, ...] = ()
    ) -> None:
        self.pending = pending
        self._game = game
        self._match = match
        self._seat = seat
        self._is_allowed: dict[str, bool] = {}

    @cached_property
    def holds_unusable_take(self) -> bool:
        """Whether the player has picked up a tile that the rules will not let them keep.

        In 101 they may try such a tile on their rack, but the engine refuses the take.
        """
        return self.pending == ONLY_A_TAKE and TAKE not in self._game.legal_actions

    @cached_property
    def game_with_pending(self) -> AnyGame:
        """The game with the pending moves made, as far as the engine accepts them."""
        if self.holds_unusable_take or not self.pending:
            return self._game
        return self.after()

    @cached_property
    def view(self) -> Any:
        return self.game_with_pending.view(self._seat)

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """Every move of the hand so far, by any player, with the pending ones."""
        return (*self._game.transcript, *self.pending)

    @cached_property
    def scoreboard(self) -> Sequence[Any]:
        """A row for each of the match's hands so far, this one last. A single hand has none."""
        return self._match.hands if self._match else ()

    @cached_property
    def over(self) -> bool:
        """Whether the hand has ended. Showing the indicator can end a match, and its hand too."""
        return self._game.outcome is not None or (self._match is not None and self._match.over)

    @cached_property
    def chair_to_move(self) -> int | None:
        """The chair whose turn it is, where 0 is the player's. It is None once the hand is over."""
        return None if self.over else (self._game.seat - self._seat) % SEATS

    @cached_property
    def may_draw(self) -> bool:
        return self.chair_to_move == 0 and not self.pending and DRAW in self.view.legal_actions

    def after(self, *moves: str) -> AnyGame:
        """Return a copy of the game after the pending moves and these.

        Raises `IllegalMoveError`.
        """
        game = self._game.clone()
        for move in (*self.pending, *moves):
            game.play(move)
        return game

    def allows(self, move: str) -> bool:
        """Return whether the rules would let the player make this move now."""
        if self.chair_to_move != 0:
            return False
        if move not in self._is_allowed:
            try:
                self.after(move)
                self._is_allowed[move] = True
            except IllegalMoveError:
                self._is_allowed[move] = False
        return self._is_allowed[move]
