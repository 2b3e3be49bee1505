"""Puts our `cache` in the place of Numba's. A kernel's key is its code, signature and processor.

Numba's own misses a change to a helper or a constant in another file, is tied to the source's path,
and checks nothing that it loads. This leans on parts of Numba that are not public, so when they
change it warns and runs uncached.
"""

import pickle
import re
import sys
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, cached_property
from typing import Any

import llvmlite
import numba

from okey_env.core.cache import load, store
from okey_env.core.fingerprint import fingerprint

# Called before a kernel that the cache lacks is compiled. It may raise, to prevent that.
on_miss: ContextVar[Callable[[], None]] = ContextVar("on_miss", default=lambda: None)
# By each kernel's full name, the signatures that this process has loaded or compiled.
signatures: dict[str, set[str]] = {}


def keep_on_disk(kernel: Any, toolchain: Callable[[], bytes]) -> None:
    if vars(numba.config)["DISABLE_JIT"]:
        return
    if hasattr(kernel, "_cache"):
        kernel._cache = _KernelCache(kernel.py_func, toolchain, kernel._cache)
    else:
        _say_uncached()


class _KernelCache:
    def __init__(self, function: Any, toolchain: Callable[[], bytes], no_cache: object) -> None:
        self._function, self._toolchain, self._no_cache = function, toolchain, no_cache
        self._name = re.sub(r"\W", "", function.__qualname__)[-40:]
        name = f"{function.__module__}.{function.__qualname__}"
        self._signatures = signatures.setdefault(name, set())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._no_cache, name)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Unlike Numba's, it needs no `context.refresh()`: kernels use none of Numba's runtime."""
        try:
            stored = load(self._name, self._key(signature, context.codegen()))
            if stored is None:
                on_miss.get()()
            self._signatures.add(str(signature))
            # Only this user's own runs write the cache, and `load` has checked the bytes.
            return stored and _result_class()._rebuild(context, *pickle.loads(stored))
        except (AttributeError, ImportError, TypeError):
            _say_uncached()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            if not result.library.has_dynamic_globals:  # Addresses, which only this process has.
                content = numba.core.serialize.dumps(result._reduce())
                store(self._name, self._key(signature, result.codegen), content)
        except (AttributeError, TypeError):
            _say_uncached()

    def _key(self, signature: Any, codegen: Any) -> bytes:
        system, *processor = codegen.magic_tuple()
        # A Mac's name ends in its system's version, and the app's code must serve them all.
        return fingerprint(self._code, signature, system.rstrip("0123456789."), processor)

    @cached_property
    def _code(self) -> bytes:
        """Taken at the first call, when every name that the kernel uses has its value."""
        versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
        settings = [str(vars(numba.config)[name]) for name in ("BOUNDSCHECK", "OPT")]
        function = self._function
        return fingerprint(function, function.__module__, self._toolchain(), versions, settings)


def _result_class() -> Any:
    from numba.core.compiler import CompileResult

    return CompileResult


@cache
def _say_uncached() -> None:
    warnings.warn(
        f"Okey cannot use the cache of Numba {numba.__version__}, so it runs uncached and compiles "
        "at every start. Upgrade Okey, or install an older Numba.",
        RuntimeWarning,
        stacklevel=1,
    )
