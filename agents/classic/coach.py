"""The coach of classic Okey: its own move, what any move achieves, and what a move gave up."""

from dataclasses import replace
from typing import get_args

import numpy as np

from agents.classic.expert.shipped import shared_expert
from agents.classic.findings import ClassicHint, Kind, Reason
from agents.classic.position import Finish, Position
from agents.classic.reasons import explain as explain
from agents.common.findings import Candidate, Moves, ReviewConfig
from agents.grounds import Ground
from agents.prospects import Prospect
from okey_env import DECLARE, DRAW, TAKE, Agent, View

REVIEW_CONFIG = ReviewConfig("won", unit=1, min_cost=0.02, worlds=512)
MISTAKE_KINDS: tuple[str, ...] = get_args(Kind)
_MAX_RIVALS = 3


def best_hint(view: View) -> ClassicHint:
    """Return the move that finishes the hand, or else `expert`'s."""
    return _finishing_hint(Position.of(view)) or hint_from(view, shared_expert())


def hint_from(view: View, adviser: Agent) -> ClassicHint:
    """Return an agent's move. Its random numbers are fixed, so that hints and reviews agree."""
    return _hint_for(Position.of(view), adviser.choose(view, np.random.default_rng(0)))


def distance(view: View) -> int:
    position = Position.of(view)
    prospect = position.waiting() if position.must_draw else position.discards()[0]
    return prospect.distance


def _finishing_hint(position: Position) -> ClassicHint | None:
    """Return the move that is sure to finish the hand in this turn, if there is one."""
    if not position.must_draw:
        return _hint_for(position, DECLARE) if position.finish() else None
    finish = position.after_taking().finish() if position.offered else None
    if position.waiting().distance == 0 and not (finish and finish.okey_finish):
        return _hint_for(position, DRAW)  # Any tile finishes, and a drawn one may be an okey.
    return _hint_for(position, TAKE) if finish else None


def _hint_for(position: Position, action: int) -> ClassicHint:
    """Return a hint that says what is true of a legal move. It does not claim that it is best."""
    if action == DRAW:
        return _draw_hint(position)
    if action == TAKE:
        return _take_hint(position)
    finish = position.finish()
    if finish and action == DECLARE:
        return _finish_hint(position, DECLARE, "declare", position.discards()[0], finish)
    return _discard_hint(position, action, finish)


def _draw_hint(position: Position) -> ClassicHint:
    now = position.waiting()
    hint = ClassicHint(DRAW, "draw" if now.distance else "draw_finished", None, position.okey, now)
    if position.offered:
        after_taking = position.after_taking().discards()[0]
        if after_taking.merit > now.merit:
            passed = replace(after_taking, discard=position.offered)
            return replace(hint, aside="passes_better_tile", passed=passed)
    return hint


def _take_hint(position: Position) -> ClassicHint:
    now = position.waiting()
    taken = position.after_taking()
    after = taken.discards()[0]
    if finish := taken.finish():
        return _finish_hint(position, TAKE, "take_to_finish", after, finish)
    reason: Reason = "take"
    if after.merit > now.merit:
        reason = "take_closer" if after.distance < now.distance else "take_wider"
    return ClassicHint(TAKE, reason, position.offered, position.okey, after)


def _discard_hint(position: Position, action: int, finish: Finish | None) -> ClassicHint:
    """Return the hint for a discard. `finish` is what the player could declare instead."""
    left = position.after_discard(action)
    if finish is None:
        reason: Reason = "last_discard" if position.last_discard else "discard"
        return ClassicHint(action, reason, left.discard, position.okey, left)
    hope = position.hope_of_okey_finish(action)
    can_improve = left.distance == 0 and not finish.okey_finish and not position.last_discard
    if can_improve and hope.helping:
        return ClassicHint(action, "play_on", left.discard, position.okey, hope)
    return ClassicHint(action, "pass_finish", left.discard, position.okey, left)


def _finish_hint(
    position: Position, action: int, reason: Reason, prospect: Prospect, finish: Finish
) -> ClassicHint:
    return ClassicHint(
        action, reason, position.offered, position.okey, prospect, finish.pairs, finish.okey_finish
    )


def candidates(view: View, played: Moves, second_opinion: ClassicHint) -> list[Candidate]:
    """Return the moves that beat the played one by the coach's own measure, the hint's first."""
    position = Position.of(view)
    action = int(played[0])
    better = best_hint(view)
    if action in (better.action, DECLARE) or better.reason == "draw_finished":
        return []
    own = _hint_for(position, action)
    if own.reason == "draw_finished":  # The hint takes the offer only for a sure okey finish.
        if _okey_finish_is_sure(position):
            return []
        return [Candidate("lesser_finish", better, own.prospect, certain=True)]
    if action == second_opinion.action:
        return []
    if action in (DRAW, TAKE):
        return _instead_of_draw_or_take(position, own, better)

    left = position.after_discard(action)
    advised_discards = [hint.action for hint in (better, second_opinion) if hint.action < DRAW]
    if any(left.merit >= position.after_discard(each).merit for each in advised_discards):
        return []
    if better.action == DECLARE:
        gamble = own.reason == "play_on" and position.okey in position.hand
        # A player who sits on a finished hand hears of it once, not on every turn.
        once = not gamble and left.distance == 0
        return [
            Candidate("missed_finish", better, left, gamble=gamble, certain=not gamble, once=once)
        ]
    if position.last_discard:
        return []
    return _better_discards(position, left, better)


def explain_mistake(view: View, played: Moves, found: Candidate) -> tuple[Ground, ...]:
    """Return no grounds, since a classic candidate already names the tiles that were given up."""
    return ()


def _okey_finish_is_sure(position: Position) -> bool:
    """Return whether every tile that a draw could bring gives an okey finish."""
    unseen = [tile for tile, copies in position.unseen.items() if copies]
    finishes = (replace(position, offered=tile).after_taking().finish() for tile in unseen)
    return all(finish and finish.okey_finish for finish in finishes)


def _better_discards(position: Position, left: Prospect, hint: ClassicHint) -> list[Candidate]:
    rivals = dict.fromkeys([position.after_discard(hint.action), *position.discards()])
    found = []
    for rival in list(rivals)[:_MAX_RIVALS]:
        # Breaking up a wait that no unseen tile can fill may well be right.
        if not rival.helping or rival.merit <= left.merit:
            continue
        better = _hint_for(position, position.action(str(rival.discard)))
        if rival.distance < left.distance:
            found.append(Candidate("step_back", better, left, rival.useful))
        else:
            kept = tuple(tile for tile in rival.useful if tile not in left.useful)
            found.append(Candidate("narrower", better, left, kept))
    return found


def _instead_of_draw_or_take(
    position: Position, own: ClassicHint, better: ClassicHint
) -> list[Candidate]:
    left = own.prospect
    useful = better.prospect.useful
    if better.reason == "take_to_finish":
        return [Candidate("missed_finish", better, left, certain=True)]
    if better.reason in ("take_closer", "take_wider"):
        return [Candidate("missed_take", better, left, useful)]
    take_gained = left.merit > better.prospect.merit
    if better.action == TAKE or take_gained or not useful or position.last_discard:
        return []
    return [Candidate("needless_take", better, left, useful)]
