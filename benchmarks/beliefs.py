"""How well sampled worlds predict a seat's result, for docs/beliefs.md.

Four players play test deals up to some discard. They then play each hand on as it is, and from
worlds that are sampled from one seat's view. The seats take turns to be that observer.
"""

import argparse
from collections.abc import Sequence
from functools import partial

import numpy as np

from agents.beliefs import sample_worlds
from agents.rollouts import Sampler
from okey_env import Agent, Games, Variant
from okey_env.deal import SEED_RANGES
from okey_env.engine.rules.packed import bag_counts, joined
from okey_env.engine.runtime.agent import make_agents
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array

WORLDS = 2  # For each hand. More hands narrow the interval faster than more worlds do.


def positions_after(
    discards: int, variant: Variant, players: Sequence[Agent], hands: int, rng: np.random.Generator
) -> Games:
    """Return those of the first test deals that are still in play after so many discards."""
    games = Games.dealt(SEED_RANGES["test"][:hands], **variant.keywords)
    for turn in range(discards):
        while (is_in_turn := (games.packed["discards"] == turn) & ~games.over).any():
            part = games[is_in_turn]
            part.play(players[turn % SEATS].act(part.views(), rng))
            games.packed[is_in_turn] = part.packed
    return games[~games.over]


def results(
    games: Games, seats: Array, players: Sequence[Agent], rng: np.random.Generator
) -> Array:
    """Play out a copy of each game. Return one seat's result, in percent of wins or in points."""
    ruleset = get_ruleset(games.game_name)
    games = games[:]
    games.play_out(players, rng)
    payoffs = games.payoffs()[np.arange(len(games)), seats]
    found: Array = 100.0 * (payoffs > 0) if ruleset.reward == "win" else payoffs
    return found * ruleset.points_per_reward


def share_on_right_rack(real: Games, worlds: Games, observers: Array) -> float:
    """Return the share of the tiles hidden on racks that the worlds put on their true rack."""
    real_racks = bag_counts(real.packed["racks"])
    guessed_racks = bag_counts(worlds.packed["racks"])
    known = bag_counts(real.packed["taken"])
    own_racks = (np.arange(len(real)), observers)
    known[own_racks] = real_racks[own_racks]
    right = np.minimum(real_racks, guessed_racks) - known
    return float(right.sum() / (real_racks - known).sum())


def measure(
    games: Games, sampler: Sampler, players: Sequence[Agent], rng: np.random.Generator
) -> str:
    """Return two cells of the table: a sampler's error, and its share of tiles placed rightly."""
    observers = np.arange(len(games)) % SEATS
    views = (game.view(seat) for game, seat in zip(games, observers, strict=True))
    states = joined([sampler(view, WORLDS, rng).packed for view in views], games.packed.dtype)
    worlds = Games.around(get_ruleset(games.game_name), states)
    rows = np.arange(len(games)).repeat(WORLDS)  # Each world's game.

    predicted = results(worlds, observers[rows], players, rng).reshape(-1, WORLDS).mean(axis=1)
    errors = predicted - results(games, observers, players, rng)
    margin = 1.96 * errors.std() / np.sqrt(len(errors))
    right = share_on_right_rack(games[rows], worlds, observers[rows])
    return f"{errors.mean():+.1f} ± {margin:.1f} | {right:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.beliefs", description=__doc__)
    parser.add_argument("discards", type=int, nargs="+", help="the moments at which to measure")
    parser.add_argument("--players", nargs="+", default="hard", help="one, or four by seat")
    parser.add_argument("--hands", type=int, default=6000, help="(default: 6000)")
    parser.add_argument("--uniform", action="store_true", help="measure Games.sample instead")
    Variant.add_flags(parser)
    args = parser.parse_args()
    variant = Variant().with_flags(vars(args))
    players = make_agents(args.players, SEATS, variant.game)
    sampler: Sampler = Games.sample if args.uniform else partial(sample_worlds, players=players)
    rng = np.random.default_rng(0)

    print("| Discards | Hands | Error | Tiles right |")
    print("|--:|--:|--:|--:|")
    for discards in args.discards:
        games = positions_after(discards, variant, players, args.hands, rng)
        cells = measure(games, sampler, players, rng)
        print(f"| {discards} | {len(games):,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
