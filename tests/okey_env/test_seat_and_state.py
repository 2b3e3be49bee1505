"""Choosing the seat at a reset, the state of `Games`, and the manual's wrappers."""

import re
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from okey_env import Games, make_agent, okey101
from okey_env.env import OkeyEnv
from okey_env.selfplay import SelfPlayEnv
from okey_env.vector import OkeyVectorEnv

MANUAL = (Path(__file__).parents[2] / "docs" / "environment.md").read_text("utf-8")


def from_manual(name):
    names = {"gym": gym, "np": np}
    exec(re.search(rf"^class {name}\(.*?(?=^\S)", MANUAL, re.M | re.S)[0], names)
    return names[name]


@pytest.mark.parametrize("game", ["classic", "101"])
def test_a_seat_given_at_a_reset_is_that_episodes_alone(game):
    env, there = OkeyEnv(game=game, seat=1), OkeyEnv(game=game, seat=2)
    assert (env.reset(seed=5, options={"seat": 2})[0] == there.reset(seed=5)[0]).all()
    assert env.view() == there.view()
    env.reset()
    assert env.view().seat == 1


def test_each_table_takes_its_own_seat():
    envs, seats = OkeyVectorEnv(600, "easy", seat=1), np.arange(600) % 4
    envs.reset(seed=0, options={"seat": seats})
    assert (envs.views().seat == seats).all()
    envs.reset(options={"seat": 3, "reset_mask": seats == 0})
    assert (envs.views().seat == np.where(seats == 0, 3, seats)).all()
    envs.reset(options={"seat": [None] * 300 + ["random"] * 300})
    assert [set(half) for half in envs.views().seat.reshape(2, -1)] == [{1}, {0, 1, 2, 3}]


@pytest.mark.parametrize("seat", [4, -1, 1.0, "two", [0, 1, 2], [0, 7]])
def test_a_bad_seat_is_refused_and_the_hand_goes_on(seat):
    for env in (OkeyEnv(), OkeyVectorEnv(2)):
        env.reset(seed=0)
        before = env.state()
        with pytest.raises(ValueError, match=r"seat'? must be"):
            env.reset(options={"seat": seat})
        assert (env.state() == before).all()


def test_self_play_has_no_seat_to_choose():
    with pytest.raises(ValueError, match="unknown reset option 'seat'"):
        SelfPlayEnv(2).reset(options={"seat": 2})


def test_stable_baselines_takes_seats_and_has_the_metadata_of_a_single_table():
    pytest.importorskip("stable_baselines3")
    from okey_env.sb3 import OkeyVecEnv

    envs = OkeyVecEnv(2)
    envs.set_options([{"seat": 2}, {}])
    envs.reset()
    assert [view.seat for view in envs.env_method("view")] == [2, 0]
    assert envs.metadata == OkeyEnv().metadata


@pytest.mark.parametrize("game", ["classic", "101"])
def test_the_state_of_games_is_the_movers_in_an_environment(game):
    games, envs = Games(8, seed=3, game=game), SelfPlayEnv(8, game=game)
    envs.reset(seed=3)
    for _ in range(6):
        actions = games.action_mask.argmax(1)
        games.play(actions)
        envs.step(actions)
        assert (games.state() == envs.state()).all()
    assert games.seat.all()


def test_the_manuals_wrapper_keeps_the_score_that_a_match_does():
    hands = []

    class Kept(gym.Wrapper):
        def step(self, action):
            result = self.env.step(action)
            if result[2]:
                hands.append((self.env.view().seat, self.env._batch.game(0)))
            return result

    env, bot = from_manual("MatchEnv")(Kept(OkeyEnv(game="101")), 5), make_agent("hard", "101")
    env.reset(seed=1)
    rewards, done = [], False
    while not done:
        observation, reward, done, _, _ = env.step(bot.choose(env.unwrapped.view()))
        rewards.append(reward)
    match = okey101.Match(hands=5, game=hands[0][1])
    for seat, hand in hands[1:]:
        match.next_hand(hand)
        assert seat == match.seat_of(0)
    assert match.over
    assert observation[-5:] * 1000 == pytest.approx([*match.scores, 0])
    assert rewards == [0] * (len(rewards) - 1) + [1 if match.winners == (0,) else -1 / 3]


def test_the_manuals_wrapper_for_minari_keeps_the_same_keys_to_the_end():
    env = from_manual("MasksOnly")(OkeyEnv())
    (_, info), ended = env.reset(seed=0), False
    while not ended:
        _, _, ended, _, info = env.step(info["action_mask"].argmax())
        assert list(info) == ["action_mask"]
