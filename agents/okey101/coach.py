"""The coach of Okey 101: its own move, what any move achieves, and what a move gave up."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

import numpy as np

from agents.coach.findings import (
    Aside,
    Doubt,
    Hint,
    Kind101,
    OpeningProspect,
    Prospect,
    Reason101,
    TablePlay,
)
from agents.coach.move_cost import Stakes
from agents.okey101.finishing import best_finish, finishing_actions
from agents.trained import shared_expert
from okey_env import DRAW, TAKE, Agent
from okey_env.constants import SEATS
from okey_env.okey101 import ACTION_ROWS, PENALTY, Game, View, best_opening
from okey_env.rules.okey101.view import Minimum
from okey_env.rules.rulesets import get_ruleset

STAKES = Stakes(
    "payoffs", get_ruleset(Game.rules).points_a_reward, smallest=5, worlds=96, model_error=3
)
_PAIRS = ACTION_ROWS["pair"]  # Lower table moves lay runs and groups, and higher ones add or swap.
_VERBS: dict[str, Reason101] = {"lay": "lay", "add": "add", "swap": "swap"}


def best(view: View) -> Hint:
    expert, finish = shared_expert(view.rules), best_finish(view)
    if finish is None or len(finish.moves) == 1:
        return advised(view, expert)
    game = Game.rehearsal(view)
    own, outcome = list(_turn(game, expert)), game.outcome
    is_best = outcome and outcome.winner == view.seat and outcome.factor >= finish.factor
    if line := own if is_best else finishing_actions(view, finish.factor):
        return replace(_begun(view, iter(line)), aside="finishes")
    # Only text can make the best finish. Whoever follows the actions gets any lesser one.
    lesser = finishing_actions(view, 1) if finish.factor > 1 else None
    game = Game.rehearsal(view)
    if view.offered:
        game.play(TAKE)
    table = _table_play(game, finish.moves[bool(view.offered)], ())
    action = TAKE if view.offered else (lesser or own)[0]
    return replace(_table_hint(view, table, action), aside="finishes")


@lru_cache(maxsize=64)
def hinted_finish(view: View) -> tuple[str, ...]:
    """The rest of the turn as the hints play it, if it is past its draw and can finish."""
    if view.offered or best_finish(view) is None:
        return ()
    game, moves = Game.rehearsal(view), []
    while game.outcome is None and game.seat == view.seat:
        moves.append(best(game.view()).move)
        game.play(moves[-1])
    return tuple(moves)


def advised(view: View, adviser: Agent) -> Hint:
    hint = _begun(view, _turn(Game.rehearsal(view), adviser))
    if hint.action != DRAW or not view.offered:
        return hint
    game = Game.rehearsal(view)
    game.play(TAKE)
    list(_turn(game, shared_expert(view.rules)))
    passed = Prospect(view.offered, game.view().rack_sizes[view.seat], (), 0)
    aside: Aside = "passes_take"
    if isinstance(now := hint.prospect, OpeningProspect):
        aside = (
            "passes_take_to_open" if now.distance and now.pairs_short else "passes_needless_take"
        )
    return replace(hint, aside=aside, passed=passed)


def _turn(game: Game, adviser: Agent) -> Iterator[int]:
    """An agent's actions, played as they are asked for. Its random numbers are fixed."""
    seat = game.seat
    while game.outcome is None and game.seat == seat:
        yield (action := adviser.choose(game.view(), np.random.default_rng(0)))
        if action == DRAW:
            return
        game.play(action)


def _begun(view: View, line: Iterator[int]) -> Hint:
    """The first move of a line. Melds that it lays one after another are one move."""
    first = action = next(line)
    if action < TAKE:
        return _draw(view) if action == DRAW else _discard(view, view.tile_of(action))
    game = Game.rehearsal(view)
    if action == TAKE:
        game.play(TAKE)
        action = next(line)
    alike = _PAIRS if action in _PAIRS else range(TAKE + 1, _PAIRS[0])
    actions = (action, *takewhile(alike.__contains__, line if action in alike else ()))
    trial, texts = game.clone(), []
    for action in actions:
        texts.append(trial.view().text_of(action))
        trial.play(action)
    text = ", ".join([texts[0], *(text.removeprefix("lay ") for text in texts[1:])])
    return _table_hint(view, _table_play(game, text, actions), first)


def _table_play(game: Game, text: str, actions: tuple[int, ...]) -> TablePlay:
    before = game.view()
    game.play(text)
    after = game.view(before.seat)
    event, laid = after.history[-1], after.melds[len(before.melds) :]
    tiles = tuple(tile for meld in laid for tile in meld.printed) or event.tiles
    return TablePlay(text, actions, tiles, laid or (before.melds[event.melds[0]],))


def _table_hint(view: View, table: TablePlay, action: int) -> Hint:
    opening, verb = not view.opened[view.seat], table.text.split()[0]
    reason: Reason101 = "open" if opening else _VERBS[verb]
    if view.offered:
        reason = "take_to_open" if opening else "take_to_play"
    gained = (not view.must_discard) + (verb == "swap")
    left = Prospect(None, len(view.hand) + gained - len(table.tiles), (), 0)
    pairs, points = table.melds[0].kind == "pair", view.variant.unopened * opening
    return Hint(action, reason, view.offered, view.okey, left, pairs, table=table, points=points)


def _draw(view: View) -> Hint:
    reason: Reason101 = "draw_on" if view.opened[view.seat] else "draw_to_open"
    return Hint(DRAW, reason, None, view.okey, _left(view, None))


def _discard(view: View, tile: str) -> Hint:
    is_open = view.opened[view.seat] is not None
    reason: Reason101 = "discard_on" if is_open else "discard_to_open"
    if len(view.hand) == 1:
        reason = "finish"
    elif tile in view.costly:
        reason = "discard_fined"
    elif view.last_discard:
        reason = "discard_last"
    elif view.stock_size < SEATS:
        reason = "discard_late"
    hint = Hint(view.discard_action(tile), reason, tile, view.okey, _left(view, tile))
    if reason in ("finish", "discard_fined"):
        doubles = reason == "finish" and tile == view.okey
        return replace(hint, okey_finish=doubles, points=PENALTY * (reason != "finish"))
    if view.legal_actions[-1] > TAKE and view.stock_size >= SEATS:
        return replace(hint, aside="holds_back" if is_open else "passes_opening")
    return hint


def _left(view: View, discard: str | None) -> Prospect:
    if view.opened[view.seat] or view.laying:
        return Prospect(discard, len(view.hand) - (discard is not None), (), 0)
    return opening_prospect(view.hand, discard, view.indicator, view.unseen, view.minimum)


def opening_prospect(
    hand: Sequence[str],
    discard: str | None,
    indicator: str,
    unseen: Mapping[str, int],
    minimum: Minimum,
) -> OpeningProspect:
    rack = list(hand)
    if discard is not None:
        rack.remove(discard)
    now = best_opening(rack, indicator)
    after = {tile: best_opening([*rack, tile], indicator) for tile in unseen if unseen[tile]}
    useful = tuple(
        tile
        for tile, opening in after.items()
        if opening.value >= minimum.value or opening.pairs >= minimum.pairs
    )
    total = sum(unseen[tile] * opening.value for tile, opening in after.items())
    return OpeningProspect(
        discard,
        distance=max(0, minimum.value - now.value),
        useful=useful,
        helping=sum(unseen[tile] for tile in useful),
        value=now.value,
        pairs=now.pairs,
        pairs_short=max(0, minimum.pairs - now.pairs),
        next_value=round(total / sum(unseen.values()), 2) if after else now.value,
    )


def doubts(view: View, played: Sequence[int | str], second: Hint) -> list[Doubt]:
    first, hint = played[0], best(view)
    thrown = view.tile_of(first) if isinstance(first, int) and first < DRAW else None
    is_plain = isinstance(first, int) and first <= DRAW
    left = _left(view, thrown) if is_plain else Prospect(None, len(view.hand), (), 0)
    if set(played) == set(second.actions) or set(played) in ({*hint.actions}, {hint.move}):
        return []
    if (finish := best_finish(view)) is not None:
        if not is_plain and _can_still_finish(view, played):
            return []
        turn = finishing_actions(view, finish.factor) or finish.moves
        return [Doubt("passed_finish", hint, left, turn=tuple(turn))]
    # If the second opinion would make a table move too, only which one is in question.
    agrees = second.table and not (is_plain or hint.table)
    rivals = {rival.actions: rival for rival in ([second] if agrees else [hint, second])}
    return [Doubt(_kind(view, first, better), better, left) for better in rivals.values()]


def _can_still_finish(view: View, played: Sequence[int | str]) -> bool:
    game = Game.rehearsal(view)
    for move in played:
        game.play(move)
    return best_finish(game.view(view.seat)) is not None


def _kind(view: View, played: int | str, better: Hint) -> Kind101:
    if played in (DRAW, TAKE):
        return "passed_offer" if played == DRAW else "costly_take"
    if isinstance(played, str) or played > TAKE:
        return "poor_move"
    if view.tile_of(played) in view.costly:
        return "penalty"
    if better.table:
        return "missed_opening" if better.reason == "open" else "missed_table_move"
    return "poor_discard"


def standing(view: View) -> int:
    return len(view.hand)
