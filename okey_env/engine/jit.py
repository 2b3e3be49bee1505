"""The decorators that compile our code with Numba, and the few machine-level functions it uses.

A *kernel* is a compiled function that Python calls. A *helper* is one that kernels call.

Kernels never allocate: callers pass outputs in, and scratch space lives on the stack. That lets
them run without reference counting, which would otherwise cost more than the rules do.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import lower_builtin, overload, type_callable

from okey_env.engine.compiling.compilers import HelperCompiler, KernelCompiler
from okey_env.engine.compiling.fingerprint import fingerprint
from okey_env.engine.compiling.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "_nrt": False,  # No reference counting.
    "no_cfunc_wrapper": True,  # Nothing calls our code from C.
    "error_model": "numpy",  # No check for division by zero.
}
_KERNEL_OPTIONS: Any = _OPTIONS | {"pipeline_class": KernelCompiler}
_HELPER_OPTIONS: Any = _OPTIONS | {"pipeline_class": HelperCompiler, "no_cpython_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    compiled: Any = numba.njit(nogil=True, **_KERNEL_OPTIONS)(function)
    compiled._cache = KernelCache(function, _compiler_fingerprint)
    return cast(Function, compiled)


def helper(function: Function, forceinline: bool = False) -> Function:
    """Compile a function that kernels call. It is cached as a part of each of them.

    Python may call it too, as tests do, but it is then compiled anew in every process.
    """
    # Left unset, this option would pass from a caller to all that it calls, and bloat the kernels.
    inlining: dict[str, Any] = {"forceinline": forceinline}
    standalone: Any = numba.njit(**_KERNEL_OPTIONS, **inlining)(function)

    @wraps(function)
    def called_by_python(*arguments: Any, **keywords: Any) -> Any:
        return standalone(*arguments, **keywords)

    @overload(called_by_python, jit_options=_HELPER_OPTIONS | inlining, strict=False)
    def called_by_kernels(*_types: Any, **_keyword_types: Any) -> Function:
        return function

    return cast(Function, called_by_python)


def inline(function: Function) -> Function:
    """Compile a helper that is so small or so hot that a call would cost more than its body."""
    return helper(function, forceinline=True)


class Record(np.void):  # type: ignore[misc]  # Final only in the stubs: `np.record` does this too.
    """A record whose fields are attributes. `np.record` is several times slower to read."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except (IndexError, ValueError):
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def record(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    """Return a record type whose fields read as attributes, compiled or not."""
    return np.dtype((Record, np.dtype(list(fields), align=True)))


def popcount(bits: int) -> int:
    """Return how many bits are set."""
    return int(bits).bit_count()


def lowest(bits: int) -> int:
    """Return the index of the lowest set bit."""
    return int(bits & -bits).bit_length() - 1


def scratch(dtype: np.dtype[Any]) -> Any:
    """Return an uninitialised record that lives until the calling kernel returns.

    Fill its arrays from a helper: Numba drops, as dead code, a store made by the owning function.
    """
    return np.zeros(1, dtype)[0]


# In compiled code, each of those three functions is one LLVM instruction. It is emitted at the
# place of the call, so scratch memory belongs to the caller's stack frame.


@type_callable(popcount)
@type_callable(lowest)
def _type_of_bit_function(_context: Any) -> Any:
    return lambda bits: numba.int64(numba.int64)


@type_callable(scratch)
def _type_of_scratch(_context: Any) -> Any:
    return lambda dtype: dtype.dtype


@lower_builtin(popcount, numba.int64)  # type: ignore[untyped-decorator]
def _emit_popcount(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@lower_builtin(lowest, numba.int64)  # type: ignore[untyped-decorator]
def _emit_lowest(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], cgutils.false_bit)


@lower_builtin(scratch, numba.types.DType)  # type: ignore[untyped-decorator]
def _emit_scratch(context: Any, builder: Any, signature: Any, _args: Any) -> Any:
    with builder.goto_entry_block():  # Numba's alloca_once would zero-fill, at great cost.
        memory = builder.alloca(context.get_data_type(signature.return_type))
    memory.align = 16
    return memory


@cache
def _compiler_fingerprint() -> bytes:
    """Return a digest of what shapes every kernel's machine code without being named in it."""
    emitters = (_emit_popcount, _emit_lowest, _emit_scratch)
    return fingerprint(_KERNEL_OPTIONS, _HELPER_OPTIONS, emitters)
