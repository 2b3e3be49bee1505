"""The coach of Okey 101: its own move, what any move achieves, and what a move gave up."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import cast, get_args

import numpy as np

from agents.common.findings import Candidate, Hint, Moves, ReviewConfig
from agents.okey101.expert.shipped import shared_expert
from agents.okey101.findings import Aside, Hint101, Kind, OpeningProspect, Reason, TablePlay
from agents.okey101.finishing import best_finish, finishing_actions
from agents.okey101.prospects import prospect_after, tiles_left
from agents.okey101.reasons.hints import explain as explain
from agents.okey101.reasons.mistakes import explain_mistake as explain_mistake
from agents.okey101.searches.finish_order import Finish
from agents.prospects import Prospect
from okey_env import DRAW, TAKE, Agent
from okey_env.engine.turns import SEATS
from okey_env.okey101 import ACTION_ROWS, PENALTY, Game, View
from okey_env.okey101.ruleset import OKEY_101

REVIEW_CONFIG = ReviewConfig(
    "payoffs", unit=OKEY_101.points_per_reward, min_cost=5, worlds=96, model_error=3
)
MISTAKE_KINDS: tuple[str, ...] = get_args(Kind)

_PAIR_ACTIONS = ACTION_ROWS["pair"]
_RUN_AND_GROUP_ACTIONS = range(TAKE + 1, _PAIR_ACTIONS.start)


def best_hint(view: View) -> Hint101:
    """Return the first move of the best finish that the turn has, or else `expert`'s move."""
    finish = best_finish(view)
    if finish is None or len(finish.moves) == 1:
        return hint_from(view, shared_expert())
    return replace(_first_move_of_finish(view, finish), aside="finishes")


def _first_move_of_finish(view: View, finish: Finish) -> Hint101:
    """Prefer `expert`'s own way to this finish, then any actions, and last a move as text."""
    game = Game.rehearsal(view)
    experts_turn = list(_play_turn(game, shared_expert()))
    outcome = game.outcome
    if outcome and outcome.winner == view.seat and outcome.factor >= finish.factor:
        return _first_move(view, iter(experts_turn))
    if actions := finishing_actions(view, finish.factor):
        return _first_move(view, iter(actions))

    game = Game.rehearsal(view)
    if view.offered:
        game.play(TAKE)
        return _hint_for_table_move(view, _play_table_move(game, finish.moves[1], ()), TAKE)
    # Whoever can only follow the hint's action still gets a lesser finish, if there is one.
    lesser_finish = finishing_actions(view, 1) if finish.factor > 1 else None
    action = (lesser_finish or experts_turn)[0]
    return _hint_for_table_move(view, _play_table_move(game, finish.moves[0], ()), action)


@lru_cache(maxsize=64)
def hinted_finish(view: View) -> tuple[str, ...]:
    """Return the rest of the turn as the hints play it, if it is past its draw and can finish."""
    if view.offered or best_finish(view) is None:
        return ()
    game = Game.rehearsal(view)
    moves = []
    while game.outcome is None and game.seat == view.seat:
        moves.append(best_hint(game.view()).move)
        game.play(moves[-1])
    return tuple(moves)


def hint_from(view: View, adviser: Agent) -> Hint101:
    """Return an agent's move. Its random numbers are fixed, so that hints and reviews agree."""
    hint = _first_move(view, _play_turn(Game.rehearsal(view), adviser))
    if hint.action == DRAW and view.offered:
        return _with_passed_take(view, hint)
    return hint


def distance(view: View) -> int:
    return len(view.hand)


def _with_passed_take(view: View, draw: Hint101) -> Hint101:
    """Add to a draw what taking the offered tile would have led to."""
    game = Game.rehearsal(view)
    game.play(TAKE)
    list(_play_turn(game, shared_expert()))
    passed = tiles_left(game.view().rack_sizes[view.seat], discard=view.offered)
    aside: Aside = "passes_take"
    if isinstance(draw.prospect, OpeningProspect):
        aside = "passes_needless_take" if draw.prospect.can_open else "passes_take_to_open"
    return replace(draw, aside=aside, passed=passed)


def _play_turn(game: Game, agent: Agent) -> Iterator[int]:
    """Yield an agent's actions up to its discard or a draw, and play each once it is yielded."""
    seat = game.seat
    while game.outcome is None and game.seat == seat:
        action = agent.choose(game.view(), np.random.default_rng(0))
        yield action
        if action == DRAW:
            return
        game.play(action)


def _first_move(view: View, actions: Iterator[int]) -> Hint101:
    """Return the hint for the first move of a turn. A take comes with its table move."""
    first = next(actions)
    if first == DRAW:
        reason: Reason = "draw_on" if view.opened[view.seat] else "draw_to_open"
        return Hint101(DRAW, reason, None, view.okey, prospect_after(view, None))
    if first < DRAW:
        return _discard_hint(view, view.tile_of(first))
    game = Game.rehearsal(view)
    if first == TAKE:
        game.play(TAKE)
    move = _one_table_move(next(actions) if first == TAKE else first, actions)
    return _hint_for_table_move(view, _play_table_move(game, _as_text(game, move), move), first)


def _one_table_move(first: int, following: Iterator[int]) -> tuple[int, ...]:
    """Return the actions of one move. Melds that are laid one after another count as one move."""
    for lays in (_RUN_AND_GROUP_ACTIONS, _PAIR_ACTIONS):
        if first in lays:
            return (first, *takewhile(lays.__contains__, following))
    return (first,)


def _as_text(game: Game, actions: tuple[int, ...]) -> str:
    """Return the text of the table move that these actions make. The game is unchanged."""
    trial = game.clone()
    texts = []
    for action in actions:
        texts.append(trial.view().text_of(action))
        trial.play(action)
    return ", ".join([texts[0], *(text.removeprefix("lay ") for text in texts[1:])])


def _play_table_move(game: Game, text: str, actions: tuple[int, ...]) -> TablePlay:
    """Make a table move, and return what it did."""
    before = game.view()
    game.play(text)
    after = game.view(before.seat)
    if laid := after.melds[len(before.melds) :]:
        return TablePlay(text, actions, tuple(tile for meld in laid for tile in meld.printed), laid)
    event = after.history[-1]
    return TablePlay(text, actions, event.tiles, (before.melds[event.melds[0]],))


def _hint_for_table_move(view: View, move: TablePlay, action: int) -> Hint101:
    is_opening = not view.opened[view.seat]
    verb = cast(Reason, move.text.split()[0])  # "lay", "add" or "swap".
    reason: Reason
    if view.offered:
        reason = "take_to_open" if is_opening else "take_to_play"
    else:
        reason = "open" if is_opening else verb
    rack_size = len(view.hand) - len(move.tiles)
    if view.offered:
        rack_size += 1
    if verb == "swap":
        rack_size += 1  # The okey comes onto the rack.
    return Hint101(
        action,
        reason,
        view.offered,
        view.okey,
        tiles_left(rack_size),
        pairs=move.melds[0].kind == "pair",
        table=move,
        points=view.variant.unopened if is_opening else 0,
    )


def _discard_hint(view: View, tile: str) -> Hint101:
    is_open = view.opened[view.seat] is not None
    left = prospect_after(view, tile)
    reason: Reason = "discard_on" if is_open else "discard_to_open"
    hint = Hint101(view.discard_action(tile), reason, tile, view.okey, left)
    if len(view.hand) == 1:
        return replace(hint, reason="finish", okey_finish=tile == view.okey)
    if tile in view.costly:
        return replace(hint, reason="discard_fined", points=PENALTY)
    if view.last_discard:
        return replace(hint, reason="discard_last")
    if view.stock_size < SEATS:
        return replace(hint, reason="discard_late")
    has_table_move = view.legal_actions[-1] > TAKE
    if has_table_move:
        return replace(hint, aside="holds_back" if is_open else "passes_opening")
    return hint


def candidates(view: View, played: Moves, second_opinion: Hint101) -> list[Candidate]:
    """Return the moves that may be better than the played one, the hint's first."""
    return [
        found._replace(penalty=_avoidable_penalty(view, played[0], found.better))
        for found in _rival_moves(view, played, second_opinion)
    ]


def _avoidable_penalty(view: View, played: int | str, better: Hint) -> int:
    is_fined = isinstance(played, int) and played < DRAW and view.tile_of(played) in view.costly
    return PENALTY if is_fined and better.reason != "discard_fined" else 0


def _rival_moves(view: View, played: Moves, second_opinion: Hint101) -> list[Candidate]:
    hint = best_hint(view)
    if _is_same_move(played, hint):
        return []
    first = played[0]
    left = _left_by(view, first)
    finish = best_finish(view)
    if finish and _goes_to_board(first):
        still_possible = _finish_after(view, played)
        if still_possible and still_possible.factor >= finish.factor:
            return []
        if still_possible:
            lesser = _giving_up(view, finish, "lesser_finish", hint, left)
            return [lesser._replace(certain=True, played_turn=played + still_possible.moves)]
    if _is_same_move(played, second_opinion):
        return []
    if finish:
        return [_giving_up(view, finish, "passed_finish", hint, left)]

    rivals = [hint, second_opinion]
    if _goes_to_board(first) and second_opinion.table and not hint.table:
        rivals = [second_opinion]  # It agrees on making a table move, so only which is in question.
    distinct = {rival.actions: rival for rival in rivals}
    return [Candidate(_kind(view, first, rival), rival, left) for rival in distinct.values()]


def _is_same_move(played: Moves, hint: Hint101) -> bool:
    return set(played) == set(hint.actions) or played == (hint.move,)


def _goes_to_board(move: int | str) -> bool:
    """Return whether a move is a table move, or the take that must be followed by one."""
    return isinstance(move, str) or move >= TAKE


def _left_by(view: View, move: int | str) -> Prospect:
    if _goes_to_board(move):
        return tiles_left(len(view.hand))
    return prospect_after(view, None if move == DRAW else view.tile_of(int(move)))


def _finish_after(view: View, played: Moves) -> Finish | None:
    game = Game.rehearsal(view)
    for move in played:
        game.play(move)
    return best_finish(game.view(view.seat))


def _giving_up(view: View, finish: Finish, kind: Kind, hint: Hint101, left: Prospect) -> Candidate:
    """Return the candidate for a move that gave up this finish."""
    turn = finishing_actions(view, finish.factor) or finish.moves
    return Candidate(kind, hint, left, better_turn=tuple(turn))


def _kind(view: View, played: int | str, better: Hint101) -> Kind:
    if played in (DRAW, TAKE):
        return "passed_offer" if played == DRAW else "costly_take"
    if _goes_to_board(played):
        return "poor_move"
    if _avoidable_penalty(view, played, better):
        return "penalty"
    if better.table:
        return "missed_opening" if better.reason == "open" else "missed_table_move"
    return "poor_discard"
