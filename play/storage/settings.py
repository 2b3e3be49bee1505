"""What the player has chosen, and its stored form."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from okey_env import files
from okey_env.errors import brief
from okey_env.files import FormatError, versioned
from okey_env.rules.variant import GAME_NAMES, HOUSE_RULES, OPTIONS, Variant, options_of
from play.paint.theme import TABLES
from play.wording import LANGUAGES

SETTINGS_FILE = "settings.json"
LEVELS = ("random", "easy", "normal", "hard", "expert")
MIXED = ("normal", "expert", "hard")  # Rule-based and trained. A partner sits in the middle.
SECONDS_PER_MOVE = {"slow": 1.1, "normal": 0.62, "fast": 0.3}
STARTING_SCORES = range(1, 100)
HANDS = range(1, 12)
PORTRAITS = ("student", "uncle", "auntie", "captain", "singer", "teacher", "doctor", "cat", "robot")
LONGEST_NAME = 12
LENGTHS = {"starting_score": STARTING_SCORES, "hands": HANDS}
_SWITCHES = {name: option for name, option in OPTIONS.items() if name not in HOUSE_RULES}


@dataclass(frozen=True)
class Settings:
    opponents: tuple[str, ...] = MIXED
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
    game: str = Variant.game  # The one played last, to which the next start returns.
    options: Mapping[str, Any] = field(default_factory=dict)  # Of any game, if not the default.
    hands: int = 5
    confirm: bool = True
    assisted: bool = True
    lessons_offered: tuple[str, ...] = ()  # By game.
    table: str = "coffeehouse"
    names: tuple[str, ...] = ("",) * 4  # By chair. An empty one follows the portrait.
    portraits: tuple[str, ...] = PORTRAITS[:4]

    def variant(self, game_name: str) -> Variant:
        own = options_of(game_name)
        return Variant.of(game_name, **{k: v for k, v in self.options.items() if k in own})

    def to_data(self) -> dict[str, Any]:
        stored = {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}
        options: dict[str, Any] = dict(stored.pop("options"))
        stored |= {name: options.pop(name, option.default) for name, option in _SWITCHES.items()}
        # Version 1's readers would overlook the house rules.
        stored |= {"house_rules": options} if options else {}
        return {"format": "okey-settings", "version": 2 if options else 1, **stored}

    @classmethod
    def from_data(cls, data: object) -> "Settings":
        """A setting that is left out keeps its default."""
        stored = versioned(data, "okey-settings", 2)
        chosen: dict[str, Any] = {}
        for name in stored.keys() & {*asdict(cls()), *_SWITCHES} - {"options"}:
            chosen[name] = _checked(name, stored[name], _ALLOWED.get(name, _SWITCH))
        options = {name: chosen.pop(name) for name in _SWITCHES if name in chosen}
        for name, value in (files.field(stored, "house_rules", dict, optional=True) or {}).items():
            rule = HOUSE_RULES[_checked("house_rules", name, _one_of(tuple(HOUSE_RULES)))]
            options[name] = _checked(name, value, _one_of(rule.values))
        return cls(options=changed_options(options), **chosen)


def changed_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value != OPTIONS[name].default}


def _checked(name: str, value: Any, allowed: "_Allowed") -> Any:
    if not allowed.holds(value):
        raise FormatError(f'"{name}" must be {allowed.wanted}, not {brief(value)}')
    return tuple(value) if isinstance(value, list) else value


def is_name(text: object) -> bool:
    return isinstance(text, str) and len(text) <= LONGEST_NAME and text.isprintable()


class _Allowed(NamedTuple):
    holds: Callable[[object], bool]
    wanted: str


def _one_of(choices: Sequence[object]) -> _Allowed:
    def holds(value: object) -> bool:
        return any(type(value) is type(choice) and value == choice for choice in choices)

    if isinstance(choices, range):
        return _Allowed(holds, f"a whole number from {choices[0]} to {choices[-1]}")
    return _Allowed(holds, " or ".join(map(json.dumps, choices)))


def _list_of(count: int, holds: Callable[[object], bool], wanted: str) -> _Allowed:
    return _Allowed(
        lambda value: isinstance(value, list) and len(value) == count and all(map(holds, value)),
        f"a list of {wanted}",
    )


_SWITCH = _one_of((True, False))
_ALLOWED = {
    "opponents": _list_of(3, LEVELS.__contains__, f"three from {', '.join(LEVELS)}"),
    "speed": _one_of(tuple(SECONDS_PER_MOVE)),
    "language": _one_of((None, *LANGUAGES)),
    "starting_score": _one_of(STARTING_SCORES),
    "game": _one_of(GAME_NAMES),
    "hands": _one_of(HANDS),
    "lessons_offered": _Allowed(
        lambda value: isinstance(value, list) and all(map(GAME_NAMES.__contains__, value)),
        "a list of games",
    ),
    "table": _one_of(tuple(TABLES)),
    "names": _list_of(4, is_name, f"four names of at most {LONGEST_NAME} characters"),
    "portraits": _list_of(4, PORTRAITS.__contains__, f"four from {', '.join(PORTRAITS)}"),
}
