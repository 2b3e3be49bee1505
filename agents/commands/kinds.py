"""The kinds of file that commands write, each known by how it starts."""

import re
from pathlib import Path
from typing import NamedTuple

_HEAD_BYTES = 16_384
_BLANK = rb"[\s\xef\xbb\xbf\xfe\xff]*"  # With any byte-order mark.


class FileKind(NamedTuple):
    name: str
    start: bytes  # A regular expression.

    def check_replaceable(self, path: Path) -> None:
        """So a slip of the hand cannot cost a bot's source or its weights, wherever they lie."""
        if not path.is_file():
            return
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        text = head.replace(b"\0", b"")  # So UTF-16 and UTF-32 read as ASCII.
        is_blank = not head or (text and re.fullmatch(_BLANK, text))
        if not is_blank and not re.match(_BLANK + self.start, text, re.DOTALL):
            raise ValueError(
                f"{path} is not {self.name}, and would be lost: write somewhere else, or delete it"
            )


def _json(format_name: bytes) -> bytes:
    return rb'\[?\s*\{.*"format"\s*:\s*"%s"' % format_name


RECORDS = FileKind("a file of records", _json(b"okey-hand"))
RESULTS_JSON = FileKind("a benchmark's JSON", _json(b"okey-benchmark"))
RESULTS_CSV = FileKind("a benchmark's CSV", rb'"?challenger"?[,;\t]"?field\b')
PICTURE = FileKind("a PNG, SVG or PDF picture", rb"(\x89PNG|%PDF|<svg|<\?xml.*<svg)")
