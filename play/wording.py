"""The window's words. Each language is a folder of files in assets/."""

import os
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import PureWindowsPath

LANGUAGES = ("en", "tr")


class Message:
    """Something to say later, in whichever language is chosen by then."""

    def __init__(self, key: str, **values: object) -> None:
        self.key = key
        self.values = values


class Words:
    def __init__(self, language: str) -> None:
        self.language = language
        self.lines: dict[str, str] = {}
        for part in ("table", "pages"):
            source = files("play") / "assets" / language / f"{part}.toml"
            self.lines |= tomllib.loads(source.read_text(encoding="utf-8"))

    def __call__(self, key: str, **values: object) -> str:
        return self.lines[key].format(**values)

    def say(self, message: Message) -> str:
        return self(message.key, **message.values)

    def tile(self, tile: str, okey: str) -> str:
        if tile in (okey, "J"):
            return self("tile_okey" if tile == okey else "tile_joker")
        return f"{self('colour_' + tile[0])} {tile[1:]}"

    def agent(self, spec: str) -> str:
        """A level's name, or the telling end of a weights file's or a `module:attribute`."""
        if level := self.lines.get(f"level_{spec.removesuffix(' (practice)')}"):
            return level
        name = PureWindowsPath(spec).name.removesuffix(".safetensors")  # It knows both slashes.
        return name if len(name) <= 14 else f"…{name[-13:]}"


def system_language(preferred: Iterable[str] = ()) -> str:
    """POSIX's variables decide; `preferred` is what Windows and macOS report."""
    variables = (os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    first = next(filter(None, (*variables, *preferred)), "")
    return "tr" if first[:2] == "tr" and not first[2:3].isalpha() else "en"
