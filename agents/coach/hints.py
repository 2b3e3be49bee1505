"""Hints: a move and the reason for it, from what the player can see and nothing else."""

from collections.abc import Sequence
from typing import Any, Protocol

from agents.classic import coach as classic
from agents.coach.findings import Doubt, Hint
from agents.coach.move_cost import Stakes
from agents.okey101 import coach as okey101
from okey_env import Agent, make_agent
from okey_env.rules.view import BaseView, checked_view
from okey_env.runtime.agent import AgentSpec


class Coach(Protocol):
    """What is particular to one game. Each module that offers it takes that game's views."""

    @property
    def STAKES(self) -> Stakes: ...

    def best(self, view: Any) -> Hint: ...

    def advised(self, view: Any, adviser: Agent) -> Hint: ...

    def doubts(self, view: Any, played: Sequence[int], second: Hint) -> list[Doubt]: ...

    def actions_of(self, game: Any, move: str) -> Sequence[int] | None: ...

    def standing(self, view: Any) -> int: ...


COACHES: dict[str, Coach] = {"classic": classic, "101": okey101}


def hint(view: BaseView, adviser: AgentSpec | None = None) -> Hint:
    """The coach's move for the seat whose view this is, or an agent's, with what it achieves.

    The same view gives the same hint.
    """
    if not checked_view(view).legal_actions:
        raise ValueError(f"seat {view.seat} has no move to make")
    coach = COACHES[view.rules]
    if adviser is None:
        return coach.best(view)
    return coach.advised(view, make_agent(adviser, view.rules))
