"""Compares Okey agents, and tells an edge from luck. Also `python -m agents.benchmark`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agents.benchmark.result import Result
    from agents.benchmark.run import benchmark, league
    from agents.benchmark.workers import WorkerError

__all__ = ["Result", "WorkerError", "benchmark", "league"]

_MODULES = {"Result": "result", "WorkerError": "workers", "benchmark": "run", "league": "run"}


def __getattr__(name: str) -> object:
    # The names load on first use, because this file runs before `__main__` can quieten Ctrl-C.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
