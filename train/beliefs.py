"""Fit a game's belief model to hands of `hard`, so that sampled racks have real racks' features.

Each round samples one world for each of some views, and takes a Newton step on the difference of
the mean features. It needs no torch, and takes about a minute.

example:
  python -m train.beliefs --game 101 --out agents/okey101/beliefs.safetensors
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from agents.beliefs import exchange_tiles
from agents.commands import exit_status
from agents.games import part_of
from okey_env import Games, Views, make_agent
from okey_env.constants import SEATS, Array
from okey_env.errors import checked_integer
from okey_env.files import write_atomically
from okey_env.rules.packed import joined
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import GAME_NAMES
from train.tables import mixed_games

KEPT = 0.15  # The share of positions that are learnt from.
RIDGE = 0.02  # Added to each feature's variance, so that a rare one takes no huge step.


def positions(game_name: str, hands: int, rng: np.random.Generator) -> Games:
    games, hard, kept = mixed_games(game_name, hands, rng), make_agent("hard", game_name), []
    while len(games):
        kept.append(games[rng.random(len(games)) < KEPT].packed)
        games.play(hard.act(games.views(), rng))
        games = games[~games.over]
    return Games.around(get_ruleset(game_name), joined(kept, games.packed.dtype))


def newton_step(views: Views, racks: Array, weights: Array, rng: np.random.Generator) -> Array:
    real, stages = exchange_tiles(views, racks, weights, None)
    sampled, _ = exchange_tiles(views, racks.copy(), weights, rng)
    step = np.zeros_like(weights)
    for stage in range(1, len(weights)):
        ours, theirs = sampled[stages == stage], real[stages == stage]
        if len(ours) > weights.shape[1]:
            # What is the same for a view's two racks, such as its rules, cannot be learnt from.
            gaps = theirs - ours
            curvature = gaps.T @ gaps / (2 * len(gaps)) + RIDGE * np.eye(weights.shape[1])
            step[stage] = np.linalg.solve(curvature, gaps.mean(axis=0))
    return step


def fit(game_name: str, rounds: int, hands: int, rng: np.random.Generator) -> Array:
    model = part_of(game_name, "beliefs")
    weights = np.zeros((model.STAGES, model.FEATURES), np.float32)
    for done in range(rounds):
        games = positions(game_name, hands, rng)
        step = newton_step(games.views(done % SEATS), games.packed["racks"].copy(), weights, rng)
        weights += np.float32(min(1.0, 2 * (1 - done / rounds)) ** 2) * step
    return weights


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        "python -m train.beliefs",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--game", choices=GAME_NAMES, default="classic")
    parser.add_argument("--out", type=Path, required=True, help="the file to write")
    parser.add_argument("--rounds", type=int, default=48, help="Newton steps (default: 48)")
    parser.add_argument("--hands", type=int, default=800, help="in each round (default: 800)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args(argv)
    rounds = checked_integer("--rounds", args.rounds, 1, 10_000)
    hands = checked_integer("--hands", args.hands, 10, 100_000)
    weights = fit(args.game, rounds, hands, np.random.default_rng(args.seed))
    write_atomically(args.out, save({"weights": weights}))


if __name__ == "__main__":
    sys.exit(exit_status(lambda: main(sys.argv[1:])))
