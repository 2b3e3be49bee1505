"""The coach of classic Okey: its own move, what any move achieves, and what a move gave up."""

from collections.abc import Sequence

import numpy as np

from agents.classic.beliefs import ripe_worlds
from agents.classic.position import Position
from agents.classic.widening import worth_widening
from agents.coach.findings import Doubt, Hint, Reason
from agents.coach.move_cost import Stakes
from okey_env import DECLARE, DRAW, TAKE, Agent, Game, View

STAKES = Stakes("won", unit=1, smallest=0.02, worlds=512, sample=ripe_worlds)
_MOST_RIVALS = 3


def best(view: View) -> Hint:
    return hint_for(Position.of(view))


def advised(view: View, adviser: Agent) -> Hint:
    """An agent's move, with its luck fixed so that hints and reviews agree about it."""
    return _explained(Position.of(view), adviser.choose(view, np.random.default_rng(0)))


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
    if position.last_discard:  # Only finishing counts now.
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


def doubts(view: View, played: Sequence[int], second: Hint) -> list[Doubt]:
    """The moves that beat the one played by the coach's own measure, the hint's first."""
    position, [action] = Position.of(view), played
    better = hint_for(position)
    if action in (better.action, second.action, DECLARE) or better.reason == "draw_finished":
        return []
    mine = _explained(position, action)
    if action in (DRAW, TAKE):
        return _doubts_of_draw_or_take(position, mine, better)
    left = position.after_discard(action)
    if second.action < DRAW and left.merit >= position.after_discard(second.action).merit:
        return []
    if better.action == DECLARE:
        gamble = mine.reason == "play_on" and position.okey in position.hand
        return [Doubt("missed_finish", better, left, gamble=gamble, certain=not gamble)]
    if position.last_discard:
        return []
    found = []
    for rival in position.discards()[:_MOST_RIVALS]:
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
        return [Doubt("missed_take", better, left, useful)]
    gained = left.merit > better.prospect.merit
    if gained or not useful or position.last_discard:
        return []
    return [Doubt("needless_take", better, left, useful)]


def actions_of(game: Game, move: str) -> Sequence[int]:
    after = game.clone()
    after.play(move)
    return after.moves[-1:]


def standing(view: View) -> int:
    position = Position.of(view)
    return (position.waiting() if position.must_draw else position.discards()[0]).distance
