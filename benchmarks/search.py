"""The lead of `search` over its base in Okey 101, against three `hard`, for docs/search.md.

Wherever search leaves its base's move, both moves are played out by the base on the true racks,
with the stock reshuffled. Summed over a hand, the differences average to search's paired lead (the
performance difference lemma), with far less noise than the hands' results have.
"""

import argparse
import time

import numpy as np

from agents.rollouts import roll_out
from agents.search import DEFAULT_ROLLOUTS, SearchAgent
from okey_env import make_agent
from okey_env.deal import SEED_RANGES
from okey_env.engine.rules.packed import bag_counts
from okey_env.engine.tiles import KINDS
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.okey101 import Game, Games

STOCKS = 64


def play(search: SearchAgent, game: Game, seat: int) -> tuple[float, int, list[float]]:
    """The points gained, the moves changed, and each turn's processor time."""
    hard, rng = make_agent("hard", game.game_name), np.random.default_rng(game.seed)
    players = [search.base if other == seat else hard for other in range(SEATS)]
    gained, changed, turns = 0.0, 0, [0.0]
    while game.outcome is None:
        view, started = game.view(), time.process_time()
        action = (search if game.seat == seat else hard).choose(view, rng)
        if game.seat == seat:
            turns[-1] += time.process_time() - started
            turns += [0.0] * (action < KINDS)
            if action != (usual := search.base.choose(view, rng)):
                racks = bag_counts(game.packed["racks"]).repeat(STOCKS, axis=0)
                worlds = Games.sample(view, STOCKS, rng, racks=racks)
                gain = roll_out(view, [action, usual], worlds, rng, players).gain(action, usual)
                gained, changed = gained + gain.mean, changed + 1
        game.play(action)
    return gained * get_ruleset(game.game_name).points_per_reward, changed, turns[:-1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search", description=__doc__)
    parser.add_argument("--hands", type=int, default=200, help="test deals (default: 200)")
    parser.add_argument("--rollouts", type=int, default=DEFAULT_ROLLOUTS, help="for each decision")
    args = parser.parse_args()
    search, gains, changes = SearchAgent(Game.game_name, rollouts=args.rollouts), list[float](), 0
    play(search, Game(0), 0)  # So that no turn's time has any compiling in it.
    turns: list[float] = []
    for index, seed in enumerate(SEED_RANGES["test"][: args.hands]):
        gained, changed, seconds = play(search, Game(seed), index % SEATS)
        gains, changes, turns = [*gains, gained], changes + changed, turns + seconds
    margin = 1.96 * np.std(gains, ddof=1) / np.sqrt(len(gains))
    print(f"{np.mean(gains):+.1f} ± {margin:.1f} points a hand, from {changes} changed moves")
    print(f"{len(turns)} turns: {np.mean(turns):.2f} s on average, and at most {max(turns):.2f}")


if __name__ == "__main__":
    main()
