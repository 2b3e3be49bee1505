"""Translation: code makes a `Message`, and `Words` says it from a TOML catalog of one language.

The packages above subclass `Words` to add catalogs of their own. It imports nothing heavy, so the
window can speak before the engine has loaded.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import ClassVar

LANGUAGES = ("en", "tr")


class Message:
    """Something to say later, in whichever language is chosen by then."""

    def __init__(self, key: str, **values: object) -> None:
        self.key = key
        self.values = values


class Words:
    """One language's lines. Where two catalogs have the same key, the later one's holds."""

    catalogs: ClassVar[tuple[str, ...]] = ("okey_env:words/{language}.toml",)

    def __init__(self, language: str) -> None:
        if language not in LANGUAGES:
            raise ValueError(f"the language must be 'en' or 'tr', not {language!r:.60}")
        self.language, self.lines = language, _lines(self.catalogs, language)

    def __call__(self, key: str, **values: object) -> str:
        """A value that is a message, or an error that can be `worded`, is translated too."""
        return self.lines[key].format(**{name: self._value(v) for name, v in values.items()})

    def say(self, message: Message | str) -> str:
        """Text that is no message has only the one language."""
        return message if isinstance(message, str) else self(message.key, **message.values)

    def counted(self, key: str, count: int) -> str:
        """A line about a count. One whose key ends in that count, as `helping_1`, comes first."""
        return self(f"{key}_{count}" if f"{key}_{count}" in self.lines else key, count=count)

    def _value(self, value: object) -> object:
        if isinstance(value, Message):
            return self.say(value)
        return value.worded(self.language) if hasattr(value, "worded") else value


@cache
def _lines(catalogs: tuple[str, ...], language: str) -> dict[str, str]:
    lines: dict[str, str] = {}
    for catalog in catalogs:
        package, path = catalog.format(language=language).split(":")
        lines |= tomllib.loads(files(package).joinpath(path).read_text(encoding="utf-8"))
    return lines
