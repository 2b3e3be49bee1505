import numpy as np
import pytest
from greedy101 import greedy
from window_101 import OKEY, OPENING, PAIRS, staged

from agents.benchmark import benchmark
from okey_env import make_agent
from okey_env.okey101 import Games


@pytest.mark.parametrize(
    ("stronger", "weaker"), [("easy", "random"), ("normal", "easy"), ("hard", "normal")]
)
def test_each_level_beats_the_one_below(stronger, weaker):
    assert benchmark(stronger, weaker, deals=500, game="101").points_a_hand_ci[0] > 0


def test_hard_does_not_lose_to_the_greedy_player():
    assert benchmark("hard", greedy, deals=100, game="101").points_a_hand > 0


@pytest.mark.parametrize("options", [{}, {"rising": True, "partners": True}])
def test_the_bots_finish_hands_among_random_players_and_seldom_pay(options):
    games = Games(1500, seed=0, **options)
    games.play_out(["random", "easy", "normal", "hard"], 0)
    assert games.over.all()
    fined = (games.packed["penalties"] > 0).mean(axis=0)
    assert fined[0] > 0.2 > 0.02 > fined[1:].max()


def turn_of_hard(loose, moves=()):
    game, hard = staged(f"{OPENING} {loose}", moves=moves), make_agent("hard", game="101")
    while game.outcome is None and game.seat == 0:
        game.play(hard.choose(game.view(), np.random.default_rng(0)))
    return game


def test_hard_finishes_with_the_okey_by_laying_alone():
    outcome = turn_of_hard(f"R1 R2 R3 Y1 Y2 Y3 B1 B2 B3 K5 K6 K7 {OKEY}").outcome
    assert (outcome.okey_finish, outcome.elden) == (True, True)


def test_hard_chooses_the_melds_that_let_it_finish():
    """R7 B7 K7 would leave R5 and R6 on the rack."""
    rest = "R5 R6 R7 K4 K5 K6 K7 B7 Y1 Y2 Y3 R10 Y13"
    assert turn_of_hard(rest, [f"lay {OPENING}"]).outcome.winner == 0


def test_hard_bridges_a_gap_with_its_okey():
    game = turn_of_hard(f"R9 Y6 {OKEY} R1 R1 R4 R4 B2 B2 B5 K3 K3 K7", [f"lay {OPENING}"])
    assert game.transcript[1:3] == ("add 0 *R10", "add 0 R9")


def test_hard_waits_for_melds_that_are_near_rather_than_open_with_pairs():
    near = f"{PAIRS} R11 R12 R13 Y11 Y12 Y13 B1 B2 B3 K2 K5 Y9"
    far = f"{PAIRS} R11 R13 Y11 Y13 B1 B2 B3 K2 K5 Y9 B10 K12"
    hard = make_agent("hard", game="101")
    views = [staged(rack).view() for rack in (near, far)]
    assert [view.text_of(hard.choose(view)).startswith("lay") for view in views] == [False, True]
