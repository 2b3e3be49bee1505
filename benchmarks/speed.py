"""Times Okey beside OpenSpiel, RLCard and Pgx in one run, and prints the tables of docs/speed.md.

It needs the peers (pip install -e '.[peers]') and an idle machine with two cores. It exits with 1
if a floor is missed.
"""

import argparse
import importlib.util
import os
import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from statistics import median
from time import perf_counter

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from benchmarks import peers, workloads
from benchmarks.workloads import Job

TABLES = 1024
SPIEL, SPIEL_CLONE = "OpenSpiel gin rummy", "OpenSpiel clone"
SINGLE, RANDOM, NORMAL, TWO_THREADS = (
    "gym.make, normal opponents",
    "1,024 tables, random opponents",
    "1,024 tables, normal opponents",
    "1,024 tables, normal opponents, two threads",
)
DISTANCES, TURNS, CLONE = "Exact distances, batched", "hard turns, batched", "Game.clone()"
BOTH_CORES = "hard turns, two separate batches at once"
# What a measure is compared with, if not OpenSpiel's steps, and the least ratio that will do.
BASELINES = {TWO_THREADS: NORMAL, BOTH_CORES: TURNS, CLONE: SPIEL_CLONE, SPIEL_CLONE: SPIEL_CLONE}
FLOORS = {SINGLE: 0.4, RANDOM: 12, NORMAL: 1, TWO_THREADS: 1.5, DISTANCES: 6, TURNS: 0.5, CLONE: 3}
ON_TWO_CORES = (TWO_THREADS, BOTH_CORES)
NOT_STEPS = (DISTANCES, TURNS, BOTH_CORES, CLONE, SPIEL_CLONE)


def our_jobs() -> dict[str, Job]:
    return {
        SINGLE: workloads.single_steps(),
        f"{SINGLE}, analysis": workloads.single_steps("analysis"),
        RANDOM: workloads.batched_steps(TABLES, "random"),
        f"{RANDOM}, analysis": workloads.batched_steps(TABLES, "random", "analysis"),
        NORMAL: workloads.batched_steps(TABLES, "normal"),
        TWO_THREADS: workloads.batched_steps(TABLES, "normal", threads=2),
        f"{NORMAL}, analysis": workloads.batched_steps(TABLES, "normal", "analysis"),
        "1,024 tables, hard opponents, analysis": workloads.batched_steps(
            TABLES, "hard", "analysis"
        ),
        DISTANCES: workloads.exact_distances(),
        TURNS: workloads.hard_turns(),
        BOTH_CORES: workloads.twice_at_once(workloads.hard_turns),
        CLONE: workloads.clones(),
    }


def peer_jobs() -> dict[str, Job]:
    return {
        SPIEL: peers.open_spiel_steps(),
        SPIEL_CLONE: peers.open_spiel_clones(),
        "RLCard gin rummy": peers.rlcard_steps(),
        "Pgx sparrow mahjong, 1,024 tables": peers.pgx_steps(TABLES),
    }


def rate(job: Job, seconds: float) -> float:
    started, done = perf_counter(), 0
    while (spent := perf_counter() - started) < seconds:
        done += job()
    return done / spent


def measure(rounds: int, seconds: float) -> dict[str, list[float]]:
    """The jobs take turns, so that a machine whose speed drifts treats them alike."""
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []

    def use_cores(count: int) -> None:
        if sys.platform == "linux":
            os.sched_setaffinity(0, cores[:count])  # Threads that start later inherit this.

    use_cores(1)
    jobs = our_jobs() | peer_jobs()
    rates: dict[str, list[float]] = {name: [] for name in jobs}
    for round_number in range(1 + rounds):
        print(f"round {round_number}" if round_number else "warming up", file=sys.stderr)
        for name, job in jobs.items():
            use_cores(2 if name in ON_TWO_CORES else 1)
            rates[name].append(rate(job, seconds))
    return {name: measured[1:] for name, measured in rates.items()}


def report(rates: Mapping[str, list[float]]) -> bool:
    print("| Measure | A second | Ratio | Range | Against | Floor |\n|---|--:|--:|--:|---|--:|")
    all_met = True
    for name, measured in rates.items():
        baseline = BASELINES.get(name, SPIEL)
        ratios = [ours / theirs for ours, theirs in zip(measured, rates[baseline], strict=True)]
        met = median(ratios) >= FLOORS.get(name, 0)
        all_met &= met
        against = "one thread" if name in ON_TWO_CORES else baseline
        floor = f"{FLOORS[name]}×{'' if met else ' (missed)'}" if name in FLOORS else ""
        compared = f"{median(ratios):.3g}× | {min(ratios):.3g}–{max(ratios):.3g} | {against}"
        compared = " | | " if name == baseline else compared
        print(f"| {name} | {float(f'{median(measured):.3g}'):,.0f} | {compared} | {floor} |")
    return all_met


def draw(rates: Mapping[str, list[float]], path: Path) -> None:
    steps = sorted((median(rates[name]), name) for name in rates if name not in NOT_STEPS)
    figure = Figure((8.5, 4.6), dpi=110, layout="constrained")
    axes = figure.subplots()
    for ours, label, colour in ((True, "Okey", "#2171b5"), (False, "Other games", "#b0b0b0")):
        rows = [
            row for row, (_, name) in enumerate(steps) if name.startswith(("gym", "1,")) == ours
        ]
        bars = axes.barh(rows, [steps[row][0] for row in rows], color=colour, label=label)
        axes.bar_label(bars, [f"{steps[row][0] / 1000:,.0f} k" for row in rows], padding=3)
    axes.set_yticks(range(len(steps)), [name for _, name in steps])
    axes.set(
        title="Learner steps a second, on one core unless noted", xlim=(0, 1.15 * steps[-1][0])
    )
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed",
        description=__doc__,
        epilog="example: python -m benchmarks.speed --chart docs/images/speed.png",
    )
    parser.add_argument("--rounds", type=int, default=25, help="times to run each job (25)")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each job and round (0.3)")
    parser.add_argument("--chart", type=Path, help="a PNG file to draw the steps in")
    args = parser.parse_args()
    if args.rounds < 1 or not 0.01 <= args.seconds <= 600:
        parser.error("give at least one round, of 0.01 to 600 seconds")
    if args.chart and not (args.chart.suffix == ".png" and args.chart.parent.is_dir()):
        parser.error(f"--chart must name a .png file in a folder that exists, not {args.chart}")
    if missing := [n for n in ("pyspiel", "rlcard", "pgx") if not importlib.util.find_spec(n)]:
        parser.error(f"cannot find {', '.join(missing)}: run pip install -e '.[peers]'")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    rates = measure(args.rounds, args.seconds)
    all_met = report(rates)
    if args.chart:
        draw(rates, args.chart)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
