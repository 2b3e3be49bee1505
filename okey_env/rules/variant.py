"""`Variant`: a game and its options, with their checks, their JSON and their flags.

It imports no compiled code, so a command can build its flags before the engine loads.
"""

import argparse
import dataclasses
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from okey_env.errors import Refusal, as_integer, brief
from okey_env.files import FormatError, field
from okey_env.words import Message

GAME_NAMES = ("classic", "101")
_SWITCH = (False, True)
_SWITCH_WORDS = dict.fromkeys(("true", "on", "yes", "1"), True)
_SWITCH_WORDS |= dict.fromkeys(("false", "off", "no", "0"), False)


class Option(NamedTuple):
    """One of a variant's options. It is also a field of the tables and views of its games."""

    default: Any
    values: range | tuple[Any, ...]  # A table holds a number itself, or a choice's index.
    help: str
    games: tuple[str, ...] = ("101",)
    is_house_rule: bool = True  # The others have flags and JSON members of their own.

    def checked(self, name: str, value: object) -> Any:
        """The value as a plain bool, int or str."""
        values = self.values
        if isinstance(values, range):
            if (number := as_integer(value)) is not None and number in values:
                return number
            limits = {"lowest": values[0], "highest": values[-1]}
            raise Refusal(Message("variant_number", name=name, value=brief(value), **limits))
        if values == _SWITCH:
            if isinstance(value, bool | np.bool_):
                return bool(value)
            raise Refusal(Message("variant_switch", name=name, value=brief(value)))
        if isinstance(value, str) and value in values:
            return values[values.index(value)]
        choices = ", ".join(map(repr, values))
        raise Refusal(Message("variant_choice", name=name, choices=choices, value=brief(value)))

    def parsed(self, text: str) -> object:
        """A typed value. Text that means nothing stays as it is, for `checked` to refuse."""
        word = text.strip().lower()
        if isinstance(self.values, range):
            return int(word) if re.fullmatch(r"[+-]?[0-9]{1,9}", word) else text
        return _SWITCH_WORDS.get(word, text) if self.values == _SWITCH else word

    def spelled_values(self) -> str:
        if isinstance(self.values, range):
            return f"{self.values[0]}..{self.values[-1]}"
        return "|".join(map(_spelled, self.values))


def _option(default: Any, *rest: Any, **more: Any) -> Any:
    return dataclasses.field(default=default, metadata={"option": Option(default, *rest, **more)})


@dataclass(frozen=True, repr=False)
class Variant:
    """What is played. A bad value, or one that the game does not have, raises `ValueError`."""

    game: str = "classic"
    _: dataclasses.KW_ONLY
    partners: bool = _option(
        False, _SWITCH, "seats 0 and 2 play 1 and 3", GAME_NAMES, is_house_rule=False
    )
    rising: bool = _option(
        False, _SWITCH, "in 101, an opening must beat the opponents'", is_house_rule=False
    )
    opening: int = _option(101, range(51, 202), "the least value of an opening")
    unopened: int = _option(202, range(1000), "the score of a player who has not opened")
    feeding_fine: bool = _option(False, _SWITCH, "a discard that opens the next player is fined")
    swaps: Literal["full", "any", "none"] = _option(
        "full", ("full", "any", "none"), "okeys leave runs and full groups, any meld, or none"
    )
    add_limit: int = _option(0, range(14), "tiles a turn at one end of a run, 0 being no limit")

    def __post_init__(self) -> None:
        given: object = self.game
        game = str(given) if type(given) is int and abs(given) < 1000 else given  # As in game=101.
        if not isinstance(game, str) or game not in GAME_NAMES:
            raise Refusal(Message("variant_game", value=brief(self.game)))
        object.__setattr__(self, "game", str(game))
        for name, option in OPTIONS.items():
            if (value := getattr(self, name)) is not option.default:
                object.__setattr__(self, name, value := option.checked(name, value))
                if game not in option.games and value != option.default:
                    raise Refusal(Message("variant_other_game", game=game, name=name))

    @classmethod
    def of(cls, game: Any = "classic", **options: Any) -> "Variant":
        """From a public function's keywords, among which there may be any name."""
        for name in options.keys() - OPTIONS.keys():
            raise TypeError(f"unknown option {name!r}: use {', '.join(OPTIONS)}")
        is_plain = all(value is OPTIONS[name].default for name, value in options.items())
        if is_plain and isinstance(game, str) and game in _PLAIN:  # Every new Game comes this way.
            return _PLAIN[game]
        return cls(game, **options)

    @property
    def options(self) -> dict[str, Any]:
        """Those that differ from their defaults, as keywords for `Game` and `Match`."""
        values = {name: getattr(self, name) for name in OPTIONS}
        return {name: value for name, value in values.items() if value != OPTIONS[name].default}

    @property
    def house_rules(self) -> dict[str, Any]:
        """The house rules among `options`."""
        return {name: value for name, value in self.options.items() if name in HOUSE_RULES}

    @property
    def keywords(self) -> dict[str, Any]:
        """For `Games`, an environment or the benchmark."""
        return {"game": self.game, **self.options}

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"Variant({self.game!r}{options})"

    def to_data(self) -> dict[str, Any]:
        """The options as members of a stored object, whose own member names the game.

        With house rules, the object must take a version that 0.2 refuses: it would overlook them.
        """
        data = {name: value for name, value in self.options.items() if name not in HOUSE_RULES}
        return data | ({"house_rules": self.house_rules} if self.house_rules else {})

    @classmethod
    def from_data(cls, game_name: str, data: dict[str, Any]) -> "Variant":
        """Raises `FormatError`, also for a house rule that only a later release knows."""
        switches = (name for name in OPTIONS if name not in HOUSE_RULES)
        options = {name: bool(field(data, name, bool, optional=True)) for name in switches}
        house_rules = field(data, "house_rules", dict, optional=True) or {}
        try:
            for name in house_rules:
                _house_rule(name)
            return cls.of(game_name, **options, **house_rules)
        except Refusal as error:
            raise FormatError(error.message) from None

    @classmethod
    def from_packed(cls, game_name: str, records: Any) -> "Variant":
        """That of the first of some tables or views."""
        return _decoded(game_name, tuple(records[name].item(0) for name in options_of(game_name)))

    def write_packed(self, tables: Any) -> None:
        for name, option in options_of(self.game).items():
            value = getattr(self, name)
            tables[name] = value if isinstance(option.values, range) else option.values.index(value)

    @staticmethod
    def add_flags(parser: argparse._ActionsContainer, game_help: str = "the game") -> None:
        """A flag that is not given is None, so that a command can tell it from a default."""
        parser.add_argument("--game", choices=GAME_NAMES, help=f"{game_help} (default: classic)")
        for name, option in OPTIONS.items():
            if not option.is_house_rule:
                parser.add_argument(f"--{name}", action="store_const", const=True, help=option.help)
        listed = "; ".join(
            f"{name}={option.spelled_values()}, {option.help} (default: {_spelled(option.default)})"
            for name, option in HOUSE_RULES.items()
        )
        about = f"a house rule of 101, and may be repeated: {listed}"
        parser.add_argument("--rule", metavar="NAME=VALUE", action="append", help=about)

    def with_flags(self, given: Mapping[str, Any]) -> Self:
        """This variant, changed by those of `add_flags` that were given, as in `vars(args)`."""
        names = ("game", *(OPTIONS.keys() - HOUSE_RULES))
        changes = {name: given[name] for name in names if given.get(name) is not None}
        return dataclasses.replace(self, **changes, **_read_rules(given.get("rule") or ()))

    def flags(self) -> list[str]:
        """The words that ask a command for this variant. The defaults need none."""
        words = [] if self.game == Variant.game else ["--game", self.game]
        for name, value in self.options.items():
            words += (
                ["--rule", f"{name}={_spelled(value)}"] if name in HOUSE_RULES else [f"--{name}"]
            )
        return words


OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in dataclasses.fields(Variant) if each.metadata
}
HOUSE_RULES = {name: option for name, option in OPTIONS.items() if option.is_house_rule}
_PLAIN = {game: Variant(game) for game in GAME_NAMES}


@cache
def options_of(game_name: str) -> dict[str, Option]:
    return {name: option for name, option in OPTIONS.items() if game_name in option.games}


@cache
def _decoded(game_name: str, codes: tuple[int, ...]) -> Variant:
    options = zip(options_of(game_name).items(), codes, strict=True)
    values: dict[str, Any] = {
        name: code if isinstance(option.values, range) else option.values[code]
        for (name, option), code in options
    }
    return Variant(game_name, **values)


def _house_rule(name: str) -> Option:
    if name not in HOUSE_RULES:
        raise Refusal(Message("variant_unknown", name=brief(name), known=", ".join(HOUSE_RULES)))
    return HOUSE_RULES[name]


def _read_rules(texts: Iterable[str]) -> dict[str, Any]:
    rules: dict[str, Any] = {}
    for text in texts:
        name, equals, typed = text.partition("=")
        if not equals:
            raise Refusal(Message("variant_flag", value=brief(text)))
        name = name.strip().lower().replace("-", "_")
        option = _house_rule(name)
        value = option.checked(name, option.parsed(typed))
        if rules.setdefault(name, value) != value:
            raise Refusal(Message("variant_twice", name=name))
    return rules


def _spelled(value: object) -> str:
    return str(value).lower()
