"""A run's metrics, for TensorBoard and as one JSON object a line."""

import json
import math
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from okey_env.util.files.writing import naming, write_atomically
from train.common.evaluation import Score
from train.common.folder import RunFolder


class Logs:
    """Appends to both logs. They first forget the steps that a resumed run will do again."""

    def __init__(self, folder: RunFolder, first_step: int) -> None:
        self._metrics_path = folder.metrics
        self._events_path = folder.event_file(time.time_ns())
        self._events_path.parent.mkdir(exist_ok=True)
        _drop_lines_from(first_step, self._metrics_path)

        self._append_event(file_version="brain.Event:2")
        # TensorBoard forgets the later steps at a restart. It takes the first such event in a
        # folder for the start of the run, and stored runs may have none, so there are two.
        for _ in range(2):
            self._append_event(step=first_step, session_log=SessionLog(status=SessionLog.START))

    def write(self, step: int, metrics: Mapping[str, float], score: Score | None = None) -> None:
        """Log an update. Metrics are named by TensorBoard's tags, such as `train/loss`."""
        by_tag = dict(metrics)
        row = {tag.rpartition("/")[2]: value for tag, value in metrics.items()}
        if score is not None:
            by_tag[f"validation/{score.name}"] = score.value
            row["validation"] = score.value
            row["validation_low"] = score.low
            row["validation_high"] = score.high

        finite_row = {name: value if math.isfinite(value) else None for name, value in row.items()}
        with naming(self._metrics_path), self._metrics_path.open("ab") as file:
            file.write(json.dumps({"step": step, **finite_row}).encode() + b"\n")
        scalars = [Summary.Value(tag=tag, simple_value=value) for tag, value in by_tag.items()]
        self._append_event(step=step, summary=Summary(value=scalars))

    def _append_event(self, **fields: Any) -> None:
        # `SummaryWriter` writes on a thread of its own, which meets a full disk with a traceback.
        event = Event(wall_time=time.time(), **fields)
        with naming(self._events_path), self._events_path.open("ab") as file:
            RecordWriter(file).write(event.SerializeToString())


def _drop_lines_from(first_step: int, path: Path) -> None:
    """Remove the lines of `first_step` and later, blank lines, and a last line that was cut short.

    Any other line stays, even if it cannot be read.
    """
    if not path.exists():
        return
    content = path.read_bytes()
    *lines, unfinished = content.split(b"\n")
    if _step_of(unfinished) is not None:  # The line is whole, and only lacks its line break.
        lines.append(unfinished)

    kept = []
    for line in lines:
        step = _step_of(line)
        is_done_again = step is not None and step >= first_step
        if line.strip() and not is_done_again:
            kept.append(line + b"\n")
    new_content = b"".join(kept)
    if new_content != content:
        write_atomically(path, new_content)


def _step_of(line: bytes) -> int | None:
    """Return the step of a line in `metrics.jsonl`, or None if the line is damaged."""
    try:
        step = json.loads(line)["step"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return step if isinstance(step, int) else None
