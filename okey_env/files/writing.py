"""Writes a file in one step, and names it when that fails."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

PathLike = str | os.PathLike[str]
T = TypeVar("T")

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # Seconds.


@contextmanager
def naming(path: PathLike, *stand_ins: Path) -> Iterator[None]:
    """Put this path in an `OSError` that names no file, as a full disk's does, or a stand-in."""
    try:
        yield
    except OSError as error:
        if error.filename is not None and str(error.filename) not in map(str, stand_ins):
            raise
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def patiently(change: Callable[[], T]) -> T:
    """Rename or delete a file. Windows refuses while a virus scanner has it open, so try again."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return change()
        time.sleep(pause)
    return change()


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """A file that takes the path's place when the block ends well. Until then the old one stays."""
    given = Path(path)
    if given.exists() and not given.is_file():  # A pipe or a device must not be replaced.
        with naming(path), given.open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(given))
    # Not `tempfile`, which on Windows tries names for hours in a folder that it may not write to.
    draft = target.with_name(f".okey-{secrets.token_hex(8)}.tmp")
    try:
        with naming(path, draft, target):
            with draft.open("xb") as file:
                with suppress(OSError):
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            patiently(lambda: draft.replace(target))
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replace a file in one step: a crash leaves the old content or the new. Text is UTF-8."""
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
