"""What must never change. A change of behaviour makes `Okey-v1`; it does not edit these pins."""

import json
import zlib
from pathlib import Path

import gymnasium as gym
import pytest

import okey_env
from okey_env import Deal

PINS = json.loads((Path(__file__).parents[1] / "samples" / "okey_v0.json").read_text("utf-8"))


def test_public_names_stay():
    names = """DECLARE DRAW TAKE Agent AgentError Analysis Deal Game IllegalMoveError Match Outcome
        TileError View Views analyse is_meld make_agent sample_game"""
    assert set(names.split()) <= set(okey_env.__all__)
    assert (okey_env.DRAW, okey_env.TAKE, okey_env.DECLARE) == (53, 54, 55)


@pytest.mark.parametrize("seed", PINS["deals"])
def test_a_seed_keeps_its_deal(seed):
    assert Deal.from_seed(int(seed)) == Deal(**PINS["deals"][seed])


def line(action, observation, info, reward=0.0, ended=False):
    sums = (zlib.crc32(a.tobytes()) for a in (observation.astype("<f4"), info["action_mask"]))
    shown = " ".join(f"{checksum:08x}" for checksum in sums)
    return f"{action} {shown} {reward:+.6f} {'over' if ended else 'on'}"


@pytest.mark.parametrize("pin", PINS["trajectories"], ids=lambda pin: pin["options"]["observation"])
def test_a_seed_keeps_its_episodes(pin):
    env = gym.make("okey_env:Okey-v0", **pin["options"])
    assert env.observation_space.shape == (pin["width"],)
    for seed, (first, *steps) in zip((pin["seed"], None), pin["episodes"], strict=True):
        assert line("reset", *env.reset(seed=seed)) == first
        for step in steps:
            action = int(step.split()[0])
            observation, reward, terminated, _, info = env.step(action)
            assert line(action, observation, info, reward, terminated) == step
        assert terminated
