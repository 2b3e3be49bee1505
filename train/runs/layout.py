"""The names in a run folder, and its configuration file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from okey_env.files import FormatError, field, read_json, versioned, write_atomically

FORMAT, VERSION = "okey-run", 1
CONFIG, CURVE, LOGS, CHECKPOINTS = "config.json", "curve.png", "tensorboard", "checkpoints"
AGENT, OWN_AGENT = "agent.safetensors", "agent.onnx"
OUTPUTS = (AGENT, OWN_AGENT, CURVE, LOGS, CHECKPOINTS, CONFIG)
TRAINER = f"{CHECKPOINTS}/trainer.safetensors"


def is_run(folder: Path) -> bool:
    return (folder / CONFIG).is_file() and FORMAT.encode() in (folder / CONFIG).read_bytes()


def write_config(folder: Path, script: str, settings: Mapping[str, Any]) -> None:
    config = {"format": FORMAT, "version": VERSION, "script": script, "args": settings}
    write_atomically(folder / CONFIG, json.dumps(config, indent=2) + "\n")


def read_config(folder: Path) -> tuple[str, dict[str, Any]]:
    """The script's module, and its settings."""
    if not (folder / CONFIG).is_file():
        raise ValueError(f"there is no run in {folder}: it has no {CONFIG}")
    data = read_json(folder / CONFIG)
    try:
        config = versioned(data, FORMAT, VERSION)
        return field(config, "script", str), field(config, "args", dict)
    except FormatError as error:
        raise FormatError(f"{folder / CONFIG}: {error}") from None
