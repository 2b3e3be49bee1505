"""Text to and from a shell, on any system and in any encoding."""

import io
import json
import re
import shlex
import sys
from contextlib import suppress

_PLAIN_WORD = re.compile(r"[\w./:+-]+")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`!]|\\(?:\\|\n|$)')
_TURKISH_CODE_PAGES = ("cp1254", "cp857")  # Notepad's and cmd.exe's.
# One byte is ö in cp857 and a closing quote in cp1254, but no letter follows the quote.
_SENSIBLE = re.compile("[çğıöşüÇĞİÖŞÜ‘’“–—…\xa0]|”(?![a-z])")


def read_piped(longest: int) -> str:
    """Standard input as text. It stops once past `longest` characters, for the caller to refuse."""
    if sys.stdin is None:
        return ""
    if not isinstance(sys.stdin, io.TextIOWrapper) or sys.stdin.isatty():
        return sys.stdin.read(longest + 1)
    return decoded(sys.stdin.buffer.read(4 * (longest + 2)))


def decoded(content: bytes) -> str:
    """UTF-8, 16 or 32, or else the Turkish code page in which it makes the most sense."""
    with suppress(UnicodeDecodeError):
        return content.decode(json.detect_encoding(content))
    readings = [content.decode(encoding, "replace") for encoding in _TURKISH_CODE_PAGES]
    return max(readings, key=lambda text: len(_SENSIBLE.findall(text)))


def pasteable(*words: object) -> str:
    """A command, or a part of one, as the user's shell takes it. cmd.exe has no single quotes."""
    return " ".join(_quoted(str(word)) for word in words)


def install_command(extra: str) -> str:
    """How to add an extra to the Python that is running, from Okey's folder."""
    line = pasteable(sys.executable, "-m", "pip", "install", "-e", f".[{extra}]")
    # PowerShell takes a quoted program for a string, and cmd.exe lacks its `&` to call one.
    return f"cmd /c call {line}" if sys.platform == "win32" and line.startswith('"') else line


def _quoted(word: str) -> str:
    if _PLAIN_WORD.fullmatch(word.replace("\\", "/") if sys.platform == "win32" else word):
        return word
    if sys.platform == "win32":
        # Backslashes count double before a quote. cmd.exe expands %NAME% even between quotes, but
        # knows no name with quotes in it.
        word = re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word)
        return '"' + re.sub(r"%(\w)(?=.*%)", r'%"\1"', word) + '"'
    return shlex.quote(word) if _SPECIAL_IN_DOUBLE_QUOTES.search(word) else f'"{word}"'
