"""The window's words. Each language is a folder of files in assets/."""

import os
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import PureWindowsPath

from agents import words
from agents.words import LANGUAGES, Message
from okey_env.errors import Refusal

__all__ = ["LANGUAGES", "Message", "Words", "system_language"]


class Words(words.Words):
    """The coach's lines, and the window's laid over them."""

    def __init__(self, language: str) -> None:
        super().__init__(language)
        for part in ("table", "pages"):
            source = files("play") / "assets" / language / f"{part}.toml"
            self.lines |= tomllib.loads(source.read_text(encoding="utf-8"))

    def say(self, message: Message) -> str:
        """A refusal among the values speaks this language too."""
        values = {
            name: value.worded(self.language) if isinstance(value, Refusal) else value
            for name, value in message.values.items()
        }
        return self(message.key, **values)

    def agent(self, spec: str) -> str:
        """A level's name, or the telling end of a weights file's or a `module:attribute`."""
        if level := self.lines.get(f"level_{spec.removesuffix(' (practice)')}"):
            return level
        name = PureWindowsPath(spec).name  # It knows both slashes.
        name = name.removesuffix(".safetensors").removesuffix(".onnx")
        return name if len(name) <= 14 else f"…{name[-13:]}"


def system_language(preferred: Iterable[str] = ()) -> str:
    """POSIX's variables decide; `preferred` is what Windows and macOS report."""
    variables = (os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    first = next(filter(None, (*variables, *preferred)), "")
    return "tr" if first[:2] == "tr" and not first[2:3].isalpha() else "en"
