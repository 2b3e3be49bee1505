from itertools import permutations, product

import numpy as np
import pytest
from staged_hands import ELEVEN, FINISHED, offering, opening, played, throw

from agents.classic import coach as classic
from agents.coach import hint
from agents.coach.move_cost import judge_move
from agents.common.findings import Candidate
from agents.review import review, reviewing
from agents.wording import say_cost
from okey_env import DRAW, TAKE, Deal, Game, Games, analyse, make_agent, sample_game
from okey_env.records import positions

CHOICE = f"{ELEVEN} K6 K7 K10 K12"  # K6 K7 is the wider wait.
GAP = f"{ELEVEN} K4 K6 Y12"


def mistakes(game, seat=0, second_opinion="hard"):
    return review(game, seat, most=1_000, second_opinion=second_opinion).mistakes


def after(game, action):
    game.play(action)
    return game


def test_a_narrower_wait_comes_with_the_tiles_that_were_given_up():
    [mistake] = mistakes(throw(opening(CHOICE), "K6"))
    assert (mistake.kind, mistake.move, mistake.turn, mistake.tile) == ("narrower", 0, 1, "K6")
    assert mistake.better.tile in ("K10", "K12")
    assert mistake.kept_useful == ("K5", "K8")
    assert (mistake.left.helping, mistake.better.prospect.helping) == (4, 6)
    assert 0.02 < mistake.margin < mistake.cost < 0.2


def test_breaking_a_meld_is_a_step_back():
    [mistake] = mistakes(throw(opening(CHOICE), "Y6"))
    assert (mistake.kind, mistake.left.distance) == ("step_back", 2)
    assert 0.15 < mistake.cost < 0.4


@pytest.mark.parametrize("tile", ["K10", "K12"])
def test_equal_moves_are_never_marked(tile):
    assert mistakes(throw(opening(CHOICE), tile)) == ()


@pytest.mark.parametrize(
    ("rack", "tile", "action", "kinds"),
    [
        (GAP, "K5", DRAW, ["missed_finish"]),
        (f"{ELEVEN} K7 Y12 B10", "R9", DRAW, ["missed_take"]),
        (GAP, "B10", TAKE, ["needless_take"]),
        (GAP, "K7", TAKE, []),
        (GAP, "K7", DRAW, []),
        (FINISHED, "Y12", TAKE, []),
    ],
)
def test_draws_and_takes_are_judged(rack, tile, action, kinds):
    assert [mistake.kind for mistake in mistakes(after(offering(rack, tile), action), 1)] == kinds


def test_a_missed_bitti_is_pointed_out_once():
    game = throw(opening(f"{FINISHED} Y12"), "Y12")
    for _ in range(8):
        drawn = game.stock[0]
        throw(after(game, DRAW), drawn)
    [mistake] = mistakes(game)
    assert (mistake.kind, mistake.move, mistake.better.reason) == ("missed_finish", 0, "declare")


@pytest.mark.parametrize(
    ("rack", "thrown", "second"),
    [(CHOICE, "K6", "K6"), (CHOICE, "K6", "K7"), (f"{FINISHED} Y12", "Y12", "Y12")],
)
def test_the_second_opinions_move_and_its_equals_are_excused(rack, thrown, second):
    game = throw(opening(rack), thrown)
    assert next(reviewing(game, second_opinion="hard")).judged == 0
    assert not mistakes(game, second_opinion=lambda view: view.discard_action(second))


def test_no_move_of_experts_is_marked():
    expert, game = make_agent("expert"), Game(seed=11)
    while game.outcome is None:
        game.play(hint(game.view(), expert).action)
    assert [review(game, seat).mistakes for seat in range(4)] == [()] * 4


def test_following_the_hints_is_never_marked():
    game = played(Game(seed=2), lambda view: hint(view).action)
    assert [mistakes(game, seat, "random") for seat in range(4)] == [()] * 4


def test_verdicts_ignore_hidden_tiles():
    first = throw(opening(CHOICE), "K6")
    reshuffled = throw(sample_game(opening(CHOICE).view(), 1), "K6")
    assert reshuffled.stock != first.stock
    assert mistakes(reshuffled) == mistakes(first) != ()


def test_the_costliest_come_first_and_each_can_be_played_again():
    game = played(throw(opening(CHOICE), "K6"), moves=6)
    throw(after(game, DRAW), "Y6")
    found = mistakes(game)
    assert [mistake.tile for mistake in found] == ["Y6", "K6"]
    assert [m.cost for m in found] == sorted((m.cost for m in found), reverse=True)
    assert review(game, 0, 1, "hard").mistakes == found[:1]
    for mistake in found:
        mistake.position().play(mistake.better.action)
        again = mistake.position()
        assert (again.seat, again.moves) == (0, game.moves[: mistake.move])
        assert mistake.played == game.moves[mistake.move] != mistake.better.action
        thrown = sum(event[:2] == (0, "discard") for event in again.view().history)
        assert mistake.turn == thrown + 1


def test_the_graph_has_every_seats_distance_after_each_turn():
    game = played(Game(seed=7))
    indicator = game.deal.indicator
    expected = [[analyse(rack, indicator).distance] for rack in game.deal.hands]
    for index, moment in enumerate(list(positions(game))[1:]):
        if game.moves[index] not in (DRAW, TAKE):
            seat = (index + 1) // 2 % 4
            expected[seat].append(analyse(moment.view(seat).hand, indicator).distance)
    distances = next(reviewing(game, second_opinion="hard")).distances
    assert list(map(list, distances)) == expected
    assert distances[game.outcome.winner][-1] == 0


def test_the_cost_is_the_difference_that_other_worlds_show_too():
    [mistake] = mistakes(throw(opening(CHOICE), "Y6"))
    wins = []
    for seed, action in enumerate((mistake.better.action, mistake.played)):
        games = Games.sample(opening(CHOICE).view(), 2_000, seed)
        games.play(np.full(len(games), action))
        games.play_out("hard", seed)
        wins.append(np.mean(games.winner == 0))
    assert abs(mistake.cost - (wins[0] - wins[1])) < mistake.margin + 0.03


def test_a_difference_within_noise_is_no_mistake(monkeypatch):
    """Throwing either of two lone tiles is as good, though one always does better by luck."""
    config, marked = classic.REVIEW_CONFIG._replace(worlds=64, min_cost=0), 0
    monkeypatch.setattr(classic, "REVIEW_CONFIG", config)
    for number, colours in product((11, 12, 13), permutations("KYB", 2)):
        thrown, other = (f"{colour}{number}" for colour in colours)
        view = opening(f"{ELEVEN} K6 K7 {thrown} {other}").view()
        better = hint(view, lambda view, tile=other: view.discard_action(tile))
        doubts = [Candidate("narrower", better, better.prospect)]
        marked += (
            judge_move(view, (view.discard_action(thrown),), doubts, moves_tested=1) is not None
        )
    assert marked <= 3  # Of 18. At one in twenty, more would happen once in a hundred.


def test_the_more_moves_are_tested_the_surer_each_verdict_must_be(monkeypatch):
    view = opening(CHOICE).view()
    played = (view.discard_action("Y6"),)
    doubts = classic.candidates(view, played, hint(view))
    monkeypatch.setattr(classic, "REVIEW_CONFIG", classic.REVIEW_CONFIG._replace(worlds=24))
    assert judge_move(view, played, doubts, moves_tested=1)
    assert judge_move(view, played, doubts, moves_tested=10**12) is None


def test_a_partners_win_counts_as_the_players_own():
    alone, paired = (
        mistakes(throw(Game(deal=Deal.around(CHOICE, "R8"), partners=partners), "Y6"))[0]
        for partners in (False, True)
    )
    assert paired.chance > alone.chance + 0.05
    assert paired.cost < alone.cost


def test_playing_on_for_a_likely_okey_finish_is_no_mistake():
    assert mistakes(throw(opening(f"{ELEVEN} K10 K11 okey Y12"), "Y12")) == ()


def test_verdicts_come_one_by_one_and_only_on_request(monkeypatch):
    weighed = []
    monkeypatch.setattr("agents.review.judge_move", lambda *about: weighed.append(about))
    reviews = reviewing(played(Game(seed=4), "random", moves=40), second_opinion="hard")
    first = next(reviews)
    assert (weighed, first.mistakes) == ([], ())
    assert (next(reviews).judged, len(weighed)) == (first.judged + 1, 1)
    assert list(reviews)[-1].judged == first.decisions == first.judged + len(weighed)


def test_a_hand_with_no_moves_has_an_empty_review():
    found = review(Game(seed=1), second_opinion="hard")
    assert (found.decisions, found.mistakes, list(map(len, found.distances))) == (0, (), [1] * 4)


def test_drawing_past_a_sure_okey_finish_is_a_mistake():
    game = offering(FINISHED, "R9")
    game.play("draw")
    [mistake] = review(game, 1, second_opinion=lambda view: view.legal_actions[0]).mistakes
    assert (mistake.kind, mistake.better.okey_finish) == ("lesser_finish", True)
    assert say_cost(mistake) == "Gave up a sure doubling"
