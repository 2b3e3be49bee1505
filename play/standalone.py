"""The start of the app that `scripts.build_app` freezes: `python -m play`, with no console.

With the one flag `--self-test`, it plays both games unseen, and fails if anything compiles.
"""

import io
import os
import stat
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from okey_env.files.streams import prepare_streams

COMPILED = "compiled"  # The folder of the app's cache.
ERROR_FILE = "last-error.txt"


def environment_for(cache: Path) -> dict[str, str]:
    """Ours, with Numba set to code that any processor of this kind can run."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    return kept | {"NUMBA_CACHE_DIR": str(cache), "NUMBA_CPU_NAME": "generic"}


def main(arguments: Sequence[str]) -> int:
    if _is_read():
        prepare_streams()
        return _run(arguments)
    said = io.StringIO()
    with redirect_stdout(said), redirect_stderr(said):
        status = _run(arguments)
    if sys.stderr is not None:
        prepare_streams()
        sys.stderr.write(said.getvalue())
    is_unattended = any(word.startswith(("--scr", "--self-test")) for word in arguments)
    if (status not in (0, 130) or {"-h", "--help"} & {*arguments}) and not is_unattended:
        _show(said.getvalue(), is_error=status != 0)
    return status


def _is_read() -> bool:
    """Whether errors go to a terminal or to another program. After a double click they do not."""
    with suppress(AttributeError, OSError):
        return sys.stderr.isatty() or stat.S_ISFIFO(os.fstat(sys.stderr.fileno()).st_mode)
    return False


def _run(arguments: Sequence[str]) -> int:
    try:
        if list(arguments) == ["--self-test"]:
            from play.self_test import self_test

            return self_test()
        from play.__main__ import run

        return run(arguments, program="okey")
    except SystemExit as stop:
        return int(stop.code or 0)
    except Exception as error:
        print(_crash_report(error), file=sys.stderr)
        return 1


def _crash_report(error: Exception) -> str:
    """In the player's language, unless what failed is needed to say so."""
    details = traceback.format_exc()
    with suppress(Exception):
        from okey_env.errors import described
        from play.app import App
        from play.storage.folder import Folder, default_folder

        (home := default_folder()).mkdir(parents=True, exist_ok=True)
        (home / ERROR_FILE).write_text(details, encoding="utf-8")
        return App(Folder(home)).words("crashed", cause=described(error), path=home / ERROR_FILE)
    return details


def _show(text: str, is_error: bool) -> None:
    import pygame

    with suppress(pygame.error):  # There is no display.
        pygame.display.message_box(
            "Okey", text.strip(), message_type="error" if is_error else "info"
        )


if __name__ == "__main__":
    wanted = environment_for(Path(__file__).parent / COMPILED)
    for name in os.environ.keys() - wanted.keys():
        del os.environ[name]
    os.environ.update(wanted)
    from play.__main__ import leave

    sys.exit(leave(main(sys.argv[1:])))
