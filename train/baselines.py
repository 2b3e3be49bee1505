"""Repeat a task's baseline from docs/baselines.md: train its seeds, and print its row of the table.

Each seed is a run of train/selfplay.py in a folder of its own. If you stop the command, the same
command goes on from there.

example:
  python train/baselines.py classic --out runs/classic
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

import tyro

from train import seeds, selfplay
from train.common.config import CONFIG, read_config
from train.common.flags import Range, check_fields, parse_flags
from train.common.script import run_command


@dataclass(frozen=True)
class Args:
    task: tyro.conf.Positional[Literal["classic", "classic-tiles", "classic-partners", "101"]]
    """the task's name"""
    out: str = ""
    """the folder for the runs and their chart, which must be given"""
    seeds: Annotated[int, Range(2, 1000)] = 5
    """how many runs to train"""


class Baseline(NamedTuple):
    flags: str  # Of train/selfplay.py.
    test_deals: int


BASELINES = {
    "classic": Baseline("--steps 2e6 --eval-deals 500", test_deals=10_000),
    "classic-tiles": Baseline(
        "--network grid --observation tiles --teacher hard --teaching 2 --steps 6e5 "
        "--tables 256 --rollout 16 --batch-size 256 --learning-rate 0.01 --eval-deals 50",
        test_deals=2500,
    ),
    "classic-partners": Baseline("--partners --steps 2e6 --eval-deals 500", test_deals=10_000),
    "101": Baseline(
        "--game 101 --width 96 --steps 1e6 --tables 256 --batch-size 512 --learning-rate 0.004 "
        "--eval-deals 150",
        test_deals=2500,
    ),
}


def train_seed(baseline: Baseline, seed: int, folder: Path) -> None:
    """Train one seed, or what is left of it."""
    flags = [*baseline.flags.split(), "--seed", str(seed), "--out", str(folder)]
    if (folder / CONFIG).exists():
        # Resuming takes the run's own flags, so another task's run would pass for this one's.
        if read_config(folder) != selfplay.Args.parse(flags).config:
            raise ValueError(f"the run in {folder} is not of this baseline: give another --out")
        flags.append("--resume")
    selfplay.main(flags)


def main(argv: Sequence[str]) -> None:
    args = parse_flags(Args, argv, "train.baselines")
    check_fields(args)
    if not args.out:
        raise ValueError("give --out FOLDER")
    baseline = BASELINES[args.task]
    folders = [Path(args.out, f"seed-{seed}").absolute() for seed in range(args.seeds)]
    for seed, folder in enumerate(folders):
        print(f"Run {seed + 1} of {args.seeds}", flush=True)
        train_seed(baseline, seed, folder)

    print(f"Playing {baseline.test_deals:,} test deals with each seed's agent.", flush=True)
    chart = Path(args.out, "seeds.png").absolute()
    flags = ["--name", args.task, "--deals", str(baseline.test_deals), "--chart", str(chart)]
    seeds.main([*map(str, folders), *flags, "--overwrite"])


if __name__ == "__main__":
    run_command(main)
