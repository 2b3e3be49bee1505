"""Fit a game's belief model to the built-in levels, so that sampled racks look like real ones.

Each round seats the levels at random, and samples one world for each of some views. It then takes
a Newton step on the difference between the mean features of the real racks and the sampled ones.
It takes about three minutes.

example:
  python -m train.beliefs --game 101 --out agents/okey101/beliefs.safetensors --overwrite
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Literal, NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

import numpy as np
from safetensors.numpy import save

from agents.common.rack_sampler import resample_racks
from agents.games import GAME_PARTS
from okey_env import Agent, Games, Views, make_agent
from okey_env.engine.rules.packed import joined
from okey_env.engine.runtime.agent import LEVELS
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array
from okey_env.util.commands.outputs import claim
from okey_env.util.errors import checked_integer
from okey_env.util.files.writing import write_atomically
from train.common.flags import parse_flags
from train.common.mixed_games import mixed_games
from train.common.script import check_may_write, run_command


@dataclass(frozen=True)
class Args:
    out: Path
    """the file to write"""
    game: Literal["classic", "101"] = "classic"
    """the game"""
    rounds: int = 40
    """the number of Newton steps"""
    hands: int = 2400
    """the hands played in each round"""
    seed: int = 0
    """the seed of the deals and the sampler"""
    overwrite: bool = False
    """replace the file if it exists"""


# The shares of positions that are learnt from. The rest of a turn of 101 can have a dozen
# positions that are nearly alike, so fewer of those are kept.
KEPT_BEFORE_DRAW = 0.3
KEPT_AFTER_DRAW = 0.07
PLAIN_SHARE = 0.7  # The share of hands with every option at its default, as most are played.
RIDGE = 0.01  # Added to each feature's variance, so that a rare feature takes no huge step.
# Each round has one table of four alike for each level, and so many tables of mixed levels.
MIXED_TABLES = 2 * len(LEVELS)
TABLES = len(LEVELS) + MIXED_TABLES


def random_seatings(rng: np.random.Generator) -> Array:
    """Return (table, seat): indices into `LEVELS`, of which each has as many seats."""
    levels = np.arange(len(LEVELS))
    alike = levels.repeat(SEATS)
    mixed = rng.permutation(levels.repeat(MIXED_TABLES * SEATS // len(LEVELS)))
    return np.concatenate([alike, mixed]).reshape(TABLES, SEATS)


def positions(
    game_name: str, players: Sequence[Agent], hands: int, rng: np.random.Generator
) -> Games:
    """Let four agents play some hands under mixed options. Return a sample of their positions."""
    games = mixed_games(game_name, hands, rng, PLAIN_SHARE)
    kept = []
    while len(games):
        kept_shares = np.where(games.packed["holding_extra"], KEPT_AFTER_DRAW, KEPT_BEFORE_DRAW)
        kept.append(games[rng.random(len(games)) < kept_shares].packed)
        games.play(moves_by_seat(games.views(), players, rng))
        games = games[~games.over]
    return Games.around(get_ruleset(game_name), joined(kept, games.packed.dtype))


def moves_by_seat(views: Views, players: Sequence[Agent], rng: np.random.Generator) -> Array:
    """Return an action for each view, from the agent at its seat."""
    actions = np.zeros(len(views), np.int64)
    for seat in np.unique(views.seat):
        is_seats = views.seat == seat
        actions[is_seats] = players[seat].act(views[is_seats], rng)
    return actions


class Gaps(NamedTuple):
    """For each of some racks: its real features less the sampled ones, its level and its stage."""

    features: Array
    levels: Array
    stages: Array


def feature_gaps(
    games: Games, observer: int, seating: Array, weights: Array, rng: np.random.Generator
) -> Gaps:
    """Sample a world from one seat's view of each game, and compare its racks with the real ones.

    What the two share, such as the rules, drops out of such a paired difference.
    """
    model = GAME_PARTS[games.game_name].beliefs
    views = games.views(observer)
    racks = games.packed["racks"].copy()
    real, stages = resample_racks(model, views, racks, weights[seating], None)
    sampled, _ = resample_racks(model, views, racks, weights[seating], rng)
    features = (real - sampled).reshape(-1, model.FEATURES)
    return Gaps(features, np.tile(seating, len(games)), stages.ravel())


def newton_step(gaps: Gaps, weights: Array) -> Array:
    """Return the change in the weights that would give sampled racks the real racks' features."""
    level_count, stage_count, feature_count = weights.shape
    step = np.zeros_like(weights)
    for level, stage in product(range(level_count), range(1, stage_count)):
        rows = gaps.features[(gaps.levels == level) & (gaps.stages == stage)]
        if len(rows) > feature_count:
            curvature = rows.T @ rows / (2 * len(rows)) + RIDGE * np.eye(feature_count)
            step[level, stage] = np.linalg.solve(curvature, rows.mean(axis=0))
    return step


def fit(game_name: str, rounds: int, hands: int, rng: np.random.Generator) -> dict[str, Array]:
    """Return each level's weights, with a row for each stage."""
    model = GAME_PARTS[game_name].beliefs
    agents = [make_agent(level, game_name) for level in LEVELS]
    weights = np.zeros((len(LEVELS), model.STAGES, model.FEATURES), np.float32)
    for done in range(rounds):
        by_table = []
        for seating in random_seatings(rng):
            players = [agents[level] for level in seating]
            games = positions(game_name, players, hands // TABLES, rng)
            by_table.append(feature_gaps(games, done % SEATS, seating, weights, rng))
        gaps = Gaps(*map(np.concatenate, zip(*by_table, strict=True)))
        # The steps shrink over the second half, which averages out their noise.
        step_size = min(1.0, 2 * (1 - done / rounds)) ** 2
        weights += np.float32(step_size) * newton_step(gaps, weights)
    return dict(zip(LEVELS, weights, strict=True))


def main(argv: Sequence[str]) -> None:
    args = parse_flags(Args, argv, "train.beliefs")
    rounds = checked_integer("--rounds", args.rounds, 1, 10_000)
    hands = checked_integer("--hands", args.hands, TABLES, 100_000)
    with claim([args.out]):
        check_may_write(args.out, args.overwrite)
        weights = fit(args.game, rounds, hands, np.random.default_rng(args.seed))
        write_atomically(args.out, save(weights))
    print(f"Wrote {args.out}")


if __name__ == "__main__":
    run_command(main)
