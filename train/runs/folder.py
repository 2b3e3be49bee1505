"""A run folder: configuration, logs, checkpoints, the learning curve and the best agent so far."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress

from agents.commands import pasteable
from agents.trained.network import Stored
from agents.trained.onnx_file import OnnxFile
from okey_env.deal import SEED_RANGES
from okey_env.files import patiently, write_atomically
from okey_env.vector import MOST_TABLES
from train.args.common import RunArgs
from train.args.config import (
    AGENT,
    CHECKPOINTS,
    CURVE,
    OUTPUTS,
    OWN_AGENT,
    TRAINER,
    is_run,
    write_config,
)
from train.runs.curve import draw_curve
from train.runs.evaluation import Score
from train.runs.logs import open_logs
from train.runs.trainer_state import best_step, load_trainer, save_trainer, state_path


class Run:
    """Follows one module and its optimiser through training: `with Run(...).open() as run`.

    At each checkpoint `freeze` gives the agent as it is then, and `evaluate` scores that.
    """

    def __init__(
        self,
        args: RunArgs,
        module: torch.nn.Module,
        optimizer: torch.optim.Optimizer,
        freeze: Callable[[], Stored],
        evaluate: Callable[[Stored], Score],
    ) -> None:
        self.args, self.folder = args, Path(args.out)
        self._module, self._optimizer = module, optimizer
        self._freeze, self._evaluate = freeze, evaluate
        self._first = freeze()  # If the agent cannot be stored, fail before a run is replaced.
        self.agent_path = self.folder / (OWN_AGENT if isinstance(self._first, OnnxFile) else AGENT)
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
            write_config(self.folder, self.args.config())
        else:
            self.say(f"step {self.step:,}: {self.scores[self.step]}")
            self.say(f"The run has done its {self.step:,} steps: raise --steps to go on.")
        (self.folder / CHECKPOINTS).mkdir(exist_ok=True)
        try:
            with (
                open_logs(self.folder, self.step + bool(self.scores)) as self._logs,
                self._progress,
            ):
                if not self.scores:
                    self._checkpoint(self._first, {})
                self._since = time.perf_counter()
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
            start = f" with --start {pasteable(self.agent_path)}" * (self.agent_path.name == AGENT)
            raise ValueError(
                f"cannot resume without {self.folder / TRAINER}: begin a new run{start}"
            )

    @property
    def deal_seed(self) -> int:
        """Far from other runs' and from this one's before it resumed, so that deals are new."""
        rng = np.random.default_rng(
            [self.args.seed, self.step, *self.args.config().script.encode()]
        )
        return int(rng.integers(len(SEED_RANGES["training"]) - MOST_TABLES))

    @property
    def remaining(self) -> float:
        """Falls from 1 to 0 over the run."""
        return max(0.0, 1 - self.step / self.args.steps)

    def say(self, line: str) -> None:
        self._console.print(line)

    def advance(self, steps: int, metrics: Mapping[str, float]) -> bool:
        """Count and log an update. If a checkpoint is due, make it and return True."""
        saved, interval = max(self.scores), self.args.checkpoint_every
        self.step += steps
        if not all(weights.isfinite().all() for weights in self._module.parameters()):
            raise ValueError(f"the weights overflowed by step {self.step:,}: lower --learning-rate")
        self._progress.update(self._bar, completed=self.step)
        metrics = {**metrics, "time/steps_per_second": steps / (time.perf_counter() - self._since)}
        if is_due := not self.remaining or self.step // interval > saved // interval:
            self._checkpoint(self._freeze(), metrics)
        else:
            self._logs.write(self.step, metrics, None)
        self._since = time.perf_counter()
        return is_due

    def _checkpoint(self, stored: Stored, metrics: Mapping[str, float]) -> None:
        self.scores[self.step] = score = self._evaluate(stored)
        stored.save(self._checkpoint_path(self.step))
        self._logs.write(self.step, metrics, score)
        if isinstance(stored, OnnxFile) and best_step(self.scores) == self.step:
            save_trainer(state_path(self.folder, self.step), self._module, None, self.scores)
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
        best = best_step(self.scores)
        for path in (self.folder / CHECKPOINTS).glob(state_path(self.folder, "*").name):
            if path != state_path(self.folder, best):
                patiently(path.unlink)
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
