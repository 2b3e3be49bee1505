"""Reads JSON as editors and tools leave it, one value at a time, and names the line of a fault.

The standard library parses each value, and this module finds where the next one starts. No library
does that for us: jsonlines wants a value on each line, and ijson gives no line numbers, takes only
UTF-8 and has no limit on a value's size.
"""

import io
import json
import os
import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NoReturn

from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError
from okey_env.util.files.writing import PathLike
from okey_env.util.words import Message

MAX_JSON_CHARS = 1_000_000  # In one value.

# Joining two files leaves a byte-order mark between them, and Windows' `copy` adds a Ctrl-Z.
_BLANKS = string.whitespace + "\xa0\ufeff\x1a"
_UNDECODABLE = "\ufffd"
_CUT_WORD = re.compile(r"[\w.+-]{0,5}\s*")  # What a cut leaves of false, 1e-5 or \u015f.
_CONTEXT_CHARS = 15  # Quoted on each side of a fault.


def read_json(path: PathLike, longest: int = MAX_JSON_CHARS) -> Any:
    """Return the one JSON value in a file. Raises `FormatError` or `OSError`."""
    with _open_reader(path, longest) as reader:
        if reader.at_end():
            raise located(path, 1, Message("file_empty"))
        _, value = reader.next_value()
        if not reader.at_end():
            raise located(path, reader.line, Message("file_more"))
    return value


def read_json_lines(path: PathLike, longest: int = MAX_JSON_CHARS) -> Iterator[tuple[int, Any]]:
    """Yield each JSON value after its first line's number. They may be indented, or in one list."""
    with _open_reader(path, longest) as reader:
        if reader.skip("["):
            while not reader.skip("]"):
                yield reader.next_value()
                reader.skip(",")
        while not reader.at_end():
            yield reader.next_value()


def located(path: PathLike, line: int, cause: Message | str) -> FormatError:
    """Return an error that names the file and the line before its cause."""
    in_file = Message("file_line", line=line, cause=cause)
    return FormatError(Message("file_located", path=os.fspath(path), cause=in_file))


@contextmanager
def _open_reader(path: PathLike, longest: int) -> Iterator["_Reader"]:
    with Path(path).open("rb") as file:
        encoding = json.detect_encoding(file.peek())
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
            yield _Reader(path, text, longest)


class _Reader:
    """Reads a file ahead by just enough to hold a value of the longest size allowed."""

    def __init__(self, path: PathLike, file: IO[str], longest: int) -> None:
        self._path = path
        self._file = file
        self._longest = longest
        self._text = ""  # Read from the file, and not yet parsed.
        self.line = 1  # The line on which that text starts.
        self._advance(0)

    def at_end(self) -> bool:
        """Skip any blanks, and return whether the file ends there."""
        while self._text and self._text[0] in _BLANKS:
            self._advance(len(self._text) - len(self._text.lstrip(_BLANKS)))
        return not self._text

    def skip(self, mark: str) -> bool:
        """Skip a bracket or a comma if it comes next, and return whether it did."""
        if self.at_end() or not self._text.startswith(mark):
            return False
        self._advance(len(mark))
        return True

    def next_value(self) -> tuple[int, Any]:
        """Return the line on which the next value starts, and the value."""
        self.at_end()
        line = self.line
        try:
            value, length = _DECODER.raw_decode(self._text)
        except json.JSONDecodeError as error:
            raise located(self._path, line, self._syntax_fault(error)) from None
        except FormatError as error:
            raise located(self._path, line, error.message) from None
        except RecursionError:
            raise located(self._path, line, Message("file_too_deep")) from None
        except ValueError:
            raise located(self._path, line, Message("file_digits")) from None
        if fault := self._text_fault(length):
            raise located(self._path, line, fault)
        self._advance(length)
        return line, value

    def _advance(self, length: int) -> None:
        self.line += self._text.count("\n", 0, length)
        self._text = self._text[length:]
        if len(self._text) <= self._longest:
            self._text += self._file.read(self._longest + 1)

    def _text_fault(self, length: int) -> Message | None:
        """Return what is wrong with the next `length` characters as a value's text, if anything."""
        if length > self._longest:
            return Message("file_too_long", limit=self._longest)
        if _UNDECODABLE in self._text[:length]:
            return Message("file_encoding")
        return None

    def _syntax_fault(self, error: json.JSONDecodeError) -> Message:
        """Return the cause of a parser's error, which may be only that the text ran out."""
        in_string = error.msg.startswith("Unterminated")
        in_last_word = error.pos > 0 and _CUT_WORD.fullmatch(self._text, error.pos)
        if in_string or in_last_word or not self._text:
            return self._text_fault(len(self._text)) or Message("file_cut_short")
        near = self._text[max(0, error.pos - _CONTEXT_CHARS) : error.pos + _CONTEXT_CHARS]
        return self._text_fault(error.pos + 1) or Message(
            "file_invalid",
            line=self.line + error.lineno - 1,
            near=short_repr(near),
            cause=error.msg.removesuffix(" at").lower(),
        )


def _object_without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build an object. The parser by itself would silently keep the last member of a name."""
    data = {}
    for name, value in members:
        if name in data:
            raise FormatError(Message("file_twice", name=short_repr(name)))
        data[name] = value
    return data


def _refuse_constant(name: str) -> NoReturn:
    """Refuse NaN and Infinity, which Python's parser takes although JSON has neither."""
    raise FormatError(Message("file_constant", name=name))


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object_without_repeats, parse_constant=_refuse_constant
)
