"""Checks the files that a run will write, before it starts and without touching them."""

import errno
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from okey_env.files import PathLike


def check_outputs(outputs: Iterable[PathLike | None], specs: Iterable[object]) -> None:
    """Each must be writable, and none may be another or the weights file of one of the specs."""
    named = (spec for spec in specs if isinstance(spec, str | os.PathLike))
    taken = {os.path.realpath(spec) for spec in named if os.path.isfile(spec)}  # noqa: PTH113
    for output in outputs:
        if output is None:
            continue
        try:
            _check_writable(Path(output))
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(output)) from None
        if os.path.realpath(output) in taken:
            raise ValueError(f"{output} is named twice: give each output a file of its own")
        taken.add(os.path.realpath(output))


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    if path.is_file() or not path.exists():  # A pipe or a device needs nothing of its folder.
        tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent).close()
