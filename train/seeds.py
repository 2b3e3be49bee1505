"""Sum up runs that differ only in their seed, as one learning curve and one row of a table.

The intervals cover both the spread between the seeds and the luck of the deals. The row is from
test deals, which are the same for every run, under the rules that the runs were trained on.

example:
  python train/seeds.py runs/quick-0 runs/quick-1 runs/quick-2 --chart seeds.png
"""

import math
import statistics
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

import numpy as np
import tyro

from agents.benchmark import benchmark
from agents.benchmark.report import markdown
from agents.benchmark.statistics import student_quantile
from agents.trained import read_weights
from okey_env.util.commands.kinds import PICTURE
from okey_env.util.commands.outputs import claim
from okey_env.util.commands.process import find_own_bots
from okey_env.util.errors import short_repr
from okey_env.util.files.writing import keep_numbered_copy
from train.common.config import Config, read_config
from train.common.curve import draw_curve
from train.common.evaluation import Score
from train.common.flags import flag_of, parse_flags
from train.common.folder import OUTPUTS, RunFolder
from train.common.script import run_command
from train.common.trainer_state import History, read_trainer


@dataclass(frozen=True)
class Args:
    runs: Annotated[tyro.conf.Positional[tuple[Path, ...]], tyro.conf.arg(metavar="RUN RUN ...")]
    """the run folders"""
    chart: str = ""
    """a .png, .svg or .pdf to write"""
    overwrite: bool = False
    """replace that file, instead of keeping it under a numbered name"""
    name: str = ""
    """the row's name; by default the network's"""
    against: str = ""
    """the agent to test against; by default the runs' --eval-against"""
    deals: int = 25_000
    """test deals, each played from every seat"""

    def check(self) -> None:
        if self.chart and Path(self.chart).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise ValueError(f"--chart must end in png or svg or pdf, not {self.chart}")
        if len(self.runs) < 2:
            raise ValueError("give at least two runs, made with different --seed")


MAY_DIFFER = ("seed", "threads", "device", "checkpoint_every")


class FinishedRun(NamedTuple):
    folder: RunFolder
    config: Config
    history: History

    @classmethod
    def read(cls, path: Path) -> "FinishedRun":
        """Return the run in a folder, or raise `ValueError` if it has no result to sum up."""
        config = read_config(path)
        if "eval_against" not in config.settings:
            raise ValueError(f"the run in {path} was not judged by play")
        folder = RunFolder.of_stored_run(path)
        history = read_trainer(folder.trainer).history
        wanted_steps = config.settings.get("steps")
        if not isinstance(wanted_steps, int) or max(history.scores) < wanted_steps:
            raise ValueError(f"the run in {path} is not finished: --resume it first")
        return cls(folder, config, history)

    def network_name(self) -> str:
        """Return the kind of the network, which a warm start's flags do not tell."""
        if self.folder.has_own_network:
            return str(self.config.settings["network"])
        return read_weights(self.folder.agent).network


def check_repeats(runs: Sequence[FinishedRun]) -> None:
    """Raise `ValueError` unless the runs are one experiment with different seeds."""
    path_by_seed: dict[str, Path] = {}
    for run in runs:
        difference = first_difference(runs[0].config, run.config)
        if difference:
            raise ValueError(f"{runs[0].folder.path} and {run.folder.path} differ in {difference}")
        seed = short_repr(run.config.settings.get("seed"))
        if seed in path_by_seed:
            raise ValueError(f"{path_by_seed[seed]} and {run.folder.path} both have --seed {seed}")
        path_by_seed[seed] = run.folder.path


def first_difference(one: Config, other: Config) -> str | None:
    """Return in words what makes two runs different experiments, or None if nothing does."""
    if one.variant != other.variant:
        rules = (" ".join(config.variant.flags()) or "none" for config in (one, other))
        return f"their rules: {'; '.join(rules)}"
    if one.script != other.script:
        return "their script"
    for name in sorted(one.settings.keys() & other.settings.keys()):
        if name not in MAY_DIFFER and one.settings[name] != other.settings[name]:
            return flag_of(name)
    return None


def mean_over_seeds(scores: Sequence[Score]) -> Score:
    """Return the mean of the seeds' scores, with a 95% interval.

    Two errors add in quadrature. One is the spread between the seeds, by Student's t. The other is
    the luck of the deals, which more seeds do not average away since all play the same deals.
    """
    values = [score.value for score in scores]
    mean = statistics.fmean(values)
    standard_error = statistics.stdev(values) / math.sqrt(len(values))
    seed_margin = student_quantile(len(values) - 1) * standard_error
    luck_below = statistics.fmean(score.value - score.low for score in scores)
    luck_above = statistics.fmean(score.high - score.value for score in scores)
    low = mean - math.hypot(seed_margin, luck_below)
    high = mean + math.hypot(seed_margin, luck_above)
    if scores[0].is_share:
        low = max(low, 0.0)
        high = min(high, 1.0)
    return scores[0]._replace(value=mean, low=low, high=high, points=None)


def mean_curve(curves: Sequence[Mapping[int, Score]]) -> dict[int, Score]:
    """Return the mean of the runs' validation scores, at the first run's checkpoints."""
    return {
        step: mean_over_seeds([score_at(step, curve) for curve in curves]) for step in curves[0]
    }


def score_at(step: int, curve: Mapping[int, Score]) -> Score:
    """Return a run's score at any step, interpolated between its checkpoints."""
    steps = list(curve)
    scores = list(curve.values())
    return scores[0]._replace(
        value=float(np.interp(step, steps, [score.value for score in scores])),
        low=float(np.interp(step, steps, [score.low for score in scores])),
        high=float(np.interp(step, steps, [score.high for score in scores])),
    )


def results_table(name: str, runs: Sequence[FinishedRun], against: str, deals: int) -> str:
    """Play each run's agent on the test deals, and return a Markdown table with one row."""
    results = [
        benchmark(run.folder.agent, against, deals=deals, **run.config.variant.keywords)
        for run in runs
    ]
    scores = [Score.of(result, against) for result in results]
    mean = mean_over_seeds(scores)
    cells = {
        "Agent": name,
        "Seeds": str(len(runs)),
        "Steps": format_steps([run.history.step for run in runs]),
        f"Mean {mean.name} (95% interval)": mean.format_interval(),
        "Each seed": ", ".join(score.format_number(score.value) for score in scores),
        "Test hands a seed": f"{results[0].games:,}",
        "Start": str(runs[0].config.settings.get("start") or "random weights"),
        "Kept step": format_steps([run.history.kept_step for run in runs]),
    }
    rows = (list(cells), ["---"] * len(cells), list(cells.values()))
    return "\n".join(markdown_row(row) for row in rows)


def format_steps(steps: Sequence[int]) -> str:
    """Return the number of steps that all runs share, or else the range."""
    fewest = min(steps)
    most = max(steps)
    return f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"


def markdown_row(cells: Sequence[str]) -> str:
    escaped = (markdown(cell).replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def write_chart(runs: Sequence[FinishedRun], path: Path, overwrite: bool) -> None:
    if path.is_file() and not overwrite:
        print(f"The earlier {path} is kept as {keep_numbered_copy(path)}", file=sys.stderr)
    draw_curve(mean_curve([run.history.scores for run in runs]), path, seeds=len(runs))
    print(f"Wrote {path}", file=sys.stderr)


def main(argv: Sequence[str]) -> None:
    args = parse_flags(Args, argv, "train.seeds")
    args.check()
    find_own_bots([args.against])
    runs = [FinishedRun.read(path) for path in args.runs]
    check_repeats(runs)
    against = args.against or str(runs[0].config.settings["eval_against"])
    # A name that only a stored file has is never imported, since someone may have sent the runs.
    if not args.against and ":" in against and not Path(against).exists():
        raise ValueError(f"the runs were judged against code, {against}: give it as --against")

    inputs = [against, *(path / name for path in args.runs for name in OUTPUTS)]
    with claim([args.chart or None], inputs, kind=PICTURE):
        print(results_table(args.name or runs[0].network_name(), runs, against, args.deals))
        if args.chart:
            write_chart(runs, Path(args.chart), args.overwrite)


if __name__ == "__main__":
    run_command(main)
