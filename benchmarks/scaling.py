"""Measures the benchmark's speed, its gain from a second worker, and its memory.

Run it on an idle machine with two cores or more, on Linux or macOS. It prints the table of
docs/benchmark.md, and exits with 1 if a target is missed.
"""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path
from time import perf_counter

FEW_HANDS = 10_000
MIN_SPEED, MIN_GAIN, MAX_GROWTH = 1000, 1.6, 1.1
_ROOT = Path(__file__).resolve().parent.parent


def hands_a_second(hands: int, workers: int) -> float:
    from agents.benchmark import benchmark

    benchmark("normal", "normal", deals=1)  # Compiling is not what is measured.
    started = perf_counter()
    games = benchmark("normal", "normal", deals=hands // 4, workers=workers).games
    return games / (perf_counter() - started)


def peak_megabytes(hands: int, workers: int) -> float:
    """Of the command's largest process. `random` is the fastest way to a million hands."""
    if sys.platform == "win32":
        sys.exit("error: measuring memory needs Linux or macOS")
    options = f"-m agents.benchmark random random --deals {hands // 4} --workers {workers}"
    child = subprocess.Popen(
        [sys.executable, *options.split()], cwd=_ROOT, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"python {options} failed")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(timed: int, many: int) -> list[tuple[str, str, str, bool]]:
    rows = []
    # First, while this process is small: a child's peak starts from its parent's size.
    peak_megabytes(4, 1)  # Compiling takes more memory than playing.
    for workers, label in ((1, "one process"), (2, "two workers")):
        few, most = (peak_megabytes(hands, workers) for hands in (FEW_HANDS, many))
        name = f"Peak memory at {FEW_HANDS:,} and {many:,} hands, {label}"
        figure, target = f"{few:.0f} and {most:.0f} MB", f"within {MAX_GROWTH - 1:.0%}"
        rows.append((name, figure, target, most <= MAX_GROWTH * few))
    one, two = (hands_a_second(timed, workers) for workers in (1, 2))
    return [
        ("Hands a second on one core", f"{one:,.0f}", f"{MIN_SPEED:,}", one >= MIN_SPEED),
        ("Gain from two workers", f"{two / one:.2f}x", f"{MIN_GAIN}x", two >= MIN_GAIN * one),
        *rows,
    ]


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.scaling",
        description=__doc__,
        epilog="example: python -m benchmarks.scaling --timed 20000 --many 50000",
    )
    parser.add_argument("--timed", type=int, default=10**6, help="hands to time (1,000,000)")
    parser.add_argument("--many", type=int, default=10**6, help="hands for memory (1,000,000)")
    args = parser.parse_args()
    if not all(4 <= hands <= 10**9 for hands in (args.timed, args.many)):
        parser.error("give from 4 to 1,000,000,000 hands")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    rows = measure(args.timed, args.many)
    print("| Measure | Measured | Target |\n|---|---|---|")
    for name, figure, target, met in rows:
        print(f"| {name} | {figure} | {target}{'' if met else ' (missed)'} |")
    return 0 if all(met for *_, met in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
