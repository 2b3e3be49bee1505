"""A run folder: configuration, logs, checkpoints, the learning curve and the best agent so far."""

import json
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress
from stable_baselines3.common.logger import configure

from agents.benchmark import benchmark
from agents.trained import TrainedAgent
from agents.trained.weights import NETWORKS, Weights
from okey_env.deal import SEED_RANGES
from okey_env.errors import brief
from okey_env.files import FormatError, field, read_json, versioned, write_atomically
from okey_env.vector import MOST_TABLES
from train.command import check_options, flag, option
from train.curve import Score, draw_curve
from train.networks import Actor, make_actor
from train.resuming import load_trainer, save_trainer

FORMAT, VERSION = "okey-run", 1
CONFIG, AGENT, CURVE, LOGS = "config.json", "agent.safetensors", "curve.png", "tensorboard"
CHECKPOINTS = "checkpoints"
_MAY_CHANGE_ON_RESUME = ("out", "resume", "overwrite", "steps", "threads", "checkpoint_every")
_OVERRULES = {"start": {"network", "width"}, "records": {"teacher", "play_on"}}


@dataclass(frozen=True)
class RunArgs:
    """The flags that every training script has."""

    out: str = option("", "the run folder")
    resume: bool = option(False, "continue the run in that folder, with its settings")
    overwrite: bool = option(False, "replace the run in that folder")
    seed: int = option(0, "seeds the weights and the deals", most=2**32 - 1)
    steps: int = option(1_000_000, "decisions to learn from", least=1)
    checkpoint_every: int = option(250_000, "steps between checkpoints", least=1)
    threads: int = option(1, "CPU threads for torch", least=1, most=256)

    def __post_init__(self) -> None:
        check_options(self)
        if not self.out or (self.resume and self.overwrite):
            raise ValueError("give --out FOLDER, with at most one of --resume and --overwrite")

    @classmethod
    def settled(cls, given: Mapping[str, Any]) -> Self:
        """The given options; when resuming, on top of the run's own."""
        given = _with_tuples(given)
        if not given.get("resume"):
            for name, overruled in _OVERRULES.items():
                if given.get(name) and (clash := given.keys() & overruled):
                    raise ValueError(f"give {flag(name)} or {flag(min(clash))}, not both")
            return cls(**given)
        path = Path(given["out"], CONFIG)
        if not path.is_file():
            raise ValueError(f"there is no run to resume in {given['out']}: it has no {CONFIG}")
        data = read_json(path)
        try:
            config = versioned(data, FORMAT, VERSION)
            if field(config, "script", str) != cls.__module__:
                raise FormatError(f"the run was not made by {cls.__module__}")
            stored = _with_tuples(field(config, "args", dict))
            if unknown := stored.keys() - {known.name for known in fields(cls)}:
                raise FormatError(f"unknown setting {brief(min(unknown))}")
            before = asdict(cls(**stored | {"out": given["out"]}))
        except ValueError as error:
            raise FormatError(f"{path}: {error}") from None
        for name, value in given.items():
            if name not in _MAY_CHANGE_ON_RESUME and value != before[name]:
                was = " ".join(before[name]) if isinstance(value, tuple) else before[name]
                raise ValueError(f"the run has {flag(name)} {was}, which cannot change")
        for name in ("opponents", "teacher", "eval_against"):
            specs = before.get(name) if name not in given else None
            for spec in [specs] if isinstance(specs, str) else specs or ():
                if ":" in spec and not Path(spec).exists():  # A stored name is never imported.
                    raise ValueError(f"the run uses code, {spec}: give {flag(name)} again")
        return cls(**before | given)


@dataclass(frozen=True)
class PlayerArgs(RunArgs):
    """The flags of the scripts that teach a network to play."""

    start: str = option("", "a weights file, or expert, to go on from instead of random weights")
    network: str = option("tile", "the network, unless --start gives one", choices=NETWORKS)
    width: int = option(0, "its hidden width; 0 is 48 for tile and 256 for mlp", most=2048)
    opponents: tuple[str, ...] = option(("hard",), "one agent or three")
    tables: int = option(512, "hands played at once", least=2, most=65_536)
    batch_size: int = option(1024, "decisions in each gradient step", least=2, most=2**20)
    learning_rate: float = option(1e-3, "Adam's step size, which falls to 0", most=1)
    eval_against: str = option("hard", "the agent that checkpoints are judged against")
    eval_deals: int = option(2000, "validation deals, each played four times", least=2, most=10**7)

    def first_actor(self) -> Actor:
        """A run that resumes takes its network's shape from its own files, not from --start."""
        folder = Path(self.out)
        own = [*folder.glob(AGENT), *folder.glob(f"{CHECKPOINTS}/step_*")] if self.resume else []
        return make_actor(self.network, self.width, str(own[0]) if own else self.start)


def _with_tuples(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in options.items()}


def _is_run(folder: Path) -> bool:
    return (folder / CONFIG).is_file() and FORMAT.encode() in (folder / CONFIG).read_bytes()


def win_rate(weights: Weights, against: str, deals: int) -> Score:
    """Played with masks, through the benchmark, on deals that neither training nor tests use."""
    result = benchmark(TrainedAgent(weights), against, deals=deals, split="validation")
    return Score(f"wins against {against}", result.win_rate, *result.win_rate_ci, result.points)


class Run:
    """Follows one module and its optimiser through training."""

    def __init__(
        self, args: RunArgs, module: torch.nn.Module, optimizer: torch.optim.Optimizer
    ) -> None:
        self.args, self.folder = args, Path(args.out)
        self._module, self._optimizer = module, optimizer
        self._trainer_path = self.folder / CHECKPOINTS / "trainer.safetensors"
        self.scores: dict[int, Score] = {}
        if not args.resume:
            self._clear()
        elif self._trainer_path.exists():
            self.scores = load_trainer(self._trainer_path, module, optimizer)
        elif (self.folder / AGENT).exists():
            raise ValueError(
                f"cannot resume without {self._trainer_path}: "
                f"begin a new run with --start {self.folder / AGENT}"
            )
        self.step = max(self.scores, default=0)
        if not self.remaining:
            raise ValueError(f"the run has done its {self.step:,} steps: raise --steps to go on")
        self.folder.mkdir(parents=True, exist_ok=True)
        settings = {
            k: v for k, v in asdict(args).items() if k not in ("out", "resume", "overwrite")
        }
        script = type(args).__module__
        config = {"format": FORMAT, "version": VERSION, "script": script, "args": settings}
        write_atomically(self.folder / CONFIG, json.dumps(config, indent=2) + "\n")
        (self.folder / CHECKPOINTS).mkdir(exist_ok=True)
        self.logger = configure(str(self.folder / LOGS), ["tensorboard"])
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._progress = Progress(console=self._console, disable=not self._console.is_terminal)
        self._bar = self._progress.add_task("training", total=args.steps, completed=self.step)

    def _clear(self) -> None:
        ours = [self.folder / name for name in (AGENT, CURVE, LOGS, CHECKPOINTS, CONFIG)]
        found = [path for path in ours if path.exists()]
        if found and not self.args.overwrite:
            raise ValueError(
                f"{found[0]} exists: pass --resume to continue that run, "
                "--overwrite to replace it, or another --out"
            )
        if found and not _is_run(self.folder):
            raise ValueError(f"{found[0]} is not part of a run, so it stays: choose another --out")
        for path in found:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    @property
    def deal_seed(self) -> int:
        """Far from other runs' and from this one's before it resumed, so that deals are new."""
        rng = np.random.default_rng(
            [self.args.seed, self.step, *type(self.args).__module__.encode()]
        )
        return int(rng.integers(len(SEED_RANGES["training"]) - MOST_TABLES))

    @property
    def remaining(self) -> float:
        """Falls from 1 to 0 over the run."""
        return max(0.0, 1 - self.step / self.args.steps)

    @contextmanager
    def showing_progress(self) -> Iterator[None]:
        try:
            with self._progress:
                yield
        except KeyboardInterrupt:
            raise KeyboardInterrupt("--resume continues from the last checkpoint.") from None
        finally:
            self.logger.close()
        self._console.print(f"The best agent is {self.folder / AGENT}")

    def reach(self, step: int) -> bool:
        """Note the progress, and say whether a checkpoint is due. The first shows the start."""
        self.step, interval = step, self.args.checkpoint_every
        self._progress.update(self._bar, completed=step)
        if not self.scores:
            return True
        saved = max(self.scores)
        finished = not self.remaining and step > saved
        return finished or step // interval > saved // interval

    def checkpoint(self, weights: Weights, score: Score) -> None:
        is_best = all(score.value > earlier.value for earlier in self.scores.values())
        is_best = is_best or not (self.folder / AGENT).exists()
        self.scores[self.step] = score
        weights.save(self.checkpoint_path(self.step))
        if is_best:
            weights.save(self.folder / AGENT)
        save_trainer(self._trainer_path, self._module, self._optimizer, self.scores)
        draw_curve(self.scores, self.folder / CURVE)
        self.logger.record(f"validation/{score.name}", score.value)
        self.logger.dump(self.step)
        spent = f"{time.process_time() / 60:.1f} CPU minutes"
        self._console.print(f"step {self.step:,}: {score}; {spent}{'; best' if is_best else ''}")

    def checkpoint_path(self, step: int) -> Path:
        return self.folder / CHECKPOINTS / f"step_{step:010}.safetensors"
