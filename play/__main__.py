"""The command line: `python -m play`, or `okey`."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from okey_env.errors import Refusal
from okey_env.files.streams import prepare_streams
from okey_env.rules.variant import GAME_NAMES, OPTIONS, Variant
from play.jobs import running_jobs

if TYPE_CHECKING:
    import pygame

_PROGRAM = "python -m play"
_HIGHEST_SEED = 2**63 - 1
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


def _seed(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 40 and int(text) <= _HIGHEST_SEED):
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {_HIGHEST_SEED}")
    return int(text)


def parse(arguments: Sequence[str] | None, program: str = _PROGRAM) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog=program,
        description="Play Okey against three computer players.",
        epilog=_EXAMPLES.replace(_PROGRAM, program),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        conflict_handler="resolve",
    )
    add = parser.add_argument
    Variant.add_flags(parser)
    add("--game", type=str.lower, choices=GAME_NAMES, help="each has a save of its own")
    add("--seed", type=_seed, metavar="N", help="play deal number N; your saved game is kept")
    add("--opponents", nargs="+", metavar="SPEC", help="one for all, or three (four with --watch)")
    add(
        "--lang",
        type=str.lower,
        choices=("en", "tr"),
        help="default: your setting, or the system's",
    )
    add("--screenshot", type=Path, metavar="FILE.png", help="save the opening position and exit")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--watch", action="store_true", help="watch four agents play")
    instead("--replay", type=Path, metavar="FILE", help="step through the hands in a record file")
    args = parser.parse_args(arguments)
    if args.replay and (args.seed is not None or args.opponents):
        parser.error(
            "--replay takes its deals and players from the file: drop --seed and --opponents"
        )
    given = {name: getattr(args, name, None) for name in ("game", *OPTIONS, "rule")}
    args.flags = {name: value for name, value in given.items() if value is not None}
    if args.replay and (named := [f"--{name}" for name in args.flags if name != "game"]):
        parser.error(f"--replay takes its rules from the file: drop {' and '.join(named)}")
    try:
        Variant().with_flags(args.flags)
    except Refusal as error:
        other = not args.game and getattr(error.message, "key", "") == "variant_other_game"
        parser.error(error.worded(args.lang or "en") + f": add --game {GAME_NAMES[-1]}" * other)
    if args.screenshot and args.screenshot.suffix.lower() != ".png":
        parser.error("--screenshot writes a PNG: give a file name that ends in .png")
    if specs := args.opponents:
        seats = 4 if args.watch else 3
        if args.watch and len(specs) == 3:
            specs = ["normal", *specs]
        if len(specs) not in (1, seats):
            parser.error(f"--opponents takes one spec or {seats}, not {len(specs)}")
        args.opponents = tuple(specs) * (seats // len(specs))
    return args


def _run(args: argparse.Namespace) -> int:
    # Imports come late, so that --help is instant and the window shows before Numba has loaded.
    from play.display import NoDisplayError, open_window

    try:
        window = None if args.screenshot else open_window()
    except NoDisplayError as error:
        return _fail(f"{error}. To get a picture without one, use --screenshot FILE.png", 1)
    from okey_env import make_agent

    try:
        make_agent("random")  # Names any file that hides `agents`, before an import would run it.
    except ValueError as error:
        return _fail(str(error), 2)
    return _launch(args, window)


def _launch(args: argparse.Namespace, window: "pygame.Window | None") -> int:
    from agents.commands import explained, find_own_bots
    from play import launch
    from play.wording import system_language

    request = launch.Request(
        args.seed, args.opponents, args.lang, args.watch, args.replay, args.flags
    )
    try:
        find_own_bots(args.opponents or ())
        if window is None:
            launch.screenshot(request, args.screenshot)
        else:
            launch.play(request, window)
    except Refusal as error:
        return _fail(error.worded(args.lang or system_language()), 2)
    except (ValueError, OSError) as error:
        return _fail(explained(error), 2)
    return 0


def _fail(message: str, status: int) -> int:
    print(f"okey: {message}", file=sys.stderr)
    return status


def run(arguments: Sequence[str] | None, program: str = _PROGRAM) -> int:
    prepare_streams()
    try:
        return _run(parse(arguments, program))
    except KeyboardInterrupt:
        return 130


def leave(status: int) -> int:
    if running_jobs():
        # Python cannot shut down safely under a thread that is compiling. All is saved already.
        if sys.stderr is not None:
            sys.stderr.flush()
        os._exit(status)
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    return leave(run(arguments))


if __name__ == "__main__":
    sys.exit(main())
