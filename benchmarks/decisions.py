"""Splits an agent's edge over `hard` in Okey 101 by kind of decision, for docs/search.md.

The agent plays against three `hard`. At each of its turns, `hard` plays that turn too, on a copy,
and then plays both copies out. Summed over a hand, the differences average to the agent's edge.
"""

import argparse
import signal

import numpy as np

from okey_env import Agent, Games, make_agent
from okey_env.constants import OKEY, SEATS, Array
from okey_env.deal import SEED_RANGES
from okey_env.rules.rulesets import get_ruleset
from okey_env.runtime.seating import Seating

GAME = "101"
BATCH = 1000
DECISIONS = (
    "Taking or drawing",
    "Whether to open, and how",
    "Keeping or placing an okey",
    "Holding other tiles back",
    "Which tiles to place, and the discard once open",
    "The discard before opening",
)


def first_difference(ours: Games, theirs: Games, seat: int) -> Array:
    """For each game, the first of DECISIONS in which two ways to play a turn part."""
    mine, other = ours.views(seat), theirs.views(seat)
    opened = mine.packed["opened"][:, seat]
    tests = [
        mine.stock_size != other.stock_size,
        opened != other.packed["opened"][:, seat],
        mine.hand[:, OKEY] != other.hand[:, OKEY],
        mine.hand.sum(axis=1) > other.hand.sum(axis=1),
        opened != 0,
        opened == 0,
    ]
    first: Array = np.argmax(tests, axis=0)
    return first


def gains(agent: Agent, seeds: range, seat: int) -> Array:
    """(hands, decisions): the points that the agent's turns gained on `hard`'s."""
    hard, rng = make_agent("hard", GAME), np.random.default_rng(0)
    games, found = Games.dealt(seeds, game=GAME), np.zeros((len(seeds), len(DECISIONS)))
    rows = np.arange(len(seeds))
    while True:
        Seating(games, lead=seat).play([hard] * (SEATS - 1), rng)
        rows, games = rows[~games.over], games[~games.over]
        if not len(rows):
            return found * get_ruleset(GAME).points_a_reward
        theirs = games[:]
        Seating(games, lead=(seat - 1) % SEATS).play([agent], rng)
        Seating(theirs, lead=(seat - 1) % SEATS).play([hard], rng)
        ours, decision = games[:], first_difference(games, theirs, seat)
        for sign, copy in ((1, ours), (-1, theirs)):
            copy.play_out(hard, rng)
            found[rows, decision] += sign * copy.payoffs("points")[:, seat]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.decisions",
        description=__doc__,
        epilog="example: python -m benchmarks.decisions normal --hands 4000",
    )
    parser.add_argument("agent", nargs="?", default="expert", help="an agent for 101 (expert)")
    parser.add_argument("--hands", type=int, default=20_000, help="on validation deals (20,000)")
    args = parser.parse_args()
    if not SEATS * BATCH <= args.hands <= 10**7 or args.hands % (SEATS * BATCH):
        parser.error(f"--hands must be a multiple of {SEATS * BATCH:,}, up to 10,000,000")
    try:
        agent = make_agent(args.agent, GAME)
    except ValueError as error:
        parser.error(str(error))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    seeds = SEED_RANGES["validation"]
    batches = [seeds[start : start + BATCH] for start in range(0, args.hands, BATCH)]
    found = np.vstack([gains(agent, batch, index % SEATS) for index, batch in enumerate(batches)])
    print("| Decision | Points a hand |\n|---|--:|")
    for name, column in zip((*DECISIONS, "All"), (*found.T, found.sum(axis=1)), strict=True):
        margin = 1.96 * column.std(ddof=1) / np.sqrt(len(column))
        print(f"| {name} | {column.mean():+.1f} ± {margin:.1f} |")


if __name__ == "__main__":
    main()
