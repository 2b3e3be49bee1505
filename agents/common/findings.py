"""What the coach finds out about a move, in either game, before it is put into words."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, TypeAlias

from agents.grounds import Ground
from agents.prospects import Prospect
from okey_env import DRAW, TAKE

# Some moves of one turn in order, each an action or, where no action makes the move, its text.
Moves: TypeAlias = tuple[int | str, ...]


@dataclass(frozen=True)
class Hint:
    """A suggested move. Each game has a subclass, and `agents.wording.say_hint` words it.

    Attributes:
        action: The move, as `Game.play` takes it.
        reason: Why to make the move: one of the game's reasons that docs/coach.md lists.
        tile: The tile to throw or to take.
        okey: The face of the wild tile.
        prospect: The rack after the move.
        pairs: Whether the finish or the opening that the move leads straight to is by pairs.
        okey_finish: Whether that finish leaves out an okey.
        aside: What to say besides the reason: that the turn finishes, or what the move passes up.
        passed: For a draw that passes up a take, the rack that the take would have left, with the
            tile on offer as its `discard`.
        rival: The nearest other move, as text, if the grounds compare the move with one.
        grounds: Why to make the move and what it risks, in the order in which they are said.
    """

    game_name: ClassVar[str]

    action: int
    reason: str
    tile: str | None
    okey: str
    prospect: Prospect
    pairs: bool = False
    okey_finish: bool = False
    aside: str | None = None
    passed: Prospect | None = None
    rival: str | None = None
    grounds: tuple[Ground, ...] = ()

    @property
    def move(self) -> str:
        """The whole move as text, which `Game.play` takes too."""
        if self.action == DRAW:
            return "draw"
        if self.action == TAKE:
            return "take"
        return self.tile or "declare"

    @property
    def actions(self) -> tuple[int, ...]:
        """The actions that make the whole move."""
        return (self.action,)

    @property
    def tiles(self) -> tuple[str, ...]:
        """The tiles that the move throws, takes or puts on the board."""
        return (self.tile,) if self.tile else ()


class Candidate(NamedTuple):
    """A possible mistake: a move that looks better than the one played. Rollouts then decide.

    Attributes:
        kind: The kind of mistake that it would be: one of the game's `mistake_kinds`.
        better: The move that looks better.
        left: The rack that the played move left, or led to at best.
        kept_useful: Tiles that help after the better move, and do not after the played one.
        gamble: Whether the played move gives up chances of winning for a finish worth more.
        certain: Whether the played move is a mistake at any cost, since it could gain nothing.
        once: Whether to report only the first such mistake of a hand, since it tends to repeat.
        better_turn: The better move with the rest of its turn, where that must be played just so.
        played_turn: The same for the played move.
        penalty: The penalty that the played move cost, and that the better move avoids.
        grounds: What else the played move lost. They are found only for a confirmed mistake.
    """

    kind: str
    better: Hint
    left: Prospect
    kept_useful: tuple[str, ...] = ()
    gamble: bool = False
    certain: bool = False
    once: bool = False
    better_turn: Moves = ()
    played_turn: Moves = ()
    penalty: int = 0
    grounds: tuple[Ground, ...] = ()


class ReviewConfig(NamedTuple):
    """How one game's review measures the cost of a move.

    Attributes:
        measure: The field of `Rollouts` that is compared.
        unit: A cost is this many times the measure.
        min_cost: A lower cost is a matter of taste, however surely it is known.
        worlds: The size of the first batch of sampled worlds.
        model_error: The standard error that a value network adds, however many worlds there are.
    """

    measure: Literal["won", "payoffs"]
    unit: float
    min_cost: float
    worlds: int
    model_error: float = 0.0


class Cost(NamedTuple):
    """What a mistake lost, in the units of its game's `ReviewConfig`."""

    mean: float
    margin: float  # Half the width of the 95% interval.
    chance: float  # The chance of winning after the better move.
    penalty: int = 0  # The part of the cost that went on the score sheet at once.
