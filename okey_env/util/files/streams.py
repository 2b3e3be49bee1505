"""A command's standard output and error, which may lack some letters or lose their reader."""

import errno
import io
import os
import sys
from typing import IO, Any, TextIO, cast

# A write fails with one of these once its pipe or terminal is closed. Windows gives EINVAL.
_CLOSED_ERRNOS = (errno.EPIPE, errno.EIO, errno.EINVAL)


def prepare_streams() -> None:
    """Let a command print any letter. A letter that the encoding lacks is written as an escape."""
    # Windows gives redirected output a code page, which lacks most of the world's letters.
    use_utf8 = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if use_utf8 else None, errors="backslashreplace")


def reader_has_left(error: OSError) -> bool:
    """Return whether a write failed because its pipe or terminal was closed."""
    return error.errno in _CLOSED_ERRNOS


def discard_output(stream: IO[str]) -> None:
    """Send a failed stream to the null device, or Python would fail again to flush it at exit."""
    with open(os.devnull, "wb") as null_device:  # noqa: PTH123
        os.dup2(null_device.fileno(), stream.fileno())


def outliving_reader(stream: TextIO) -> TextIO:
    """Return a stand-in for a stream, which drops its text once the pipe or terminal is closed.

    A line of progress that nobody can read any more must not end the work that it reports on.
    """
    # A program that was started without a console has None for its streams.
    return stream and cast(TextIO, _StreamOutlivingReader(stream))


class _StreamOutlivingReader:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            if not reader_has_left(error):
                raise
            discard_output(self._stream)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
