"""The solver of Okey 101 at work. Run this to search for the rack that takes it longest."""

import argparse
import time
from collections.abc import Callable

import numpy as np

from okey_env.core.okey101.openings import best_values
from okey_env.core.okey101.solver import lookups
from okey_env.core.tiles import KINDS
from okey_env.okey101 import Games
from okey_env.rules.notation import FACE_NAMES, to_bag

RACK = 22
RESTART_EVERY = 2_000  # Exchanges.


def best_openings() -> Callable[[], int]:
    """The opener's rack in random deals."""
    racks = Games.dealt(range(20_000)).packed["racks"][:, 0].copy()
    values = np.zeros(len(racks), np.int64)

    def solve() -> int:
        best_values(lookups(), racks, values)
        return len(racks)

    return solve


def seconds_for(kinds: list[int], repeats: int) -> float:
    """The least of several timings, so that a busy machine makes no rack look slow."""
    rack, value, timings = np.array([to_bag(kinds)]), np.zeros(1, np.int64), []
    for _ in range(repeats):
        started = time.perf_counter()
        best_values(lookups(), rack, value)
        timings.append(time.perf_counter() - started)
    return min(timings)


def slowest_rack(exchanges: int) -> list[int]:
    """Exchange one tile at a time, and keep each exchange that slows the solver down."""
    rng, tiles, found = np.random.default_rng(0), [*range(KINDS)] * 2, []
    for done in range(0, exchanges, RESTART_EVERY):
        rng.shuffle(tiles)
        longest = 0.0
        for _ in range(min(RESTART_EVERY, exchanges - done)):
            tried, held, other = tiles.copy(), rng.integers(RACK), rng.integers(RACK, len(tiles))
            tried[held], tried[other] = tried[other], tried[held]
            if (seconds := seconds_for(tried[:RACK], 2)) > longest:
                tiles, longest = tried, min(seconds, seconds_for(tried[:RACK], 3))
        found.append(sorted(tiles[:RACK]))
    return max(found, key=lambda kinds: seconds_for(kinds, 20))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workloads101", description=__doc__)
    parser.add_argument("--exchanges", type=int, default=40_000, help="default: %(default)s")
    exchanges = parser.parse_args().exchanges
    if exchanges < 1:
        parser.error("--exchanges must be positive")
    kinds = slowest_rack(exchanges)
    rack = " ".join((*FACE_NAMES, "okey")[kind] for kind in kinds)
    print(f"{rack}: {seconds_for(kinds, 20) * 1e6:,.0f} microseconds")


if __name__ == "__main__":
    main()
