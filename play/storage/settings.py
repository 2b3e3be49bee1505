"""What the player has chosen, and its stored form."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from okey_env.errors import brief
from okey_env.files import FormatError, versioned
from play.wording import LANGUAGES

SETTINGS_FILE = "settings.json"
LEVELS = ("random", "easy", "normal", "hard", "expert")
SECONDS_PER_MOVE = {"slow": 1.1, "normal": 0.62, "fast": 0.3}
STARTING_SCORES = range(1, 100)


@dataclass(frozen=True)
class Settings:
    opponents: tuple[str, ...] = ("normal", "normal", "normal")
    speed: str = "normal"
    language: str | None = None  # None follows the system.
    sound: bool = True
    full_screen: bool = False
    meld_marks: bool = True
    browse_piles: bool = True
    shapes: bool = False
    starting_score: int = 20
    show_indicator: bool = True
    coloured_okey: bool = False

    def to_data(self) -> dict[str, Any]:
        stored = asdict(self) | {"opponents": list(self.opponents)}
        return {"format": "okey-settings", "version": 1, **stored}

    @classmethod
    def from_data(cls, data: object) -> "Settings":
        """A setting that is left out keeps its default."""
        stored = versioned(data, "okey-settings")
        chosen = {name: stored[name] for name in asdict(cls()) if name in stored}
        for name, value in chosen.items():
            if name == "opponents":
                valid = isinstance(value, list) and len(value) == 3
                valid = valid and all(level in LEVELS for level in value)
            else:
                choices = _CHOICES.get(name, _SWITCH)
                valid = any(type(value) is type(choice) and value == choice for choice in choices)
            if not valid:
                raise FormatError(f'"{name}" must be {_wanted(name)}, not {brief(value)}')
        chosen["opponents"] = tuple(chosen.get("opponents", cls.opponents))
        return cls(**chosen)


_SWITCH = (True, False)
_CHOICES: dict[str, Sequence[object]] = {
    "speed": tuple(SECONDS_PER_MOVE),
    "language": (None, *LANGUAGES),
    "starting_score": STARTING_SCORES,
}


def _wanted(name: str) -> str:
    if name == "opponents":
        return f"a list of three from {', '.join(LEVELS)}"
    if name == "starting_score":
        return f"a whole number from {STARTING_SCORES[0]} to {STARTING_SCORES[-1]}"
    return " or ".join(map(json.dumps, _CHOICES.get(name, _SWITCH)))
