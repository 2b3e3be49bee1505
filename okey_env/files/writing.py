"""Writes a file in one step, and names it when that fails."""

import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

from okey_env.files.locks import holding

PathLike = str | os.PathLike[str]
T = TypeVar("T")

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # Seconds.
_DRAFT = re.compile(r"\.okey-(?P<target>\w{8})-(?P<host>\w{8})-\w{12}\.(tmp|lock)")
_CROWDED = 1000  # A process lists a folder of more files only once, or filling it would crawl.
_crowded: set[Path] = set()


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
    with _draft_of(target, path) as draft:
        with draft.open("xb") as file:
            with suppress(OSError):
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: draft.replace(target))


def check_writable(path: PathLike) -> None:
    """Raise the `OSError` that `replacing` would raise at its start."""
    with _draft_of(Path(os.path.realpath(path)), path) as draft:
        draft.touch()


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replace a file in one step: a crash leaves the old content or the new. Text is UTF-8."""
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def _draft_of(target: Path, given: PathLike) -> Iterator[Path]:
    """A free name beside the target. Its lock tells other writers that it is not abandoned."""
    tags = [f"{zlib.crc32(os.fsencode(name)):08x}" for name in (target.name, platform.node())]
    _remove_abandoned_drafts(target.parent, *tags)
    # Not `tempfile`, which on Windows tries names for hours in a folder that it may not write to.
    draft = target.with_name(f".okey-{'-'.join(tags)}-{secrets.token_hex(6)}.tmp")
    with naming(given, draft, target), ExitStack() as stack:
        with suppress(OSError):  # Opening the draft will tell the true cause.
            stack.enter_context(holding(draft.with_suffix(".lock")))
        try:
            yield draft
        finally:
            with suppress(OSError):
                draft.unlink()


def _remove_abandoned_drafts(folder: Path, target_tag: str, host_tag: str) -> None:
    """Those of this target or from this machine: another machine's locks may not show here."""
    names: list[str] = []
    if folder not in _crowded:
        with suppress(OSError):
            names = os.listdir(folder)  # noqa: PTH208 (a Path for each would cost more)
    if len(names) > _CROWDED:
        _crowded.add(folder)
    for found in filter(None, map(_DRAFT.fullmatch, names)):
        if found["target"] == target_tag or found["host"] == host_tag:
            path = folder / found[0]
            with suppress(OSError), holding(path.with_suffix(".lock"), 0) as abandoned:
                if abandoned:
                    path.with_suffix(".tmp").unlink()
