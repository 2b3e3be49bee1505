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

from okey_env.util.errors import Refusal, as_integer, short_repr
from okey_env.util.files.formats import FormatError, field
from okey_env.util.words import Message

GAME_NAMES = ("classic", "101")
_SWITCH = (False, True)
_SWITCH_WORDS = dict.fromkeys(("true", "on", "yes", "1"), True)
_SWITCH_WORDS |= dict.fromkeys(("false", "off", "no", "0"), False)


class Option(NamedTuple):
    """One of a variant's options. It is also a field of the states and views of its games."""

    default: Any
    values: range | tuple[Any, ...]  # A state holds a number itself, or a choice's index.
    help: str
    games: tuple[str, ...] = ("101",)
    is_house_rule: bool = True  # The others have flags and JSON members of their own.

    def checked(self, name: str, value: object) -> Any:
        """Return the value as a plain bool, int or str, or refuse it."""
        values = self.values
        if isinstance(values, range):
            if (number := as_integer(value)) is not None and number in values:
                return number
            limits = {"lowest": values[0], "highest": values[-1]}
            raise Refusal(Message("variant_number", name=name, value=short_repr(value), **limits))
        if values == _SWITCH:
            if isinstance(value, bool | np.bool_):
                return bool(value)
            raise Refusal(Message("variant_switch", name=name, value=short_repr(value)))
        if isinstance(value, str) and value in values:
            return values[values.index(value)]
        choices = ", ".join(map(repr, values))
        raise Refusal(
            Message("variant_choice", name=name, choices=choices, value=short_repr(value))
        )

    def parsed(self, text: str) -> object:
        """Return the value that was typed. Other text stays as it is, for `checked` to refuse."""
        word = text.strip().lower()
        if isinstance(self.values, range):
            return int(word) if re.fullmatch(r"[+-]?[0-9]{1,9}", word) else text
        return _SWITCH_WORDS.get(word, text) if self.values == _SWITCH else word

    def spelled_values(self) -> str:
        """Return the allowed values as --help shows them."""
        if isinstance(self.values, range):
            return f"{self.values[0]}..{self.values[-1]}"
        return "|".join(map(_spelled, self.values))


def _option(default: Any, *rest: Any, **more: Any) -> Any:
    """Declare a field of `Variant`. The arguments are those of `Option`."""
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
            raise Refusal(Message("variant_game", value=short_repr(self.game)))
        object.__setattr__(self, "game", str(game))
        for name, option in OPTIONS.items():
            value = option.checked(name, getattr(self, name))
            if game not in option.games and value != option.default:
                raise Refusal(Message("variant_other_game", game=game, name=name))
            object.__setattr__(self, name, value)  # The dataclass is frozen.

    @classmethod
    def of(cls, game: Any = "classic", **options: Any) -> "Variant":
        """Return the variant that a public function's keywords ask for, or refuse them."""
        for name in options:
            if name not in OPTIONS:
                raise TypeError(f"unknown option {name!r}: use {', '.join(OPTIONS)}")
        is_plain = all(value is OPTIONS[name].default for name, value in options.items())
        if is_plain and isinstance(game, str) and game in _PLAIN:
            return _PLAIN[game]  # Every new Game asks, so the usual answer is made only once.
        return cls(game, **options)

    @property
    def options(self) -> dict[str, Any]:
        """The options that differ from their defaults, as keywords for `Game` and `Match`."""
        values = {name: getattr(self, name) for name in OPTIONS}
        return {name: value for name, value in values.items() if value != OPTIONS[name].default}

    @property
    def house_rules(self) -> dict[str, Any]:
        """The house rules among `options`."""
        return {name: value for name, value in self.options.items() if name in HOUSE_RULES}

    @property
    def keywords(self) -> dict[str, Any]:
        """The game and `options`, as keywords for `Games`, an environment or the benchmark."""
        return {"game": self.game, **self.options}

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"Variant({self.game!r}{options})"

    def to_data(self) -> dict[str, Any]:
        """Return the options as members of a stored object. The object itself names the game."""
        data = {name: value for name, value in self.options.items() if name not in HOUSE_RULES}
        return data | ({"house_rules": self.house_rules} if self.house_rules else {})

    @classmethod
    def from_data(cls, game_name: str, data: dict[str, Any]) -> "Variant":
        """Read what `to_data` wrote. An unknown or bad house rule raises `FormatError`."""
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
        """Return the variant of the first of some packed states or views."""
        return _decoded(game_name, tuple(records[name].item(0) for name in options_of(game_name)))

    def write_packed(self, states: Any) -> None:
        """Set the options in packed states."""
        for name, option in options_of(self.game).items():
            value = getattr(self, name)
            states[name] = value if isinstance(option.values, range) else option.values.index(value)

    @staticmethod
    def add_flags(parser: argparse._ActionsContainer, game_help: str = "the game") -> None:
        """Add --game, the switches and --rule. One that is not given is None, not its default."""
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
        """Return this variant, changed by the flags that were given. Pass `vars(args)`."""
        names = ("game", *(OPTIONS.keys() - HOUSE_RULES))
        changes = {name: given[name] for name in names if given.get(name) is not None}
        return dataclasses.replace(self, **changes, **_read_rules(given.get("rule") or ()))

    def flags(self) -> list[str]:
        """Return the words that ask a command for this variant. The defaults need none."""
        words = [] if self.game == Variant.game else ["--game", self.game]
        for name, value in self.options.items():
            if name in HOUSE_RULES:
                words += ["--rule", f"{name}={_spelled(value)}"]
            else:
                words.append(f"--{name}")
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
    """Return the variant whose options a state holds as these numbers."""
    options = zip(options_of(game_name).items(), codes, strict=True)
    values: dict[str, Any] = {
        name: code if isinstance(option.values, range) else option.values[code]
        for (name, option), code in options
    }
    return Variant(game_name, **values)


def _house_rule(name: str) -> Option:
    if name not in HOUSE_RULES:
        raise Refusal(
            Message("variant_unknown", name=short_repr(name), known=", ".join(HOUSE_RULES))
        )
    return HOUSE_RULES[name]


def _read_rules(texts: Iterable[str]) -> dict[str, Any]:
    """Return the house rules in the values of --rule, each NAME=VALUE."""
    rules: dict[str, Any] = {}
    for text in texts:
        name, equals, typed = text.partition("=")
        if not equals:
            raise Refusal(Message("variant_flag", value=short_repr(text)))
        name = name.strip().lower().replace("-", "_")
        option = _house_rule(name)
        value = option.checked(name, option.parsed(typed))
        if rules.setdefault(name, value) != value:
            raise Refusal(Message("variant_twice", name=name))
    return rules


def _spelled(value: object) -> str:
    return str(value).lower()
