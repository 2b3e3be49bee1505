"""Starts a training script: its flags come from a dataclass, and its failures are one line.

tyro would read such a class too, but it does not tell which flags were given, as resuming must
know, and it refuses 2e6 as a whole number.
"""

import argparse
import dataclasses
import importlib
import importlib.util
import inspect
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from agents.commands import exit_status, find_own_bots, install_command

EXTRA = ("torch", "tensorboard")


def launch(script: str, needs: Sequence[str] = EXTRA) -> NoReturn:
    """Run a script's `main`. Called before the script's own imports, which need the extra."""
    if missing := [name for name in needs if not importlib.util.find_spec(name)]:
        sys.exit(
            f"Training needs {', '.join(missing)}. In the Okey folder, run:\n"
            f"  {install_command('train')}\n"
            "On Linux that brings gigabytes of CUDA: docs/install.md has the way without."
        )

    def start() -> None:
        find_own_bots(word.rpartition("=")[2] for word in sys.argv[1:])
        importlib.import_module(script).main(sys.argv[1:])

    sys.exit(exit_status(start))


def option(
    default: Any,
    meaning: str,
    least: float = 0,
    most: float = 1e12,
    choices: Sequence[str] | None = None,
) -> Any:
    """A dataclass field that is also a flag. The bounds apply to numbers."""
    rules = {"meaning": meaning, "least": least, "most": most, "choices": choices}
    return dataclasses.field(default=default, metadata=rules)


def fixed(value: Any) -> Any:
    """A field that a script inherits and sets by itself, so that it is no flag there."""
    return option(value, "")


def flags_of(schema: type) -> list[dataclasses.Field[Any]]:
    return [field for field in dataclasses.fields(schema) if field.metadata["meaning"]]


def check_options(args: Any) -> None:
    """The same checks for values from flags, from a stored configuration and from Python."""
    for field in dataclasses.fields(args):
        value, rules, kind = getattr(args, field.name), field.metadata, type(field.default)
        if kind is tuple:
            valid = isinstance(value, tuple) and all(isinstance(item, str) for item in value)
            wanted = "a list of names"
        elif kind in (int, float):
            valid = type(value) in (int, kind) and rules["least"] <= value <= rules["most"]
            number = "a whole number" if kind is int else "a number"
            wanted = f"{number} from {rules['least']:,} to {math.floor(rules['most']):,}"
        else:
            valid = type(value) is kind and value in (field.default, *(rules["choices"] or [value]))
            wanted = " or ".join(rules["choices"] or [f"a {kind.__name__}"])
        if not valid:
            raise ValueError(f"{flag(field.name)} must be {wanted}, not {str(value)[:40]!r}")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse_flags(schema: type, argv: Sequence[str], presets: Sequence[str] = ()) -> dict[str, Any]:
    """The options that were given. The script's docstring is the help."""
    parser = new_parser(schema)
    if presets:
        parser.add_argument("--preset", choices=presets, help="settings that other flags refine")
    for field in flags_of(schema):
        kind, meaning = type(field.default), field.metadata["meaning"]
        form: dict[str, Any] = {"action": "store_true"}
        if kind is not bool:
            readers: dict[type, Callable[[str], Any]] = {int: whole_number, float: float}
            form = {"type": readers.get(kind, str), "choices": field.metadata["choices"]}
            placeholder = {int: "N", float: "X"}.get(kind, field.name.split("_")[-1].upper())
            form["metavar"] = None if form["choices"] else placeholder
            form["nargs"] = "+" if isinstance(field.default, tuple) else None
            shown = " ".join(field.default) if isinstance(field.default, tuple) else field.default
            meaning += f" (default: {shown})" if shown != "" else ""
        parser.add_argument(flag(field.name), help=meaning, required=field.name == "out", **form)
    return vars(parser.parse_args(argv))


def new_parser(member: Any) -> argparse.ArgumentParser:
    """A parser for the script that defines this class or function."""
    return argparse.ArgumentParser(
        prog=f"python -m {member.__module__}",
        description=inspect.getdoc(inspect.getmodule(member)),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
    )


def whole_number(text: str) -> int:
    """Also reads 2e6."""
    if not float(text).is_integer():
        raise ValueError(text)
    return int(float(text))
