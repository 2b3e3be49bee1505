"""How well sampled worlds predict a seat's result, for docs/beliefs.md.

Four `hard` play test deals up to some discard. Each hand is then played on as it is, and from
worlds that are sampled from one seat's view. The seats take turns to be that observer.
"""

import argparse

import numpy as np

from agents.beliefs import sample_worlds
from agents.rollouts import Sampler
from okey_env import Games, Variant, make_agent
from okey_env.constants import SEATS, Array
from okey_env.deal import SEED_RANGES
from okey_env.rules.packed import bag_counts, joined
from okey_env.rules.rulesets import get_ruleset

WORLDS = 2  # For each hand. More hands narrow the interval faster than more worlds do.


def reached(variant: Variant, hands: int, discards: int, rng: np.random.Generator) -> Games:
    games = Games.dealt(SEED_RANGES["test"][:hands], **variant.keywords)
    hard = make_agent("hard", variant.game)
    while (early := (games.packed["discards"] < discards) & ~games.over).any():
        part = games[early]
        part.play(hard.act(part.views(), rng))
        games.packed[early] = part.packed
    return games[~games.over]


def results(games: Games, seats: Array, rng: np.random.Generator) -> Array:
    """In a game that goes by wins, percent of them; else points."""
    ruleset, games = get_ruleset(games.rules), games[:]
    games.play_out("hard", rng)
    payoffs = games.payoffs()[np.arange(len(games)), seats]
    found: Array = 100.0 * (payoffs > 0) if ruleset.reward == "win" else payoffs
    return found * ruleset.points_a_reward


def measured(games: Games, sampler: Sampler, rng: np.random.Generator) -> str:
    rows, seats = np.arange(len(games)).repeat(WORLDS), np.arange(len(games)) % SEATS
    views = (game.view(seat) for game, seat in zip(games, seats, strict=True))
    tables = joined([sampler(view, WORLDS, rng).packed for view in views], games.packed.dtype)
    worlds, real = Games.around(get_ruleset(games.rules), tables), games[rows]
    errors = results(worlds, seats[rows], rng) - results(real, seats[rows], rng)
    errors = errors.reshape(-1, WORLDS).mean(axis=1)
    racks, guessed = (bag_counts(each.packed["racks"]) for each in (real, worlds))
    known = bag_counts(real.packed["taken"])
    known[np.arange(len(rows)), seats[rows]] = racks[np.arange(len(rows)), seats[rows]]
    right = (np.minimum(racks, guessed) - known).sum() / (racks - known).sum()
    return f"{errors.mean():+.1f} ± {1.96 * errors.std() / np.sqrt(len(errors)):.1f} | {right:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.beliefs", description=__doc__)
    parser.add_argument("discards", type=int, nargs="+", help="the moments at which to measure")
    parser.add_argument("--hands", type=int, default=6000, help="(default: 6000)")
    Variant.add_flags(parser)
    args, rng = parser.parse_args(), np.random.default_rng(0)
    print("| Discards | Hands | Error | Tiles right | Uniform: error | Tiles right |")
    print("|--:|--:|--:|--:|--:|--:|")
    for discards in args.discards:
        games = reached(Variant().with_flags(vars(args)), args.hands, discards, rng)
        both = " | ".join(measured(games, each, rng) for each in (sample_worlds, Games.sample))
        print(f"| {discards} | {len(games):,} | {both} |", flush=True)


if __name__ == "__main__":
    main()
