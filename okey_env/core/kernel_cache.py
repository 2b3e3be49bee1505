"""Keeps compiled kernels on disk, and never gives back a stale one.

Numba's own `cache=True` misses a change to a helper or a constant in another file, and takes a
damaged file or a full disk for an error. Here each costs a compilation.
"""

import hashlib
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from okey_env.core.cache import cache_folder

_CONSTANTS = (int, float, complex, str, bytes, type(None), np.generic, np.dtype, numba.types.Type)
_LIBRARIES = ("numba", "numpy", "math", "builtins")


def keep_on_disk(kernel: Any) -> None:
    """This leans on parts of Numba that are not public, so it must outlive their change."""
    config: Any = numba.config
    if config.DISABLE_JIT or cache_folder() is None:
        return
    if hasattr(kernel, "_cache"):
        kernel._cache = _KernelCache(kernel.py_func, kernel._cache)
    else:
        _say_uncached()


class _KernelCache:
    def __init__(self, function: FunctionType, no_cache: object) -> None:
        self._function, self._no_cache = function, no_cache

    def __getattr__(self, name: str) -> Any:
        return getattr(self._no_cache, name)

    def load_overload(self, *arguments: Any, **options: Any) -> Any:
        try:
            return self._files.load_overload(*arguments, **options)
        except Exception as error:
            if isinstance(error, AttributeError | TypeError):
                _say_uncached()
            with suppress(Exception):
                self._files.flush()
            return None

    def save_overload(self, *arguments: Any, **options: Any) -> None:
        try:
            self._files.save_overload(*arguments, **options)
        except OSError:
            pass
        except Exception:
            _say_uncached()

    @cached_property
    def _files(self) -> Any:
        """Made at the first call, when every name that the kernel uses has its value."""
        from numba.core.caching import FunctionCache

        digest = hashlib.sha256(b"\0".join(_ingredients(self._function, (), set()))).hexdigest()
        config: Any = numba.config
        outer_folder, config.CACHE_DIR = config.CACHE_DIR, f"{cache_folder()}/{digest[:12]}"
        try:
            return FunctionCache(self._function)
        finally:
            config.CACHE_DIR = outer_folder


def _ingredients(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[bytes]:
    """All that Numba compiles in with this value. `names` are the attributes that may be read."""
    if isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] not in _LIBRARIES and (value, names) not in seen:
            seen.add((value, names))
            yield from _ingredients(_members(vars(value), names), names, seen)
    elif isinstance(value, FunctionType):
        yield value.__qualname__.encode()
        if value not in seen and str(value.__module__).partition(".")[0] not in _LIBRARIES:
            seen.add(value)
            names = tuple(_names(value.__code__))
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = (value.__code__, value.__defaults__, cells, _members(value.__globals__, names))
            yield from _ingredients(parts, names, seen)
    elif isinstance(value, CodeType):
        yield value.co_code
        yield from _ingredients((value.co_names, value.co_consts), names, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape}".encode() + value.tobytes()
    elif isinstance(value, tuple | list):
        yield f"{len(value)} {getattr(value, '_fields', '')}".encode()
        for member in value:
            yield from _ingredients(member, names, seen)
    elif isinstance(value, _CONSTANTS):
        yield repr(value).encode()
    elif isinstance(value, type):  # An enumeration, a named tuple or a scalar type.
        members = getattr(value, "__members__", getattr(value, "_fields", ""))
        yield f"{value.__name__} {members}".encode()
    elif hasattr(value, "py_func"):
        yield from _ingredients(value.py_func, names, seen)
    else:
        yield str(getattr(value, "__name__", "")).encode()


def _members(namespace: dict[str, Any], names: tuple[str, ...]) -> list[object]:
    return [namespace[name] for name in dict.fromkeys(names) if name in namespace]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@cache
def _say_uncached() -> None:
    warnings.warn(
        f"Okey cannot use the cache of Numba {numba.__version__}, so it runs uncached and compiles "
        "at every start. Upgrade Okey, or install an older Numba.",
        RuntimeWarning,
        stacklevel=1,
    )
