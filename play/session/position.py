"""`Position`: the hand between two moves. What every frame asks of it is worked out once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from okey_env import DRAW, TAKE, IllegalMoveError
from okey_env.rules.game import AnyGame
from okey_env.rules.match import AnyMatch

PICKED_UP = ("take",)


class Position:
    """`pending` are the player's moves that can be taken back, and have not reached `game`."""

    def __init__(
        self, game: AnyGame, match: AnyMatch | None, seat: int, pending: tuple[str, ...] = ()
    ) -> None:
        self._game, self._match, self._seat, self.pending = game, match, seat, pending
        self._allowed: dict[str, bool] = {}

    @cached_property
    def trying(self) -> bool:
        """The tile picked up is one that the rules will not let the player keep."""
        return self.pending == PICKED_UP and TAKE not in self._game.legal_actions

    @cached_property
    def ahead(self) -> AnyGame:
        """The game with the pending moves made."""
        return self._game if self.trying or not self.pending else self.after()

    @cached_property
    def view(self) -> Any:
        return self.ahead.view(self._seat)

    @cached_property
    def moves(self) -> tuple[str, ...]:
        return (*self._game.transcript, *self.pending)

    @cached_property
    def scoreboard(self) -> Sequence[Any]:
        """The match's hands so far, this one last. A single hand has none."""
        return self._match.hands if self._match else ()

    @cached_property
    def over(self) -> bool:
        return self._game.outcome is not None or (self._match is not None and self._match.over)

    @cached_property
    def mover(self) -> int | None:
        """The chair whose turn it is."""
        return None if self.over else (self._game.seat - self._seat) % 4

    @cached_property
    def may_draw(self) -> bool:
        return self.mover == 0 and not self.pending and DRAW in self.view.legal_actions

    def after(self, *moves: str) -> AnyGame:
        """A copy of the game with these moves made too. Raises `IllegalMoveError`."""
        trial = self._game.clone()
        for move in (*self.pending, *moves):
            trial.play(move)
        return trial

    def allows(self, move: str) -> bool:
        """Whether the rules would let the player make this move now."""
        if move not in self._allowed:
            try:
                self._allowed[move] = self.mover == 0 and bool(self.after(move))
            except IllegalMoveError:
                self._allowed[move] = False
        return self._allowed[move]
