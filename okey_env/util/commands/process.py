"""A command's own process: where it finds bots, how it stops, and how it words a failure."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from time import monotonic
from typing import Any

from okey_env.util.errors import AgentError
from okey_env.util.files.streams import outliving_reader, prepare_streams

REFUSED_STATUS = 2  # As argparse gives for a bad flag.
INTERRUPTED_STATUS = 130  # As a shell gives for Ctrl-C.

# One request to stop often comes as two signals: a closed terminal and its shell each send SIGHUP.
# Signals within this time of the first are ignored, so that they cannot cut the saving short.
_SAME_REQUEST_SECONDS = 1.0
_RETRY_SECONDS = 0.05


def find_own_bots(specs: Iterable[str]) -> None:
    """Let `module:attribute` mean a file in the working folder, however Python was started."""
    modules = {spec.partition(":")[0] for spec in specs if ":" in spec}
    if modules and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    if "agents" in modules and Path("agents.py").exists():
        raise ValueError(
            f"{Path('agents.py').resolve()} has the name of Okey's own `agents` package: rename it"
        )


def exit_status(work: Callable[[], object]) -> int:
    """Run a command's work, and return its exit status.

    A request to stop, or a failure that the user can mend, prints one line and no traceback.
    """
    prepare_streams()
    stdout = outliving_reader(sys.stdout)
    stderr = outliving_reader(sys.stderr)
    try:
        with redirect_stdout(stdout), redirect_stderr(stderr), interruptible():
            try:
                work()
            except (ValueError, OSError, MemoryError, AgentError) as error:
                print(f"error: {explained(error)}", file=stderr)
                return REFUSED_STATUS
    except KeyboardInterrupt as stop:
        print("\nStopped.", *stop.args, file=stderr)
        return INTERRUPTED_STATUS
    return 0


def explained(error: Exception) -> str:
    """Return an error's message, without the number and quotes that `OSError` adds."""
    if isinstance(error, OSError) and error.filename is not None:
        return f"cannot use {error.filename}: {error.strerror}"
    return str(error)


@contextmanager
def interruptible() -> Iterator[None]:
    """Raise `KeyboardInterrupt` in the block on Ctrl-C, SIGTERM or a closed terminal's SIGHUP."""
    outer_hook = sys.unraisablehook
    was_interrupted = False
    ignore_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal was_interrupted, ignore_until
        if monotonic() >= ignore_until:
            was_interrupted = True
            ignore_until = monotonic() + _SAME_REQUEST_SECONDS
            raise KeyboardInterrupt

    def repeat_lost_interrupt(lost: Any) -> None:
        """The compiler's callbacks cannot raise, so interrupt again once the callback is over."""
        nonlocal ignore_until
        if not isinstance(lost.exc_value, KeyboardInterrupt):
            outer_hook(lost)
            return
        ignore_until = 0.0
        timer = threading.Timer(_RETRY_SECONDS, _thread.interrupt_main)
        timer.daemon = True
        timer.start()

    sys.unraisablehook = repeat_lost_interrupt
    try:
        with _stop_signals_handled_by(interrupt):
            yield
    except Exception:
        # Compiled code and imports turn an interrupt into errors of their own.
        if was_interrupted:
            raise KeyboardInterrupt from None
        raise
    finally:
        sys.unraisablehook = outer_hook


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back any request to stop until the block has ended."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Only the main thread hears signals.
        return
    held_back: list[int] = []
    with _stop_signals_handled_by(lambda number, _: held_back.append(number)):
        yield
    if held_back:
        signal.raise_signal(held_back[0])


@contextmanager
def _stop_signals_handled_by(handler: Callable[[int, Any], object]) -> Iterator[None]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    # `nohup` starts a command with SIGHUP ignored, so that the command outlives its terminal.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    outer_handlers = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, outer_handler in outer_handlers.items():
            signal.signal(number, outer_handler)
