"""This module reads the window's flags. It loads neither pygame nor Numba, so --help is instant."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from okey_env.engine.rules.variant import GAME_NAMES, OPTIONS, Variant
from okey_env.util.errors import Refusal
from okey_env.util.words import LANGUAGES, Message

DEFAULT_PROGRAM = "python -m play"
_MAX_SEED = 2**63 - 1
_MAX_SEED_CHARS = 40  # Longer text is refused without being converted to a number.
_EXAMPLES = """\
examples:
  python -m play                                 continue your game, or deal a new hand
  python -m play --game 101 --partners           a match of Okey 101, with a partner
  python -m play --game 101 --rule opening=81    the same alone, under a house rule
  python -m play --opponents easy hard expert    a new hand against three levels
  python -m play --seed 7 --lang tr              deal number 7, in Turkish
  python -m play --watch --opponents expert      watch four agents
  python -m play --replay hands.jsonl            step through recorded hands
  python -m play --screenshot table.png          a picture; needs no display

A SPEC is random, easy, normal, hard, expert, search, a weights or .onnx file,
or module:attribute.
Saves, settings and records go to your data folder, or to $OKEY_HOME if it is set.
"""


@dataclass(frozen=True)
class Request:
    """What the command line asks for. `Request()` is a start with no flags."""

    seed: int | None = None
    opponents: tuple[str, ...] | None = None  # Three specs, or four when watching.
    language: str | None = None
    watch: bool = False
    replay: Path | None = None
    screenshot: Path | None = None
    # The flags of `Variant.add_flags` that were given, such as {"game": "101"}.
    variant_flags: Mapping[str, Any] = field(default_factory=dict)


def parse(arguments: Sequence[str] | None, program: str = DEFAULT_PROGRAM) -> Request:
    """Return what the arguments ask for, or print what is wrong with them and exit."""
    parser = _make_parser(program)
    args = parser.parse_args(arguments)
    variant_flags = {
        name: getattr(args, name)
        for name in ("game", *OPTIONS, "rule")
        if getattr(args, name, None) is not None
    }
    if args.replay:
        _check_replay_flags(parser, args, variant_flags)
    _check_variant_flags(parser, variant_flags, args.lang or "en")
    if args.screenshot and args.screenshot.suffix.lower() != ".png":
        parser.error("--screenshot writes a PNG: give a file name that ends in .png")
    return Request(
        seed=args.seed,
        opponents=_spec_for_each_seat(parser, args.opponents, args.watch),
        language=args.lang,
        watch=args.watch,
        replay=args.replay,
        screenshot=args.screenshot,
        variant_flags=variant_flags,
    )


def _make_parser(program: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=program,
        description="Play Okey against three computer players.",
        epilog=_EXAMPLES.replace(DEFAULT_PROGRAM, program),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        conflict_handler="resolve",  # The window's --game replaces that of `Variant.add_flags`.
    )
    Variant.add_flags(parser)
    parser.add_argument(
        "--game", type=str.lower, choices=GAME_NAMES, help="each has a save of its own"
    )
    parser.add_argument(
        "--seed", type=_parse_seed, metavar="N", help="play deal number N; your saved game is kept"
    )
    parser.add_argument(
        "--opponents", nargs="+", metavar="SPEC", help="one for all, or three (four with --watch)"
    )
    parser.add_argument(
        "--lang", type=str.lower, choices=LANGUAGES, help="default: your setting, or the system's"
    )
    parser.add_argument(
        "--screenshot", type=Path, metavar="FILE.png", help="save the opening position and exit"
    )
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--watch", action="store_true", help="watch four agents play")
    modes.add_argument(
        "--replay", type=Path, metavar="FILE", help="step through the hands in a record file"
    )
    return parser


def _parse_seed(text: str) -> int:
    if text.strip().isdecimal() and len(text) < _MAX_SEED_CHARS and int(text) <= _MAX_SEED:
        return int(text)
    raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {_MAX_SEED}")


def _check_replay_flags(
    parser: argparse.ArgumentParser, args: argparse.Namespace, variant_flags: Mapping[str, Any]
) -> None:
    if args.seed is not None or args.opponents:
        parser.error(
            "--replay takes its deals and players from the file: drop --seed and --opponents"
        )
    rule_flags = [f"--{name}" for name in variant_flags if name != "game"]
    if rule_flags:
        parser.error(f"--replay takes its rules from the file: drop {' and '.join(rule_flags)}")


def _check_variant_flags(
    parser: argparse.ArgumentParser, variant_flags: Mapping[str, Any], language: str
) -> None:
    try:
        Variant().with_flags(variant_flags)
    except Refusal as error:
        text = error.worded(language)
        is_101_option = (
            isinstance(error.message, Message) and error.message.key == "variant_other_game"
        )
        if is_101_option and "game" not in variant_flags:
            text += ": add --game 101"
        parser.error(text)


def _spec_for_each_seat(
    parser: argparse.ArgumentParser, specs: list[str] | None, watch: bool
) -> tuple[str, ...] | None:
    """Return the specs of the computer's three seats, or of all four when watching."""
    if not specs:
        return None
    seats = 4 if watch else 3
    if len(specs) == 1:
        return tuple(specs * seats)
    if watch and len(specs) == 3:
        return ("normal", *specs)
    if len(specs) != seats:
        parser.error(f"--opponents takes one spec or {seats}, not {len(specs)}")
    return tuple(specs)
