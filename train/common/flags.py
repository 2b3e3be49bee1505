"""Reads a dataclass from the command line with tyro, and checks the values of its fields."""

import dataclasses
import io
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from itertools import dropwhile, takewhile
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import tyro
from rich.text import Text

from okey_env.util.errors import short_repr

ArgsT = TypeVar("ArgsT")


@dataclasses.dataclass(frozen=True)
class Range:
    """The values that a number may have, as in `Annotated[int, Range(1, 256)]`."""

    lowest: float = 0
    highest: int = 10**12


# The types of the flags that several scripts have.
Count = Annotated[int, Range(1)]
Fraction = Annotated[float, Range(0, 1)]
Tables = Annotated[int, Range(2, 65_536)]
BatchSize = Annotated[int, Range(2, 2**20)]
Deals = Annotated[int, Range(2, 10**7)]
Reward = Annotated[Literal["", "win", "points"], tyro.conf.arg(metavar="{win,points}")]
Preset = Annotated[Literal["", "quick"], tyro.conf.arg(metavar="{quick}")]
Observation = Annotated[
    Literal["", "tiles", "analysis", "history"], tyro.conf.arg(metavar="{tiles,analysis,history}")
]


def parse_flags(
    args_class: type[ArgsT], argv: Sequence[str], script: str, more_help: str = ""
) -> ArgsT:
    """Return the dataclass that the words describe. Its module's docstring is the help.

    Raises `ValueError`, with a message of one line, for words that tyro refuses.
    """
    error_box = io.StringIO()
    try:
        with redirect_stderr(error_box):
            return tyro.cli(
                args_class,
                args=argv,
                prog=f"python -m {script}",
                description=f"{sys.modules[args_class.__module__].__doc__}{more_help}",
                config=(tyro.conf.FlagCreatePairsOff,),
                registry=_registry_of_whole_numbers(),
            )
    except SystemExit as stop:
        if stop.code == 0:  # The help was printed.
            raise
        cause = _first_paragraph(error_box.getvalue()).removesuffix(".")
        raise ValueError(f"{cause}; --help lists the flags") from None


def given_flags(args: Any, argv: Sequence[str]) -> dict[str, Any]:
    """Return the fields whose flags are among the words, which tyro does not tell from defaults."""
    flags = {word.partition("=")[0].replace("_", "-") for word in argv}
    given = {name: value for name, value in vars(args).items() if flag_of(name) in flags}
    for name, value in given.items():
        if value == ():
            raise ValueError(f"{flag_of(name)} needs at least one value")
    return given


def flag_of(field_name: str) -> str:
    """Return a field's flag, such as `--batch-size` for `batch_size`."""
    return "--" + field_name.replace("_", "-")


def check_fields(args: Any) -> None:
    """Raise `ValueError` unless each field has its annotated type, and is in its `Range`.

    tyro checks no ranges, and never sees the values that come from a run's `config.json`.
    """
    annotations = get_type_hints(type(args), include_extras=True)
    for name, value in vars(args).items():
        is_valid, requirement = _judge(value, annotations[name])
        if not is_valid:
            raise ValueError(f"{flag_of(name)} must be {requirement}, not {short_repr(value)}")


def _judge(value: Any, annotation: Any) -> tuple[bool, str]:
    """Return whether the value fits the annotation, and in words what does fit."""
    limits = Range()
    if get_origin(annotation) is Annotated:
        annotation, *markers = get_args(annotation)
        limits = next((marker for marker in markers if isinstance(marker, Range)), limits)

    if annotation in (int, float):
        is_valid = type(value) in (int, annotation) and limits.lowest <= value <= limits.highest
        number = "a whole number" if annotation is int else "a number"
        return is_valid, f"{number} from {limits.lowest:,} to {limits.highest:,}"
    if get_origin(annotation) is Literal:
        choices = get_args(annotation)
        return value in choices, " or ".join(choice for choice in choices if choice)
    if get_origin(annotation) is tuple:
        is_valid = isinstance(value, tuple) and all(isinstance(item, str) for item in value)
        return is_valid, "a list of names"
    return type(value) is annotation, f"a {annotation.__name__}"


def _registry_of_whole_numbers() -> tyro.constructors.ConstructorRegistry:
    """Return the rule by which tyro reads `2e6` as an `int`."""
    whole_number = tyro.constructors.PrimitiveConstructorSpec(
        nargs=1,
        metavar="INT",
        instance_from_str=lambda words: _read_whole_number(words[0]),
        is_instance=lambda value: isinstance(value, int),
        str_from_instance=lambda value: [str(value)],
    )
    registry = tyro.constructors.ConstructorRegistry()
    registry.primitive_rule(lambda field: whole_number if field.type is int else None)
    return registry


def _read_whole_number(word: str) -> int:
    number = float(word)
    if not number.is_integer():
        raise ValueError(f"{word} is not a whole number")
    return int(number)


def _first_paragraph(error_box: str) -> str:
    """Return the cause from the box in which tyro draws a title, a cause and some advice."""
    _title, *lines = (line.strip("│ ") for line in Text.from_ansi(error_box).plain.splitlines())
    has_words = re.compile(r"\w").search
    below_title = dropwhile(lambda line: not has_words(line), lines)
    return " ".join(takewhile(has_words, below_title))
