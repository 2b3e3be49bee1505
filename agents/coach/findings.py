"""What the coach says about a move, in either game. `wording` puts it into words."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from okey_env import DRAW, TAKE
from okey_env.okey101 import Meld

Reason = Literal[
    "declare",
    "discard",
    "last_discard",
    "play_on",
    "pass_finish",
    "take_to_finish",
    "take_closer",
    "take_wider",
    "take",
    "draw",
    "draw_finished",
]
Reason101 = Literal[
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
# The kinds of mistake in each game, the gravest first.
Kind = Literal["missed_finish", "step_back", "missed_take", "narrower", "needless_take"]
Kind101 = Literal[
    "passed_finish",
    "missed_opening",
    "penalty",
    "missed_table_move",
    "costly_take",
    "passed_offer",
    "poor_discard",
    "poor_move",
]
# What a hint says besides its reason.
Aside = Literal[
    "finishes",
    "passes_take",
    "passes_take_to_open",
    "passes_needless_take",
    "passes_opening",
    "holds_back",
    "passes_better_tile",
]


@dataclass(frozen=True)
class Prospect:
    """A rack as it waits for the next turn.

    Attributes:
        discard: The tile thrown to get here, if any.
        distance: Tiles from finishing. At 0 any tile finishes the hand, and none is listed.
            In 101, the tiles left on the rack of a player who has opened.
        useful: The tiles that lower the distance and still have an unseen copy.
        helping: How many unseen copies those have in all.
    """

    discard: str | None
    distance: int
    useful: tuple[str, ...]
    helping: int

    @property
    def merit(self) -> tuple[int, int]:
        """Higher is better, and moves of equal merit are equally good."""
        return -self.distance, self.helping


@dataclass(frozen=True)
class OpeningProspect(Prospect):
    """A rack of 101 that has yet to open. Its distance is in points, and a useful tile opens it.

    Attributes:
        value: The worth of its best melds.
        pairs: How many pairs it has.
        pairs_short: How many more would open it.
        next_value: The mean of `value` after one more unseen tile.
    """

    value: int
    pairs: int
    pairs_short: int
    next_value: float


class TablePlay(NamedTuple):
    """A table move of 101. `melds` are those that it lays, or the one that it changes.

    It has no `actions` if it has a shape that they lack.
    """

    text: str
    actions: tuple[int, ...]
    tiles: tuple[str, ...]
    melds: tuple[Meld, ...]


@dataclass(frozen=True)
class Hint:
    """A suggested move. `agents.wording.say_hint` puts it into words.

    Attributes:
        action: The move, as `Game.play` takes it. For a table move of 101, its first action, or
            `expert`'s if only text can make it.
        reason: Why.
        tile: The tile to throw or to take.
        okey: The face of the wild tile.
        prospect: The rack after the move; in classic Okey, also after the best discard that follows
            a take. For "play_on", its useful tiles are those that would give an okey finish.
        pairs: Whether the finish or the opening, if the move leads straight to one, is by pairs.
        okey_finish: Whether that finish leaves out an okey.
        table: The table move that this is, or that follows this take.
        aside: That the turn finishes, or what the move passes up.
        passed: For a draw that passes up a take, the rack that the take would have left, with the
            tile on offer as its `discard`.
        points: What staying closed scores, for an opening; the penalty, for a fined discard.
    """

    action: int
    reason: Reason | Reason101
    tile: str | None
    okey: str
    prospect: Prospect
    pairs: bool = False
    okey_finish: bool = False
    table: TablePlay | None = None
    aside: Aside | None = None
    passed: Prospect | None = None
    points: int = 0

    @property
    def move(self) -> str:
        """The whole move as text, which `Game.play` takes too."""
        if self.table and not self.tile:  # Its action may be another move, where none can make it.
            return self.table.text
        if self.action in (DRAW, TAKE):
            return "draw" if self.action == DRAW else "take"
        return self.tile or "declare"

    @property
    def actions(self) -> tuple[int, ...]:
        return self.table.actions if self.table and not self.tile else (self.action,)

    @property
    def tiles(self) -> tuple[str, ...]:
        """The tiles that it throws, takes or puts on the table."""
        return (self.tile,) if self.tile else self.table.tiles if self.table else ()


class Doubt(NamedTuple):
    """How a move seems to fall short of a better one. Rollouts decide whether it does.

    Attributes:
        left: The rack that the move played left, or led to at best.
        gamble: Whether it gives up chances of winning for a finish that is worth more.
        certain: Whether it is a mistake however little it cost, since it could gain nothing.
        turn: The better move with the rest of its turn, where that must be just so.
    """

    kind: Kind | Kind101
    better: Hint
    left: Prospect
    kept_useful: tuple[str, ...] = ()
    gamble: bool = False
    certain: bool = False
    turn: tuple[int | str, ...] = ()

    @property
    def line(self) -> tuple[int | str, ...]:
        return self.turn or self.better.actions
