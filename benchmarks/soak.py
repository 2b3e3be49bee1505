"""Play a great many hands with mixed agents and options, and check that the engine holds.

At every move: the rack's size, the mask against the rack, and the count of unseen tiles. At the
end of every hand: the places of all 106 tiles. A share of the hands is replayed by the tests'
brute-force referee, which must agree on the outcome and, at every turn, on the legal moves (in
Okey 101, on the move made and on whether the discard may be taken).
"""

import argparse
import importlib
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np

from okey_env import DECLARE, DRAW, TAKE, Agent, AgentError, Game, Games, Views, make_agent, okey101
from okey_env.engine.rules.variant import options_of
from okey_env.engine.tiles import KINDS, TILES
from okey_env.engine.turns import SEATS, TAKEN
from okey_env.games import RULESETS, get_ruleset
from okey_env.observation import observe
from okey_env.okey101.kernels.board import PAIRS
from okey_env.okey101.kernels.observe import TILES_SLICES
from okey_env.util.arrays import Array
from okey_env.util.commands.process import interruptible

EXAMPLES = """\
examples:
  python -m benchmarks.soak
  python -m benchmarks.soak --hands 50000 --agents normal hard expert
  python -m benchmarks.soak --game 101 --hands 200000
  NUMBA_BOUNDSCHECK=1 python -m benchmarks.soak --hands 20000
"""
BATCH = 1000
TAKERS_EVERY = 50  # One batch in so many is played by takers, who make the longest hands.
OBSERVED_SHARE = 0.02
OPTION_SHARE = 0.3  # Of the batches, for each option: it then has any value but its default.


class SoakError(Exception):
    """A check failed."""


def require(holds: Any, what: str) -> None:
    if not np.all(holds):
        raise SoakError(what)


class Taker(Agent):
    """Draws only when it must, and never declares. No real agent reaches the 200th discard."""

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        mask = views.action_mask
        scores = mask * (1 + rng.random(mask.shape))
        scores[:, [DRAW, DECLARE]] /= 2
        actions: Array = scores.argmax(axis=1)
        return actions


class Audited(Agent):
    """Checks each view before its agent sees it, and each action after."""

    def __init__(self, agent: Agent) -> None:
        self.agent, self.name, self.moves = agent, agent.name, 0

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        hand, unseen, mask = views.hand, views.unseen, views.action_mask
        drawing = mask[:, DRAW] == 1
        sizes, throwing = GAMES[views.game_name].expect(views, drawing)
        require(hand.sum(axis=1) == sizes[:, 0], "a rack has the wrong size")
        require(mask[:, :KINDS] == (hand > 0) & throwing[:, None], "the discards are not the rack")
        require(mask[:, TAKE] == (views.offered >= 0), "take is wrongly masked")
        require(mask[drawing, TAKE + 1 :] == 0, "a seat may move before it draws")
        require(mask.any(axis=1), "a move has led to a dead end")
        require(hand + unseen <= 2, "a tile has a third copy")
        known = np.bitwise_count(views.packed["taken"]).sum(axis=2, dtype=np.int64)
        hidden = (sizes - from_mover(views, known))[:, 1:].sum(axis=1)
        require(unseen.sum(axis=1) == hidden + views.stock_size, "the unseen tiles do not add up")
        if rng.random() < OBSERVED_SHARE:
            observations = observe(views, "analysis")
            require((observations >= 0) & (observations <= 1), "an observation is out of bounds")
        actions = np.asarray(self.agent.act(views, rng))
        require(mask[np.arange(len(views)), actions], "an action is masked")
        self.moves += len(views)
        return actions


def from_mover(views: Views, by_seat: Array) -> Array:
    return np.take_along_axis(by_seat, (views.seat[:, None] + np.arange(SEATS)) % SEATS, axis=1)


class Classic:
    """What the soak expects of one game."""

    def expect(self, views: Views, drawing: Array) -> tuple[Array, Array]:
        """The racks' sizes by place, and where the mover may discard."""
        require((views.offered >= 0) == drawing, "take is wrongly masked")
        return np.where(drawing[:, None], [14, 14, 14, 14], [15, 14, 14, 14]), ~drawing

    def on_table(self, games: Games) -> Array:
        return np.zeros((len(games), KINDS))

    def ended_early(self, tables: Array) -> Array:
        """Where a hand may have ended with no winner and tiles in the stock."""
        early: Array = tables["discards"] == tables["history"].shape[1]
        return early

    def replay(self, played: Game) -> None:
        referee, deal, game = load("referee"), played.deal, played.as_dealt()
        plain = referee.PlainGame(deal.indicator, deal.hands, deal.stock)
        for number, action in enumerate(played.moves):
            agree(game.legal_actions == plain.legal_actions(), game.seed, number)
            game.play(action)
            plain.play(action)
        referee.forget()
        agree(played.outcome is not None and astuple(played.outcome) == plain.outcome, game.seed)


class Okey101:
    def expect(self, views: Views, drawing: Array) -> tuple[Array, Array]:
        bound = (views.packed["must_play"] >= 0) | (views.packed["laying"] > 0)
        return from_mover(views, views.packed["rack_sizes"]), ~drawing & ~bound

    def on_table(self, games: Games) -> Array:
        return 2 * games.observe()[:, TILES_SLICES["on_table"]]

    def ended_early(self, tables: Array) -> Array:
        early: Array = (tables["opened"] == PAIRS).all(axis=1)
        return early

    def replay(self, played: okey101.Game) -> None:
        referee, deal, game = load("referee101"), played.deal, played.as_dealt()
        plain = referee.PlainGame101(deal.indicator, deal.hands, deal.stock, **game.options)
        for number, move in enumerate(played.transcript):
            agree((TAKE in game.legal_actions) == plain.may_take(), game.seed, number)
            game.play(move)
            try:
                plain.play(move)
            except referee.Refused:
                agree(False, game.seed, number)
        agree(played.outcome is not None and list(played.outcome.scores) == plain.scores, game.seed)


GAMES: dict[str, Classic | Okey101] = {"classic": Classic(), "101": Okey101()}


def load(referee: str) -> Any:
    if (folder := str(Path(__file__).resolve().parents[1] / "tests" / "support")) not in sys.path:
        sys.path.append(folder)
    return importlib.import_module(referee)


def agree(agreed: bool, seed: int | None, move: int | None = None) -> None:
    what = "another outcome for" if move is None else f"other legal moves at move {move} of"
    require(agreed, f"the referee has {what} seed {seed}")


def check_tiles(games: Games) -> None:
    """The racks, the stock, the piles, the melds and the indicator hold two of every tile."""
    rules, tables = get_ruleset(games.game_name), games.packed
    states = rules.encode_states(tables, np.zeros(len(tables)))
    racks = states[:, rules.state_slices["racks"]].reshape(-1, SEATS, KINDS)
    counts = 2 * (racks.sum(axis=1) + states[:, rules.state_slices["in_stock"]])
    counts += GAMES[games.game_name].on_table(games)
    history = tables["history"]
    made = np.arange(history.shape[1]) < tables["discards"][:, None]
    rows, turns = np.nonzero(made & (history < TAKEN))
    np.add.at(counts, (rows, history[rows, turns]), 1)
    counts[np.arange(len(tables)), tables["deal"][:, 0]] += 1
    require(counts == 2, f"the {TILES} tiles are not all accounted for")
    require(games.over, "a hand did not end")
    drawn = (tables["stock_size"] == 0) | GAMES[games.game_name].ended_early(tables)
    require(drawn | (tables["winner"] >= 0), "a hand was drawn too soon")


def mixed_options(game: str, rng: np.random.Generator) -> dict[str, Any]:
    options = {}
    for name, option in options_of(game).items():
        if rng.random() < OPTION_SHARE:
            others = [value for value in option.values if value != option.default]
            options[name] = others[rng.integers(len(others))]
    return options


def peak_megabytes() -> float:
    if sys.platform == "win32":
        raise OSError("the soak needs Linux or macOS, to read its peak memory")
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def soak(
    game: str, hands: int, specs: Sequence[str], seed: int, share: float, memory_cap: float
) -> str:
    """Returns a summary, or raises `SoakError`."""
    rng, started = np.random.default_rng(seed), time.perf_counter()
    agents, taker = [Audited(make_agent(spec, game)) for spec in specs], Audited(Taker())
    tally: Counter[str] = Counter()
    for batch, first in enumerate(range(0, hands, BATCH), start=1):
        seeds = range(seed + first, seed + min(first + BATCH, hands))
        options = mixed_options(game, rng)
        games = Games.dealt(seeds, game=game, **options)
        seated = [agents[index] for index in rng.integers(len(agents), size=SEATS)]
        if batch % TAKERS_EVERY == 2:
            seated = [taker] * SEATS
        try:
            games.play_out(seated, rng)
            check_tiles(games)
            for row in np.flatnonzero(rng.random(len(seeds)) < share).tolist():
                GAMES[game].replay(games[row])
                tally["replayed"] += 1
                tally["finishes"] += games.packed["winner"][row] >= 0
            require(peak_megabytes() <= memory_cap, f"memory passed {memory_cap:g} MB")
        except (SoakError, AgentError) as error:
            names = ", ".join(agent.name for agent in seated)
            raise SoakError(
                f"{error} (seeds {seeds[0]} to {seeds[-1]}; {names}; {options})"
            ) from error
        tally["won"] += int((games.packed["winner"] >= 0).sum())
        tally["truncated"] += int(games.packed["truncated"].sum())
        if batch % 100 == 0:
            print(f"{first + len(seeds):,} hands, {peak_megabytes():.0f} MB", file=sys.stderr)
    cut_short = f", {tally['truncated']:,} drawn at the 200th discard" if tally["truncated"] else ""
    return (
        f"No fault in {hands:,} hands and {sum(a.moves for a in (*agents, taker)):,} moves: "
        f"{tally['won']:,} won{cut_short}.\n"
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
    add("--game", choices=RULESETS, default="classic", help="default: %(default)s")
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
            print(soak(args.game, args.hands, args.agents, args.seed, args.referee, args.memory))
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
