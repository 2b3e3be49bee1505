"""`Settings` holds the player's choices, and converts them to and from `okey-settings`."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple
from unicodedata import normalize

from okey_env.engine.rules.variant import GAME_NAMES, HOUSE_RULES, OPTIONS, Variant, options_of
from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError, versioned
from okey_env.util.files.formats import field as json_field
from okey_env.util.words import LANGUAGES
from play.assets.theme import TABLES
from play.storage.formats import SETTINGS_FORMAT, SETTINGS_VERSION

LEVELS = ("random", "easy", "normal", "hard", "expert")
# The default table has rule-based and trained players. A partner takes the middle place.
MIXED_LEVELS = ("normal", "expert", "hard")
SECONDS_PER_MOVE = {"slow": 1.1, "normal": 0.62, "fast": 0.3}
# What a setting for a match's length may be.
MATCH_LENGTHS = {"starting_score": range(1, 100), "hands": range(1, 12)}
PORTRAITS = ("student", "uncle", "auntie", "captain", "singer", "teacher", "doctor", "cat", "robot")
MAX_NAME_CHARS = 12


@dataclass(frozen=True)
class Settings:
    opponents: tuple[str, ...] = MIXED_LEVELS
    speed: str = "normal"
    language: str | None = None  # None follows the system.
    sound: bool = True
    full_screen: bool = False
    meld_marks: bool = True
    browse_piles: bool = True
    shapes: bool = False  # Tiles bear a shape for each colour, for colour-blind players.
    starting_score: int = 20
    show_indicator: bool = True
    coloured_okey: bool = False
    game: str = Variant.game  # The game played last, to which the next start returns.
    hands: int = 5
    confirm: bool = True  # The window asks before a costly throw.
    assisted: bool = True  # Hints, counters and warnings are shown.
    table_talk: bool = True  # The opponents say a word now and then.
    lessons_offered: tuple[str, ...] = ()  # The games whose lesson has been offered.
    table: str = "coffeehouse"
    names: tuple[str, ...] = ("", "", "", "")  # By chair. An empty name follows the portrait.
    portraits: tuple[str, ...] = PORTRAITS[:4]  # By chair.
    # The options of `Variant`, for either game, that differ from their defaults.
    options: Mapping[str, Any] = field(default_factory=dict)
    # A later release may add members without changing the version. They are written back unchanged.
    unknown_members: Mapping[str, Any] = field(default_factory=dict)

    def variant(self, game_name: str) -> Variant:
        """Return the rules that a new game of this kind is dealt with."""
        known = options_of(game_name)
        options = {name: value for name, value in self.options.items() if name in known}
        return Variant.of(game_name, **options)

    def with_options(self, options: Mapping[str, Any]) -> "Settings":
        merged = {**self.options, **options}
        changed = {name: value for name, value in merged.items() if value != OPTIONS[name].default}
        return replace(self, options=changed)

    def with_name(self, chair: int, name: str) -> "Settings":
        names = list(self.names)
        names[chair] = name
        return replace(self, names=tuple(names))

    def with_portrait(self, chair: int, portrait: str) -> "Settings":
        """Return these settings with a portrait at a chair. A chair that had it swaps portraits."""
        portraits = list(self.portraits)
        if portrait in portraits:
            portraits[portraits.index(portrait)] = portraits[chair]
        portraits[chair] = portrait
        return replace(self, portraits=tuple(portraits))

    def with_lesson_offered(self, game_name: str) -> "Settings":
        if game_name in self.lessons_offered:
            return self
        return replace(self, lessons_offered=(*self.lessons_offered, game_name))

    def to_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"format": SETTINGS_FORMAT, "version": SETTINGS_VERSION}
        for name in _PLAIN_SETTINGS:
            value = getattr(self, name)
            data[name] = list(value) if isinstance(value, tuple) else value
        for name in _TOP_LEVEL_OPTIONS:
            data[name] = self.options.get(name, OPTIONS[name].default)
        data["house_rules"] = {
            name: value for name, value in self.options.items() if name in HOUSE_RULES
        }
        return data | dict(self.unknown_members)

    @classmethod
    def from_data(cls, stored: object) -> "Settings":
        """Read settings of any version. Raises `FormatError`.

        A setting that is left out keeps its default. So version 1, which has no house rules, needs
        no upgrade.
        """
        data = versioned(stored, SETTINGS_FORMAT, SETTINGS_VERSION)
        plain = _checked_members(data, _PLAIN_SETTINGS)
        options = _checked_members(data, _TOP_LEVEL_OPTIONS) | _checked_house_rules(data)
        unknown = {name: value for name, value in data.items() if name not in _KNOWN_MEMBERS}
        return cls(**plain, unknown_members=unknown).with_options(options)


_PLAIN_SETTINGS = [
    setting.name
    for setting in fields(Settings)
    if setting.name not in ("options", "unknown_members")
]
_TOP_LEVEL_OPTIONS = [name for name in OPTIONS if name not in HOUSE_RULES]
_KNOWN_MEMBERS = {"format", "version", "house_rules", *_PLAIN_SETTINGS, *_TOP_LEVEL_OPTIONS}


class _Check(NamedTuple):
    """A test of a stored value, with the words that tell the player what would pass."""

    passes: Callable[[object], bool]
    expected: str


def _checked_members(data: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {
        name: _checked(name, data[name], _CHECKS.get(name, _TRUE_OR_FALSE))
        for name in names
        if name in data
    }


def _checked_house_rules(data: dict[str, Any]) -> dict[str, Any]:
    house_rules: dict[str, Any] = json_field(data, "house_rules", dict, optional=True) or {}
    for name, value in house_rules.items():
        _checked("house_rules", name, _one_of(tuple(HOUSE_RULES)))
        _checked(name, value, _one_of(HOUSE_RULES[name].values))
    return house_rules


def _checked(name: str, value: Any, check: _Check) -> Any:
    """Return a stored value as `Settings` holds it, or raise `FormatError`."""
    if not check.passes(value):
        raise FormatError(f'"{name}" must be {check.expected}, not {short_repr(value)}')
    return tuple(value) if isinstance(value, list) else value


def _one_of(choices: Sequence[object]) -> _Check:
    def passes(value: object) -> bool:
        # The types are compared too, since Python takes 1 and 1.0 for True.
        return any(type(value) is type(choice) and value == choice for choice in choices)

    if isinstance(choices, range):
        return _Check(passes, f"a whole number from {choices[0]} to {choices[-1]}")
    return _Check(passes, " or ".join(json.dumps(choice) for choice in choices))


def _list_of(is_item: Callable[[object], bool], expected: str, length: int | None = None) -> _Check:
    def passes(value: object) -> bool:
        if not isinstance(value, list) or length not in (None, len(value)):
            return False
        return all(is_item(item) for item in value)

    return _Check(passes, f"a list of {expected}")


def _is_name(text: object) -> bool:
    if not isinstance(text, str):
        return False
    # Some editors store an accent apart from its letter, and the two count as one character.
    return len(normalize("NFC", text)) <= MAX_NAME_CHARS and text.isprintable()


_TRUE_OR_FALSE = _one_of((True, False))
# Every setting that is not listed here is true or false.
_CHECKS = {
    "opponents": _list_of(_one_of(LEVELS).passes, f"three from {', '.join(LEVELS)}", length=3),
    "speed": _one_of(tuple(SECONDS_PER_MOVE)),
    "language": _one_of((None, *LANGUAGES)),
    "starting_score": _one_of(MATCH_LENGTHS["starting_score"]),
    "game": _one_of(GAME_NAMES),
    "hands": _one_of(MATCH_LENGTHS["hands"]),
    "lessons_offered": _list_of(_one_of(GAME_NAMES).passes, "games"),
    "table": _one_of(tuple(TABLES)),
    "names": _list_of(
        _is_name, f"four names of at most {MAX_NAME_CHARS} printable characters", length=4
    ),
    "portraits": _list_of(_one_of(PORTRAITS).passes, f"four from {', '.join(PORTRAITS)}", length=4),
}
