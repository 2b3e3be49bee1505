"""A run's folder: where each file lies, and which of the files there a run wrote."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from okey_env.util.files.writing import retry
from train.common.config import CONFIG, read_config

AGENT = "agent.safetensors"
OWN_AGENT = "agent.onnx"
CURVE = "curve.png"
METRICS = "metrics.jsonl"
TENSORBOARD = "tensorboard"
CHECKPOINTS = "checkpoints"
TRAINER = f"{CHECKPOINTS}/trainer.safetensors"
OUTPUTS = (AGENT, OWN_AGENT, CURVE, METRICS, TENSORBOARD, CHECKPOINTS, CONFIG)


def is_own_network(network: str) -> bool:
    """Return whether `--network` names the user's own class, and not a built-in network."""
    return network != "" and not network.isidentifier()


@dataclass(frozen=True)
class RunFolder:
    """The paths of a run's files. The user's own network is stored as ONNX."""

    path: Path
    has_own_network: bool = False

    @classmethod
    def of_stored_run(cls, path: Path) -> Self:
        network = read_config(path).settings.get("network", "")
        return cls(path, is_own_network(str(network)))

    @property
    def agent(self) -> Path:
        """The copy of the checkpoint that the run keeps as its result."""
        return self.path / (OWN_AGENT if self.has_own_network else AGENT)

    @property
    def trainer(self) -> Path:
        return self.path / TRAINER

    @property
    def curve(self) -> Path:
        return self.path / CURVE

    @property
    def metrics(self) -> Path:
        return self.path / METRICS

    def checkpoint(self, step: int) -> Path:
        """Return the path of the agent as it was at a step."""
        return self.path / CHECKPOINTS / f"step_{step:010}{self.agent.suffix}"

    def torch_weights(self, step: int) -> Path:
        """Return where an own network's kept checkpoint is stored in a form that can be trained."""
        return self.path / CHECKPOINTS / f"best_{step}.safetensors"

    def event_file(self, nanoseconds: int) -> Path:
        """Return the path of the TensorBoard log that was begun at this time."""
        return self.path / TENSORBOARD / f"events.out.tfevents.{nanoseconds}.okey"

    def all_checkpoints(self) -> list[Path]:
        return self._matching(CHECKPOINTS, r"step_\d{10,}" + re.escape(self.agent.suffix))

    def all_torch_weights(self) -> list[Path]:
        if not self.has_own_network:
            return []
        return self._matching(CHECKPOINTS, r"best_\d+\.safetensors")

    def all_event_files(self) -> list[Path]:
        """Return the run's TensorBoard logs. In some stored runs, TensorBoard chose their names."""
        named_by_us = self._matching(TENSORBOARD, r"events\.out\.tfevents\.\d+\.okey")
        return named_by_us or self._matching(TENSORBOARD, r"events\.out\.tfevents\..+\.\d+\.\d+")

    def written_files(self) -> list[Path]:
        """Return the files here that such a run writes, with `config.json` last."""
        paths = [
            self.agent,
            self.curve,
            self.metrics,
            self.trainer,
            *self.all_checkpoints(),
            *self.all_torch_weights(),
            *self.all_event_files(),
            self.path / CONFIG,
        ]
        return [path for path in paths if path.exists()]

    def _matching(self, subfolder: str, pattern: str) -> list[Path]:
        paths = (self.path / subfolder).glob("*")
        return sorted(path for path in paths if re.fullmatch(pattern, path.name))


def make_room(folder: RunFolder, overwrite: bool) -> None:
    """Make sure that a new run replaces nothing, but for an old run's files if `overwrite` is set.

    Every other file in the folder is the user's, and stays.
    """
    in_the_way = folder.written_files()
    if not in_the_way:
        return
    try:
        old_files = RunFolder.of_stored_run(folder.path).written_files()
    except ValueError:
        old_files = []
    for path in in_the_way:
        if path not in old_files:
            raise ValueError(f"{path} is not part of a run, so it stays: choose another --out")
    if not overwrite:
        raise ValueError(
            f"{in_the_way[0]} exists: pass --resume to continue that run, "
            "--overwrite to replace it, or another --out"
        )
    # The configuration goes last, so a folder that is only half cleared still counts as a run.
    for path in old_files:
        retry(path.unlink)
