"""Tells whether a file is one of a command's inputs, under any of its names."""

import os
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path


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


def files_among(inputs: Iterable[object]) -> Iterator[Path]:
    """Those of some paths and agent specs that name a file."""
    for given in inputs:
        # Path.exists raises on a name that is too long.
        if isinstance(given, str | os.PathLike) and os.path.exists(given):  # noqa: PTH110
            yield Path(given)
