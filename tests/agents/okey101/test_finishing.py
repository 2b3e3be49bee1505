"""A hint finishes whenever the turn allows, checked against searches that try everything."""

from itertools import combinations

import numpy as np
import pytest

from agents.advice import advise
from agents.coach import hint
from agents.okey101.finishing import best_finish, finishing_turn
from agents.wording import say_hint
from okey_env import DRAW, TAKE, IllegalMoveError, make_agent
from okey_env.okey101 import Deal, Game, Games, read_meld

TABLES = [{}, {"swaps": "any", "opening": 71}, {"add_limit": 1, "swaps": "none", "opening": 61}]


def holding(rack, indicator="K1", **options):
    return Game(deal=Deal.around(rack.replace(",", ""), indicator), **options)


def text_moves(view):
    """Every single add and swap, every bridge, and every meld of two to five tiles."""
    faces = [f"{colour}{number}" for colour in "RYBK" for number in range(1, 14)]
    for tile in set(view.hand):
        words = [f"*{face}" for face in faces] if tile == view.okey else [tile]
        for meld, laid in enumerate(view.melds):
            near = [w for w in words if w[1:2] == laid.faces[0][0] or w[2:] == laid.faces[0][1:]]
            for word in near if tile == view.okey else words:
                yield from (f"add {meld} {word}", f"swap {meld} {word}")
    yield from (fit.move for fit, _ in view.bridges())
    yield from (view.text_of(action) for action in view.legal_actions if action > TAKE)
    for size in (2, 3, 4):
        for tiles in combinations([tile for tile in view.hand if tile != view.okey], size):
            for at in range(size + 1) if view.okey in view.hand else ():
                if meld := read_meld([*tiles[:at], view.okey, *tiles[at:]], view.indicator):
                    yield f"lay {meld}"


def by_actions(view):
    return [action for action in view.legal_actions if action >= TAKE]


def best_factor(game, moves, seen):
    """The highest factor of any finish in this turn, or 0."""
    view = game.view()
    if (key := (view.hand, view.melds, view.owed, view.must_discard)) not in seen:
        found = [0]
        is_last = len(view.hand) == 1 and view.must_discard and not view.owed
        for move in [
            *(moves(view) if view.must_discard else by_actions(view)),
            *view.hand[:is_last],
        ]:
            after = game.clone()
            try:
                after.play(move)
            except IllegalMoveError:
                continue
            if after.outcome:
                found.append(after.outcome.factor * (after.outcome.winner == view.seat))
            else:
                found.append(best_factor(after, moves, seen))
        seen[key] = max(found)
    return seen[key]


def followed(game, how):
    game, seat = game.clone(), game.seat
    while game.outcome is None and game.seat == seat:
        if (move := getattr(hint(game.view()), how)) in (DRAW, "draw"):
            return 0
        game.play(move)
    return game.outcome.factor if game.outcome and game.outcome.winner == seat else 0


@pytest.mark.parametrize("options", TABLES)
def test_from_a_small_rack_hints_make_the_best_finish_there_is(options):
    games, normal, factors = Games(16, 1, **options), make_agent("normal", "101"), []
    while len(games):
        views = games.views()
        for game in games[(views.hand.sum(axis=1) <= 4) & (views.action_mask.sum(axis=1) > 1)]:
            factors.append(best_factor(game, text_moves, {}))
            finish = best_finish(game.view())
            assert (finish.factor if finish else 0) == factors[-1], game.view().as_text()
            if finish:
                assert followed(game, "move") == factors[-1]
                assert bool(followed(game, "action")) == bool(best_factor(game, by_actions, {}))
        games.play(normal.act(views, np.random.default_rng(0)))
        games = games[~games.over]
    assert 5 < np.count_nonzero(factors) < len(factors) - 5


def test_the_opening_that_finishes_comes_before_the_one_that_is_worth_most():
    game = holding("R11-13 Y11 B11 K11 K7-9 B1-3 Y7-9 R5 Y5 B5 R2 R3 okey R10")
    assert say_hint(hint(game.view())).endswith("You can then finish in this turn.")
    assert followed(game, "move") == followed(game, "action") == 2


def test_where_only_text_can_finish_the_action_is_experts():
    game = holding("R1-6 Y1-6 B1-6 K3-5 K9")
    advice = hint(game.view())
    assert advice.action == make_agent("expert", "101").choose(game.view()) < DRAW
    assert (len(advice.tiles), followed(game, "move")) == (21, 2)


def test_an_okey_from_the_table_may_lengthen_a_meld_of_the_opening():
    rack = "R8 R10-13 Y10-13 B10-13 K4-7 Y1-3 B6 K9"
    turn = advise(rack, "K1", game="101", melds="B5 okey B7", opening=160).turn
    about_the_okey = [step.reason for step in turn if step.reason == "swap" or "*" in step.move]
    assert (turn[0].reason, *about_the_okey, turn[-1].reason) == ("open", "swap", "add", "finish")


def test_a_rack_with_two_tiles_to_spare_has_no_finish():
    game = holding("R11-13 Y11 B11 K11 K7-9 B1-3 Y7-9 R5 Y5 B5 R2 R3 Y13 K4")
    assert finishing_turn(game.view()) is None
