import re
from typing import get_args

import pytest

from agents.coach import hint
from agents.okey101.findings import Reason
from agents.review import review
from agents.wording import say_cost, say_hint, say_mistake
from okey_env import DRAW, TAKE, Games, make_agent
from okey_env.okey101 import Deal, Game, best_opening
from okey_env.util.words import LANGUAGES

SHORT = "R1 R4 R11-13 Y2 Y4 Y6-9 B1 B5 B7 B10-12 K3 K5 K7 K9"  # 21 tiles, with melds of 99.


def dealt(rack, *moves, **options):
    game = Game(deal=Deal.around(rack, "R8"), **options)
    for move in moves:
        game.play(move)
    return game


def mistakes(game, seat=0):
    return review(game, seat, second_opinion="hard").mistakes


@pytest.fixture(scope="module")
def hinted():
    """Every hint of some hands in which all four follow them, with the view and what came of it."""
    found = []
    for seed in range(16):
        game = Game(seed=seed, rising=seed % 3 == 0, partners=seed % 2 == 0)
        while game.outcome is None:
            view, by_actions = game.view(), game.clone()
            advice = hint(view)
            game.play(advice.move)
            for action in advice.actions:
                by_actions.play(action)
            found.append((advice, view, game.view(view.seat), by_actions.view(view.seat)))
    return found


def test_a_hints_text_and_its_actions_make_the_same_move(hinted):
    for _, _, after, by_actions in hinted:
        assert (after.hand, after.melds) == (by_actions.hand, by_actions.melds)


def test_what_a_hint_says_of_the_rack_and_of_penalties_comes_true(hinted):
    for advice, view, after, _ in hinted:
        fined = after.penalties[view.seat] > view.penalties[view.seat]
        assert fined == (advice.reason == "discard_fined")
        assert (not after.hand) == (advice.reason == "finish")
        if advice.reason in ("open", "lay", "add", "swap", "discard_on"):
            assert advice.prospect.distance == len(after.hand)
            assert set(advice.tiles) <= set(view.hand)
        if advice.reason == "discard_to_open":
            assert view.stock_size >= 4  # It speaks of the next turn.
            assert advice.prospect.value == best_opening(after.hand, view.indicator).value


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_of_move_has_a_reason_in_whole_sentences(hinted, language):
    okey = hint(dealt(f"{SHORT} okey").view(), lambda view: view.discard_action("okey"))
    hints = [okey, *(advice for advice, *_ in hinted)]
    assert {advice.reason for advice in hints} == set(get_args(Reason))
    for text in (say_hint(advice, language) for advice in hints):
        assert not re.search(r"  | [.,;]|None|(^|\. )[a-zçğıöşü]", text), text


def test_an_opening_is_one_hint_that_names_its_melds():
    advice = hint(dealt("R1 R4 R10-13 Y2 Y6-9 B1 B5 B10-12 K1 K2 K4 K5 K7 K9").view(), "hard")
    assert (advice.reason, len(advice.tiles)) == ("open", 14)
    assert say_hint(advice) == (
        "Open with 112 points: red 10-13, blue 10-12, yellow 6-9, three 1s. "
        "If the hand ends before you open, you score 202."
    )


def test_a_take_says_what_it_is_for():
    deals = (Deal.around(SHORT, "R8", seed, seat=1) for seed in range(99))
    game = Game(deal=next(deal for deal in deals if "Y10" in deal.hands[0]))
    game.play("Y10")
    advice = hint(game.view(), "hard")
    assert advice.action == TAKE
    assert say_hint(advice, "tr") == (
        "Sarı 10'u al, 117 sayıyla aç: onsuz perlerin ancak 99 ediyor. "
        "Açmadan el biterse 202 yazarsın."
    )
    passing = hint(game.view(), lambda view: DRAW)
    assert "yellow 10 would let you open, but with 9 tiles still on your rack" in say_hint(passing)


def test_the_words_tell_the_rules_in_force():
    advice = hint(dealt(f"{SHORT} R2", opening=81, unopened=303).view(), "hard")
    assert say_hint(advice).startswith("Open with 99 points")
    assert say_hint(advice).endswith("you score 303.")


def test_a_penalty_is_reviewed_in_points():
    [mistake] = mistakes(dealt(f"{SHORT} okey", "R9"))
    assert mistake.cost - mistake.margin > 101
    assert re.fullmatch(r"Cost a penalty of 101, and about \d+ more \(±\d+\)", say_cost(mistake))
    assert say_mistake(mistake).startswith(
        "You threw the okey: that cost a penalty of 101. Your melds fell from 123 to 99. "
    )
    assert say_hint(mistake.better) not in say_mistake(mistake)
    mistake.position().play(mistake.better.move)


def test_breaking_up_an_opening_is_caught():
    [mistake] = review(dealt(f"{SHORT} B13", "B11", rising=True), second_opinion="hard").mistakes
    assert (mistake.kind, mistake.tile, mistake.turn) == ("missed_opening", "B11", 1)


def test_a_finish_that_is_passed_up_is_marked_with_its_cost():
    rack = "R11-13 Y11 B11 K11 K7-9 B1-3 Y7-9 R5 Y5 B5 R2 R3 okey R10"
    game = Game(deal=Deal.around(rack, "K1"))
    game.play("lay R10 R11 R12 R13 , Y11 B11 K11 *R11, K7 K8 K9, Y7 Y8 Y9, R5 Y5 B5, B1 B2 B3")
    [mistake] = review(game).mistakes
    assert (mistake.kind, mistake.better.aside) == ("passed_finish", "finishes")
    assert mistake.cost > 202


def test_a_needless_take_that_costs_much_is_caught():
    game, hard = Game(29), make_agent("hard", "101")
    while game.outcome is None:
        game.play(hard.choose(game.view()))
    [mistake] = review(game, 1, most=1).mistakes
    assert (mistake.kind, mistake.better.action) == ("costly_take", DRAW)
    assert mistake.cost - mistake.margin > 20


def test_a_hint_that_does_not_finish_is_experts_move(hinted):
    expert = make_agent("expert", "101")
    for advice, view, *_ in hinted[::5]:
        assert advice.aside == "finishes" or advice.action == expert.choose(view)


def test_an_opening_of_the_players_own_that_is_as_good_is_not_marked():
    assert mistakes(dealt(f"{SHORT} B13", "lay Y6 Y7 Y8 Y9, R11 R12 R13, B10 B11 B12 B13")) == ()
    assert mistakes(dealt(f"{SHORT} Y10", "lay Y6 Y7 Y8 Y9 Y10, B10 B11 B12, R11 R12 R13")) == ()


def test_following_the_hints_is_never_marked_and_the_graph_counts_tiles():
    game = Game(seed=3)
    while game.outcome is None:
        game.play(hint(game.view()).move)
    found = review(game, 2, second_opinion="normal")
    assert (found.mistakes, found.game_name, found.judged) == ((), "101", found.decisions)
    ends = [(racks[0], racks[-1]) for racks in found.distances]
    assert ends == list(zip(Deal.rack_sizes, game.view().rack_sizes, strict=True))


RICH = "R1-4 Y5-8 B10-12 K11-13 R13 Y13 B13 K4-7 okey"  # Its best finish is worth four times 101.


@pytest.mark.parametrize("second_opinion", ["expert", "hard"])
def test_a_finish_that_throws_away_its_doubling_is_a_mistake(second_opinion):
    opening = "lay R1 R2 R3 R4, Y5 Y6 Y7 Y8, B10 B11 B12, K11 K12 K13, R13 Y13 B13, K5 K6 K7"
    game = dealt(RICH)
    hinted = game.clone()
    while hinted.outcome is None:
        hinted.play(hint(hinted.view()).move)
    for move in (opening, "add 0 *R5", "K4"):
        game.play(move)
    assert (game.outcome.scores[0], hinted.outcome.scores[0]) == (-101, -404)
    found = review(game, second_opinion=second_opinion).mistakes
    assert {mistake.kind for mistake in found} == {"lesser_finish"}
    lost = 101 * (Games.of([hinted]).payoffs() - Games.of([game]).payoffs())[0, 0]
    assert sum(mistake.cost for mistake in found) == pytest.approx(lost)
    assert say_mistake(found[0]).startswith("This move gave up a doubling of your finish.")
    assert review(hinted, second_opinion=second_opinion).mistakes == ()
