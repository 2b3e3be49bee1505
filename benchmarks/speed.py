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

from benchmarks import peers, workloads, workloads101
from benchmarks.other_checkout import OtherCheckout
from benchmarks.workloads import Job
from okey_env.util.commands.kinds import PICTURE
from okey_env.util.commands.outputs import claim
from okey_env.util.commands.process import explained
from okey_env.util.commands.terminal import install_command
from okey_env.util.files.streams import prepare_streams
from okey_env.util.files.writing import atomic_write

TABLES = 1024
SPIEL, SPIEL_CLONE = "OpenSpiel gin rummy", "OpenSpiel clone"
NORMAL, TURNS = "1,024 tables, normal opponents", "hard turns, batched"


class Measure(NamedTuple):
    """One row of the table."""

    make: Callable[[], Job]
    # The least ratio to the baseline that will do. It is about 80% of the lower of the ratios that
    # two kinds of processor gave, which differ by up to a third.
    floor: float | None = None
    baseline: str = SPIEL
    counts_steps: bool = True  # Whether the job counts environment steps, which the chart compares.
    cores: int = 1


def tables(opponents: str, **options: Any) -> Callable[[], Job]:
    return partial(workloads.batched_steps, TABLES, opponents, **options)


def other_work(make: Callable[..., Job], *arguments: Any, floor: float) -> Measure:
    """Return the row of a job that counts something else than environment steps."""
    return Measure(partial(make, *arguments), floor, counts_steps=False)


OURS = {
    "gym.make, normal opponents": Measure(workloads.single_steps, 0.55),
    "gym.make, normal opponents, analysis": Measure(
        partial(workloads.single_steps, "analysis"), 0.5
    ),
    "1,024 tables, random opponents": Measure(tables("random"), 28),
    "1,024 tables, random opponents, analysis": Measure(
        tables("random", observation="analysis"), 4.9
    ),
    NORMAL: Measure(tables("normal"), 7.4),
    f"{NORMAL}, two threads": Measure(tables("normal", threads=2), 1.5, NORMAL, cores=2),
    f"{NORMAL}, analysis": Measure(tables("normal", observation="analysis"), 2.9),
    "1,024 tables, hard opponents, analysis": Measure(tables("hard", observation="analysis"), 3),
    "1,024 tables, self-play": Measure(partial(workloads.self_play_steps, TABLES), 42),
    "Rollouts by hard": other_work(workloads.rollouts, TABLES, floor=0.46),
    "Exact distances, batched": other_work(workloads.exact_distances, floor=200),
    TURNS: other_work(workloads.hard_turns, floor=15),
    "hard turns, two separate batches at once": Measure(
        partial(workloads.twice_at_once, workloads.hard_turns),
        baseline=TURNS,
        counts_steps=False,
        cores=2,
    ),
    "Game.clone()": Measure(workloads.clones, 16, SPIEL_CLONE, counts_steps=False),
    "101: 1,024 tables, normal opponents": Measure(tables("normal", game="101"), 3.4),
    "101: 1,024 tables, self-play": Measure(partial(workloads.self_play_steps, TABLES, "101"), 12),
    "101: best openings, batched": other_work(workloads101.best_openings, floor=61),
    "Hands of four expert": other_work(workloads.expert_hands, TABLES, "classic", floor=0.027),
    "101: hands of four expert": other_work(workloads.expert_hands, TABLES, "101", floor=0.017),
}
if importlib.util.find_spec("torch"):
    OURS["Decisions trained, by self-play"] = other_work(workloads.training_decisions, floor=0.7)
PEERS = {
    SPIEL: Measure(peers.open_spiel_steps),
    SPIEL_CLONE: Measure(peers.open_spiel_clones, None, SPIEL_CLONE, counts_steps=False),
    "RLCard gin rummy": Measure(peers.rlcard_steps),
    "Pgx sparrow mahjong, 1,024 tables": Measure(partial(peers.pgx_steps, TABLES)),
}
MEASURES = OURS | PEERS

Rates = dict[str, list[float]]


def our_jobs() -> dict[str, Job]:
    """Return every job of ours by name. Another checkout's `--against` calls this and `rate`."""
    return {name: measure.make() for name, measure in OURS.items()}


def rate(job: Job, seconds: float) -> float:
    """Repeat a job for so long, and return how much it did each second."""
    started = perf_counter()
    done = 0
    while (spent := perf_counter() - started) < seconds:
        done += job()
    return done / spent


def measure(rounds: int, seconds: float, against: Path | None) -> tuple[Rates, Rates]:
    """Return our rates and the other checkout's, each as a list by round.

    The jobs take turns, so that a machine whose speed drifts is fair to all of them.
    """
    other = OtherCheckout(against) if against else None
    cores: list[int] = []
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))

    def use_cores(count: int) -> None:
        if sys.platform == "linux":
            for process in (0, other.pid) if other else (0,):
                os.sched_setaffinity(process, cores[:count])  # Later threads inherit this.

    use_cores(1)
    jobs = {name: each.make() for name, each in MEASURES.items()}
    rates: Rates = {name: [] for name in jobs}
    other_rates: Rates = {name: [] for name in jobs if other and name in other.names}
    for round_number in range(1 + rounds):
        print(f"round {round_number}" if round_number else "warming up", file=sys.stderr)
        for name, job in jobs.items():
            use_cores(MEASURES[name].cores)
            rates[name].append(rate(job, seconds))
            if other and name in other_rates:
                other_rates[name].append(other.rate(name, seconds))
    for measured in (*rates.values(), *other_rates.values()):
        del measured[0]  # The round that warmed up.
    return rates, other_rates


def ratios(ours: list[float], theirs: list[float]) -> list[float]:
    return [our / their for our, their in zip(ours, theirs, strict=True)]


def report(rates: Rates) -> bool:
    """Print the table, and return whether every floor was met."""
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
    with atomic_write(path) as file:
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
            rates, other_rates = measure(args.rounds, args.seconds, args.against)
            all_met = report(rates)
            for name, theirs in other_rates.items():
                print(f"{name}: {median(ratios(rates[name], theirs)):.3g}× the other checkout")
            if args.chart:
                draw(rates, args.chart)
    except OSError as error:
        parser.error(explained(error))
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
