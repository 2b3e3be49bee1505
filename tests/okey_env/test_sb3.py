import warnings

import gymnasium as gym
import numpy as np
import pytest
from plain_players import taker, winning_deal

from okey_env import DECLARE, DRAW, Game

pytest.importorskip("sb3_contrib")

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecMonitor, VecNormalize

from okey_env.sb3 import OkeyVecEnv

ID = "okey_env:Okey-v0"


@pytest.mark.parametrize("observation", ["tiles", "analysis"])
def test_the_checker_has_no_complaint(observation):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym.make(ID, observation=observation))


# Strict, so that a mask that went missing on the way would raise.
ENVIRONMENTS = {
    "OkeyVecEnv": lambda: OkeyVecEnv(4, strict=True),
    "wrapped OkeyVecEnv": lambda: VecNormalize(VecMonitor(OkeyVecEnv(4, strict=True))),
    "gym.make": lambda: gym.make(ID, strict=True),
    "DummyVecEnv": lambda: make_vec_env(ID, 2, env_kwargs={"strict": True}),
    "SubprocVecEnv": lambda: make_vec_env(
        ID, 1, env_kwargs={"strict": True}, vec_env_cls=SubprocVecEnv
    ),
}


@pytest.mark.parametrize("name", ENVIRONMENTS)
@pytest.mark.filterwarnings("ignore:Evaluation environment is not wrapped")
def test_maskable_ppo_trains_and_evaluates(name):
    torch.set_num_threads(1)
    model = MaskablePPO(
        "MlpPolicy", ENVIRONMENTS[name](), n_steps=64, n_epochs=1, seed=0, device="cpu"
    )
    try:
        before = model.policy.parameters_to_vector()
        model.learn(64)
        assert not np.array_equal(model.policy.parameters_to_vector(), before)
        assert len(model.ep_success_buffer) > 0
        returns, _ = evaluate_policy(model, model.env, 2, return_episode_rewards=True)
        assert {round(float(value), 2) for value in returns} <= {-0.33, 0, 1}
    finally:
        model.env.close()


def test_seeds_and_options_apply_to_the_next_reset_only():
    envs = OkeyVecEnv(2)
    envs.seed(7)
    envs.set_options([{}, {"deal": winning_deal()}])
    envs.reset()
    first = [Game(seed=7).view(), Game(deal=winning_deal()).view()]
    assert envs.env_method("view") == first
    assert np.array_equal([info["action_mask"] for info in envs.reset_infos], envs.action_masks())
    envs.reset()
    assert not set(envs.env_method("view")) & set(first)


def test_endings_are_reported_table_by_table():
    envs = OkeyVecEnv(3)
    envs.set_options({"deal": winning_deal()})
    envs.reset()
    _, rewards, dones, infos = envs.step(np.array([DECLARE, DRAW, 1]))
    assert rewards.tolist() == pytest.approx([1, -1 / 3, 0])
    assert dones.tolist() == [True, True, False]
    assert [info.get("is_success") for info in infos] == [True, False, None]
    assert [info.get("illegal_action") for info in infos] == [None, True, None]


def test_a_hand_that_ends_before_the_first_move_is_an_episode_of_one_draw():
    envs = OkeyVecEnv(1, seat=2, strict=True)
    envs.set_options({"deal": winning_deal()})
    envs.reset()
    assert np.flatnonzero(envs.action_masks()).tolist() == [DRAW]
    _, rewards, dones, _ = envs.step(np.array([DRAW]))
    assert (rewards[0], dones[0]) == (pytest.approx(-1 / 3), True)


def test_attributes_and_methods_answer_for_each_table():
    envs = OkeyVecEnv(3)
    envs.reset()
    assert envs.get_attr("render_mode") == [None] * 3
    assert envs.get_attr("action_space", 1) == [gym.spaces.Discrete(56)]
    assert (envs.has_attr("action_masks"), envs.has_attr("nothing")) == (True, False)
    assert np.array_equal(envs.env_method("state", indices=[2, 0]), envs.state()[[2, 0]])
    envs.set_attr("note", 5)
    assert envs.get_attr("note") == [5] * 3
    with pytest.raises(ValueError, match="all or none"):
        envs.env_method("set_opponents", "hard", indices=[0])


@pytest.mark.parametrize(
    "swap", [lambda e: e.set_opponents(taker), lambda e: e.env_method("set_opponents", taker)]
)
def test_opponents_are_swapped_through_wrappers(swap):
    envs = VecMonitor(OkeyVecEnv(2, opponents="random"))
    envs.reset()
    swap(envs)
    envs.step(envs.action_masks().argmax(axis=1))
    assert [view.stock_size for view in envs.env_method("view")] == [48, 48]


def test_pictures_are_tiled():
    envs = OkeyVecEnv(2, render_mode="rgb_array")
    envs.reset()
    assert envs.render().shape == (1600, 1280, 3)
    envs.close()


def test_a_bad_batch_size_is_refused():
    with pytest.raises(ValueError, match="num_envs must be"):
        OkeyVecEnv(0)
