"""The coach of classic Okey: its own move, what any move achieves, and what a move gave up."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agents.classic.position import Position
from agents.coach.findings import Doubt, Hint, Reason
from agents.coach.move_cost import Stakes
from agents.trained import shared_expert
from okey_env import DECLARE, DRAW, TAKE, Agent, View

STAKES = Stakes("won", unit=1, smallest=0.02, worlds=512)
_MOST_RIVALS = 3


def best(view: View) -> Hint:
    position = Position.of(view)
    return _finishing(position) or advised(view, shared_expert(view.rules))


def advised(view: View, adviser: Agent) -> Hint:
    """An agent's move, with its random numbers fixed so that hints and reviews agree about it."""
    return _explained(Position.of(view), adviser.choose(view, np.random.default_rng(0)))


def _finishing(position: Position) -> Hint | None:
    if not position.must_draw:
        return _explained(position, DECLARE) if position.finish() else None
    finish = position.after_taking().finish() if position.offered else None
    if position.waiting().distance == 0 and not (finish and finish.okey_finish):
        return _explained(position, DRAW)  # Any tile finishes, and a drawn one may be an okey.
    return _explained(position, TAKE) if finish else None


def _explained(position: Position, action: int) -> Hint:
    """What is true of any legal move. It does not claim that the move is the best."""
    okey = position.okey
    if action == DRAW:
        now = position.waiting()
        draw = Hint(DRAW, "draw" if now.distance else "draw_finished", None, okey, now)
        if position.offered and (taken := position.after_taking().discards()[0]).merit > now.merit:
            passed = replace(taken, discard=position.offered)
            return replace(draw, aside="passes_better_tile", passed=passed)
        return draw
    if action == TAKE:
        return _explained_take(position)
    finish = position.finish()
    if finish and action == DECLARE:
        return Hint(DECLARE, "declare", None, okey, position.discards()[0], *finish)
    left = position.after_discard(action)
    if finish is None:
        reason: Reason = "last_discard" if position.last_discard else "discard"
        return Hint(action, reason, left.discard, okey, left)
    hope = position.hope_of_okey_finish(action)
    if hope.helping and not (left.distance or finish.okey_finish or position.last_discard):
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


def doubts(view: View, played: Sequence[int | str], second: Hint) -> list[Doubt]:
    """The moves that beat the one played by the coach's own measure, the hint's first."""
    position, [action] = Position.of(view), map(int, played)
    better = best(view)
    if action in (better.action, second.action, DECLARE) or better.reason == "draw_finished":
        return []
    mine = _explained(position, action)
    if action in (DRAW, TAKE):
        return _doubts_of_draw_or_take(position, mine, better)
    left = position.after_discard(action)
    thrown = (hint.action for hint in (better, second) if hint.action < DRAW)
    if any(left.merit >= position.after_discard(action).merit for action in thrown):
        return []
    if better.action == DECLARE:
        gamble = mine.reason == "play_on" and position.okey in position.hand
        return [Doubt("missed_finish", better, left, gamble=gamble, certain=not gamble)]
    if position.last_discard:
        return []
    found = []
    rivals = dict.fromkeys([position.after_discard(better.action), *position.discards()])
    for rival in list(rivals)[:_MOST_RIVALS]:
        if rival.helping and rival.merit > left.merit:  # Breaking up a dead wait may well be right.
            hint = _explained(position, position.action(str(rival.discard)))
            if rival.distance < left.distance:
                found.append(Doubt("step_back", hint, left, rival.useful))
            else:
                kept = tuple(tile for tile in rival.useful if tile not in left.useful)
                found.append(Doubt("narrower", hint, left, kept))
    return found


def _doubts_of_draw_or_take(position: Position, mine: Hint, better: Hint) -> list[Doubt]:
    left, useful = mine.prospect, better.prospect.useful
    if better.reason == "take_to_finish":
        return [Doubt("missed_finish", better, left, certain=True)] if left.distance else []
    if better.action == TAKE:
        return [Doubt("missed_take", better, left, useful)] if better.reason != "take" else []
    gained = left.merit > better.prospect.merit
    if gained or not useful or position.last_discard:
        return []
    return [Doubt("needless_take", better, left, useful)]


def standing(view: View) -> int:
    position = Position.of(view)
    return (position.waiting() if position.must_draw else position.discards()[0]).distance
