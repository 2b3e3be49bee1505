"""`Game`: one hand of classic Okey."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from okey_env.classic.constants import DECLARE
from okey_env.classic.deal import Deal
from okey_env.classic.view import MOVE_NAMES, View
from okey_env.engine.rules.game import UNCHANGED, BaseGame, BaseOutcome
from okey_env.engine.rules.notation import kind_names
from okey_env.engine.turns import NOBODY
from okey_env.util.arrays import Array
from okey_env.util.errors import IllegalMoveError, TileError, short_repr
from okey_env.util.files.formats import field


@dataclass(frozen=True)
class Outcome(BaseOutcome):
    """How a hand ended. `truncated` marks the draw at the 200th discard."""

    winner: int | None
    pairs: bool = False
    okey_finish: bool = False
    points: int = 0
    truncated: bool = False


class Game(BaseGame[View, Deal]):
    """One hand, from a seed, from a deal, or with neither from a fresh seed.

    A game knows every tile. Give players `game.view()`, never the game. The one option is
    `partners=True`, with which seats 0 and 2 play against 1 and 3.
    """

    game_name = View.game_name
    loops = View.loops
    view_class = View
    deal_class = Deal
    recorded_outcome = ("winner", "pairs", "okey_finish", "points", "truncated")

    __slots__ = ()

    @property
    def outcome(self) -> Outcome | None:
        """How the hand ended, or None while it goes on."""
        if self._number("legal"):
            return None
        return _outcome(*map(self._number, self.recorded_outcome))

    @classmethod
    def outcomes(cls, states: Array, rows: Array) -> list[Any]:
        """Return the outcomes of the finished hands in some rows, without making their games."""
        columns = [states[name][rows].tolist() for name in cls.recorded_outcome]
        return list(map(_outcome, *columns))

    @property
    def transcript(self) -> tuple[str, ...]:
        """The moves so far as words, with a discard written as its tile."""
        events = self.view().history
        words = [str(event.tile) if event.kind == "discard" else event.kind for event in events]
        if self._number("winner") != NOBODY:
            words.append(MOVE_NAMES[DECLARE])
        return tuple(words)

    @property
    def moves(self) -> tuple[int, ...]:
        """The actions played so far."""
        actions = self._actions()
        return tuple(actions[word] for word in self.transcript)

    def actions_for(self, text: str) -> list[int]:
        """Return the actions that make a move given as text. In classic Okey there is one."""
        return [self._action_of(text)]

    def _actions(self) -> dict[str, int]:
        indicator = self._packed["deal"].item(0)
        return _actions_by_word(indicator)

    def _play_text(self, text: str) -> None:
        self.play(self._action_of(text))

    def _action_of(self, text: str) -> int:
        """Return the action for a word of a transcript, or for a tile however it is typed."""
        actions = self._actions()
        for word in (text, text.strip().lower()):
            if word in actions:
                return actions[word]
        try:
            return self.view().discard_action(text)
        except TileError as error:
            raise IllegalMoveError(
                f"{short_repr(text)} is not an action: "
                f"expected draw, take, declare or a tile such as R7{UNCHANGED}"
            ) from error

    def _written_moves(self) -> str:
        return " ".join(self.transcript)

    @classmethod
    def _read_moves(cls, data: dict[str, Any]) -> Iterable[str]:
        moves: str = field(data, "moves", str)
        return moves.replace(",", " ").split()


@cache
def _actions_by_word(indicator: int) -> dict[str, int]:
    """Return the action for each word of a transcript, where a discard is written as its tile."""
    words = (*kind_names(indicator), *MOVE_NAMES.values())
    return {word: action for action, word in enumerate(words)}


@cache
def _outcome(winner: int, pairs: int, okey_finish: int, points: int, truncated: int) -> Outcome:
    """Return the outcome that a state's fields hold. There are few, so all games share them."""
    seat = None if winner == NOBODY else winner
    return Outcome(seat, bool(pairs), bool(okey_finish), points, bool(truncated))
