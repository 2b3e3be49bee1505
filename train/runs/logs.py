"""A run's metrics, for TensorBoard and as one JSON object a line."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from torch.utils.tensorboard import SummaryWriter

from okey_env.files import naming
from train.args.config import LOGS, METRICS
from train.runs.evaluation import Score


class Logs:
    def __init__(self, folder: Path, board: Any) -> None:
        self._folder, self._board = folder, board

    def write(self, step: int, metrics: Mapping[str, float], score: Score | None) -> None:
        """Metrics are named by TensorBoard's tags. Their line leaves out the tags' groups."""
        scalars, row = dict(metrics), {tag.rpartition("/")[2]: metrics[tag] for tag in metrics}
        if score:
            scalars[f"validation/{score.name}"] = score.value
            row |= {"validation": score.value}
            row |= {"validation_low": score.low, "validation_high": score.high}
        with naming(self._folder / LOGS):
            for tag, value in scalars.items():
                self._board.add_scalar(tag, value, step)
            self._board.flush()
        finite = {name: value if math.isfinite(value) else None for name, value in row.items()}
        with naming(path := self._folder / METRICS), path.open("ab") as file:
            file.write(json.dumps({"step": step, **finite}).encode() + b"\n")


@contextmanager
def open_logs(folder: Path, first_step: int) -> Iterator[Logs]:
    """Both logs forget the steps from `first_step` on, which a resumed run does again."""
    with naming(folder / METRICS), (folder / METRICS).open("a+b") as file:
        file.seek(kept := 0)
        with suppress(ValueError, LookupError, TypeError):  # A kill may leave half a line.
            while (line := file.readline()).endswith(b"\n"):
                if json.loads(line)["step"] >= first_step:
                    break
                kept += len(line)
        file.truncate(kept)
    board: Any = SummaryWriter(folder / LOGS)
    with board:
        restart = Event(session_log=SessionLog(status=SessionLog.START))
        for _ in range(2):  # It takes the first in a folder for the start, and old runs have none.
            board.file_writer.add_event(restart, first_step)
        yield Logs(folder, board)
