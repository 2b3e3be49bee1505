"""The kinds of file that commands write, each known by how it starts."""

import re
from pathlib import Path
from typing import NamedTuple

_HEAD_BYTES = 16_384
_BLANKS = rb"[\s\xef\xbb\xbf\xfe\xff]*"  # White space, and the bytes of any byte-order mark.


class FileKind(NamedTuple):
    """A kind of file, with its name for messages and a regular expression for its first bytes."""

    name: str
    start: bytes

    def check_replaceable(self, path: Path) -> None:
        """Raise `ValueError` if the path holds a file of another kind, such as a bot's source."""
        if not is_blank(path) and not re.match(_BLANKS + self.start, _head(path), re.DOTALL):
            raise ValueError(
                f"{path} is not {self.name}, and would be lost: write somewhere else, or delete it"
            )


def is_blank(path: Path) -> bool:
    """Return whether writing over a path would lose nothing: it is no file, or only white space."""
    if not path.is_file() or path.stat().st_size == 0:
        return True
    if path.stat().st_size > _HEAD_BYTES:
        return False
    head = _head(path)
    return bool(head and re.fullmatch(_BLANKS, head))


def _head(path: Path) -> bytes:
    """Return a file's first bytes without their zeros, so that UTF-16 and UTF-32 read as ASCII."""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).replace(b"\0", b"")


def _json_start(format_name: bytes) -> bytes:
    """Return the pattern of a JSON object, or a list of them, that is of this format alone."""
    member = rb'"format"\s*:\s*"'
    # A match or a save holds records too, but is more than a file of records.
    no_other_format = rb"(?!.*%s(?!%s\"))" % (member, format_name)
    return rb'%s\[?\s*\{.*%s%s"' % (no_other_format, member, format_name)


RECORDS = FileKind("a file of records", _json_start(b"okey-hand"))
RESULTS_JSON = FileKind("a benchmark's JSON", _json_start(b"okey-benchmark"))
RESULTS_CSV = FileKind("a benchmark's CSV", rb'"?challenger"?[,;\t]"?field\b')
PICTURE = FileKind("a PNG, SVG or PDF picture", rb"(\x89PNG|%PDF|<svg|<\?xml.*<svg)")
