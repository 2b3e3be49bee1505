"""Sees that no output destroys an input or a file of another kind, or has two writers at once."""

import errno
import os
import zlib
from collections.abc import Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from okey_env.util.commands.inputs import file_identity, files_among, paths_leading_to
from okey_env.util.commands.kinds import FileKind
from okey_env.util.files.locks import file_lock
from okey_env.util.files.writing import PathLike, check_writable, is_pipe_or_device

Output = PathLike | None

_LOCK_SUFFIX = ".okey-lock"
# The characters that a longer name may be built on. Each takes up to 4 of a name's 255 bytes.
MAX_STEM_CHARS = 50


@contextmanager
def claim(
    outputs: Iterable[Output],
    inputs: Iterable[object] = (),
    *,
    folder: Output = None,
    kind: FileKind | None = None,
) -> Iterator[None]:
    """Be the only writer of the outputs until the block ends.

    Args:
        outputs: Every file that the command may write or delete. None is skipped.
        inputs: Every path and agent spec that it reads.
        folder: The outputs' folder, which is made for them and removed again if it stays empty.
            Only with this may an output be a folder, which stands for all that it holds.
        kind: What the outputs are. They then replace only a blank file, or a file of that kind.

    Raises:
        ValueError: An output is an input, holds one, is named twice, or is of another kind.
        OSError: An output cannot be written, or another command is writing it.
    """
    paths = [Path(output) for output in outputs if output is not None]
    check_outputs(paths, inputs)
    with ExitStack() as stack:
        if folder is not None:
            stack.enter_context(_folder_kept_if_used(Path(folder)))
        for path in paths:
            try:
                if path.is_dir() and folder is None:
                    raise _os_error(errno.EISDIR)
                stack.enter_context(_locked(path))
                if kind:
                    kind.check_replaceable(path)
            except OSError as error:  # The user knows the output's name, and not its lock's.
                raise OSError(error.errno, error.strerror or str(error), str(path)) from None
        yield


def check_outputs(outputs: Iterable[Output], inputs: Iterable[object] = ()) -> None:
    """Raise `ValueError` if an output is named twice, is an input, or holds an input.

    This is the part of `claim` that touches no file.
    """
    by_identity: dict[Hashable, Path] = {}
    for path in (Path(output) for output in outputs if output is not None):
        if file_identity(path) in by_identity:
            raise ValueError(f"{path} is named twice: give each output a file of its own")
        by_identity[file_identity(path)] = path
    seen: set[Path] = set()
    for source in files_among(inputs):
        for step in paths_leading_to(source, seen):
            if output := by_identity.get(file_identity(step)):
                relation = f"holds {source}, which is" if output.is_dir() else "is"
                raise ValueError(
                    f"{output} {relation} an input of this command, and would be lost: "
                    "write somewhere else"
                )


@contextmanager
def _folder_kept_if_used(folder: Path) -> Iterator[None]:
    """Make a folder and its parents, and afterwards remove those that are new and still empty."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in missing:
            with suppress(OSError):
                path.rmdir()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Check that an output can be written, and hold its lock."""
    if path.exists() and not os.access(path, os.W_OK):
        raise _os_error(errno.EACCES)
    if is_pipe_or_device(path):
        yield  # A pipe or a device keeps nothing, and its folder is not ours to write in.
        return
    check_writable(path)
    real_path = Path(os.path.realpath(path))
    with file_lock(_lock_file_of(real_path)):
        for lock_file in _overlapping_lock_files(real_path):
            with file_lock(lock_file):
                pass  # Taking the lock for a moment shows that no other command holds it.
        yield


def _lock_file_of(path: Path) -> Path:
    """Return a hidden name beside the path, where other users and machines see the lock too."""
    stem = path.name
    if len(stem) > MAX_STEM_CHARS:
        stem = f"{stem[:MAX_STEM_CHARS]}-{zlib.crc32(os.fsencode(stem)):x}"
    return path.parent / f".{stem}{_LOCK_SUFFIX}"


def _overlapping_lock_files(path: Path) -> list[Path]:
    """Return the existing lock files of the folders above a path, and of the files inside it."""
    lock_files = [lock for lock in map(_lock_file_of, path.parents) if os.path.lexists(lock)]
    if path.is_dir():
        lock_files += path.rglob(f".*{_LOCK_SUFFIX}")
    return lock_files


def _os_error(number: int) -> OSError:
    return OSError(number, os.strerror(number))
