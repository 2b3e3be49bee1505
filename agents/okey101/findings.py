"""The hints of Okey 101 with their reasons, and the kinds of mistake. See docs/coach.md."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from agents.common.findings import Hint
from agents.prospects import Prospect
from okey_env.okey101 import Game, Meld

Reason = Literal[
    "draw_to_open",
    "draw_on",
    "take_to_open",
    "take_to_play",
    "open",
    "lay",
    "add",
    "swap",
    "discard_to_open",
    "discard_on",
    "discard_late",
    "discard_last",
    "discard_fined",
    "finish",
]
Aside = Literal[
    "finishes",
    "passes_take",
    "passes_take_to_open",
    "passes_needless_take",
    "passes_opening",
    "holds_back",
]
# The gravest comes first.
Kind = Literal[
    "passed_finish",
    "lesser_finish",
    "missed_opening",
    "penalty",
    "missed_table_move",
    "costly_take",
    "passed_offer",
    "poor_discard",
    "poor_move",
]


@dataclass(frozen=True)
class OpeningProspect(Prospect):
    """A rack that has yet to open. Its distance is in points, and a useful tile would open it.

    Attributes:
        value: The worth of its best melds.
        pairs: How many pairs it has.
        pairs_short: How many more pairs would open it.
        next_value: The mean of `value` after one more unseen tile.
    """

    value: int
    pairs: int
    pairs_short: int
    next_value: float

    @property
    def can_open(self) -> bool:
        return self.distance == 0 or self.pairs_short == 0


class TablePlay(NamedTuple):
    """A table move.

    Attributes:
        text: The move, as `Game.play` takes it.
        actions: The actions that make it, or none if only text can.
        tiles: The tiles that leave the rack.
        melds: The melds that it lays, or the one that it changes.
    """

    text: str
    actions: tuple[int, ...]
    tiles: tuple[str, ...]
    melds: tuple[Meld, ...]


@dataclass(frozen=True)
class Hint101(Hint):
    """A suggested move of Okey 101.

    For a table move, `action` is only its first action. Where no action can make the move,
    `action` is the best that actions can do instead.

    Attributes:
        table: The table move that this is, or that follows this take.
        points: For an opening, what staying closed scores. For a fined discard, the penalty.
    """

    game_name = Game.game_name

    reason: Reason
    aside: Aside | None = None
    table: TablePlay | None = None
    points: int = 0

    @property
    def move(self) -> str:
        return self._table_move.text if self._table_move else super().move

    @property
    def actions(self) -> tuple[int, ...]:
        return self._table_move.actions if self._table_move else super().actions

    @property
    def tiles(self) -> tuple[str, ...]:
        return self._table_move.tiles if self._table_move else super().tiles

    @property
    def _table_move(self) -> TablePlay | None:
        """The table move that this hint is. For a take, the table move is only the next one."""
        return None if self.tile else self.table
