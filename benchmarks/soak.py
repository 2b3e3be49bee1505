"""Play a great many hands with mixed agents, and check that the engine holds.

At every move: the rack's size, the mask against the rack, and the count of unseen tiles. At the
end of every hand: the places of all 106 tiles. A share of the hands is replayed by the tests'
brute-force referee, which must agree on the legal moves at every turn and on the outcome.
"""

import argparse
import importlib
import resource
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np

from agents.commands import interruptible
from okey_env import DECLARE, DRAW, TAKE, Agent, AgentError, Game, Games, Views, make_agent
from okey_env.core.jit import Array
from okey_env.core.tiles import KINDS, TILES
from okey_env.core.turns import SEATS, TAKEN
from okey_env.observation import STATE_SLICES, observe
from okey_env.rules.rulesets import CLASSIC

EXAMPLES = """\
examples:
  python -m benchmarks.soak
  python -m benchmarks.soak --hands 50000 --agents normal hard expert
  NUMBA_BOUNDSCHECK=1 python -m benchmarks.soak --hands 20000
"""
BATCH = 1000
TAKERS_EVERY = 50  # One batch in so many is played to the 200th discard.
OBSERVED_SHARE = 0.02


class SoakError(Exception):
    """A check failed."""


def require(holds: Any, what: str) -> None:
    if not np.all(holds):
        raise SoakError(what)


class Taker(Agent):
    """Never draws or declares. No real agent reaches the 200th discard."""

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        scores = views.action_mask * (1 + rng.random((len(views), 1 + DECLARE)))
        scores[:, [DRAW, DECLARE]] = 0
        actions: Array = scores.argmax(axis=1)
        return actions


class Audited(Agent):
    """Checks each view before its agent sees it, and each action after."""

    def __init__(self, agent: Agent) -> None:
        self.agent, self.name, self.moves = agent, agent.name, 0

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        hand, unseen, mask = views.hand, views.unseen, views.action_mask
        drawing = views.offered >= 0
        require(hand.sum(axis=1) == 15 - drawing, "a rack has the wrong size")
        require(mask[:, :KINDS] == (hand > 0) & ~drawing[:, None], "the discards are not the rack")
        require(mask[:, [DRAW, TAKE]] == drawing[:, None], "draw or take is wrongly masked")
        require(mask[drawing, DECLARE] == 0, "14 tiles may declare")
        require(hand + unseen <= 2, "a tile has a third copy")
        on_racks = unseen.sum(axis=1) - views.stock_size
        require((on_racks >= 0) & (on_racks <= 3 * 14), "the unseen tiles do not add up")
        if rng.random() < OBSERVED_SHARE:
            observations = observe(views, "analysis")
            require((observations >= 0) & (observations <= 1), "an observation is out of bounds")
        actions = np.asarray(self.agent.act(views, rng))
        require(mask[np.arange(len(views)), actions], "an action is masked")
        self.moves += len(views)
        return actions


def check_tiles(tables: Array) -> None:
    """The racks, the stock, the piles and the indicator hold two of every tile."""
    states = CLASSIC.states(tables, np.zeros(len(tables)))
    racks = states[:, STATE_SLICES["racks"]].reshape(-1, SEATS, KINDS)
    counts = 2 * (racks.sum(axis=1) + states[:, STATE_SLICES["in_stock"]])
    history = tables["history"]
    made = np.arange(history.shape[1]) < tables["discards"][:, None]
    rows, turns = np.nonzero(made & (history < TAKEN))
    np.add.at(counts, (rows, history[rows, turns]), 1)
    counts[np.arange(len(tables)), tables["deal"][:, 0]] += 1
    require(counts == 2, f"the {TILES} tiles are not all accounted for")
    require(tables["legal"] == 0, "a hand did not end")
    drawn = (tables["stock_size"] == 0) | (tables["discards"] == history.shape[1])
    require(drawn | (tables["winner"] >= 0), "a hand was drawn too soon")


def load_referee() -> Any:
    sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "support"))
    return importlib.import_module("referee")


def replay(referee: Any, played: Game) -> None:
    deal, game = played.deal, Game(seed=played.seed)
    plain = referee.PlainGame(deal.indicator, deal.hands, deal.stock)
    for number, action in enumerate(played.moves):
        agreed = game.legal_actions == plain.legal_actions()
        require(agreed, f"the referee has other legal moves at move {number} of seed {game.seed}")
        game.play(action)
        plain.play(action)
    referee.forget()
    agreed = played.outcome is not None and astuple(played.outcome) == plain.outcome
    require(agreed, f"the referee has another outcome for seed {game.seed}")


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def soak(hands: int, specs: Sequence[str], seed: int, share: float, memory_cap: float) -> str:
    """Returns a summary, or raises `SoakError`."""
    referee, rng, started = load_referee(), np.random.default_rng(seed), time.perf_counter()
    agents, taker = [Audited(make_agent(spec)) for spec in specs], Audited(Taker())
    tally: Counter[str] = Counter()
    for batch, first in enumerate(range(0, hands, BATCH), start=1):
        seeds = range(seed + first, seed + min(first + BATCH, hands))
        games = Games.dealt(seeds)
        seated = [agents[index] for index in rng.integers(len(agents), size=SEATS)]
        if batch % TAKERS_EVERY == 2:
            seated = [taker] * SEATS
        try:
            games.play_out(seated, rng)
            check_tiles(games.packed)
            for row in np.flatnonzero(rng.random(len(seeds)) < share).tolist():
                replay(referee, games[row])
                tally["replayed"] += 1
                tally["finishes"] += games.packed["winner"][row] >= 0
            require(peak_megabytes() <= memory_cap, f"memory passed {memory_cap:g} MB")
        except (SoakError, AgentError) as error:
            names = ", ".join(agent.name for agent in seated)
            raise SoakError(f"{error} (seeds {seeds[0]} to {seeds[-1]}; {names})") from error
        tally["won"] += int((games.packed["winner"] >= 0).sum())
        tally["truncated"] += int(games.packed["truncated"].sum())
        if batch % 100 == 0:
            print(f"{first + len(seeds):,} hands, {peak_megabytes():.0f} MB", file=sys.stderr)
    return (
        f"No fault in {hands:,} hands and {sum(a.moves for a in (*agents, taker)):,} moves: "
        f"{tally['won']:,} won, {tally['truncated']:,} drawn at the 200th discard.\n"
        f"The referee agreed on {tally['replayed']:,} hands, {tally['finishes']:,} of them won.\n"
        f"{time.perf_counter() - started:.0f} s, peak memory {peak_megabytes():.0f} MB."
    )


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.soak",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--hands", type=int, default=1_000_000, metavar="N", help="default: %(default)s")
    add(
        "--agents",
        nargs="+",
        default=["random", "easy", "normal", "hard"],
        metavar="SPEC",
        help="each batch seats four of these at random (default: random easy normal hard)",
    )
    add("--seed", type=int, default=0, metavar="N", help="the first deal (default: %(default)s)")
    add("--referee", type=float, default=0.002, metavar="SHARE", help="default: %(default)s")
    add("--memory", type=float, default=600, metavar="MB", help="peak cap (default: %(default)s)")
    args = parser.parse_args(arguments)
    if args.hands < 1 or args.seed < 0 or not args.memory > 0:
        parser.error("--hands and --memory must be positive, and --seed 0 or more")
    if not 0 <= args.referee <= 1:
        parser.error("--referee must be a share from 0 to 1")
    try:
        with interruptible():
            print(soak(args.hands, args.agents, args.seed, args.referee, args.memory))
    except (ValueError, OSError) as error:
        parser.error(str(error))
    except SoakError as error:
        print(f"Fault: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
