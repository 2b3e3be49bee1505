"""Sum up runs that differ only in their seed, as one learning curve and one row of a table.

The intervals are over the seeds, by Student's t. The row is from test deals, which are the same
for every run.

example:
  python train/seeds.py runs/quick-0 runs/quick-1 runs/quick-2 --chart seeds.png
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.runs.command import launch

    launch("train.seeds")

import numpy as np

from agents.benchmark import benchmark
from agents.benchmark.report import markdown
from agents.benchmark.statistics import student_quantile
from agents.commands import claim
from okey_env.errors import brief
from train.runs.command import flag, new_parser, whole_number
from train.runs.curve import CHART_KINDS, Score, draw_curve
from train.runs.layout import AGENT, OUTPUTS, OWN_AGENT, TRAINER, read_config
from train.runs.resuming import read_scores

_MAY_DIFFER = ("seed", "threads", "device", "checkpoint_every")


class Finished(NamedTuple):
    folder: Path
    settings: dict[str, Any]
    scores: dict[int, Score]

    @classmethod
    def read(cls, folder: Path) -> "Finished":
        script, settings = read_config(folder)
        if "eval_against" not in settings:
            raise ValueError(f"the run in {folder} was not judged by play")
        scores, steps = read_scores(folder / TRAINER), settings.get("steps")
        if not isinstance(steps, int) or max(scores) < steps:
            raise ValueError(f"the run in {folder} is not finished: --resume it first")
        return cls(folder, settings | {"script": script}, scores)

    @property
    def agent(self) -> Path:
        return self.folder / (OWN_AGENT if (self.folder / OWN_AGENT).exists() else AGENT)


def check_alike(runs: Sequence[Finished]) -> None:
    if len(runs) < 2:
        raise ValueError("give at least two runs, made with different --seed")
    first = runs[0]
    seeds: dict[str, Path] = {}
    for run in runs:
        for name in sorted((first.settings.keys() & run.settings.keys()) - set(_MAY_DIFFER)):
            if run.settings[name] != first.settings[name]:
                what = "their script" if name == "script" else flag(name)
                raise ValueError(f"{first.folder} and {run.folder} differ in {what}")
        seed = brief(run.settings.get("seed"))
        if seed in seeds:
            raise ValueError(f"{seeds[seed]} and {run.folder} both have --seed {seed}")
        seeds[seed] = run.folder


def over_seeds(like: Score, values: Sequence[float]) -> Score:
    mean, count = float(np.mean(values)), len(values)
    margin = student_quantile(count - 1) * float(np.std(values, ddof=1)) / count**0.5
    low, high = mean - margin, mean + margin
    if like.is_share:
        low, high = max(low, 0.0), min(high, 1.0)
    return like._replace(value=mean, low=low, high=high, points=None)


def mean_curve(curves: Sequence[Mapping[int, Score]]) -> dict[int, Score]:
    """At the first run's steps. Other runs' checkpoints may lie between them."""
    steps = list(curves[0])
    rows = [np.interp(steps, list(one), [score.value for score in one.values()]) for one in curves]
    return {
        step: over_seeds(curves[0][step], values)
        for step, values in zip(steps, zip(*rows, strict=True), strict=True)
    }


def table(name: str, runs: Sequence[Finished], against: str, deals: int) -> str:
    settings, scores = runs[0].settings, []
    game, partners = settings.get("game", "classic"), settings.get("partners", False)
    for run in runs:
        result = benchmark(run.agent, against, deals=deals, game=game, partners=partners)
        scores.append(Score.of(result, against, game))
    mean = over_seeds(scores[0], [score.value for score in scores])
    cells = {
        "Agent": name,
        "Seeds": str(len(runs)),
        "Steps": f"{settings['steps']:,}",
        f"Mean {mean.name} (95% interval)": mean.figure(),
        "Each seed": ", ".join(score.written(score.value) for score in scores),
        "Test hands a seed": f"{result.games:,}",
    }
    rows = (cells, ["---"] * len(cells), cells.values())
    written = ([markdown(cell).replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in written)


def main(argv: Sequence[str]) -> None:
    parser = new_parser(table)
    parser.add_argument("runs", nargs="+", type=Path, help="the run folders")
    parser.add_argument("--chart", type=Path, default=None, help="a .png, .svg or .pdf to write")
    parser.add_argument("--name", default="", help="the row's name (default: the network's)")
    parser.add_argument("--against", default="", help="an agent (default: their --eval-against)")
    parser.add_argument("--deals", type=whole_number, default=25_000, help="(default: 25000)")
    args = parser.parse_args(argv)
    if args.chart and args.chart.suffix[1:].lower() not in CHART_KINDS:
        raise ValueError(f"--chart must end in {' or '.join(CHART_KINDS)}, not {args.chart}")
    runs = [Finished.read(folder) for folder in args.runs]
    check_alike(runs)
    against = args.against or str(runs[0].settings["eval_against"])
    if not args.against and ":" in against and not Path(against).exists():
        raise ValueError(f"the runs were judged against code, {against}: give it as --against")
    with claim([args.chart], [against, *(run.folder / name for run in runs for name in OUTPUTS)]):
        name = args.name or str(runs[0].settings.get("start") or runs[0].settings.get("network"))
        print(table(name, runs, against, args.deals))
        if args.chart:
            draw_curve(mean_curve([run.scores for run in runs]), args.chart, seeds=len(runs))
            print(f"Wrote {args.chart}", file=sys.stderr)
