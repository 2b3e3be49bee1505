"""The names in a run folder, and the file in which a run keeps its flags."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from okey_env.files import FormatError, field, read_json, versioned, write_atomically
from okey_env.rules.variant import OPTIONS, Variant

FORMAT, VERSION = "okey-run", 2
CONFIG, CURVE, LOGS, CHECKPOINTS = "config.json", "curve.png", "tensorboard", "checkpoints"
AGENT, OWN_AGENT, METRICS = "agent.safetensors", "agent.onnx", "metrics.jsonl"
OUTPUTS = (AGENT, OWN_AGENT, CURVE, LOGS, METRICS, CHECKPOINTS, CONFIG)
TRAINER = f"{CHECKPOINTS}/trainer.safetensors"
_GAME_IF_UNNAMED = {"train.compare": "101"}  # Its first runs had no --game.


class Config(NamedTuple):
    script: str  # Its module.
    variant: Variant
    settings: dict[str, Any]  # The other flags.


def is_run(folder: Path) -> bool:
    return (folder / CONFIG).is_file() and FORMAT.encode() in (folder / CONFIG).read_bytes()


def agent_in(folder: Path) -> Path:
    return folder / (OWN_AGENT if (folder / OWN_AGENT).exists() else AGENT)


def with_tuples(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in settings.items()}


def write_config(folder: Path, config: Config) -> None:
    script, variant, settings = config
    # A reader of version 1 knows of partners alone, and would overlook any other option.
    version = VERSION if variant.options.keys() - {"partners"} else 1
    args = {"game": variant.game, "partners": variant.partners, **variant.to_data(), **settings}
    data = {"format": FORMAT, "version": version, "script": script, "args": args}
    write_atomically(folder / CONFIG, json.dumps(data, indent=2) + "\n")


def read_config(folder: Path) -> Config:
    if not (folder / CONFIG).is_file():
        raise ValueError(f"there is no run in {folder}: it has no {CONFIG}")
    data = read_json(folder / CONFIG)
    try:
        config = versioned(data, FORMAT, VERSION)
        script, args = field(config, "script", str), field(config, "args", dict)
        game = field(args, "game", str, optional=True) or _GAME_IF_UNNAMED.get(script, Variant.game)
        variant = Variant.from_data(game, args)
    except FormatError as error:
        raise FormatError(f"{folder / CONFIG}: {error}") from None
    taken = {"game", "house_rules", *(k for k, each in OPTIONS.items() if not each.is_house_rule)}
    return Config(script, variant, with_tuples({k: args[k] for k in args if k not in taken}))
