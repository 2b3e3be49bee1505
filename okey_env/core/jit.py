"""The `@kernel` decorator, and the few machine-level helpers that kernels use.

Kernels never allocate: callers pass outputs in, and scratch space lives on the stack. That lets
them run without reference counting, which would otherwise cost more than the rules do.
"""

from collections.abc import Callable
from functools import cache, partial, wraps
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from okey_env.core.fingerprint import fingerprint
from okey_env.core.kernel_cache import keep_on_disk
from okey_env.core.linking import helper_options

Array = NDArray[Any]
_intrinsic: Callable[[Callable[..., Any]], Callable[[Any], Any]] = cast(Any, intrinsic)
_njit: Any = numba.njit
Function = TypeVar("Function", bound=Callable[..., Any])


_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
_HELPER_OPTIONS = _OPTIONS | helper_options()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    compiled = _njit(nogil=True, **_OPTIONS)(function)
    keep_on_disk(compiled, _toolchain)
    return cast(Function, compiled)


def helper(function: Function, **options: bool) -> Function:
    """Compile a function that kernels call. It is cached as a part of them."""
    standalone = _njit(**_OPTIONS, **options)(function)

    @wraps(function)
    def called_by_python(*arguments: Any, **keywords: Any) -> Any:
        return standalone(*arguments, **keywords)

    in_kernels = overload(called_by_python, jit_options=_HELPER_OPTIONS | options, strict=False)
    in_kernels(lambda *_, **__: function)
    return cast(Function, called_by_python)


def inline(function: Function) -> Function:
    """A helper so small or so hot that a call would cost more than its body."""
    return helper(function, forceinline=True)


def record(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    """A record type whose fields read as attributes, compiled or not."""
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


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


@_intrinsic
def _popcount(_typing: Any, bits: Any) -> Any:
    return numba.int64(numba.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@_intrinsic
def _lowest(_typing: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return numba.int64(numba.int64), emit


@_intrinsic
def _scratch(_typing: Any, dtype: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, _args: Any) -> Any:
        with builder.goto_entry_block():  # Numba's alloca_once would zero-fill, at great cost.
            memory = builder.alloca(context.get_data_type(signature.return_type))
        memory.align = 16
        return memory

    return dtype.dtype(dtype), emit


@cache
def _toolchain() -> bytes:
    """What shapes every kernel's machine code without being named in it."""
    emitters = [vars(each)["__wrapped__"] for each in (_popcount, _lowest, _scratch)]
    return fingerprint(_OPTIONS, emitters, helper_options.__code__, sorted(_HELPER_OPTIONS))


# Inlined before compiling, so that scratch memory belongs to the caller's frame.
_inlined: Any = partial(overload, inline="always")
_inlined(popcount)(lambda bits: lambda bits: _popcount(bits))
_inlined(lowest)(lambda bits: lambda bits: _lowest(bits))
_inlined(scratch)(lambda dtype: lambda dtype: _scratch(dtype))
