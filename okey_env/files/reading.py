"""Reads JSON as editors and tools leave it, in constant memory and within limits.

The standard library parses each value, and this finds where the next one starts. No library does
that for us: jsonlines wants a value on each line, and ijson gives no line numbers, takes only UTF-8
and has no limit on a value's size.
"""

import io
import json
import os
import re
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Any, NoReturn

from okey_env.errors import brief
from okey_env.files.formats import FormatError
from okey_env.files.writing import PathLike
from okey_env.words import Message

LONGEST_JSON = 1_000_000  # Characters in one value.
DEEPEST_JSON = 16

_BLANK = re.compile(r"[\s\ufeff\x1a]*")  # Joining two files leaves a BOM in the middle.
_LAST_WORD = re.compile(r"[\w.+-]{0,5}\s*")  # What a cut leaves of false, 1e-5 or \u015f.
_UNDECODABLE = "\ufffd"
_TOO_DEEP = Message("file_too_deep", limit=DEEPEST_JSON)


def read_json(path: PathLike, longest: int = LONGEST_JSON) -> Any:
    """The one JSON value in a file. Raises `FormatError` or `OSError`."""
    # Closed before any error leaves: Windows cannot set a damaged file aside while it is open.
    with closing(_values(path, longest, unwrap=False)) as values:
        first, second = next(values, None), next(values, None)
    if first is None:
        raise located(path, 1, Message("file_empty"))
    if second is not None:
        raise located(path, second[0], Message("file_more"))
    return first[1]


def read_json_lines(path: PathLike, longest: int = LONGEST_JSON) -> Iterator[tuple[int, Any]]:
    """Stream each JSON value with its first line. They may be pretty-printed, or in one list."""
    return _values(path, longest, unwrap=True)


def located(path: PathLike, line: int, cause: Message | str) -> FormatError:
    in_file = Message("file_line", line=line, cause=cause)
    return FormatError(Message("file_located", path=os.fspath(path), cause=in_file))


def _values(path: PathLike, longest: int, unwrap: bool) -> Generator[tuple[int, Any], None, None]:
    with Path(path).open("rb") as file:
        encoding = json.detect_encoding(file.peek(4)[:4])
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
            stream = _Stream(path, text, longest)
            if unwrap and stream.skip("["):
                while not stream.skip("]"):
                    yield stream.value()
                    stream.skip(",")
            while stream.has_more():
                yield stream.value()


class _Stream:
    """A window on a text that always holds the next value, if that is within the limit."""

    def __init__(self, path: PathLike, source: IO[str], longest: int) -> None:
        self._path, self._source, self._longest = path, source, longest
        self._text, self._at, self._line = "", 0, 1

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to
        if len(self._text) - to <= self._longest and (more := self._source.read(self._longest + 1)):
            self._text, self._at = self._text[to:] + more, 0

    def _after_blanks(self) -> int:
        blanks = _BLANK.match(self._text, self._at)
        return blanks.end() if blanks else self._at

    def has_more(self) -> bool:
        self._advance(self._at)
        while (end := self._after_blanks()) > self._at:
            self._advance(end)
        return self._at < len(self._text)

    def skip(self, mark: str) -> bool:
        found = self.has_more() and self._text[self._at] == mark
        self._at += found
        return found

    def value(self) -> tuple[int, Any]:
        self.has_more()
        start, line = self._at, self._line
        try:
            value, end = _DECODER.raw_decode(self._text, start)
        except json.JSONDecodeError as error:
            self._explain(error)
        except RecursionError:
            self._refuse(_TOO_DEEP)
        except FormatError as error:
            self._refuse(error.message)
        except ValueError:
            self._refuse(Message("file_digits"))
        self._check_span(end)
        if _is_too_deep(value):
            self._refuse(_TOO_DEEP)
        self._advance(end)
        return line, value

    def _check_span(self, end: int) -> None:
        if end - self._at > self._longest:
            self._refuse(Message("file_too_long", limit=self._longest))
        if self._text.find(_UNDECODABLE, self._at, end) >= 0:
            self._refuse(Message("file_encoding"))

    def _explain(self, error: json.JSONDecodeError) -> NoReturn:
        unclosed = error.msg.startswith("Unterminated")
        self._check_span(len(self._text) if unclosed else error.pos + 1)
        begun = error.pos > self._at or error.pos == len(self._text)
        if unclosed or (begun and _LAST_WORD.fullmatch(self._text, error.pos)):
            self._refuse(Message("file_cut_short"))
        line = self._line + self._text.count("\n", self._at, error.pos)
        cause = error.msg.removesuffix(" at").lower()
        if self._text[error.pos] == "\n":
            cause = "the line is cut short inside a string"
        near = brief(self._text[max(self._at, error.pos - 15) : error.pos + 15])
        key = "file_invalid" if line == self._line else "file_invalid_at"
        self._refuse(Message(key, line=line, near=near, cause=cause))

    def _refuse(self, cause: Message | str) -> NoReturn:
        raise located(self._path, self._line, cause) from None


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(DEEPEST_JSON + 1):
        nested = [item for item in level if isinstance(item, dict | list)]
        if not nested:
            return False
        level = [x for item in nested for x in (item.values() if isinstance(item, dict) else item)]
    return True


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(members)
    if len(data) < len(members):
        [(name, _)] = Counter(name for name, _ in members).most_common(1)
        raise FormatError(Message("file_twice", name=brief(name)))
    return data


def _no_constant(name: str) -> NoReturn:
    raise FormatError(Message("file_constant", name=name))


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_constant=_no_constant)
