"""A kernel's cache on disk, which takes the place of Numba's own.

Numba's cache misses a change to a helper or a constant in another file, is tied to the source's
path, and checks nothing that it loads. Here the key is a fingerprint of the kernel's code, its
signature, the compiler with its settings, and the processor.
"""

import pickle
import re
import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from okey_env.engine.compiling.cache import load, store
from okey_env.engine.compiling.fingerprint import fingerprint

# This function is called before a kernel that the cache lacks is compiled. It may raise instead.
on_miss: ContextVar[Callable[[], None]] = ContextVar("on_miss", default=lambda: None)
# The signatures that this process has loaded or compiled, by each kernel's full name.
signatures: dict[str, set[str]] = {}

# All of Numba's settings are part of the key, except these, which differ between machines that can
# run the same code. AVX is left out because the processor's features in the key reflect it.
_IRRELEVANT_SETTING = re.compile(r"^_|CACHE|CUDA|THREAD|AVX")


class KernelCache(NullCache):
    """Loads and saves one kernel's machine code. Numba calls the two public methods."""

    def __init__(self, function: Any, compiler_fingerprint: Callable[[], bytes]) -> None:
        self._function = function
        self._compiler_fingerprint = compiler_fingerprint
        self._file_label = re.sub(r"\W", "", function.__qualname__)[-40:]
        full_name = f"{function.__module__}.{function.__qualname__}"
        self._signatures = signatures.setdefault(full_name, set())

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Return the compiled kernel for a signature, or None to have Numba compile it."""
        stored = load(self._file_label, self._key(sig, target_context.codegen()))
        if stored is None:
            on_miss.get()()
        self._signatures.add(str(sig))
        if stored is None:
            return None
        # Only this user's own runs write the cache, and `load` has checked the bytes.
        return CompileResult._rebuild(target_context, *pickle.loads(stored))

    def save_overload(self, sig: Any, data: Any) -> None:
        """Store a kernel that Numba has just compiled."""
        if not data.library.has_dynamic_globals:  # Those are addresses in this process.
            store(self._file_label, self._key(sig, data.codegen), dumps(data._reduce()))

    def _key(self, signature: Any, codegen: Any) -> bytes:
        system, *processor = codegen.magic_tuple()
        # A Mac's name ends in its system's version, and the app's code must serve every version.
        return fingerprint(self._code_key, signature, system.rstrip("0123456789."), processor)

    @cached_property
    def _code_key(self) -> bytes:
        """Computed at the first call, when every global that the kernel uses has its value."""
        versions = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__)
        compiler = (self._compiler_fingerprint(), versions, _numba_settings())
        return fingerprint(self._function, self._function.__module__, compiler)


def _numba_settings() -> list[str]:
    settings = sorted(vars(numba.config).items())
    return [
        f"{name}={value!r}"
        for name, value in settings
        if name.isupper() and not _IRRELEVANT_SETTING.search(name)
    ]
