"""Several seeds as one curve and one row of a table. Its flags are in `args/seeds.py`."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.args.launch import launch

    launch("seeds")

import numpy as np

from agents.benchmark import benchmark
from agents.benchmark.report import markdown
from agents.benchmark.statistics import student_quantile
from agents.commands import PICTURE, claim
from okey_env.errors import brief
from okey_env.rules.variant import Variant
from train.args.config import OUTPUTS, TRAINER, agent_in, read_config
from train.args.flags import spelled
from train.args.seeds import parse
from train.runs.curve import draw_curve
from train.runs.evaluation import Score
from train.runs.trainer_state import read_trainer

_MAY_DIFFER = ("seed", "threads", "device", "checkpoint_every")


class Finished(NamedTuple):
    folder: Path
    variant: Variant
    settings: dict[str, Any]
    scores: dict[int, Score]

    @classmethod
    def read(cls, folder: Path) -> "Finished":
        script, variant, settings = read_config(folder)
        if "eval_against" not in settings:
            raise ValueError(f"the run in {folder} was not judged by play")
        scores, steps = read_trainer(folder / TRAINER)[1], settings.get("steps")
        if not isinstance(steps, int) or max(scores) < steps:
            raise ValueError(f"the run in {folder} is not finished: --resume it first")
        return cls(folder, variant, settings | {"script": script}, scores)


def check_alike(runs: Sequence[Finished]) -> None:
    first = runs[0]
    seeds: dict[str, Path] = {}
    for run in runs:
        if run.variant != first.variant:
            one, other = (" ".join(each.variant.flags()) or "none" for each in (first, run))
            raise ValueError(
                f"{first.folder} and {run.folder} differ in their rules: {one}; {other}"
            )
        for name in sorted((first.settings.keys() & run.settings.keys()) - set(_MAY_DIFFER)):
            if run.settings[name] != first.settings[name]:
                what = "their script" if name == "script" else spelled(name)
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
    for run in runs:
        result = benchmark(agent_in(run.folder), against, deals=deals, **run.variant.keywords)
        scores.append(Score.of(result, against))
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
    args = parse(argv)
    runs = [Finished.read(folder) for folder in args.runs]
    check_alike(runs)
    against = args.against or str(runs[0].settings["eval_against"])
    if not args.against and ":" in against and not Path(against).exists():
        raise ValueError(f"the runs were judged against code, {against}: give it as --against")
    with claim(
        [args.chart],
        [against, *(run.folder / name for run in runs for name in OUTPUTS)],
        kind=PICTURE,
    ):
        name = args.name or str(runs[0].settings.get("start") or runs[0].settings.get("network"))
        print(table(name, runs, against, args.deals))
        if args.chart:
            draw_curve(mean_curve([run.scores for run in runs]), args.chart, seeds=len(runs))
            print(f"Wrote {args.chart}", file=sys.stderr)
