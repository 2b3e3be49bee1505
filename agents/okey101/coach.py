"""The coach of Okey 101. Its moves are `hard`'s, and it says what each achieves."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from agents.coach.findings import (
    Doubt,
    Hint,
    Kind101,
    OpeningProspect,
    Prospect,
    Reason101,
    TablePlay,
)
from agents.coach.move_cost import Stakes
from okey_env import DRAW, TAKE, Agent, make_agent
from okey_env.okey101 import ACTION_ROWS, Game, Games, Meld, View, best_opening
from okey_env.rules.okey101.view import Minimum
from okey_env.rules.rulesets import get_ruleset

STAKES = Stakes(
    "payoffs", get_ruleset(Game.rules).points_a_reward, smallest=5, worlds=256, sample=Games.sample
)
_PAIRS = ACTION_ROWS["pair"]  # Lower table moves lay runs and groups, and higher ones add or swap.
_VERBS: dict[str, Reason101] = {"lay": "lay", "add": "add", "swap": "swap"}


def best(view: View) -> Hint:
    return advised(view, _hard())


@cache
def _hard() -> Agent:
    return make_agent("hard", Game.rules)


def advised(view: View, adviser: Agent) -> Hint:
    action = _choice(adviser, view)
    if action < TAKE:
        return _draw(view) if action == DRAW else _discard(view, view.tile_of(action))
    game: Game = Games.sample(view, 1, 0)[0]  # No hidden tile bears on the mover's own turn.
    if action == TAKE:
        game.play(TAKE)
    taken = view.offered if action == TAKE else None
    return _table_hint(view, _table_play(game, adviser), taken)


def opening_turn(game: Game, melds: tuple[Meld, ...], taken: str | None) -> tuple[Hint, ...]:
    """The whole turn of a mover who opens with these melds. The game is played on."""
    view, lay = game.view(), _lay(melds, ())
    lay = lay._replace(actions=tuple(game.actions_for(lay.text) or best(view).actions))
    turn = [_table_hint(view, lay, taken)] * bool(taken) + [_table_hint(view, lay, None)]
    game.play(lay.text)
    while turn[-1].action >= DRAW and not game.outcome:
        turn.append(best(game.view()))
        game.play(turn[-1].move)
    return tuple(turn)


def _choice(adviser: Agent, view: View) -> int:
    return adviser.choose(view, np.random.default_rng(0))


def _table_hint(view: View, table: TablePlay, taken: str | None) -> Hint:
    opening, verb = not view.opened[view.seat], table.text.split()[0]
    reason: Reason101 = "open" if opening else _VERBS[verb]
    if taken:
        reason = "take_to_open" if opening else "take_to_play"
    gained = (not view.must_discard) + (verb == "swap")
    left = Prospect(None, len(view.hand) + gained - len(table.tiles), (), 0)
    action, pairs = TAKE if taken else table.actions[0], table.melds[0].kind == "pair"
    return Hint(action, reason, taken, view.okey, left, pairs, table=table)


def _table_play(game: Game, adviser: Agent) -> TablePlay:
    """Play the adviser's next table move. Melds that it lays one after another are one move."""
    start = view = game.view()
    action, actions = _choice(adviser, start), list[int]()
    if action > _PAIRS[-1]:
        game.play(action)
        event = game.view().history[-1]
        return TablePlay(event.text, (action,), event.tiles, (start.melds[event.melds[0]],))
    alike = _PAIRS if action in _PAIRS else range(TAKE + 1, _PAIRS[0])
    while action in alike:
        actions.append(action)
        game.play(action)
        view = game.view(start.seat)
        action = _choice(adviser, view) if view.legal_actions else DRAW
    return _lay(view.melds[len(start.melds) :], tuple(actions))


def _lay(melds: tuple[Meld, ...], actions: tuple[int, ...]) -> TablePlay:
    tiles = tuple(tile for meld in melds for tile in meld.printed)
    return TablePlay(f"lay {', '.join(map(str, melds))}", actions, tiles, melds)


def _draw(view: View) -> Hint:
    reason: Reason101 = "draw_on" if view.opened[view.seat] else "draw_to_open"
    return Hint(DRAW, reason, None, view.okey, _left(view, None))


def _discard(view: View, tile: str) -> Hint:
    reason: Reason101 = "discard_on" if view.opened[view.seat] else "discard_to_open"
    if len(view.hand) == 1:
        reason = "finish"
    elif tile in view.costly:
        reason = "discard_fined"
    elif view.last_discard:
        reason = "discard_last"
    doubles = reason == "finish" and tile == view.okey
    left = _left(view, tile)
    return Hint(view.discard_action(tile), reason, tile, view.okey, left, okey_finish=doubles)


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


def doubts(view: View, played: Sequence[int], second: Hint) -> list[Doubt]:
    rivals = {hint.actions: hint for hint in (best(view), second)}
    if any(set(played) == set(actions) for actions in rivals):
        return []
    thrown = view.tile_of(played[0]) if played[0] < DRAW else None
    left = _left(view, thrown) if played[0] <= DRAW else Prospect(None, len(view.hand), (), 0)
    return [Doubt(_kind(view, played[0], better), better, left) for better in rivals.values()]


def _kind(view: View, played: int, better: Hint) -> Kind101:
    if played >= DRAW:
        return "passed_offer" if played == DRAW else "poor_move"
    if view.tile_of(played) in view.costly:
        return "penalty"
    if better.table:
        return "missed_opening" if better.reason == "open" else "missed_table_move"
    return "poor_discard"


def actions_of(game: Game, move: str) -> Sequence[int] | None:
    return game.actions_for(move)


def standing(view: View) -> int:
    return len(view.hand)
