"""Follows a training: counts its steps, logs it, makes checkpoints, and keeps its agent."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import numpy as np
import torch
from rich.console import Console

from agents.networks.network import Stored
from okey_env.deal import SEED_RANGES
from okey_env.engine.runtime.games import MAX_GAMES
from okey_env.util.commands.process import uninterrupted
from okey_env.util.commands.terminal import shell_quote
from okey_env.util.files.writing import retry, write_atomically
from train.common.config import write_config
from train.common.curve import draw_curve
from train.common.evaluation import Score
from train.common.folder import make_room
from train.common.logs import Logs
from train.common.progress import Progress
from train.common.run_args import RunArgs
from train.common.trainer_state import History, load_trainer, save_trainer

# A kill, a power cut or a full disk leaves no chance to save, and loses about this much at most.
SECONDS_BETWEEN_SAVES = 60


class DivergedError(ValueError):
    """The network's numbers overflowed, so its present weights are not worth saving."""


class Run:
    """Follows one module and its optimiser through training: `with Run(...).open() as run`.

    The script calls `advance` after each update. At a checkpoint, `freeze` returns the agent as it
    is then, and `evaluate` scores that agent. Between checkpoints only the trainer's file is
    saved: once a minute, and when the training is stopped.
    """

    def __init__(
        self,
        args: RunArgs,
        module: torch.nn.Module,
        optimizer: torch.optim.Optimizer,
        freeze: Callable[[], Stored],
        evaluate: Callable[[Stored], Score],
    ) -> None:
        self._args = args
        self._folder = args.folder
        self._module = module
        self._optimizer = optimizer
        self._freeze = freeze
        self._evaluate = evaluate
        # If the agent cannot be stored, this fails before an older run is replaced.
        self._first_agent = freeze()
        self._history = History(step=0, scores={}, kept_step=0)
        self._saved_step = 0
        self._saved_at = time.monotonic()
        self._cpu_seconds_before = time.process_time()
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._progress = Progress(self._console, args.steps, args.checkpoint_interval)

    @property
    def step(self) -> int:
        return self._history.step

    @property
    def remaining(self) -> float:
        """The share of the run that is still to come, which falls from 1 to 0."""
        return max(0.0, 1 - self.step / self._args.steps)

    @property
    def deal_seed(self) -> int:
        """The first deal, far from those of other runs and of this run before it resumed."""
        rng = np.random.default_rng([self._args.seed, self.step, *self._args.script.encode()])
        return int(rng.integers(len(SEED_RANGES["training"]) - MAX_GAMES))

    def checkpoints(self) -> list[Path]:
        """Return the files of the checkpoints that the user has not deleted, oldest first."""
        paths = [self._folder.checkpoint(step) for step in self._history.scores]
        return [path for path in paths if path.exists()]

    @contextmanager
    def open(self) -> Iterator[Self]:
        """Begin the run or resume it. Whatever else may fail should fail before this."""
        if self._args.resume:
            self._resume()
        else:
            make_room(self._folder, self._args.overwrite)
        self._folder.trainer.parent.mkdir(parents=True, exist_ok=True)
        if self.remaining:
            write_config(self._folder.path, self._args.config)
        is_new = not self._history.scores
        self._logs = Logs(self._folder, first_step=0 if is_new else self.step + 1)

        with self._progress.bar, self._saving_when_stopped():
            if is_new:
                self._checkpoint(0, self._first_agent, {})
            elif not self.remaining:
                self._report_finished_run()
            self._update_began = time.perf_counter()
            yield self
        self._console.print(self._describe_kept_checkpoint())

    def advance(self, steps: int, metrics: Mapping[str, float]) -> bool:
        """Count and log an update, and make a checkpoint if one is due. Return whether one was."""
        step = self.step + steps
        if not self._weights_are_finite():
            raise DivergedError(f"the weights overflowed by step {step:,}: lower --learning-rate")
        seconds = time.perf_counter() - self._update_began
        self._progress.count_update(step, steps, seconds)
        metrics = {**metrics, "time/steps_per_second": steps / seconds}

        interval = self._args.checkpoint_interval
        is_due = step >= self._args.steps or step // interval > self.step // interval
        if is_due:
            self._checkpoint(step, self._freeze(), metrics)
        else:
            self._logs.write(step, metrics)
            self._history = self._history._replace(step=step)
            if time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES:
                self._save(self._history)
        self._update_began = time.perf_counter()
        return is_due

    def _resume(self) -> None:
        """Restore the trainer. A run that was stopped before its first checkpoint begins again."""
        folder = self._folder
        if folder.trainer.exists():
            self._history = load_trainer(folder.trainer, self._module, self._optimizer)
            self._saved_step = self.step
            self._publish()
            return
        later_checkpoints = set(folder.all_checkpoints()) - {folder.checkpoint(0)}
        if later_checkpoints or folder.agent.exists() or folder.curve.exists():
            advice = "begin a new run"
            if folder.agent.exists() and not folder.has_own_network:
                advice += f" with --start {shell_quote(folder.agent)}"
            raise ValueError(f"cannot resume without {folder.trainer}: {advice}")

    def _report_finished_run(self) -> None:
        """Show the last score of a resumed run that has no steps left to do."""
        if self.step in self._history.scores:
            self._console.print(f"step {self.step:,}: {self._history.scores[self.step]}")
        else:  # The run was stopped between checkpoints, and has now been given fewer --steps.
            self._checkpoint(self.step, self._freeze(), {})
        self._console.print(f"The run has done its {self.step:,} steps: raise --steps to go on.")

    @contextmanager
    def _saving_when_stopped(self) -> Iterator[None]:
        """Save the finished updates if a signal or an error ends the block."""
        try:
            yield
        except DivergedError:
            raise
        except BaseException as stop:
            # The stop may have come in mid-update. The weights are then a few gradient steps
            # ahead of the step count, which does no harm. If saving fails, the last save stands.
            with suppress(Exception, KeyboardInterrupt), uninterrupted():
                if self.step > self._saved_step and self._weights_are_finite():
                    self._save(self._history)
            if isinstance(stop, KeyboardInterrupt):
                advice = f"--resume continues from step {self._saved_step:,}."
                raise KeyboardInterrupt(advice) from None
            raise

    def _weights_are_finite(self) -> bool:
        return all(weights.isfinite().all() for weights in self._module.parameters())

    def _checkpoint(self, step: int, agent: Stored, metrics: Mapping[str, float]) -> None:
        """Score and store an agent, and keep it unless an earlier one is shown to be better.

        Picking the highest of several noisy scores would often discard real training by chance.
        """
        began = time.perf_counter()
        score = self._evaluate(agent)
        earlier = self._history.scores
        better_steps = [each for each in earlier if earlier[each].is_clearly_above(score)]
        kept_step = self._history.kept_step if better_steps else step
        history = History(step, {**earlier, step: score}, kept_step)

        agent.save(self._folder.checkpoint(step))
        if self._folder.has_own_network and kept_step == step:
            save_trainer(self._folder.torch_weights(step), self._module, None, history)
        self._logs.write(step, metrics, score)
        # Once the trainer's file is saved the checkpoint counts, and resuming publishes it again.
        self._save(history)
        self._publish()
        self._progress.count_checkpoint(time.perf_counter() - began)

        verdict = f"worse than step {better_steps[-1]:,}" if better_steps else "kept"
        minutes = (time.process_time() - self._cpu_seconds_before) / 60
        parts = (str(score), f"{minutes:.1f} CPU minutes", verdict, self._progress.time_left())
        self._console.print(f"step {step:,}: " + "; ".join(part for part in parts if part))

    def _save(self, history: History) -> None:
        save_trainer(self._folder.trainer, self._module, self._optimizer, history)
        self._history = history
        self._saved_step = history.step
        self._saved_at = time.monotonic()

    def _publish(self) -> None:
        """Bring the run's agent and its curve up to date with the history."""
        folder = self._folder
        kept = folder.checkpoint(self._history.kept_step)
        if not kept.exists() and not folder.agent.exists():
            # The user has deleted both copies, so the latest checkpoint takes their place.
            self._history = self._history._replace(kept_step=max(self._history.scores))
            kept = folder.checkpoint(self._history.kept_step)
        if kept.exists():
            write_atomically(folder.agent, kept.read_bytes())
        for path in folder.all_torch_weights():
            if path != folder.torch_weights(self._history.kept_step):
                retry(path.unlink)
        draw_curve(self._history.scores, folder.curve)

    def _describe_kept_checkpoint(self) -> str:
        kept_step = self._history.kept_step
        if kept_step == self.step:
            return f"Kept the last checkpoint (step {kept_step:,}) as {self._folder.agent}"
        which = "the start" if kept_step == 0 else "an earlier checkpoint"
        return (
            f"Kept {which} (step {kept_step:,}), and not the last checkpoint "
            f"(step {self.step:,}), as {self._folder.agent}"
        )
