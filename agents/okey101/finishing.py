"""The best finish that the mover can make in this turn of 101, for hints and for the window."""

from collections import Counter
from functools import lru_cache

from agents.okey101.searches.finish import find_finish
from agents.okey101.searches.finish_order import Finish
from okey_env import TAKE
from okey_env.okey101 import Game, View

_MAX_POSITIONS = 300  # The search for a finish by actions gives up there, so that no hint is slow.


def finishing_turn(view: View) -> tuple[str, ...] | None:
    """Return the moves with which the mover can finish in this turn without a draw, or None."""
    finish = best_finish(view)
    return finish.moves if finish else None


@lru_cache(maxsize=1024)
def best_finish(view: View) -> Finish | None:
    """Return the finish with the highest factor that takes no draw, or None if there is none."""
    if view.offered:
        finish = best_finish(_view_after(view, TAKE))
        return Finish(finish.factor, ("take", *finish.moves)) if finish else None
    if not view.must_discard:
        return None
    own_form = view.opened[view.seat] or view.laying
    forms = (own_form,) if own_form else ("melds", "pairs")
    finishes = filter(None, (find_finish(view, form) for form in forms))
    return max(finishes, key=lambda finish: finish.factor, default=None)


def finishing_actions(view: View, factor: int) -> list[int] | None:
    """Return actions that finish for at least this factor, or None if none are found.

    A finish may need a shape that no action has. So this is a depth-first search over the legal
    actions, which follows only those after which `best_finish` still reaches the factor.
    """
    return _search_actions(view, factor, set())


def _search_actions(view: View, factor: int, tried: set[object]) -> list[int] | None:
    if view.must_discard and len(view.hand) == 1:
        return [view.discard_action(view.hand[0])] if _can_finish_for(view, factor) else None
    for action in view.legal_actions:
        if action < TAKE:
            continue
        after = _view_after(view, action)
        # The order in which the melds were laid makes no difference.
        position = (after.hand, frozenset(Counter(after.melds).items()), after.opened)
        if position in tried or len(tried) >= _MAX_POSITIONS:
            continue
        tried.add(position)
        rest = _search_actions(after, factor, tried) if _can_finish_for(after, factor) else None
        if rest:
            return [action, *rest]
    return None


def _can_finish_for(view: View, factor: int) -> bool:
    finish = best_finish(view)
    return finish is not None and finish.factor >= factor


def _view_after(view: View, action: int) -> View:
    game = Game.rehearsal(view)
    game.play(action)
    return game.view(view.seat)
