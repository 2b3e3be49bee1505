"""Compiles a game before the tests start. One process lowers the kernels' shared helpers once."""

import sys

import gymnasium
import numpy as np

from agents.okey101.expert.options import play_sequences
from benchmarks.workloads import exact_distances
from benchmarks.workloads101 import seconds_for
from okey_env import Deal, Games
from okey_env.classic.privileged import RackDescriber
from okey_env.selfplay import SelfPlayEnv
from play.startup.warmup import STEPS, warm_up


def beyond_the_window(game_name):
    games = Games(2, seed=0, game=game_name)
    games.observe()
    games.state()
    envs = SelfPlayEnv(2, game=game_name, observation="analysis", strict=True)
    envs.step(envs.reset(seed=0)[1]["action_mask"].argmax(1))
    env = gymnasium.make("Okey-v0", game=game_name)
    env.step(env.reset(seed=0)[1]["action_mask"].argmax())
    if game_name == "101":
        play_sequences(games, games.action_mask.argmax(1)[:, np.newaxis])
        seconds_for([0], 1)
    else:
        Deal.at_distance(1, np.random.default_rng(0))
        exact_distances()()
        RackDescriber(2)(slice(None), games.packed, games.packed["seat"])


if __name__ == "__main__":
    for step in STEPS:
        warm_up(sys.argv[1], step)
    beyond_the_window(sys.argv[1])
