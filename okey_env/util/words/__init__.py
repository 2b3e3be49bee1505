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
    """A catalog's key and the values for its blanks, to be said later in any language."""

    def __init__(self, key: str, **values: object) -> None:
        self.key = key
        self.values = values


class Words:
    """The lines of one language, by key."""

    # Each is "package:path". Where two catalogs have the same key, the later catalog wins.
    catalogs: ClassVar[tuple[str, ...]] = ("okey_env:util/words/{language}.toml",)

    def __init__(self, language: str) -> None:
        if language not in LANGUAGES:
            raise ValueError(f"the language must be 'en' or 'tr', not {language!r:.60}")
        self.language = language
        self.lines = _load_lines(self.catalogs, language)

    def __call__(self, key: str, **values: object) -> str:
        """Return a line with its blanks filled. A `Message` or `Refusal` in one is translated."""
        translated = {name: self._translated(value) for name, value in values.items()}
        return self.lines[key].format(**translated)

    def say(self, message: Message | str) -> str:
        """Return a message in this language. Plain text is returned as it is."""
        return message if isinstance(message, str) else self(message.key, **message.values)

    def counted(self, key: str, count: int) -> str:
        """Return a line about a count, or its form for that very count, such as `helping_1`."""
        special_key = f"{key}_{count}"
        return self(special_key if special_key in self.lines else key, count=count)

    def _translated(self, value: object) -> object:
        if isinstance(value, Message):
            return self.say(value)
        if hasattr(value, "worded"):  # A `Refusal`, whose module imports this one.
            return value.worded(self.language)
        return value


@cache
def _load_lines(catalogs: tuple[str, ...], language: str) -> dict[str, str]:
    lines: dict[str, str] = {}
    for catalog in catalogs:
        package, path = catalog.format(language=language).split(":")
        lines |= tomllib.loads(files(package).joinpath(path).read_text(encoding="utf-8"))
    return lines
