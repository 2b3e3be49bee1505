"""A digest of a function's bytecode and of everything that it uses, in whichever file that stands.

Paths, times, comments and layout are no part of it, so a copy of the code has the same digest.
"""

import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

_CONSTANTS = (int, float, complex, str, bytes, slice, range, type(None), np.generic, np.dtype)
# The code of these is not followed. Numba's version, which is part of each key, stands for it.
_LIBRARIES = ("numba", "llvmlite", "numpy", "math", "functools", "builtins", "enum", "secrets")


def fingerprint(*values: object) -> bytes:
    """Return a digest that changes whenever the machine code compiled from the values could."""
    walk = _Walk()
    walk.visit(values, ())
    return hashlib.sha256(b"\0".join(walk.parts)).digest()


class _Walk:
    """A depth-first walk from some values to all that Numba would compile in with them."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self._visited: set[object] = set()

    def visit(self, value: Any, names: tuple[str, ...]) -> None:
        """Describe a value. `names` are the globals and attributes that its user's code names."""
        if isinstance(value, ModuleType):
            self._visit_module(value, names)
        elif isinstance(value, FunctionType):
            self._visit_function(value)
        elif isinstance(value, CodeType):
            self._visit_code(value, names)
        elif isinstance(value, np.ndarray):
            self.parts.append(f"{value.dtype} {value.shape}".encode() + value.tobytes())
        elif isinstance(value, tuple | list):
            self._note(len(value), getattr(value, "_fields", ""))
            for member in value:
                self.visit(member, names)
        elif isinstance(value, dict):
            self.visit(list(value.items()), names)
        elif isinstance(value, frozenset):
            self._note(sorted(value, key=repr))
        elif isinstance(value, numba.types.Type):
            self._note(value.name, list(getattr(value, "fields", ())))
        elif isinstance(value, _CONSTANTS):
            self._note(value)
        elif isinstance(value, type):
            self._visit_class(value)
        elif hasattr(value, "py_func"):  # A function that Numba has wrapped.
            self.visit((value.py_func, value.targetoptions), names)
        else:
            self._note(getattr(value, "__name__", ""))

    def _visit_module(self, module: ModuleType, names: tuple[str, ...]) -> None:
        if _is_library(module.__name__):
            self._note(module.__name__)
        elif self._is_first_visit((module, names)):
            self.visit(_named_members(vars(module), names), names)

    def _visit_function(self, function: FunctionType) -> None:
        self._note(function.__qualname__)
        if not _is_library(function.__module__) and self._is_first_visit(function):
            names = tuple(_names_in(function.__code__))
            closure = [cell.cell_contents for cell in function.__closure__ or ()]
            used_globals = _named_members(function.__globals__, names)
            defaults = (function.__defaults__, function.__kwdefaults__)
            self.visit((function.__code__, defaults, closure, used_globals), names)

    def _visit_code(self, code: CodeType, names: tuple[str, ...]) -> None:
        self.parts.append(code.co_code + code.co_exceptiontable)
        # Bytecode knows a parameter by its position, but a caller may pass it by its name.
        self._note(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], code.co_names)
        self.visit(code.co_consts, names)

    def _visit_class(self, cls: type) -> None:
        """Describe a class by its methods, and by an enumeration's or named tuple's members."""
        members = [getattr(cls, name, "") for name in ("__members__", "_fields", "_field_defaults")]
        self._note(cls.__name__, members)
        if not _is_library(cls.__module__) and self._is_first_visit(cls):
            methods = [each for each in vars(cls).values() if isinstance(each, FunctionType)]
            if not issubclass(cls, tuple):  # A named tuple's methods are Python's own.
                self.visit((cls.__bases__, methods), ())

    def _note(self, *facts: object) -> None:
        self.parts.append(repr(facts).encode())

    def _is_first_visit(self, key: object) -> bool:
        is_first = key not in self._visited
        self._visited.add(key)
        return is_first


def _is_library(module_name: str | None) -> bool:
    return str(module_name).partition(".")[0] in _LIBRARIES


def _named_members(namespace: dict[str, Any], names: tuple[str, ...]) -> list[object]:
    """Return the values in a namespace that have one of these names, each once."""
    return [namespace[name] for name in dict.fromkeys(names) if name in namespace]


def _names_in(code: CodeType) -> Iterator[str]:
    """Yield the globals and attributes that some code names, its nested functions included."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
