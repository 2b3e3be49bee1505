"""The `@kernel` decorator, and the few machine-level helpers that kernels use.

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
from numpy.typing import NDArray

from okey_env.core.fingerprint import fingerprint
from okey_env.core.kernel_cache import keep_on_disk
from okey_env.core.linking import compiler_options

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
_njit: Any = numba.njit
_typed: Any = type_callable
_emitted: Callable[..., Callable[[Function], Function]] = lower_builtin

_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
_KERNEL_OPTIONS, _HELPER_OPTIONS = (_OPTIONS | options for options in compiler_options())


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    compiled = _njit(nogil=True, **_KERNEL_OPTIONS)(function)
    keep_on_disk(compiled, _toolchain)
    return cast(Function, compiled)


def helper(function: Function, forceinline: bool = False) -> Function:
    """Compile a function that kernels call. It is cached as a part of them."""
    # Left unset, it would pass from a caller to all below it, and blow up the kernels.
    options: Any = {"forceinline": forceinline}
    standalone = _njit(**_KERNEL_OPTIONS, **options)(function)

    @wraps(function)
    def called_by_python(*arguments: Any, **keywords: Any) -> Any:
        return standalone(*arguments, **keywords)

    in_kernels = overload(called_by_python, jit_options=_HELPER_OPTIONS | options, strict=False)
    in_kernels(lambda *_, **__: function)
    return cast(Function, called_by_python)


def inline(function: Function) -> Function:
    """A helper so small or so hot that a call would cost more than its body."""
    return helper(function, forceinline=True)


class Record(np.void):  # type: ignore[misc]  # Final only in the stubs: `np.record` does this too.
    """Like `np.record`, whose fields take several times as long to read."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except (IndexError, ValueError):
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def record(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    """A record type whose fields read as attributes, compiled or not."""
    return np.dtype((Record, np.dtype(list(fields), align=True)))


def popcount(bits: int) -> int:
    """How many bits are set."""
    return int(bits).bit_count()


def lowest(bits: int) -> int:
    """The index of the lowest set bit."""
    return int(bits & -bits).bit_length() - 1


def scratch(dtype: np.dtype[Any]) -> Any:
    """An uninitialised record that lives until the calling kernel returns.

    Fill its arrays from a helper: Numba drops, as dead code, a store made by the owning function.
    """
    return np.zeros(1, dtype)[0]


# These three are emitted in place, so scratch memory belongs to the caller's frame.
_typed(popcount)(lambda _: lambda bits: numba.int64(numba.int64))
_typed(lowest)(lambda _: lambda bits: numba.int64(numba.int64))
_typed(scratch)(lambda _: lambda dtype: dtype.dtype)


@_emitted(popcount, numba.int64)
def _popcount(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@_emitted(lowest, numba.int64)
def _lowest(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], cgutils.false_bit)


@_emitted(scratch, numba.types.DType)
def _scratch(context: Any, builder: Any, signature: Any, _args: Any) -> Any:
    with builder.goto_entry_block():  # Numba's alloca_once would zero-fill, at great cost.
        memory = builder.alloca(context.get_data_type(signature.return_type))
    memory.align = 16
    return memory


@cache
def _toolchain() -> bytes:
    """What shapes every kernel's machine code without being named in it."""
    emitters = _popcount, _lowest, _scratch
    return fingerprint(_OPTIONS, emitters, compiler_options.__code__, sorted(_HELPER_OPTIONS))
