"""The one store of words, for the coach and the window. Each language is a file of lines.

It imports nothing heavy, so the window can speak before the engine has loaded.
"""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

LANGUAGES = ("en", "tr")
_MOST_LISTED = 5


class Message:
    """Something to say later, in whichever language is chosen by then."""

    def __init__(self, key: str, **values: object) -> None:
        self.key = key
        self.values = values


class Words:
    """One language's lines: those beside this module, and over them those of another folder."""

    def __init__(self, language: str, folder: Traversable | None = None) -> None:
        if language not in LANGUAGES:
            raise ValueError(f"the language must be 'en' or 'tr', not {language!r:.60}")
        self.language = language
        self.lines = _own_lines(language) | (_read(folder, language) if folder else {})

    def __call__(self, key: str, **values: object) -> str:
        return self.lines[key].format(**values)

    def say(self, message: Message) -> str:
        return self(message.key, **message.values)

    def counted(self, key: str, count: int) -> str:
        """A line about a count. One whose key ends in that count, as `helping_1`, comes first."""
        return self(f"{key}_{count}" if f"{key}_{count}" in self.lines else key, count=count)

    def tile(self, tile: str, okey: str = "") -> str:
        """A tile's name, in a hand whose wild tile has the face `okey`."""
        if tile in (okey, "J"):
            return self("tile_okey" if tile == okey else "tile_joker")
        return f"{self('colour_' + tile[0])} {tile[1:]}"

    def as_object(self, tile: str, okey: str = "") -> str:
        """A tile as the object of "throw" or "take"."""
        if tile in (okey, "J"):
            return self("object_okey" if tile == okey else "object_joker")
        return self.tile(tile) + self.lines.get(f"object_{tile[1:]}", "")

    def listed(self, names: Sequence[str], any_one: bool = False) -> str:
        """Names joined by "and", or by "or". A long list is cut short."""
        if len(names) > _MOST_LISTED:
            rest = len(names) - _MOST_LISTED + 1
            last = self("list_others" if any_one else "list_more", count=rest)
            names = [*names[: _MOST_LISTED - 1], last]
        if len(names) < 2:
            return "".join(names)
        first = ", ".join(names[:-1])
        return self("list_or" if any_one else "list_and", first=first, last=names[-1])


def _read(folder: Traversable, language: str) -> dict[str, str]:
    return tomllib.loads((folder / f"{language}.toml").read_text(encoding="utf-8"))


@cache
def _own_lines(language: str) -> dict[str, str]:
    return _read(files(__name__), language)
