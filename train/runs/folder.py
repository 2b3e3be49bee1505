"""A run folder: configuration, logs, checkpoints, the learning curve and the best agent so far."""

import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from torch.utils.tensorboard import SummaryWriter

from agents.commands import pasteable
from agents.trained.network import Stored
from okey_env.deal import SEED_RANGES
from okey_env.files import naming, patiently, write_atomically
from okey_env.vector import MOST_TABLES
from train.runs.curve import Score, draw_curve
from train.runs.layout import (
    AGENT,
    CHECKPOINTS,
    CURVE,
    LOGS,
    OUTPUTS,
    TRAINER,
    is_run,
    write_config,
)
from train.runs.resuming import load_trainer, save_trainer
from train.runs.settings import RunArgs


class Run:
    """Follows one module and its optimiser through training: `with Run(...).open() as run`."""

    def __init__(
        self, args: RunArgs, module: torch.nn.Module, optimizer: torch.optim.Optimizer
    ) -> None:
        self.args, self.folder = args, Path(args.out)
        self._module, self._optimizer = module, optimizer
        self.agent_path = self.folder / args.agent_name
        self.scores: dict[int, Score] = {}
        self.step = 0
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._progress = Progress(console=self._console, disable=not self._console.is_terminal)
        self._bar = self._progress.add_task("training", total=args.steps)

    @contextmanager
    def open(self) -> Iterator[Self]:
        """Make the folder, or go on from it. Whatever else may fail should fail before this."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self._resume() if self.args.resume else self._clear()
        if self.remaining:
            passing = ("out", "resume", "overwrite")
            settings = {k: v for k, v in asdict(self.args).items() if k not in passing}
            write_config(self.folder, type(self.args).__module__, settings)
        else:
            self.say(f"step {self.step:,}: {self.scores[self.step]}")
            self.say(f"The run has done its {self.step:,} steps: raise --steps to go on.")
        (self.folder / CHECKPOINTS).mkdir(exist_ok=True)
        try:
            with self._new_log() as self._log, self._progress:
                yield self
        except KeyboardInterrupt:
            raise KeyboardInterrupt("--resume continues from the last checkpoint.") from None
        self.say(f"The best agent is {self.agent_path}")

    def _clear(self) -> None:
        found = [path for name in OUTPUTS if (path := self.folder / name).exists()]
        if found and not self.args.overwrite:
            raise ValueError(
                f"{found[0]} exists: pass --resume to continue that run, "
                "--overwrite to replace it, or another --out"
            )
        if found and not is_run(self.folder):
            raise ValueError(f"{found[0]} is not part of a run, so it stays: choose another --out")
        for path in found:
            is_folder = path.is_dir() and not path.is_symlink()
            patiently(partial(shutil.rmtree if is_folder else Path.unlink, path))

    def _resume(self) -> None:
        if (self.folder / TRAINER).exists():
            self.scores = load_trainer(self.folder / TRAINER, self._module, self._optimizer)
            self.step = max(self.scores)
            self._publish(keep_an_equal=True)
        elif self.agent_path.exists():
            start = f" with --start {pasteable(self.agent_path)}" * (self.args.agent_name == AGENT)
            raise ValueError(
                f"cannot resume without {self.folder / TRAINER}: begin a new run{start}"
            )

    def _new_log(self) -> Any:
        """TensorBoard is told to forget the steps after the last checkpoint, which are redone."""
        log: Any = SummaryWriter(self.folder / LOGS)
        restart = Event(session_log=SessionLog(status=SessionLog.START))
        for _ in range(2):  # It takes the first in a folder for the start, and old runs have none.
            log.file_writer.add_event(restart, self.step + bool(self.scores))
        return log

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

    def say(self, line: str) -> None:
        self._console.print(line)

    def log(self, figures: Mapping[str, float], step: int) -> None:
        with naming(self.folder / LOGS):
            for name, value in figures.items():
                self._log.add_scalar(name, value, step)
            self._log.flush()

    def reach(self, step: int) -> bool:
        """Note the progress, and say whether a checkpoint is due. The first shows the start."""
        if not all(weights.isfinite().all() for weights in self._module.parameters()):
            raise ValueError(f"the weights overflowed by step {step:,}: lower --learning-rate")
        self.step, interval = step, self.args.checkpoint_every
        self._progress.update(self._bar, completed=step)
        if not self.scores:
            return True
        saved = max(self.scores)
        finished = not self.remaining and step > saved
        return finished or step // interval > saved // interval

    def checkpoint(self, stored: Stored, score: Score) -> None:
        self.scores[self.step] = score
        stored.save(self._checkpoint_path(self.step))
        self.log({f"validation/{score.name}": score.value}, self.step)
        # From here on the checkpoint counts, and resuming makes again whatever follows.
        save_trainer(self.folder / TRAINER, self._module, self._optimizer, self.scores)
        best = "; best" if self._publish() == self.step else ""
        self.say(f"step {self.step:,}: {score}; {time.process_time() / 60:.1f} CPU minutes{best}")

    def checkpoints(self) -> list[Path]:
        """The agent's files that are still there, oldest first."""
        return [path for path in map(self._checkpoint_path, self.scores) if path.exists()]

    def _checkpoint_path(self, step: int) -> Path:
        return self.folder / CHECKPOINTS / f"step_{step:010}{self.agent_path.suffix}"

    def _publish(self, keep_an_equal: bool = False) -> int:
        """Bring the agent and the curve up to date with the scores. Returns the best step."""
        # Of equals the latest, or a run that has yet to win a hand would publish its start.
        best = max(self.scores, key=lambda step: (self.scores[step].value, step))
        if keep_an_equal and self.agent_path.exists():
            published, top = self.agent_path.read_bytes(), self.scores[best].value
            for step, score in self.scores.items():
                path = self._checkpoint_path(step)
                if score.value == top and path.exists() and path.read_bytes() == published:
                    best = step
        if not self.agent_path.exists() and not self._checkpoint_path(best).exists():
            best = self.step
        if self._checkpoint_path(best).exists():  # Old checkpoints may have been tidied away.
            write_atomically(self.agent_path, self._checkpoint_path(best).read_bytes())
        draw_curve(self.scores, self.folder / CURVE)
        return best
