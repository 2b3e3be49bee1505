"""Turns the fields of a dataclass into flags, and checks their values."""

import argparse
import dataclasses
import inspect
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from okey_env.rules.variant import Variant


class Flag(NamedTuple):
    help: str = ""  # Without one, the field is no flag.
    least: float = 0
    most: float = 1e12
    choices: Sequence[str] | None = None


# A field with one of these names needs only its default.
SHARED = {
    "steps": Flag("decisions to learn from", least=1),
    "checkpoint_every": Flag("steps between checkpoints", least=1),
    "network": Flag("tile (classic's default), grid (101's), mlp, or your module:Class"),
    "width": Flag("the network's hidden width; 0 is the default of its kind", most=2048),
    "opponents": Flag("one agent or three"),
    "tables": Flag("parallel environments", least=2, most=65_536),
    "batch_size": Flag("the minibatch size", least=2, most=2**20),
    "learning_rate": Flag("Adam's learning rate, annealed linearly to 0", most=1),
    "eval_against": Flag("the agent that checkpoints are evaluated against"),
    "eval_deals": Flag("validation deals, each played from every seat", least=2, most=10**7),
    "reward": Flag("what a hand pays; by default the game's own", choices=("win", "points")),
    "shaping": Flag("the weight of potential-based reward shaping", most=100),
    "rollout": Flag("steps at each table between updates", least=2, most=4096),
    "epochs": Flag("PPO epochs over each rollout", least=1, most=100),
    "entropy": Flag("the entropy coefficient, annealed linearly to 0", most=10),
    "gamma": Flag("the discount factor", most=1),
    "gae_lambda": Flag("GAE lambda", most=1),
}


def flag(default: Any, about: str | None = None, **limits: Any) -> Any:
    """A field that is a flag, or that changes some of what `SHARED` says of one."""
    changes = limits if about is None else {"help": about, **limits}
    return dataclasses.field(default=default, metadata=changes)


def fixed(value: Any) -> Any:
    """A field that a script inherits and sets by itself, so that it is no flag there."""
    return flag(value, "")


def flags_of(schema: type) -> dict[str, tuple[Any, Flag]]:
    """Each field's default and flag, but for the variant, which has flags of its own."""
    return {
        field.name: (field.default, SHARED.get(field.name, Flag())._replace(**field.metadata))
        for field in dataclasses.fields(schema)
        if not isinstance(field.default, Variant)
    }


def check_flags(args: Any) -> None:
    """The same checks for values from flags, from a stored configuration and from Python."""
    for name, (default, (_, least, most, choices)) in flags_of(type(args)).items():
        value, kind = getattr(args, name), type(default)
        if kind is tuple:
            valid = isinstance(value, tuple) and all(isinstance(item, str) for item in value)
            wanted = "a list of names"
        elif kind in (int, float):
            valid = type(value) in (int, kind) and least <= value <= most
            number = "a whole number" if kind is int else "a number"
            wanted = f"{number} from {least:,} to {math.floor(most):,}"
        else:
            valid = type(value) is kind and value in (default, *(choices or [value]))
            wanted = " or ".join(choices or [f"a {kind.__name__}"])
        if not valid:
            raise ValueError(f"{spelled(name)} must be {wanted}, not {str(value)[:40]!r}")


def spelled(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_flags(parser: argparse.ArgumentParser, schema: type) -> None:
    """A flag that is not given is None: resuming must tell it from a default."""
    readers: dict[type, Callable[[str], Any]] = {int: whole_number, float: float}
    for name, (default, (about, _, _, choices)) in flags_of(schema).items():
        kind = type(default)
        if about and kind is bool:
            parser.add_argument(spelled(name), help=about, action="store_const", const=True)
        elif about:
            shown = " ".join(default) if kind is tuple else default
            placeholder = {int: "N", float: "X"}.get(kind, name.split("_")[-1].upper())
            parser.add_argument(
                spelled(name),
                help=about if shown == "" else f"{about} (default: {shown})",
                type=readers.get(kind, str),
                choices=choices,
                metavar=None if choices else placeholder,
                nargs="+" if kind is tuple else None,
                required=name == "out",
            )


def script_of(module: str) -> str:
    """The script whose flags a module of this package holds."""
    return module.replace(".args.", ".")


def new_parser(module: str) -> argparse.ArgumentParser:
    """The module's docstring is the help."""
    return argparse.ArgumentParser(
        prog=f"python -m {script_of(module)}",
        description=inspect.getdoc(sys.modules[module]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        conflict_handler="resolve",
    )


def whole_number(text: str) -> int:
    """Also reads 2e6."""
    if not float(text).is_integer():
        raise ValueError(text)
    return int(float(text))
