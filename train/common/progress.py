"""Tells how far a training has come and how long the rest will take."""

import math
import time

import rich.progress
from rich.console import Console

# A terminal shows a bar. A file or a pipe gets a line this soon, and then at least this often.
SECONDS_TO_FIRST_LINE = 2
SECONDS_BETWEEN_LINES = 30


class Progress:
    """Estimates the time left from the updates and the checkpoints that it is told of."""

    def __init__(self, console: Console, total_steps: int, checkpoint_interval: int) -> None:
        self._console = console
        self._total_steps = total_steps
        self._checkpoint_interval = checkpoint_interval
        self._step = 0
        self._update_count = 0
        self._timed_steps = 0
        self._timed_seconds = 0.0
        self._checkpoint_seconds = 0.0
        self._next_line_at = time.monotonic() + SECONDS_TO_FIRST_LINE
        self.bar = rich.progress.Progress(
            rich.progress.BarColumn(),
            rich.progress.TextColumn("{task.description}"),
            console=console,
            disable=not console.is_terminal,
            transient=True,
        )
        self._task = self.bar.add_task("starting", total=total_steps)

    def count_checkpoint(self, seconds: float) -> None:
        self._checkpoint_seconds = seconds

    def count_update(self, step: int, steps: int, seconds: float) -> None:
        """Show that an update of so many steps and seconds has brought the run to `step`."""
        self._step = step
        self._update_count += 1
        if self._update_count == 2:  # The first update may have compiled, so it now stops counting.
            self._timed_steps = 0
            self._timed_seconds = 0.0
        self._timed_steps += steps
        self._timed_seconds += seconds
        if step >= self._total_steps:
            return

        percent = 100 * step // self._total_steps
        text = f"{percent}% of {self._total_steps:,} steps; {self.time_left()}"
        self.bar.update(self._task, completed=step, description=text)
        if self.bar.disable and time.monotonic() >= self._next_line_at:
            self._console.print(text)
            self._next_line_at = time.monotonic() + SECONDS_BETWEEN_LINES

    def time_left(self) -> str:
        """Return the estimate in words, or "" before the first update and after the last."""
        steps_left = self._total_steps - self._step
        if not self._timed_steps or steps_left <= 0:
            return ""
        training = steps_left * self._timed_seconds / self._timed_steps
        steps_per_update = self._timed_steps / max(1, self._update_count - 1)
        checkpoints_left = math.ceil(steps_left / max(self._checkpoint_interval, steps_per_update))
        return f"about {in_words(training + checkpoints_left * self._checkpoint_seconds)} left"


def in_words(seconds: float) -> str:
    """Return a duration in the unit that suits it, such as `2.5 minutes`."""
    if seconds < 90:
        return f"{max(2, round(seconds))} seconds"
    minutes = seconds / 60
    if minutes < 90:
        return f"{minutes:.1f} minutes"
    return f"{minutes / 60:,.1f} hours"
