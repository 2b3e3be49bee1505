"""Measures how a batch's time and memory grow, and prints docs/speed.md's table.

It runs on Linux and macOS, and exits with 1 if a limit is passed.
"""

import argparse
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from time import perf_counter

from benchmarks.soak import peak_megabytes
from benchmarks.workloads import Job, batched_steps, games_moves, self_play_steps

SIZES = (10_000, 100_000)
MAX_KILOBYTES, MAX_SLOWDOWN, MAX_GROWTH = 16, 2.0, 1.02
BATCHES: dict[str, Callable[[int], Job]] = {
    "`Games`": games_moves,
    "Self-play": self_play_steps,
    "One learner": partial(batched_steps, opponents="normal"),
    "One learner, `analysis`": partial(batched_steps, opponents="normal", observation="analysis"),
    "101: `Games`": partial(games_moves, game="101"),
    "101: self-play": partial(self_play_steps, game="101"),
}


def cost(tables: int, batch: str) -> tuple[float, float]:
    """Microseconds a step, and kilobytes of peak memory a table."""
    BATCHES[batch](2)()  # Loading the engine is no table's cost.
    before, step = peak_megabytes(), BATCHES[batch](tables)
    started = perf_counter()
    steps = sum(step() for _ in range(10))
    return 1e6 * (perf_counter() - started) / steps, 1024 * (peak_megabytes() - before) / tables


def drift(steps: int) -> tuple[float, float]:
    """Peak megabytes after a hundredth of the steps, and after them all."""
    step, done, peaks = batched_steps(1024, "normal"), 0, []
    for goal in (steps // 100, steps):
        while done < goal:
            done += step()
        peaks.append(peak_megabytes())
    return peaks[0], peaks[1]


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.growth",
        description=__doc__,
        epilog="example: python -m benchmarks.growth --steps 1000000",
    )
    parser.add_argument("--steps", type=int, default=10**7, help="of the long run (10,000,000)")
    args = parser.parse_args()
    if args.steps < 10**6:
        parser.error("--steps must be 1,000,000 or more")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    print("| Batch | Tables | µs a step | KB a table |\n|---|--:|--:|--:|")
    holds = True
    # A new process for each figure, since a peak never falls.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for batch in BATCHES:
            fresh.submit(cost, 2, batch).result()  # Compiles, if need be.
            costs = [fresh.submit(cost, tables, batch).result() for tables in SIZES]
            for tables, (micros, kilobytes) in zip(SIZES, costs, strict=True):
                print(f"| {batch} | {tables:,} | {micros:.1f} | {kilobytes:.1f} |")
                holds &= kilobytes < MAX_KILOBYTES and micros < MAX_SLOWDOWN * costs[0][0]
        early, late = fresh.submit(drift, args.steps).result()
    print(
        f"\nPeak memory: {early:.1f} MB after 1% of {args.steps:,} steps, {late:.1f} MB after all."
    )
    return 0 if holds and late < MAX_GROWTH * early else 1


if __name__ == "__main__":
    sys.exit(main())
