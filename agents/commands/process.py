"""A command's own process: where it finds bots, how it stops, and how it words a failure."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from okey_env.errors import AgentError
from okey_env.files.streams import prepare_streams

_STOPS = (signal.SIGINT, signal.SIGTERM)


def find_own_bots(specs: Iterable[str]) -> None:
    """Let `module:attribute` mean a file in this folder, however Python was started."""
    modules = {spec.partition(":")[0] for spec in specs if ":" in spec}
    if modules and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    if "agents" in modules and Path("agents.py").exists():
        raise ValueError(
            f"{Path('agents.py').resolve()} has the name of Okey's own `agents` package: rename it"
        )


@contextmanager
def interruptible() -> Iterator[None]:
    """Ctrl-C, or a job scheduler's request to stop, ends the block with `KeyboardInterrupt`."""
    heard, outer_hook = False, sys.unraisablehook

    def interrupt(*_: object) -> None:
        nonlocal heard
        heard = True
        raise KeyboardInterrupt

    def repeat_lost_interrupt(lost: Any) -> None:
        """The compiler's callbacks cannot raise, so try again once this one has returned."""
        if isinstance(lost.exc_value, KeyboardInterrupt):
            again = threading.Timer(0.05, _thread.interrupt_main)
            again.daemon = True
            again.start()
        else:
            outer_hook(lost)

    outer = {number: signal.signal(number, interrupt) for number in _STOPS}
    sys.unraisablehook = repeat_lost_interrupt
    try:
        yield
    except Exception:
        if heard:  # Compiled code and imports turn an interrupt into errors of their own.
            raise KeyboardInterrupt from None
        raise
    finally:
        sys.unraisablehook = outer_hook
        for number, handler in outer.items():
            signal.signal(number, handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A request to stop waits until the block has ended."""
    if threading.current_thread() is not threading.main_thread():  # Only that one hears signals.
        yield
        return
    heard: list[int] = []
    outer = {each: signal.signal(each, lambda number, _: heard.append(number)) for each in _STOPS}
    try:
        yield
    finally:
        for number, handler in outer.items():
            signal.signal(number, handler)
    if heard:
        signal.raise_signal(heard[0])


def exit_status(work: Callable[[], object]) -> int:
    """Run a command's work. A failure that its user can mend is one line, and no traceback."""
    prepare_streams()
    try:
        with interruptible():
            try:
                work()
            except (ValueError, OSError, MemoryError, AgentError) as error:
                print(f"error: {explained(error)}", file=sys.stderr)
                return 2
    except KeyboardInterrupt as stop:
        print("\nStopped.", *stop.args, file=sys.stderr)
        return 130
    return 0


def explained(error: Exception) -> str:
    """An error's message, without the number and quotes that `OSError` adds."""
    if isinstance(error, OSError) and error.filename is not None:
        return f"cannot use {error.filename}: {error.strerror}"
    return str(error)
