"""Finding out what some work compiles, or would have to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from okey_env.core.cache import load, store
from okey_env.core.kernel_cache import on_miss, signatures


class _Miss(BaseException):
    """No handler of errors, such as an agent's, may take it for one."""


def _stop() -> None:
    store("probe", b"", b"kept")
    if load("probe", b""):  # Where nothing can be kept, nobody else can compile for this process.
        raise _Miss


def run_if_cached(work: Callable[[], object]) -> bool:
    """Do the work on this thread, or return False at its first kernel that the cache lacks."""
    token = on_miss.set(_stop)
    try:
        work()
    except _Miss:
        return False
    finally:
        on_miss.reset(token)
    return True


def loaded_kernels() -> set[tuple[str, str]]:
    """The name and signature of each kernel that has run in this process."""
    return {(name, signature) for name, used in signatures.items() for signature in used}


@contextmanager
def compilations() -> Iterator[list[str]]:
    """Gives a list, which at the end names every function that any thread compiled meanwhile."""
    names: list[str] = []
    recorder: Any
    with event.install_recorder("numba:compile") as recorder:
        yield names
    started = (each.data["dispatcher"] for _, each in recorder.buffer if each.is_start)
    names += [dispatcher.py_func.__qualname__ for dispatcher in started]
