"""Every claim of a hint or a review is checked against the engine, and not the coach."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from coach_claims import ClassicFacts, Facts101, MistakeFacts101
from referee import KINDS

from agents.advice import advise, as_data
from agents.coach import hint
from agents.okey101 import coach as coach101
from agents.review import Mistake, review
from agents.wording import say_cost, say_hint, say_mistake
from agents.words import Words
from okey_env import DRAW, Game, Games, analyse, make_agent, okey101, sample_game
from okey_env.okey101 import best_opening
from okey_env.util.words import LANGUAGES

MAX_CHARS = 220
MALFORMED = re.compile(r"  | [.,;:]|None|\(\)|(^|\. )[a-zçğıöşü]|:[^.]*:")
OPTIONS_101 = [
    {},
    {"partners": True},
    {"partners": True, "rising": True, "feeding_fine": True, "add_limit": 2},
    {"opening": 81, "unopened": 303, "swaps": "any"},
]


def check_grounds(facts, grounds):
    for ground in grounds:
        assert facts.claims(ground)[ground.claim](), (ground, facts.view.as_text())
        if ground.claim != "dead":
            assert {*ground.wanted, *ground.lost} <= set(facts.unseen), ground


def check_text(text):
    assert not MALFORMED.search(text), text
    assert len(text) <= MAX_CHARS, text
    assert text.count(".") <= 3, text


def checked_hint(game, adviser=None):
    view = game.view()
    advice = hint(view, adviser)
    facts = (Facts101 if view.game_name == "101" else ClassicFacts)(game, advice)
    check_grounds(facts, advice.grounds)
    for language in LANGUAGES:
        check_text(say_hint(advice, language))
    if advice.rival:
        assert advice.rival != advice.move
        game.clone().play(advice.rival)
    return advice


def new_game(name, seed):
    if name == "101":
        return okey101.Game(seed, **OPTIONS_101[seed % len(OPTIONS_101)])
    return Game(seed, partners=seed % 2 == 0)


def follow_hints(name, seeds, adviser=None):
    """Check every hint of some hands, and return them."""
    hints = []
    for seed in seeds:
        game = new_game(name, seed)
        while game.outcome is None:
            hints.append(checked_hint(game, adviser))
            game.play(hints[-1].move)
    return hints


@pytest.mark.parametrize(("name", "least_claims"), [("classic", 18), ("101", 35)])
def test_each_claim_of_a_hint_is_true_of_its_position(name, least_claims):
    hints = follow_hints(name, range(8))
    assert len({ground.claim for each in hints for ground in each.grounds}) >= least_claims
    needs_none = ("declare", "take_to_finish", "draw_finished", "last_discard", "finish")
    assert all(each.grounds for each in hints if each.reason not in needs_none)
    discards = [each for each in hints if each.reason in ("discard", "discard_to_open")]
    assert np.mean([each.rival is not None for each in discards]) > 0.9


@pytest.mark.parametrize("name", ["classic", "101"])
def test_the_claims_about_any_advisers_move_are_true_too(name):
    assert follow_hints(name, [0], "random") + follow_hints(name, [1, 2], "easy")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["classic", "101"])
def test_each_claim_is_true_over_many_hands(name):
    assert follow_hints(name, range(100, 160))
    assert follow_hints(name, range(300, 305), "random")


@pytest.mark.parametrize("name", ["classic", "101"])
def test_a_hint_ignores_hidden_tiles(name):
    game = new_game(name, 5)
    while game.outcome is None:
        advice = hint(game.view())
        assert hint(sample_game(game.view(), 1).view()) == advice
        game.play(advice.move)


def test_each_line_for_a_claim_has_a_check():
    game = okey101.Game(1)
    advice = hint(game.view())
    ground = advice.grounds[0]
    checks = {
        *Facts101(game, advice).claims(ground),
        *MistakeFacts101(game, advice, advice.move).claims(ground),
        *ClassicFacts(Game(1), advice).claims(ground),
    }
    assert checks == {key[4:] for key in Words("en").lines if key.startswith("why_")}


def test_an_open_rack_waits_for_tiles_that_it_could_play():
    racks = 0
    for seed in range(8):
        game = new_game("101", seed)
        while game.outcome is None:
            view, advice = game.view(), hint(game.view())
            if advice.reason == "draw_on":
                racks += 1
                fitting = {tile for tile in KINDS if view.unseen[tile] and view.fits(tile)}
                assert fitting <= set(advice.prospect.useful)
                for tile in set(advice.prospect.useful) - fitting:
                    laid = best_opening([*view.hand, tile], view.indicator, tile, keep_one=True)
                    assert laid.value or laid.pairs
            game.play(advice.move)
    assert racks > 5


def dealt(rack, **options):
    return okey101.Game(deal=okey101.Deal.around(rack, "R8"), **options)


FIVE_PAIRS = "R1 1 3 3 5 Y2 2 4 4 7 10 13 B6 6 9 11 K1 3 5 8 10 12"


def test_an_opening_by_pairs_is_called_that_and_a_throw_that_breaks_it_says_so():
    game = dealt(FIVE_PAIRS)
    breaking = checked_hint(game, lambda view: view.discard_action("R1"))
    assert "This gives up the 5 pairs that you could open with now" in say_hint(breaking)
    game.play("K12")
    while game.seat:
        game.play(hint(game.view()).move)
    assert "5 pairs are enough to open" in say_hint(checked_hint(game, lambda view: DRAW))


def test_the_next_players_take_is_mentioned_when_it_decides_the_discard():
    hints = follow_hints("classic", [1])
    sparing = [each for each in hints if "next_collects" in [g.claim for g in each.grounds]]
    assert sparing
    assert all("the next player took" in say_hint(each) for each in sparing)


def test_a_tile_that_is_kept_from_the_next_player_would_indeed_help_it_more_often():
    helped = []
    for seed in range(12):
        game = Game(seed, partners=True)
        while game.outcome is None:
            advice = hint(game.view())
            for ground in advice.grounds:
                if ground.claim == "guards":
                    next_view = game.view((game.seat + 1) % 4)
                    useful = analyse(next_view.hand, next_view.indicator).useful
                    helped.append((ground.rival in useful, ground.tile in useful))
            game.play(advice.move)
    kept, thrown = np.mean(helped, axis=0)
    assert len(helped) > 50
    assert kept > 1.3 * thrown


def test_typed_advice_does_not_defend_against_a_player_of_whom_it_knows_nothing():
    for view in Games(12, 0).views():
        alone, paired = (advise(view.hand, view.indicator, partners=on) for on in (False, True))
        assert paired.hint == alone.hint


def test_typed_advice_gives_grounds_but_invents_nothing_about_the_others():
    rack = "R1 R1 R4 R11-13 Y2 Y4 Y6-9 B1 B5 B7 B10-12 K3 K5 K7 K9"
    about_others = {"next_threw", "feeds_less", "opponent_near", "denies_adds", "last_chance"}
    for seen in combinations(["K3", "B1", "Y2", "R4", "K5", "Y4"], 4):
        grounds = as_data(advise(rack, "R8", seen=seen, game="101"), "en")["hint"]["grounds"]
        assert grounds
        assert not about_others & {ground["claim"] for ground in grounds}


def suspected_mistakes(seeds, agent):
    """Yield every move that a review of 101 would play out, as if it had been confirmed."""
    player, rng = make_agent(agent, "101"), np.random.default_rng(0)
    for seed in seeds:
        game = new_game("101", seed)
        while game.outcome is None:
            view = game.view()
            own = hint(view, lambda view: player.choose(view, rng))
            for found in coach101.candidates(view, own.actions, coach101.best_hint(view)):
                grounds = coach101.explain_mistake(view, own.actions, found)
                figures = (found.left, found.better, (), 30.0, 8.0, 0.2, game.clone())
                mistake = Mistake(found.kind, 0, 1, own.action, own.tile, *figures)
                yield own.move, replace(mistake, penalty=found.penalty, grounds=grounds)
            game.play(own.move)


@pytest.mark.parametrize("agent", ["random", "easy"])
def test_each_claim_of_a_review_is_true_of_its_position(agent):
    mistakes = list(suspected_mistakes(range(4), agent))
    for played, mistake in mistakes:
        check_grounds(MistakeFacts101(mistake.position(), mistake.better, played), mistake.grounds)
        for language in LANGUAGES:
            check_text(say_mistake(mistake, language))
    assert np.mean([bool(mistake.grounds) for _, mistake in mistakes]) > 0.7


@pytest.mark.parametrize("partners", [False, True])
def test_a_penalty_costs_what_the_score_sheet_says(partners):
    game = dealt(FIVE_PAIRS.replace(" 13 ", " okey "), partners=partners)
    game.play("okey")
    [mistake] = review(game, second_opinion="hard").mistakes
    assert mistake.penalty == game.view().penalties[0] == 101
    assert mistake.cost + mistake.margin > 101
    assert say_cost(mistake).startswith("Cost a penalty of 101")
    assert say_cost(replace(mistake, cost=80), "tr") == "101 ceza puanına mal oldu"
