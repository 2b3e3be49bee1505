"""Writes files so that a failure leaves them whole: in one step, or a whole line at a time."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, TypeVar

PathLike = str | os.PathLike[str]
T = TypeVar("T")

_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replace a file in one step: a crash leaves the old content or the new. Text is UTF-8."""
    with atomic_write(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def atomic_write(path: PathLike) -> Iterator[IO[bytes]]:
    """Yield a draft to write to, which replaces the file only if the block ends without error."""
    if is_pipe_or_device(Path(path)):
        with naming(path), Path(path).open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))  # A link stays, and its target is replaced.
    with _draft_beside(target) as draft, naming(path, draft, target):
        with draft.open("xb") as file:
            with suppress(OSError):
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        retry(lambda: draft.replace(target))


def keep_numbered_copy(path: Path) -> Path:
    """Copy a file to the first free name such as `mine.old-1.json`, and return that name."""
    names = (path.with_stem(f"{path.stem}.old-{number}") for number in count(1))
    copy = next(name for name in names if not name.exists())
    write_atomically(copy, path.read_bytes())
    return copy


def check_writable(path: PathLike) -> None:
    """Raise the `OSError` that `atomic_write` would raise at its start."""
    with _draft_beside(Path(os.path.realpath(path))) as draft, naming(path, draft):
        draft.touch()


def is_pipe_or_device(path: Path) -> bool:
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """Yield an unused hidden name in the target's folder, and remove what is left there."""
    # On Windows, `tempfile` would try names for hours in a folder that it may not write to.
    draft = target.parent / f".okey-{secrets.token_hex(8)}.tmp"
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


class LineAppender:
    """A file that grows by whole lines. A write that fails, as on a full disk, leaves no half line.

    The first write opens the file, and cuts it to `keep_bytes`. So work that fails before that
    write leaves an older file as it was.
    """

    def __init__(self, path: PathLike, keep_bytes: int = 0) -> None:
        self.path = Path(path)
        self._keep_bytes = keep_bytes
        self.lines_written = 0
        self._file: IO[bytes] | None = None

    def append(self, lines: bytes) -> None:
        """Hand some whole lines to the system, which keeps them even if this process is killed."""
        with naming(self.path):
            if self._file is None:
                if self.path.is_file():
                    os.truncate(self.path, self._keep_bytes)
                self._file = self.path.open("ab", buffering=0)
            written = 0
            try:
                while written < len(lines):
                    written += self._file.write(lines[written:])
            finally:
                self.lines_written += lines.count(b"\n", 0, written)
                half_line = written - (lines.rfind(b"\n", 0, written) + 1)
                if half_line and self._file.seekable():
                    self._file.truncate(self._file.tell() - half_line)

    def sync(self) -> None:
        """Wait until the lines so far would survive a power cut."""
        if self._file is not None and self.path.is_file():  # A pipe cannot be synced.
            with naming(self.path):
                os.fsync(self._file.fileno())

    def close(self) -> None:
        if self._file is not None:
            self._file.close()


@contextmanager
def naming(path: PathLike, *stand_ins: Path) -> Iterator[None]:
    """Put this path in an `OSError` that names no file, as a full disk's does, or a stand-in."""
    try:
        yield
    except OSError as error:
        if error.filename is not None and str(error.filename) not in map(str, stand_ins):
            raise
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def retry(change: Callable[[], T]) -> T:
    """Rename or delete a file. Windows refuses while a virus scanner has it open, so try again."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            return change()
        time.sleep(seconds)
    return change()
