"""This is the entry point of the app that `scripts.build_app` freezes.

The app is `python -m play` without a console, so it shows its errors and its help in a message box.
With the one flag `--self-test`, it plays both games unseen, and fails if anything compiles.
"""

import io
import os
import stat
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress

from okey_env.util.errors import describe_exception
from okey_env.util.files.streams import prepare_streams
from play.startup.program import INTERRUPTED_STATUS, exit_if_jobs_remain, run

ERROR_FILE = "last-error.txt"
_CRASH_STATUS = 1
# Scripts pass these flags, and no one would click a message away. --screenshot may be abbreviated.
_UNATTENDED_FLAGS = ("--scr", "--self-test")


def portable_environment() -> dict[str, str]:
    """Return the environment, with Numba set to code that any processor of this kind can run."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    return kept | {"NUMBA_CPU_NAME": "generic"}


def main(arguments: Sequence[str]) -> int:
    """Run the app, and return its exit status."""
    if _has_error_reader():
        prepare_streams()
        return _run_and_report_crash(arguments)
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output):
        status = _run_and_report_crash(arguments)
    if sys.stderr is not None:
        prepare_streams()
        sys.stderr.write(output.getvalue())
    has_failed = status not in (0, INTERRUPTED_STATUS)
    asks_for_help = "-h" in arguments or "--help" in arguments
    is_unattended = any(argument.startswith(_UNATTENDED_FLAGS) for argument in arguments)
    if (has_failed or asks_for_help) and not is_unattended:
        _show_message_box(output.getvalue(), is_error=status != 0)
    return status


def _has_error_reader() -> bool:
    """Return whether errors go to a terminal or a pipe. After a double click, they do not."""
    try:
        return sys.stderr.isatty() or stat.S_ISFIFO(os.fstat(sys.stderr.fileno()).st_mode)
    except (AttributeError, OSError):
        return False


def _run_and_report_crash(arguments: Sequence[str]) -> int:
    try:
        if list(arguments) == ["--self-test"]:
            from play.startup.self_test import self_test

            return self_test()
        return run(arguments, program="okey")
    except SystemExit as stop:
        return int(stop.code or 0)
    except Exception as error:
        print(_write_crash_report(error), file=sys.stderr)
        return _CRASH_STATUS


def _write_crash_report(error: Exception) -> str:
    """Store the traceback in the data folder, and return a message in the player's language.

    If the cause of the crash prevents that too, the traceback itself is returned.
    """
    details = traceback.format_exc()
    with suppress(Exception):
        from play.storage.folder import Folder, default_folder
        from play.ui.app import App

        home = default_folder()
        home.mkdir(parents=True, exist_ok=True)
        (home / ERROR_FILE).write_text(details, encoding="utf-8")
        words = App(Folder(home)).words
        return words("crashed", cause=describe_exception(error), path=home / ERROR_FILE)
    return details


def _show_message_box(text: str, is_error: bool) -> None:
    import pygame

    with suppress(pygame.error):  # There may be no display.
        pygame.display.message_box(
            "Okey", text.strip(), message_type="error" if is_error else "info"
        )


def _use_portable_environment() -> None:
    """Change this process's variables before Numba reads them, so that the app's code is found."""
    wanted = portable_environment()
    for name in os.environ.keys() - wanted.keys():
        del os.environ[name]
    os.environ.update(wanted)


if __name__ == "__main__":
    _use_portable_environment()
    exit_status = main(sys.argv[1:])
    exit_if_jobs_remain(exit_status)
    sys.exit(exit_status)
