"""Tells whether a file is one of a command's inputs, under any of its names."""

import os
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path


def file_identity(path: Path) -> Hashable:
    """Return a key that all of a file's names share: its links, and spellings in another case."""
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:  # Some network drives number no files.
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def paths_leading_to(path: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield a file, and every folder and link without which its name would no longer reach it.

    Paths in `seen` are skipped, and each path that is yielded is added to `seen`.
    """
    step = path.absolute()
    while step not in seen:  # The root is its own parent, which ends the loop.
        seen.add(step)
        yield step
        if step.is_symlink() and step.exists():  # A loop of links does not exist.
            yield from paths_leading_to(step.parent / step.readlink(), seen)
        step = step.parent


def files_among(inputs: Iterable[object]) -> Iterator[Path]:
    """Yield those of some paths and agent specs that name an existing file."""
    for given in inputs:
        # Path.exists raises on a name that is too long.
        if isinstance(given, str | os.PathLike) and os.path.exists(given):  # noqa: PTH110
            yield Path(given)
