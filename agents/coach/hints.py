"""Hints: a move and the reason for it, from what the player can see and nothing else."""

from collections.abc import Sequence
from typing import Any, Protocol, cast

from agents.coach.findings import Doubt, Hint
from agents.coach.move_cost import Stakes
from agents.games import part_of
from okey_env import Agent, make_agent
from okey_env.rules.view import BaseView, checked_view
from okey_env.runtime.agent import AgentSpec


class Coach(Protocol):
    """A game's module `coach`. It takes that game's views."""

    @property
    def STAKES(self) -> Stakes: ...

    def best(self, view: Any) -> Hint:
        """A finish if the turn has one, and else `expert`'s move."""

    def advised(self, view: Any, adviser: Agent) -> Hint: ...

    def doubts(self, view: Any, played: Sequence[int | str], second: Hint) -> list[Doubt]: ...

    def standing(self, view: Any) -> int: ...


def coach_of(game_name: str) -> Coach:
    return cast(Coach, part_of(game_name, "coach"))


def hint(view: BaseView, adviser: AgentSpec | None = None) -> Hint:
    """The coach's move for the seat whose view this is, or an agent's, with what it achieves.

    The coach finishes whenever the turn allows, and otherwise plays as `expert` does. The same view
    gives the same hint.
    """
    if not checked_view(view).legal_actions:
        raise ValueError(f"seat {view.seat} has no move to make")
    coach = coach_of(view.rules)
    if adviser is None:
        return coach.best(view)
    return coach.advised(view, make_agent(adviser, view.rules))
