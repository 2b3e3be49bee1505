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
    parts: list[bytes] = []
    _gather(values, (), set(), parts)
    return hashlib.sha256(b"\0".join(parts)).digest()


def _gather(value: Any, names: tuple[str, ...], seen: set[object], parts: list[bytes]) -> None:
    """All that Numba compiles in with this value. `names` are the attributes that may be read."""
    if isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] not in _LIBRARIES and (value, names) not in seen:
            seen.add((value, names))
            _gather(_members(vars(value), names), names, seen, parts)
    elif isinstance(value, FunctionType):
        parts.append(value.__qualname__.encode())
        if value not in seen and str(value.__module__).partition(".")[0] not in _LIBRARIES:
            seen.add(value)
            names = tuple(_names(value.__code__))
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            used = (value.__code__, value.__defaults__, cells, _members(value.__globals__, names))
            _gather(used, names, seen, parts)
    elif isinstance(value, CodeType):
        parts.append(value.co_code + value.co_exceptiontable)
        _gather((value.co_names, value.co_consts), names, seen, parts)
    elif isinstance(value, np.ndarray):
        parts.append(f"{value.dtype} {value.shape}".encode() + value.tobytes())
    elif isinstance(value, tuple | list):
        parts.append(f"{len(value)} {getattr(value, '_fields', '')}".encode())
        for member in value:
            _gather(member, names, seen, parts)
    elif isinstance(value, dict):
        _gather(list(value.items()), names, seen, parts)
    elif isinstance(value, frozenset):
        parts.append(repr(sorted(value, key=repr)).encode())
    elif isinstance(value, numba.types.Type):
        parts.append(f"{value.name} {list(getattr(value, 'fields', ()))}".encode())
    elif isinstance(value, _CONSTANTS):
        parts.append(repr(value).encode())
    elif isinstance(value, type):  # An enumeration, a named tuple or a scalar type.
        members = getattr(value, "__members__", getattr(value, "_fields", ""))
        parts.append(f"{value.__name__} {members}".encode())
    elif hasattr(value, "py_func"):
        _gather((value.py_func, value.targetoptions), names, seen, parts)
    else:
        parts.append(str(getattr(value, "__name__", "")).encode())


def _members(namespace: dict[str, Any], names: tuple[str, ...]) -> list[object]:
    return [namespace[name] for name in dict.fromkeys(names) if name in namespace]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
