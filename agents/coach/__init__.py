"""Hints: a move and the reason for it, from what the player can see and nothing else."""

from agents.common.findings import Hint as Hint
from agents.games import GAME_PARTS
from okey_env import make_agent
from okey_env.engine.rules.view import BaseView, checked_view
from okey_env.engine.runtime.agent import AgentSpec


def hint(view: BaseView, adviser: AgentSpec | None = None) -> Hint:
    """Return the coach's move for the view's seat, or an agent's move, with the grounds for it.

    The coach finishes whenever the turn allows, and otherwise plays as `expert` does. The same view
    gives the same hint.
    """
    if not checked_view(view).legal_actions:
        raise ValueError(f"seat {view.seat} has no move to make")
    coach = GAME_PARTS[view.game_name].coach
    if adviser is None:
        return coach.explain(view, coach.best_hint(view))
    return coach.explain(view, coach.hint_from(view, make_agent(adviser, view.game_name)))
