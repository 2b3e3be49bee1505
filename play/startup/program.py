"""This module runs the window as a program: it reports failures, and gives the exit status.

Its imports come late, so that --help is instant and the window shows before Numba has loaded.
"""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from okey_env.util.errors import Refusal
from okey_env.util.files.streams import prepare_streams
from play.session.jobs import running_jobs
from play.startup.command_line import DEFAULT_PROGRAM, Request, parse

if TYPE_CHECKING:
    import pygame

NO_DISPLAY_STATUS = 1
BAD_INPUT_STATUS = 2
INTERRUPTED_STATUS = 130


def run(arguments: Sequence[str] | None, program: str = DEFAULT_PROGRAM) -> int:
    """Do what the command line asks, and return the exit status."""
    prepare_streams()
    try:
        return _open_and_launch(parse(arguments, program))
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS


def exit_if_jobs_remain(status: int) -> None:
    """End the process at once if a job is still running. Everything has been saved by now.

    Python cannot shut down safely while a thread is compiling.
    """
    if running_jobs():
        if sys.stderr is not None:
            sys.stderr.flush()
        os._exit(status)


def _open_and_launch(request: Request) -> int:
    from play.ui.display import NoDisplayError, open_window

    try:
        window = None if request.screenshot else open_window()
    except NoDisplayError as error:
        advice = "To get a picture without one, use --screenshot FILE.png"
        return _fail(f"{error}. {advice}", NO_DISPLAY_STATUS)

    from okey_env import make_agent

    try:
        # This names any file that hides the `agents` package, before an import can run the file.
        make_agent("random")
    except ValueError as error:
        return _fail(str(error), BAD_INPUT_STATUS)
    return _launch(request, window)


def _launch(request: Request, window: "pygame.Window | None") -> int:
    from okey_env.util.commands.process import explained, find_own_bots
    from play.assets.wording import system_language
    from play.startup import launch

    try:
        find_own_bots(request.opponents or ())
        if window is not None:
            launch.play(request, window)
        elif request.screenshot:
            launch.save_screenshot(request, request.screenshot)
    except Refusal as error:
        return _fail(error.worded(request.language or system_language()), BAD_INPUT_STATUS)
    except (ValueError, OSError) as error:
        return _fail(explained(error), BAD_INPUT_STATUS)
    return 0


def _fail(message: str, status: int) -> int:
    print(f"okey: {message}", file=sys.stderr)
    return status
