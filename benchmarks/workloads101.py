"""Times the solver of Okey 101. As a program, it searches for the rack that takes longest."""

import argparse
import time
from collections.abc import Callable

import numpy as np

from okey_env.engine.rules.notation import FACE_NAMES, to_bag
from okey_env.engine.tiles import KINDS
from okey_env.okey101 import Games
from okey_env.okey101.kernels.board import MAX_RACK_SIZE
from okey_env.okey101.kernels.openings import best_values
from okey_env.okey101.kernels.solver import lookups

DEALS = 20_000
EXCHANGES_PER_START = 2_000


def best_openings() -> Callable[[], int]:
    """Return a workload that solves the opener's rack in many deals, and returns their number."""
    racks = Games.dealt(range(DEALS)).packed["racks"][:, 0].copy()
    values = np.zeros(len(racks), np.int64)

    def solve() -> int:
        best_values(lookups(), racks, values)
        return len(racks)

    return solve


def seconds_for(kinds: list[int], repeats: int) -> float:
    """Return the least of several timings, so that a busy machine makes no rack look slow."""
    racks = np.array([to_bag(kinds)])
    values = np.zeros(1, np.int64)
    timings = []
    for _ in range(repeats):
        started = time.perf_counter()
        best_values(lookups(), racks, values)
        timings.append(time.perf_counter() - started)
    return min(timings)


def slowest_rack(exchanges: int) -> list[int]:
    """Return the slowest rack that hill climbing finds from several random starts."""
    rng = np.random.default_rng(0)
    found = [
        _climb(min(EXCHANGES_PER_START, exchanges - done), rng)
        for done in range(0, exchanges, EXCHANGES_PER_START)
    ]
    return max(found, key=lambda kinds: seconds_for(kinds, repeats=20))


def _climb(exchanges: int, rng: np.random.Generator) -> list[int]:
    """Exchange tiles of a random rack one by one, and keep each exchange that slows the solver."""
    tiles = [*range(KINDS)] * 2  # The rack is the first MAX_RACK_SIZE of these.
    rng.shuffle(tiles)
    longest = 0.0
    for _ in range(exchanges):
        held = rng.integers(MAX_RACK_SIZE)
        other = rng.integers(MAX_RACK_SIZE, len(tiles))
        tried = tiles.copy()
        tried[held], tried[other] = tried[other], tried[held]
        seconds = seconds_for(tried[:MAX_RACK_SIZE], repeats=2)
        if seconds > longest:
            tiles = tried
            # The timing that set a record may have been a fluke, so the rack is timed again.
            longest = min(seconds, seconds_for(tried[:MAX_RACK_SIZE], repeats=3))
    return sorted(tiles[:MAX_RACK_SIZE])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workloads101", description=__doc__)
    parser.add_argument("--exchanges", type=int, default=40_000, help="default: %(default)s")
    exchanges = parser.parse_args().exchanges
    if exchanges < 1:
        parser.error("--exchanges must be positive")
    kinds = slowest_rack(exchanges)
    rack = " ".join((*FACE_NAMES, "okey")[kind] for kind in kinds)
    print(f"{rack}: {seconds_for(kinds, repeats=20) * 1e6:,.0f} microseconds")


if __name__ == "__main__":
    main()
