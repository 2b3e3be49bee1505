"""Hints: a move and the reason for it, from what the player can see and nothing else."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from agents.coach.prospects import Position, Prospect
from agents.coach.widening import worth_widening
from okey_env import DECLARE, DRAW, TAKE, Agent, View, make_agent
from okey_env.rules.classic.view import checked_view
from okey_env.running.agent import AgentSpec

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


@dataclass(frozen=True)
class Hint:
    """A suggested move. `agents.wording.say_hint` puts it into words.

    Attributes:
        action: The move, as `Game.play` takes it.
        reason: Why.
        tile: The tile to throw or to take.
        okey: The face of the wild tile.
        prospect: The 14 tiles after the move, and after the best discard that follows a take.
            For "play_on", its useful tiles are those that would give an okey finish.
        pairs: Whether the finish, if the move leads straight to one, is by pairs.
        okey_finish: Whether that finish leaves out an okey.
    """

    action: int
    reason: Reason
    tile: str | None
    okey: str
    prospect: Prospect
    pairs: bool = False
    okey_finish: bool = False


def hint(view: View, adviser: AgentSpec | None = None) -> Hint:
    """The coach's move for the seat whose view this is, or an agent's, with what it achieves.

    The same view gives the same hint.
    """
    if not checked_view(view).legal_actions:
        raise ValueError(f"seat {view.seat} has no move to make")
    if adviser is None:
        return hint_for(Position.of(view))
    return _explained(Position.of(view), opinion(make_agent(adviser), view))


def opinion(agent: Agent, view: View) -> int:
    """An agent's move, with its luck fixed so that hints and reviews agree about it."""
    return agent.choose(view, np.random.default_rng(0))


def hint_for(position: Position) -> Hint:
    if position.must_draw:
        take = _explained(position, TAKE) if position.offered else None
        return take if take and _is_worth_taking(position, take) else _explained(position, DRAW)
    if position.finish():
        return _explained(position, DECLARE)
    return _explained(position, position.action(str(position.discards()[0].discard)))


def _is_worth_taking(position: Position, take: Hint) -> bool:
    now = position.waiting()
    if take.reason == "take_to_finish":
        # Fourteen finished tiles finish with any other, and a drawn one may be an okey.
        return now.distance > 0 or take.okey_finish
    if position.last_turn:  # Only finishing counts now.
        return False
    if take.reason == "take_wider":
        after = take.prospect.helping
        return bool(worth_widening(now.distance, now.helping, after, position.stock_size))
    return take.reason == "take_closer"


def _explained(position: Position, action: int) -> Hint:
    """What is true of any legal move. It does not claim that the move is the best."""
    okey = position.okey
    if action == DRAW:
        now = position.waiting()
        return Hint(DRAW, "draw" if now.distance else "draw_finished", None, okey, now)
    if action == TAKE:
        return _explained_take(position)
    finish = position.finish()
    if finish and action == DECLARE:
        return Hint(DECLARE, "declare", None, okey, position.discards()[0], *finish)
    left = position.after_discard(action)
    if finish is None:
        reason: Reason = "last_discard" if position.last_turn else "discard"
        return Hint(action, reason, left.discard, okey, left)
    hope = position.hope_of_okey_finish(action)
    if hope.helping and not (left.distance or finish.okey_finish or position.last_turn):
        return Hint(action, "play_on", left.discard, okey, hope)
    return Hint(action, "pass_finish", left.discard, okey, left)


def _explained_take(position: Position) -> Hint:
    now, taken = position.waiting(), position.after_taking()
    after = taken.discards()[0]
    if finish := taken.finish():
        return Hint(TAKE, "take_to_finish", position.offered, position.okey, after, *finish)
    reason: Reason = "take"
    if after.merit > now.merit:
        reason = "take_closer" if after.distance < now.distance else "take_wider"
    return Hint(TAKE, reason, position.offered, position.okey, after)
