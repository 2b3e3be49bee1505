"""Text from a shell in any encoding, and commands for the user to paste into one."""

import io
import shlex
import subprocess
import sys

# Besides Unicode's, these are the Turkish code pages of Notepad and of cmd.exe.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1254", "cp857")
_MAX_BYTES_PER_CHAR = 4


def read_piped(longest: int) -> str:
    """Return standard input as text, cut off somewhere past `longest` for the caller to refuse."""
    if sys.stdin is None:
        return ""
    if not isinstance(sys.stdin, io.TextIOWrapper) or sys.stdin.isatty():
        return sys.stdin.read(longest + 1)
    # There is room for a byte-order mark, and for one character too many.
    return decoded(sys.stdin.buffer.read(_MAX_BYTES_PER_CHAR * (longest + 2)))


def decoded(content: bytes) -> str:
    """Return bytes as text, in whichever encoding a Turkish computer saved them."""
    import chardet  # Few commands need it.

    found = chardet.detect(content, include_encodings=_ENCODINGS, no_match_encoding="cp1254")
    return content.decode(found["encoding"] or "utf-8", errors="replace")


def shell_quote(*words: object) -> str:
    """Return a command, or a part of one, as this system's shell takes it."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([str(word) for word in words])


def install_command(extra: str) -> str:
    """Return the command that adds an extra to the running Python, from Okey's folder."""
    return f'{shell_quote(sys.executable)} -m pip install -e ".[{extra}]"'
