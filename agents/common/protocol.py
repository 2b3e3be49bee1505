"""`GameParts`: all that the shared code of this package asks of a game.

Most parts are modules in the game's folder, and the protocols below say what each must define.
A view or hint is typed `Any` here, because each game's functions take only that game's class.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from agents.common.findings import Candidate, Cost, Hint, Moves, ReviewConfig
from agents.common.printer import Printer
from agents.common.typed_hand import TypedHand
from agents.grounds import Ground
from agents.networks.agent import TrainedAgent
from agents.networks.network import Network
from agents.prospects import Prospect
from agents.words import Words
from okey_env import Agent, Variant
from okey_env.engine.tiles import Bag
from okey_env.util.arrays import Array


class BeliefModel(Protocol):
    """The features that tell a played rack from a random one. The last three are compiled."""

    NAME: str  # The game's.
    WEIGHTS: Path
    STAGES: int  # The model has a row of weights for each stage of a seat's hand.
    FEATURES: int

    def __hash__(self) -> int: ...

    def sampler_steps(self, discards: int) -> int:
        """Return how many exchanges the sampler should try after so many discards."""

    def stage_of(self, view: Any, seat: int) -> int:
        """Return the row of weights for a seat. At stage 0 its rack is still as dealt."""

    def is_bound(self, view: Any, seat: int) -> bool:
        """Return whether the seat has begun a move that only some racks can complete."""

    def describe(
        self, lookup: Any, view: Any, seat: int, rack: Bag, evidence: Array, out: Array
    ) -> None:
        """Write the features of a rack that the seat might hold."""


class Coach(Protocol):
    """A game's hints, and the first look that its review takes at each move."""

    @property
    def REVIEW_CONFIG(self) -> ReviewConfig: ...

    @property
    def MISTAKE_KINDS(self) -> tuple[str, ...]:
        """The kinds of mistake, the gravest first."""

    def best_hint(self, view: Any) -> Hint:
        """Return the best finish if the turn has one, and otherwise `expert`'s move."""

    def hint_from(self, view: Any, adviser: Agent) -> Hint:
        """Return an agent's move, with what it achieves."""

    def explain(self, view: Any, hint: Any) -> Hint:
        """Return a hint with its rival and its grounds, which take time to find."""

    def explain_mistake(self, view: Any, played: Moves, found: Candidate) -> tuple[Ground, ...]:
        """Return what the played move lost, beyond what the candidate already says."""

    def candidates(self, view: Any, played: Moves, second_opinion: Any) -> list[Candidate]:
        """Return the moves that look better than the played one, the hint's first."""

    def distance(self, view: Any) -> int:
        """Return how far the view's seat is from finishing, for the review's graph."""


class Wording(Protocol):
    """A game's findings as sentences. The caller capitalises them."""

    def say_hint(self, words: Words, hint: Any) -> str: ...

    def say_mistake(self, words: Words, found: Candidate, played_tile: str | None) -> str: ...

    def say_cost(self, words: Words, kind: str, cost: Cost, partners: bool) -> str: ...


class AnyAdvice(Protocol):
    """The advice for a typed hand of either game."""

    @property
    def hand(self) -> tuple[str, ...]: ...
    @property
    def indicator(self) -> str: ...
    @property
    def seen(self) -> tuple[str, ...]: ...
    @property
    def offered(self) -> str | None: ...
    @property
    def hint(self) -> Hint: ...
    @property
    def discards(self) -> tuple[Prospect, ...]: ...

    def json_members(self) -> dict[str, Any]:
        """Return the members of the JSON that only this game has."""

    def paragraphs(self, printer: Printer) -> Iterable[str]:
        """Return the advice as text."""


class GameParts(NamedTuple):
    """One game's agents and coach."""

    bots: Mapping[str, Callable[[], Agent]]  # "easy", "normal" and "hard".
    networks: Mapping[str, type[Network]]  # The kinds of network that play only this game.
    expert_weights: Path
    shared_expert: Callable[[], TrainedAgent]  # One for the process, which nobody may change.
    beliefs: BeliefModel
    coach: Coach
    wording: Wording
    advise: Callable[[TypedHand, Variant], AnyAdvice]
    # From a finished state: by turn, functions that each make one of its table moves again.
    table_moves: Callable[[Array], Mapping[int, Sequence[Callable[[Array], None]]]]
    luck_rollouts: int  # For each side of a departure from `hard`, when luck is judged.
    star_is_okey: bool  # Whether a typed star means the okey, and not a false joker.
