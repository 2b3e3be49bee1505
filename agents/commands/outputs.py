"""No command destroys an input or a file of another kind, and no two write one output."""

import errno
import os
import zlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from agents.commands.inputs import files_among, identity, route
from agents.commands.kinds import FileKind
from okey_env.files.locks import holding
from okey_env.files.writing import check_writable

Output = str | os.PathLike[str] | None

_LOCK_SUFFIX = ".okey-lock"
_LONGEST_STEM = 50  # Characters, of up to four bytes each. A file's name may have 255 bytes.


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
        kind: What the outputs are. They then replace only an empty file, or one of that kind.

    Raises:
        ValueError: An output is an input, holds one, is named twice, or is of another kind.
        OSError: An output cannot be written, or another command is writing it.
    """
    paths = [Path(output) for output in outputs if output is not None]
    check_outputs(paths, inputs)
    with ExitStack() as stack:
        if folder is not None:
            stack.enter_context(_made(Path(folder)))
        for path in paths:
            try:
                stack.enter_context(_locked(path, may_be_folder=folder is not None))
                if kind:
                    kind.check_replaceable(path)
            except OSError as error:
                raise OSError(error.errno, error.strerror or str(error), str(path)) from None
        yield


def check_outputs(outputs: Iterable[Output], inputs: Iterable[object] = ()) -> None:
    """The part of `claim` that touches nothing: no output may be another, or an input."""
    named: dict[Hashable, Path] = {}
    for path in (Path(output) for output in outputs if output is not None):
        if identity(path) in named:
            raise ValueError(f"{path} is named twice: give each output a file of its own")
        named[identity(path)] = path
    seen: set[Path] = set()
    for source in files_among(inputs):
        for step in route(source, seen):
            if output := named.get(identity(step)):
                relation = f"holds {source}, which is" if output.is_dir() else "is"
                raise ValueError(
                    f"{output} {relation} an input of this command, and would be lost: "
                    "write somewhere else"
                )


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in missing:
            with suppress(OSError):
                path.rmdir()


@contextmanager
def _locked(path: Path, may_be_folder: bool) -> Iterator[None]:
    if path.is_dir() and not may_be_folder:
        raise _failure(errno.EISDIR)
    if path.exists() and not os.access(path, os.W_OK):
        raise _failure(errno.EACCES)
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield  # A pipe or a device keeps nothing, and its folder is not ours to write in.
        return
    real = Path(os.path.realpath(path))
    check_writable(path)
    with holding(_lock_beside(real)):
        for other in _locks_around(real):
            with holding(other):
                pass
        yield


def _lock_beside(path: Path) -> Path:
    """Not in a folder of ours, where another user or another machine would not see it."""
    stem = path.name
    if len(stem) > _LONGEST_STEM:
        stem = f"{stem[:_LONGEST_STEM]}-{zlib.crc32(os.fsencode(stem)):x}"
    return path.parent / f".{stem}{_LOCK_SUFFIX}"


def _locks_around(path: Path) -> Sequence[Path]:
    """Those of the folders that hold this path, and of the files that it holds."""
    above = [lock for lock in map(_lock_beside, path.parents) if os.path.lexists(lock)]
    return [*above, *path.rglob(f".*{_LOCK_SUFFIX}")] if path.is_dir() else above


def _failure(number: int) -> OSError:
    return OSError(number, os.strerror(number))
