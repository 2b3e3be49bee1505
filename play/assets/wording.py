"""`Words` says the window's lines. Each language is a folder of TOML files beside this module."""

import os
from collections.abc import Iterable
from pathlib import PureWindowsPath

from agents import words
from okey_env.engine.rules.variant import HOUSE_RULES, Variant

_MAX_AGENT_LABEL_CHARS = 14
_LANGUAGE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # The first that is set counts.


class Words(words.Words):
    """The coach's lines and the window's. Where both have a key, the window's line is used."""

    catalogs = (
        *words.Words.catalogs,
        "play:assets/{language}/table.toml",
        "play:assets/{language}/pages.toml",
        "play:assets/{language}/start.toml",
        "play:assets/{language}/lessons.toml",
        "play:assets/{language}/talk.toml",
    )

    def agent_label(self, spec: str) -> str:
        """Return a level's name, or the end of a weights file's name or of a `module:attribute`."""
        if level := self.lines.get(f"level_{spec.removesuffix(' (practice)')}"):
            return level
        name = PureWindowsPath(spec).name  # A Windows path is split at both kinds of slash.
        name = name.removesuffix(".safetensors").removesuffix(".onnx")
        if len(name) <= _MAX_AGENT_LABEL_CHARS:
            return name
        return "…" + name[-(_MAX_AGENT_LABEL_CHARS - 1) :]

    def rule_value(self, rule: str, value: object) -> str:
        """Return the words for a house rule's value. A value without a line is shown as it is."""
        if isinstance(value, bool):
            return self("on" if value else "off")
        return self.lines.get(f"rule_{rule}_{value}", str(value))

    def house_rule(self, rule: str, value: object) -> str:
        """Return a house rule with its value, such as "Opening: 81"."""
        return self("rule_is", rule=self(f"rule_{rule}"), value=self.rule_value(rule, value))

    def option_labels(self, variant: Variant, key_prefix: str = "") -> list[str]:
        """Return a label for each of a variant's options, and one for all of its house rules."""
        names = [name for name in variant.options if name not in HOUSE_RULES]
        if variant.house_rules:
            names.append("house_rules")
        return [self(key_prefix + name) for name in names]


def signed(number: int, plus: bool = False) -> str:
    """Return a number with a true minus sign, and with `plus` also a sign if it is positive."""
    if number < 0:
        return f"−{-number}"
    return f"+{number}" if plus and number > 0 else str(number)


def system_language(preferred: Iterable[str] = ()) -> str:
    """Return "tr" if the user's first language is Turkish, and otherwise "en".

    POSIX's variables decide. Without them, `preferred` does, which Windows and macOS report.
    """
    candidates = [*(os.environ.get(name, "") for name in _LANGUAGE_VARIABLES), *preferred]
    locale = next((candidate for candidate in candidates if candidate), "")
    # A third letter makes it another language, such as "trv".
    is_turkish = locale.startswith("tr") and not locale[2:3].isalpha()
    return "tr" if is_turkish else "en"
