"""A command's standard output and error."""

import io
import os
import sys


def prepare_streams() -> None:
    """Let a command print any letter. One that the encoding lacks is written as an escape."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives redirected output a code page, which lacks most of the world's letters.
            widen = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if widen else None, errors="backslashreplace")
