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

from okey_env.errors import Refusal, brief
from okey_env.files.formats import FormatError
from okey_env.files.writing import PathLike

LONGEST_JSON = 1_000_000  # Characters in one value.
DEEPEST_JSON = 16

_BLANK = re.compile(r"[\s\ufeff\x1a]*")  # Joining two files leaves a BOM in the middle.
_LAST_WORD = re.compile(r"[\w.+-]{0,5}\s*")  # What a cut leaves of false, 1e-5 or \u015f.
_UNDECODABLE = "\ufffd"
_TOO_DEEP = (
    f"the JSON is nested more than {DEEPEST_JSON} deep",
    f"JSON, {DEEPEST_JSON} kattan fazla iç içe",
)


def read_json(path: PathLike, longest: int = LONGEST_JSON) -> Any:
    """The one JSON value in a file. Raises `FormatError` or `OSError`."""
    # Closed before any error leaves: Windows cannot set a damaged file aside while it is open.
    with closing(_values(path, longest, unwrap=False)) as values:
        first, second = next(values, None), next(values, None)
    if first is None:
        raise located(path, 1, Refusal("the file is empty", "dosya boş"))
    if second is not None:
        cause = Refusal("more follows the end of the JSON", "JSON bittikten sonra da yazı var")
        raise located(path, second[0], cause)
    return first[1]


def read_json_lines(path: PathLike, longest: int = LONGEST_JSON) -> Iterator[tuple[int, Any]]:
    """Stream each JSON value with its first line. They may be pretty-printed, or in one list."""
    return _values(path, longest, unwrap=True)


def located(path: PathLike, line: int, cause: object) -> FormatError:
    name, turkish = os.fspath(path), cause.worded("tr") if isinstance(cause, Refusal) else cause
    return FormatError(f"{name}, line {line}: {cause}", f"{name}, {line}. satır: {turkish}")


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
            self._refuse(*_TOO_DEEP)
        except FormatError as error:
            self._refuse(str(error), error.worded("tr"))
        except ValueError:
            self._refuse("a number has too many digits", "bir sayının basamakları çok fazla")
        self._check_span(end)
        if _is_too_deep(value):
            self._refuse(*_TOO_DEEP)
        self._advance(end)
        return line, value

    def _check_span(self, end: int) -> None:
        if end - self._at > self._longest:
            self._refuse(
                f"the JSON is longer than the limit of {self._longest:,} characters",
                f"JSON, {self._longest} karakter sınırını aşıyor",
            )
        if self._text.find(_UNDECODABLE, self._at, end) >= 0:
            self._refuse(
                "the text is damaged, or was not saved as UTF-8",
                "metin bozuk ya da UTF-8 olarak kaydedilmemiş",
            )

    def _explain(self, error: json.JSONDecodeError) -> NoReturn:
        unclosed = error.msg.startswith("Unterminated")
        self._check_span(len(self._text) if unclosed else error.pos + 1)
        begun = error.pos > self._at or error.pos == len(self._text)
        if unclosed or (begun and _LAST_WORD.fullmatch(self._text, error.pos)):
            self._refuse(
                "the file ends in the middle of the JSON: it was cut short", "dosya yarıda kesilmiş"
            )
        line = self._line + self._text.count("\n", self._at, error.pos)
        cause = error.msg.removesuffix(" at").lower()
        if self._text[error.pos] == "\n":
            cause = "the line is cut short inside a string"
        place = "" if line == self._line else f" at line {line}"
        near = brief(self._text[max(self._at, error.pos - 15) : error.pos + 15])
        self._refuse(
            f"not valid JSON{place}, near {near}: {cause}",
            f"JSON, {line}. satırda {near} yakınında bozuk",
        )

    def _refuse(self, cause: str, turkish: str) -> NoReturn:
        raise located(self._path, self._line, Refusal(cause, turkish)) from None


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
        raise FormatError(
            f"{brief(name)} appears twice in one object",
            f"{brief(name)} bir nesnede iki kez geçiyor",
        )
    return data


def _no_constant(name: str) -> NoReturn:
    raise FormatError(f"{name} is not a JSON number", f"{name} bir JSON sayısı değil")


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_constant=_no_constant)
