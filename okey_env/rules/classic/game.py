"""`Game`: one hand of classic Okey."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from okey_env.core.classic.table import DECLARE
from okey_env.core.jit import Array
from okey_env.core.turns import NOBODY
from okey_env.errors import IllegalMoveError, TileError, brief
from okey_env.files import field
from okey_env.rules.classic.deal import Deal
from okey_env.rules.classic.view import MOVE_NAMES, View
from okey_env.rules.game import UNCHANGED, BaseGame, BaseOutcome
from okey_env.rules.notation import kind_names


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

    A game knows every tile. Give players `game.view()`, never the game.
    """

    rules, loops, view_class, deal_class = View.rules, View.loops, View, Deal
    recorded_outcome = ("winner", "pairs", "okey_finish", "points", "truncated")

    __slots__ = ()

    def __init__(
        self, seed: int | None = None, deal: Deal | None = None, partners: bool = False
    ) -> None:
        super().__init__(seed, deal, partners=partners)

    @property
    def outcome(self) -> Outcome | None:
        if self._number("legal"):
            return None
        return _outcome(*map(self._number, self.recorded_outcome))

    @classmethod
    def outcomes(cls, tables: Array, rows: Array) -> list[Any]:
        return list(map(_outcome, *(tables[name][rows].tolist() for name in cls.recorded_outcome)))

    @property
    def transcript(self) -> tuple[str, ...]:
        events = self.view().history
        words = (str(tile) if kind == "discard" else kind for _, kind, tile in events)
        return (*words, *([] if self._number("winner") == NOBODY else [MOVE_NAMES[DECLARE]]))

    @property
    def moves(self) -> tuple[int, ...]:
        """The actions played so far."""
        return tuple(map(self._actions().__getitem__, self.transcript))

    def actions_for(self, text: str) -> list[int]:
        """The actions that make a legal move."""
        return [self._action_of(text)]

    def _actions(self) -> dict[str, int]:
        return _actions_by_word(self._tables["deal"].item(0))

    def _play_text(self, text: str) -> None:
        self.play(self._action_of(text))

    def _action_of(self, text: str) -> int:
        actions = self._actions()
        action = actions.get(text, actions.get(text.strip().lower()))
        try:
            return self.view().discard_action(text) if action is None else action
        except TileError as error:
            raise IllegalMoveError(
                f"{brief(text)} is not an action: expected draw, take, declare or a tile such as R7"
                f"{UNCHANGED}"
            ) from error

    def _written_moves(self) -> str:
        return " ".join(self.transcript)

    @classmethod
    def _read_moves(cls, data: dict[str, Any]) -> Iterable[str]:
        moves: str = field(data, "moves", str)
        return moves.replace(",", " ").split()


@cache
def _actions_by_word(indicator: int) -> dict[str, int]:
    """A discard is written as its tile."""
    words = (*kind_names(indicator), *MOVE_NAMES.values())
    return {word: action for action, word in enumerate(words)}


@cache
def _outcome(winner: int, pairs: int, okey_finish: int, points: int, truncated: int) -> Outcome:
    seat = None if winner == NOBODY else winner
    return Outcome(seat, bool(pairs), bool(okey_finish), points, bool(truncated))
