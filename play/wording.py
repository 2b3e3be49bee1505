"""The window's words. Each language is a folder of files in assets/."""

import os
from collections.abc import Iterable
from pathlib import PureWindowsPath

from agents import words
from okey_env.words import LANGUAGES, Message

__all__ = ["LANGUAGES", "Message", "Words", "system_language"]


class Words(words.Words):
    """The coach's lines, and the window's laid over them."""

    catalogs = (
        *words.Words.catalogs,
        "play:assets/{language}/table.toml",
        "play:assets/{language}/pages.toml",
    )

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
