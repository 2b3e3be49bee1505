import pytest
from staged_hands import ELEVEN, FINISHED, offering, opening, played, throw

from agents.coach.hints import hint, opinion
from agents.review import review
from okey_env import DRAW, TAKE, Game, analyse, make_agent, sample_game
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


def test_breaking_a_meld_is_a_step_back():
    [mistake] = mistakes(throw(opening(CHOICE), "Y6"))
    assert (mistake.kind, mistake.left.distance) == ("step_back", 2)


@pytest.mark.parametrize("tile", ["K10", "K12"])
def test_equal_moves_are_never_marked(tile):
    assert mistakes(throw(opening(CHOICE), tile)) == ()


@pytest.mark.parametrize(
    ("rack", "tile", "action", "kinds"),
    [
        (GAP, "K5", DRAW, ["missed_finish"]),
        (f"{ELEVEN} K7 Y12 B10", "K8", DRAW, ["missed_take"]),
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
    assert mistakes(game)
    assert not mistakes(game, second_opinion=lambda view: view.discard_action(second))


def test_no_move_of_experts_is_marked():
    expert, game = make_agent("expert"), Game(seed=11)
    while game.outcome is None:
        game.play(opinion(expert, game.view()))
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
    game = played(Game(seed=4), "random", moves=60)
    found = mistakes(game, seat=2)
    assert len(found) > 3
    assert [m.cost for m in found] == sorted((m.cost for m in found), reverse=True)
    assert review(game, 2, second_opinion="hard").mistakes == found[:3]
    for mistake in found:
        mistake.position().play(mistake.better.action)
        again = mistake.position()
        assert (again.seat, again.moves) == (2, game.moves[: mistake.move])
        assert mistake.played == game.moves[mistake.move] != mistake.better.action
        thrown = sum(event[:2] == (2, "discard") for event in again.view().history)
        assert mistake.turn == thrown + 1


def test_the_graph_has_every_seats_distance_after_each_turn():
    game = played(Game(seed=7))
    indicator = game.deal.indicator
    expected = [[analyse(rack, indicator).distance] for rack in game.deal.hands]
    for index, moment in enumerate(list(positions(game))[1:]):
        if game.moves[index] not in (DRAW, TAKE):
            seat = (index + 1) // 2 % 4
            expected[seat].append(analyse(moment.view(seat).hand, indicator).distance)
    distances = review(game, second_opinion="hard").distances
    assert list(map(list, distances)) == expected
    assert distances[game.outcome.winner][-1] == 0


def test_a_hand_with_no_moves_has_an_empty_review():
    found = review(Game(seed=1), second_opinion="hard")
    assert (found.decisions, found.mistakes, list(map(len, found.distances))) == (0, (), [1] * 4)
