"""A digest of a function's bytecode and of all that it draws on, in whichever file that stands.

Paths, times, comments and layout are no part of it, so a copy of the code has the same digest.
"""

import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

_CONSTANTS = (int, float, complex, str, bytes, slice, range, type(None), np.generic, np.dtype)
_LIBRARIES = ("numba", "llvmlite", "numpy", "math", "functools", "builtins")


def fingerprint(*values: object) -> bytes:
    return hashlib.sha256(b"\0".join(_ingredients(values, (), set()))).digest()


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
        yield value.co_code + value.co_exceptiontable
        yield from _ingredients((value.co_names, value.co_consts), names, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape}".encode() + value.tobytes()
    elif isinstance(value, tuple | list):
        yield f"{len(value)} {getattr(value, '_fields', '')}".encode()
        for member in value:
            yield from _ingredients(member, names, seen)
    elif isinstance(value, dict):
        yield from _ingredients(list(value.items()), names, seen)
    elif isinstance(value, frozenset):
        yield repr(sorted(value, key=repr)).encode()
    elif isinstance(value, numba.types.Type):
        yield f"{value.name} {list(getattr(value, 'fields', ()))}".encode()
    elif isinstance(value, _CONSTANTS):
        yield repr(value).encode()
    elif isinstance(value, type):  # An enumeration, a named tuple or a scalar type.
        members = getattr(value, "__members__", getattr(value, "_fields", ""))
        yield f"{value.__name__} {members}".encode()
    elif hasattr(value, "py_func"):
        yield from _ingredients((value.py_func, value.targetoptions), names, seen)
    else:
        yield str(getattr(value, "__name__", "")).encode()


def _members(namespace: dict[str, Any], names: tuple[str, ...]) -> list[object]:
    return [namespace[name] for name in dict.fromkeys(names) if name in namespace]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
