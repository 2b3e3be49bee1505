"""Times Okey beside OpenSpiel, RLCard and Pgx in one run, and prints the tables of docs/speed.md.

It needs the peers (pip install -e ".[peers]") and an idle machine with two cores. It exits with 1
if a floor is missed.
"""

import argparse
import importlib.util
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from agents.commands import PICTURE, claim, explained, install_command, prepare_streams
from benchmarks import experts, peers, workloads, workloads101
from benchmarks.earlier import Earlier
from benchmarks.workloads import Job
from okey_env.files import replacing

TABLES = 1024
SPIEL, SPIEL_CLONE = "OpenSpiel gin rummy", "OpenSpiel clone"
NORMAL, TURNS = "1,024 tables, normal opponents", "hard turns, batched"


class Measure(NamedTuple):
    make: Callable[[], Job]
    floor: float | None = None  # The least ratio that will do.
    baseline: str = SPIEL
    counts_steps: bool = True
    cores: int = 1


def tables(opponents: str, **options: Any) -> Callable[[], Job]:
    return partial(workloads.batched_steps, TABLES, opponents, **options)


OURS = {
    "gym.make, normal opponents": Measure(workloads.single_steps, 0.4),
    "gym.make, normal opponents, analysis": Measure(partial(workloads.single_steps, "analysis")),
    "1,024 tables, random opponents": Measure(tables("random"), 12),
    "1,024 tables, random opponents, analysis": Measure(tables("random", observation="analysis")),
    NORMAL: Measure(tables("normal"), 1),
    f"{NORMAL}, two threads": Measure(tables("normal", threads=2), 1.5, NORMAL, cores=2),
    f"{NORMAL}, analysis": Measure(tables("normal", observation="analysis")),
    "1,024 tables, hard opponents, analysis": Measure(tables("hard", observation="analysis"), 3),
    "1,024 tables, self-play": Measure(partial(workloads.self_play_steps, TABLES), 40),
    "Rollouts by hard": Measure(partial(workloads.rollouts, TABLES), 0.3, counts_steps=False),
    "Exact distances, batched": Measure(workloads.exact_distances, 6, counts_steps=False),
    TURNS: Measure(workloads.hard_turns, 0.5, counts_steps=False),
    "hard turns, two separate batches at once": Measure(
        partial(workloads.twice_at_once, workloads.hard_turns), None, TURNS, False, cores=2
    ),
    "Game.clone()": Measure(workloads.clones, 3, SPIEL_CLONE, counts_steps=False),
    "101: 1,024 tables, normal opponents": Measure(tables("normal", game="101"), 1.5),
    "101: 1,024 tables, self-play": Measure(partial(workloads.self_play_steps, TABLES, "101"), 5),
    "101: best openings, batched": Measure(workloads101.best_openings, 5, counts_steps=False),
    **{name: Measure(make, counts_steps=False) for name, make in experts.JOBS.items()},
}
if importlib.util.find_spec("torch"):
    OURS["Decisions trained, by self-play"] = Measure(
        workloads.training_decisions, counts_steps=False
    )
PEERS = {
    SPIEL: Measure(peers.open_spiel_steps),
    SPIEL_CLONE: Measure(peers.open_spiel_clones, None, SPIEL_CLONE, counts_steps=False),
    "RLCard gin rummy": Measure(peers.rlcard_steps),
    "Pgx sparrow mahjong, 1,024 tables": Measure(partial(peers.pgx_steps, TABLES)),
}
MEASURES = OURS | PEERS

Rates = dict[str, list[float]]


def our_jobs() -> dict[str, Job]:
    """A later checkout's `--against` calls this and `rate`."""
    return {name: measure.make() for name, measure in OURS.items()}


def rate(job: Job, seconds: float) -> float:
    started, done = perf_counter(), 0
    while (spent := perf_counter() - started) < seconds:
        done += job()
    return done / spent


def measure(rounds: int, seconds: float, against: Path | None) -> tuple[Rates, Rates]:
    """Our rates and the other checkout's. Jobs take turns, so a drifting machine is fair to all."""
    earlier = Earlier(against) if against else None
    cores: list[int] = []
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))

    def use_cores(count: int) -> None:
        if sys.platform == "linux":
            for process in (0, earlier.pid) if earlier else (0,):
                os.sched_setaffinity(process, cores[:count])  # Later threads inherit this.

    use_cores(1)
    jobs = {name: each.make() for name, each in MEASURES.items()}
    rates: Rates = {name: [] for name in jobs}
    earlier_rates: Rates = {name: [] for name in jobs if earlier and name in earlier.names}
    for round_number in range(1 + rounds):
        print(f"round {round_number}" if round_number else "warming up", file=sys.stderr)
        for name, job in jobs.items():
            use_cores(MEASURES[name].cores)
            rates[name].append(rate(job, seconds))
            if earlier and name in earlier_rates:
                earlier_rates[name].append(earlier.rate(name, seconds))
    for measured in (*rates.values(), *earlier_rates.values()):
        del measured[0]
    return rates, earlier_rates


def ratios(ours: list[float], theirs: list[float]) -> list[float]:
    return [one / other for one, other in zip(ours, theirs, strict=True)]


def report(rates: Rates) -> bool:
    print("| Measure | A second | Ratio | Range | Against | Floor |\n|---|--:|--:|--:|---|--:|")
    all_met = True
    for name, (_, floor, baseline, _, cores) in MEASURES.items():
        found = ratios(rates[name], rates[baseline])
        met = median(found) >= (floor or 0)
        all_met &= met
        against = "one thread" if cores > 1 else baseline
        verdict = f"{floor}×{'' if met else ' (missed)'}" if floor else ""
        compared = f"{median(found):.3g}× | {min(found):.3g}–{max(found):.3g} | {against}"
        compared = " | | " if name == baseline else compared
        print(f"| {name} | {float(f'{median(rates[name]):.3g}'):,.0f} | {compared} | {verdict} |")
    return all_met


def draw(rates: Rates, path: Path) -> None:
    steps = sorted((median(rates[name]), name) for name in rates if MEASURES[name].counts_steps)
    figure = Figure((8.5, 5.4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for ours, label, colour in ((True, "Okey", "#2171b5"), (False, "Other games", "#b0b0b0")):
        rows = [row for row, (_, name) in enumerate(steps) if (name in OURS) == ours]
        bars = axes.barh(rows, [steps[row][0] for row in rows], color=colour, label=label)
        axes.bar_label(bars, [f"{steps[row][0] / 1000:,.0f} k" for row in rows], padding=3)
    axes.set_yticks(range(len(steps)), [name for _, name in steps])
    axes.set(
        title="Learner steps a second, on one core unless noted", xlim=(0, 1.15 * steps[-1][0])
    )
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    with replacing(path) as file:
        figure.savefig(file, format="png")


def main() -> int:
    prepare_streams()
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed",
        description=__doc__,
        epilog="example: python -m benchmarks.speed --chart docs/images/speed.png",
    )
    parser.add_argument("--rounds", type=int, default=25, help="times to run each job (25)")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each job and round (0.3)")
    parser.add_argument("--chart", type=Path, help="a PNG file to draw the steps in")
    parser.add_argument("--against", type=Path, help="another checkout, to pair each job with")
    args = parser.parse_args()
    if args.against and not (args.against / "benchmarks" / "speed.py").is_file():
        parser.error(f"--against must name a checkout of Okey, not {args.against}")
    if args.rounds < 1 or not 0.01 <= args.seconds <= 600:
        parser.error("give at least one round, of 0.01 to 600 seconds")
    if args.chart and not (args.chart.suffix == ".png" and args.chart.parent.is_dir()):
        parser.error(f"--chart must name a .png file in a folder that exists, not {args.chart}")
    if missing := [n for n in ("pyspiel", "rlcard", "pgx") if not importlib.util.find_spec(n)]:
        parser.error(f"cannot find {', '.join(missing)}: run {install_command('peers')}")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        with claim([args.chart], kind=PICTURE):
            rates, earlier_rates = measure(args.rounds, args.seconds, args.against)
            all_met = report(rates)
            for name, earlier in earlier_rates.items():
                print(f"{name}: {median(ratios(rates[name], earlier)):.3g}× the other checkout")
            if args.chart:
                draw(rates, args.chart)
    except OSError as error:
        parser.error(explained(error))
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
