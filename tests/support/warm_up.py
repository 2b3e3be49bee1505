"""Compiles a game before the tests start, or each of their processes would compile it too."""

import sys

import gymnasium

from okey_env import Games
from okey_env.selfplay import SelfPlayEnv


def warm_up(game):
    games = Games(2, seed=0, game=game)
    games[0].play(games[0].legal_actions[0])
    Games.sample(games[0].view(), 2).play_out(["random", "easy", "normal", "hard"])
    envs = SelfPlayEnv(2, game=game, observation="analysis")
    envs.step(envs.reset(seed=0)[1]["action_mask"].argmax(1))
    env = gymnasium.make("Okey-v0", game=game)
    env.step(env.reset(seed=0)[1]["action_mask"].argmax())


if __name__ == "__main__":
    warm_up(sys.argv[1])
