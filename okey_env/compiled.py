"""Finding out whether some work would have to compile, without compiling it."""

from collections.abc import Callable

from okey_env.core.cache import load, store
from okey_env.core.kernel_cache import on_miss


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
