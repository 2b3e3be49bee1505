"""Finds every file that a command depends on, and tells files apart under any of their names."""

import ast
import os
import sys
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path
from typing import Any

from agents.commands.running import find_own_bots

_listeners: list[list[str]] = []


def identity(path: Path) -> Hashable:
    """The same through symbolic links, hard links, and a spelling that the file system ignores."""
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:  # Some network drives number no files.
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def route(path: Path, seen: set[Path]) -> Iterator[Path]:
    """The file, and every folder and link that its name leads through, less those seen before."""
    step = path.absolute()
    while step not in seen:
        seen.add(step)
        yield step
        if step.is_symlink() and step.exists():  # A loop of links does not exist.
            yield from route(step.parent / step.readlink(), seen)
        step = step.parent


def files_behind(inputs: Iterable[object]) -> Iterator[Path]:
    """The files of these paths and agents."""
    names: list[str] = []
    for given in inputs:
        if not isinstance(given, str | os.PathLike) or not given:
            continue
        if os.path.exists(given):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            names.append(os.fspath(given))
        if isinstance(given, str) and ":" in given and given not in names:
            names += _read_by_bot(given)
            names += _named_in(sys.modules.get(given.partition(":")[0]))
        elif given in ("expert", "search"):
            names += map(str, Path(__file__).parents[1].rglob("*.safetensors"))
    return (Path(name) for name in names if os.path.lexists(name))


def running_code() -> Iterator[Path]:
    """The files of all imported modules, among them those of every bot."""
    for module in list(sys.modules.values()):
        with suppress(AttributeError, KeyError, TypeError):
            # Not `getattr`, which would wake a lazy module.
            path = Path(object.__getattribute__(module, "__dict__")["__file__"])
            if path.is_absolute():  # Some of torch's modules make a name up.
                yield path


def may_hold_code(path: Path) -> bool:
    """A quick look, since going through thousands of modules is not quick."""
    return path.exists() and (
        path.is_dir()
        or path.stat().st_nlink > 1
        or os.path.realpath(path).endswith(tuple(all_suffixes()))
    )


def _read_by_bot(spec: str) -> list[str]:
    """Only the bot's own code knows where its weights are, so watch what it opens as it loads."""
    from okey_env import make_agent

    _listen()
    find_own_bots([spec])
    opened: list[str] = []
    _listeners.append(opened)
    try:
        with suppress(ValueError, OSError):  # The command reports this when it loads the bot.
            make_agent(spec)
    finally:
        _listeners.pop()
    return opened


def _named_in(module: object) -> Iterator[str]:
    """A bot may open a file only at its first move, or in compiled code, but it spells the name."""
    with suppress(OSError, TypeError, ValueError, SyntaxError):
        source = Path(getattr(module, "__file__", ""))
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield from filter(os.path.isfile, (node.value, str(source.parent / node.value)))


@cache
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if _listeners and event == "open" and not isinstance(arguments[0], int):
            _listeners[-1].append(os.fsdecode(arguments[0]))

    sys.addaudithook(hear)
