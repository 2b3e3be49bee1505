"""Finds out what some work compiles, or would have to compile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from okey_env.engine.compiling.cache import load, store
from okey_env.engine.compiling.kernel_cache import on_miss, signatures


class _CacheMiss(BaseException):
    """Not an `Exception`, so that no handler of errors, such as an agent's, catches it."""


def run_if_cached(work: Callable[[], object]) -> bool:
    """Do the work and return True, or stop and return False at a kernel that is not cached.

    The caller can then have another process compile the kernel. That is of no use where the cache
    cannot be written, so there the work goes on and compiles.
    """
    token = on_miss.set(_stop_if_cache_is_writable)
    try:
        work()
    except _CacheMiss:
        return False
    finally:
        on_miss.reset(token)
    return True


def _stop_if_cache_is_writable() -> None:
    store("probe", b"", b"kept")
    if load("probe", b""):
        raise _CacheMiss


def loaded_kernels() -> set[tuple[str, str]]:
    """Return the name and signature of each kernel that has run in this process."""
    return {(name, signature) for name, used in signatures.items() for signature in used}


@contextmanager
def compilations() -> Iterator[list[str]]:
    """Give a list that, after the block, names every function that any thread compiled in it."""
    names: list[str] = []
    recorder: Any
    with event.install_recorder("numba:compile") as recorder:
        yield names
    started = (each.data["dispatcher"] for _, each in recorder.buffer if each.is_start)
    names += [dispatcher.py_func.__qualname__ for dispatcher in started]
