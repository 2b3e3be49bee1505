"""Measures how the batched environment's time and memory grow, and prints docs/speed.md's table.

It runs on Linux and macOS, and exits with 1 if a limit is passed.
"""

import argparse
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import perf_counter

from benchmarks.soak import peak_megabytes
from benchmarks.workloads import batched_steps

SIZES = (1024, 10_000, 100_000)
MOST_KILOBYTES, MOST_SLOWDOWN, MOST_GROWTH = 16, 2.0, 1.02


def cost(tables: int, observation: str) -> tuple[float, float]:
    """Microseconds a learner's step, and kilobytes of peak memory a table."""
    batched_steps(2, "normal", observation)()  # Loading the engine is no table's cost.
    before, step = peak_megabytes(), batched_steps(tables, "normal", observation)
    started = perf_counter()
    steps = sum(step() for _ in range(max(20, 200_000 // tables)))
    return 1e6 * (perf_counter() - started) / steps, 1024 * (peak_megabytes() - before) / tables


def drift(steps: int) -> tuple[float, float]:
    """Peak megabytes after a hundredth of the steps, and after them all."""
    step, done, peaks = batched_steps(SIZES[0], "normal"), 0, []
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
    print("| Observation | Tables | µs a step | KB a table |\n|---|--:|--:|--:|")
    holds = True
    # A new process for each figure, since a peak never falls.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        fresh.submit(cost, SIZES[0], "tiles").result()  # Compiles, if need be.
        for observation in ("tiles", "analysis"):
            costs = [fresh.submit(cost, tables, observation).result() for tables in SIZES]
            for tables, (micros, kilobytes) in zip(SIZES, costs, strict=True):
                print(f"| `{observation}` | {tables:,} | {micros:.1f} | {kilobytes:.1f} |")
                holds &= kilobytes < MOST_KILOBYTES and micros < MOST_SLOWDOWN * costs[0][0]
        early, late = fresh.submit(drift, args.steps).result()
    print(
        f"\nPeak memory: {early:.1f} MB after 1% of {args.steps:,} steps, {late:.1f} MB after all."
    )
    return 0 if holds and late < MOST_GROWTH * early else 1


if __name__ == "__main__":
    sys.exit(main())
