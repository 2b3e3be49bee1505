"""A run's `config.json`, which keeps the script, the rules and the other flags."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from okey_env.engine.rules.variant import Variant
from okey_env.util.files.formats import FormatError, field, versioned
from okey_env.util.files.reading import read_json
from okey_env.util.files.writing import write_atomically

CONFIG = "config.json"
FORMAT = "okey-run"
VERSION = 2

_VARIANT_MEMBERS = ("game", "partners", "rising", "house_rules")
# A file of version 1 may lack these flags. Its run was trained as if they had these values.
_IMPLIED_IN_VERSION_1: dict[str, dict[str, Any]] = {
    "train.compare": {"game": "101", "mix": False},
    "train.ppo": {"gamma": 1.0},
}


class Config(NamedTuple):
    """What a run was started with."""

    script: str  # The module, such as "train.selfplay".
    variant: Variant
    settings: dict[str, Any]  # The other flags, by the names of their fields.


def write_config(folder: Path, config: Config) -> None:
    args = {"game": config.variant.game, **config.variant.to_data(), **config.settings}
    data = {"format": FORMAT, "version": VERSION, "script": config.script, "args": args}
    write_atomically(folder / CONFIG, json.dumps(data, indent=2) + "\n")


def read_config(folder: Path) -> Config:
    """Return the configuration of the run in a folder, whichever release wrote it."""
    path = folder / CONFIG
    if not path.is_file():
        raise ValueError(f"there is no run in {folder}: it has no {CONFIG}")
    content = read_json(path)
    try:
        data = _upgraded(versioned(content, FORMAT, VERSION))
        script = field(data, "script", str)
        args = field(data, "args", dict)
        variant = Variant.from_data(field(args, "game", str), args)
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None
    settings = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in args.items()
        if name not in _VARIANT_MEMBERS
    }
    return Config(script, variant, settings)


def _upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """Return a file's data as the newest version would hold it."""
    if data["version"] == VERSION:
        return data
    implied = {"game": "classic"} | _IMPLIED_IN_VERSION_1.get(field(data, "script", str), {})
    return data | {"args": implied | field(data, "args", dict)}
