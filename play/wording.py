"""The window's words. Each language is a folder of files in assets/."""

import os
from collections.abc import Iterable
from pathlib import PureWindowsPath

from agents import words
from okey_env.rules.variant import HOUSE_RULES, Variant
from okey_env.words import LANGUAGES, Message

__all__ = ["LANGUAGES", "Message", "Words", "signed", "system_language"]


class Words(words.Words):
    """The coach's lines, and the window's laid over them."""

    catalogs = (
        *words.Words.catalogs,
        "play:assets/{language}/table.toml",
        "play:assets/{language}/pages.toml",
        "play:assets/{language}/start.toml",
        "play:assets/{language}/lessons.toml",
    )

    def agent(self, spec: str) -> str:
        """A level's name, or the telling end of a weights file's or a `module:attribute`."""
        if level := self.lines.get(f"level_{spec.removesuffix(' (practice)')}"):
            return level
        name = PureWindowsPath(spec).name  # It knows both slashes.
        name = name.removesuffix(".safetensors").removesuffix(".onnx")
        return name if len(name) <= 14 else f"…{name[-13:]}"

    def choice(self, rule: str, value: object) -> str:
        """A house rule's value, by its own line if it has one."""
        key = ("off", "on")[value] if isinstance(value, bool) else f"rule_{rule}_{value}"
        return self.lines.get(key, str(value))

    def house_rule(self, rule: str, value: object) -> str:
        return self("rule_is", rule=self(f"rule_{rule}"), value=self.choice(rule, value))

    def options(self, variant: Variant, prefix: str = "") -> list[str]:
        """A variant's options in a word each, and one for all its house rules."""
        names = [name for name in variant.options if name not in HOUSE_RULES]
        return [self(prefix + name) for name in names + ["house_rules"] * bool(variant.house_rules)]


def signed(number: int, plus: bool = False) -> str:
    return format(number, "+" * (plus and number != 0)).replace("-", "−")


def system_language(preferred: Iterable[str] = ()) -> str:
    """POSIX's variables decide; `preferred` is what Windows and macOS report."""
    variables = (os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    first = next(filter(None, (*variables, *preferred)), "")
    return "tr" if first[:2] == "tr" and not first[2:3].isalpha() else "en"
