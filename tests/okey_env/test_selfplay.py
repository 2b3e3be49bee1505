import numpy as np
import pytest
from plain_players import winning_deal

from okey_env import DECLARE, DRAW, Games, IllegalMoveError, analyse, make_agent
from okey_env.selfplay import SelfPlayEnv


def normal_steps(envs, count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        views = envs.views()
        actions = make_agent("normal", views.game_name).act(views, rng)
        yield actions, *envs.step(actions)


@pytest.mark.parametrize("game", ["classic", "101"])
@pytest.mark.parametrize("options", [{}, {"partners": True}])
def test_first_episodes_are_the_hands_of_games_with_that_seed(game, options):
    envs = SelfPlayEnv(10, game=game, reward="points", **options)
    games = Games(10, seed=4, game=game, **options)
    observations, info = envs.reset(seed=4)
    steps = normal_steps(envs, 400)
    while (running := ~games.over).any():
        assert (observations == games.observe())[running].all()
        assert (info["action_mask"] == games.action_mask)[running].all()
        assert (info["seat"] == games.seat)[running].all()
        actions, observations, rewards, terminated, _, info = next(steps)
        games.play(actions)
        assert (rewards == games.payoffs("points"))[running].all()
        assert (terminated == games.over)[running].all()
        for row in np.flatnonzero(running & terminated):
            assert info["final_info"]["outcome"][row] == games[row].outcome
            assert (info["final_obs"][row] == games.observe()[row]).all()
            assert info["seat"][row] == 0
            assert info["action_mask"][row].any()


def test_each_seats_shaping_adds_up_to_its_first_distance():
    envs, games = SelfPlayEnv(8, shaping=0.25), Games(8, seed=1)
    envs.reset(seed=1)
    first = [[analyse(hand, g.deal.indicator).distance for hand in g.deal.hands] for g in games]
    returns = np.zeros((8, 4))
    for actions, _, rewards, *_ in normal_steps(envs, 120):
        returns += rewards * ~games.over[:, None]
        games.play(actions)
    assert games.over.all()
    assert returns == pytest.approx(games.payoffs() + 0.25 * np.array(first))


def test_threads_change_nothing():
    runs = []
    for threads in (1, 2):
        envs = SelfPlayEnv(600, threads=threads)
        envs.reset(seed=0)
        runs.append([step[1].tobytes() + step[2].tobytes() for step in normal_steps(envs, 30)])
    assert runs[0] == runs[1]


@pytest.mark.parametrize(
    ("partners", "expected"), [(False, [-1 / 3, 0, 0, 0]), (True, [-1, 0, -1, 0])]
)
def test_a_masked_action_loses_for_its_side_or_raises_if_strict(partners, expected):
    envs = SelfPlayEnv(1, partners=partners)
    envs.reset(seed=0)
    _, rewards, terminated, _, info = envs.step([DRAW])
    assert (rewards[0].tolist(), terminated[0]) == (expected, True)
    assert info["final_info"]["illegal_action"][0]
    envs = SelfPlayEnv(2, strict=True)
    _, info = envs.reset(seed=0)
    with pytest.raises(IllegalMoveError, match="at table 1, seat 0 cannot draw"):
        envs.step([info["action_mask"][0].argmax(), DRAW])
    assert (envs.action_masks() == info["action_mask"]).all()


def test_pettingzoo_pays_both_partners():
    pytest.importorskip("pettingzoo")
    from okey_env import aec

    table = aec.env(partners=True, reward="points")
    table.reset(options={"deal": winning_deal()})
    table.step(DECLARE)
    assert list(table.rewards.values()) == [2, -2, 2, -2]
