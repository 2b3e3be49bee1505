"""The command line: `python -m play`, or `okey`."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from play.jobs import running_jobs

if TYPE_CHECKING:
    import pygame

_OPTIONS = ("partners", "rising")
_HIGHEST_SEED = 2**63 - 1
_EXAMPLES = """\
examples:
  python -m play                                 continue your game, or deal a new hand
  python -m play --game 101 --partners           a match of Okey 101, with a partner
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


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m play",
        description="Play Okey against three computer players.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--game", type=str.lower, choices=("classic", "101"), help="each has a save of its own")
    add("--partners", action="store_true", help="play with the player across the table")
    add("--rising", action="store_true", help="in 101, an opening must beat the opponents'")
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
    options = parser.parse_args(arguments)
    if options.replay and (options.seed is not None or options.opponents):
        parser.error(
            "--replay takes its deals and players from the file: drop --seed and --opponents"
        )
    if options.replay and (options.partners or options.rising):
        parser.error("--replay takes its rules from the file: drop --partners and --rising")
    if options.rising and options.game != "101":
        parser.error("--rising is a rule of Okey 101: add --game 101")
    if options.screenshot and options.screenshot.suffix.lower() != ".png":
        parser.error("--screenshot writes a PNG: give a file name that ends in .png")
    if specs := options.opponents:
        seats = 4 if options.watch else 3
        if options.watch and len(specs) == 3:
            specs = ["normal", *specs]
        if len(specs) not in (1, seats):
            parser.error(f"--opponents takes one spec or {seats}, not {len(specs)}")
        options.opponents = tuple(specs) * (seats // len(specs))
    return options


def _run(options: argparse.Namespace) -> int:
    # Imports come late, so that --help is instant and the window shows before Numba has loaded.
    from play.display import NoDisplayError, open_window

    try:
        window = None if options.screenshot else open_window()
    except NoDisplayError as error:
        return _fail(f"{error}. To get a picture without one, use --screenshot FILE.png", 1)
    from okey_env import make_agent

    try:
        make_agent("random")  # Names any file that hides `agents`, before an import would run it.
    except ValueError as error:
        return _fail(str(error), 2)
    return _launch(options, window)


def _launch(options: argparse.Namespace, window: "pygame.Window | None") -> int:
    from agents.commands import explained, find_own_bots, prepare_streams
    from okey_env.errors import Refusal
    from play import launch
    from play.wording import system_language

    prepare_streams()
    chosen = tuple(name for name in _OPTIONS if getattr(options, name))
    request = launch.Request(
        options.seed,
        options.opponents,
        options.lang,
        options.watch,
        options.replay,
        options.game,
        chosen,
    )
    try:
        find_own_bots(options.opponents or ())
        if window is None:
            launch.screenshot(request, options.screenshot)
        else:
            launch.play(request, window)
    except Refusal as error:
        return _fail(error.worded(options.lang or system_language()), 2)
    except (ValueError, OSError) as error:
        return _fail(explained(error), 2)
    return 0


def _fail(message: str, status: int) -> int:
    print(f"okey: {message}", file=sys.stderr)
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        status = _run(_parse(arguments))
    except KeyboardInterrupt:
        status = 130
    if running_jobs():
        # Python cannot shut down safely under a thread that is compiling. All is saved already.
        sys.stderr.flush()
        os._exit(status)
    return status


if __name__ == "__main__":
    sys.exit(main())
