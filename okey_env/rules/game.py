"""One hand of either game, a checked move at a time. A subclass adds its moves and its outcome."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from okey_env.core.jit import Array
from okey_env.core.loops import Loops
from okey_env.core.shuffling import NO_SEED
from okey_env.core.tiles import TILES
from okey_env.errors import IllegalMoveError, TileError, as_integer, brief
from okey_env.files import FormatError, PathLike, field, versioned, write_atomically
from okey_env.rules.deal import HIGHEST_SEED, BaseDeal, checked_seat, checked_seed
from okey_env.rules.notation import members, to_names
from okey_env.rules.packed import copy_of, legal_bits
from okey_env.rules.record_format import (
    FORMAT,
    PLAIN_VERSION,
    VERSION,
    checked_players,
    read_only_one,
)
from okey_env.rules.variant import Variant
from okey_env.rules.view import BaseView
from okey_env.words import Message

_UNGUESSABLE_SEEDS = 10**12  # Enough not to repeat, and short enough to type.
UNCHANGED = ". The game is unchanged."

ItsView = TypeVar("ItsView", bound=BaseView)
ItsDeal = TypeVar("ItsDeal", bound=BaseDeal)


class BaseOutcome:
    """How a hand ended. Each game's is a frozen dataclass."""

    winner: int | None


def checked_switch(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {brief(value)}")
    return bool(value)


class BaseGame(ABC, Generic[ItsView, ItsDeal]):
    """One hand, from a seed, from a deal, or with neither from a fresh seed.

    A game knows every tile. Give players `game.view()`, never the game.
    """

    rules: ClassVar[str]
    loops: ClassVar[Loops]
    view_class: type[ItsView]
    deal_class: type[ItsDeal]
    recorded_outcome: ClassVar[tuple[str, ...]]  # The fields of `outcome` that a record states.

    __slots__ = ("_tables",)

    def __init__(
        self, seed: int | None = None, deal: ItsDeal | None = None, **options: Any
    ) -> None:
        tables = self._tables = self.blank_tables(1, Variant.of(self.rules, **options))
        if deal is None:
            seed = secrets.randbelow(_UNGUESSABLE_SEEDS) if seed is None else seed
            tables["seed"] = checked_seed(seed)
        elif seed is not None:
            raise ValueError("give a seed or a deal, not both")
        elif not isinstance(deal, self.deal_class):
            raise TypeError(f"deal must be a Deal of {self.rules} Okey, not {brief(deal)}")
        else:
            tables["seed"], tables["deal"] = NO_SEED, deal.kinds()
        self.loops.deal(self.loops.lookups(), tables)

    @classmethod
    def blank_tables(cls, count: int, variant: Variant) -> Array:
        """Tables with their options set, and nothing dealt."""
        dtype = cls.loops.api.TABLE
        return np.ndarray(count, dtype, bytearray(_blank_table(variant, dtype)) * count)

    @classmethod
    def at(cls, table: Array) -> Self:
        """A game that continues from a copy of one table."""
        game = cls.__new__(cls)
        game._tables = copy_of(table)
        return game

    @classmethod
    def outcomes(cls, tables: Array, rows: Array) -> list[Any]:
        """The outcomes at some tables. A game may override this to be quicker."""
        return [cls.at(tables[row]).outcome for row in rows]

    @property
    def packed(self) -> Array:
        """The core's table, as an array of one record."""
        return self._tables

    def _number(self, field: str) -> int:
        return int(self._tables[field].item())

    @property
    def seed(self) -> int | None:
        """The deal's number, or None for a deal that was given tile by tile."""
        seed = self._number("seed")
        return None if seed == NO_SEED else seed

    @property
    def deal(self) -> ItsDeal:
        return self.deal_class.from_kinds(self._tables["deal"][0].tolist())

    @property
    def partners(self) -> bool:
        return bool(self._number("partners"))

    @property
    def variant(self) -> Variant:
        """The game and the options that this hand is played under."""
        return Variant.from_packed(self.rules, self._tables)

    @property
    def options(self) -> dict[str, Any]:
        return self.variant.options

    @property
    def stock(self) -> tuple[str, ...]:
        """The tiles not yet drawn, in drawing order."""
        kinds = self._tables["deal"][0].tolist()
        return to_names(kinds[TILES - self._number("stock_size") :], kinds[0])

    @property
    def seat(self) -> int:
        """Who moves."""
        return self._number("seat")

    @property
    def legal_actions(self) -> list[int]:
        return members(legal_bits(self._tables))

    @property
    @abstractmethod
    def outcome(self) -> Any:
        """None until the hand is over."""

    @property
    @abstractmethod
    def transcript(self) -> tuple[str, ...]:
        """The moves so far, as records write them and `play` takes them."""

    def play(self, action: int | str) -> None:
        """Make the mover's move, or raise `IllegalMoveError` and change nothing."""
        if isinstance(action, str):
            self._play_text(action)
            return
        number, loops = as_integer(action), self.loops
        known = number is not None and 0 <= number < loops.api.ACTIONS
        if not (known and loops.try_move(loops.lookups(), self._tables, number or 0)):
            raise IllegalMoveError(f"{self.view().why_illegal(action)}{UNCHANGED}")

    @abstractmethod
    def actions_for(self, text: str) -> Sequence[int] | None:
        """The actions that make a legal move, or None for one of a shape that they lack."""

    @abstractmethod
    def _play_text(self, text: str) -> None:
        """As `play`. An error's message ends with UNCHANGED."""

    def view(self, seat: int | None = None) -> ItsView:
        """A copy of what a seat knows; the mover's by default."""
        views, seat = self.loops.blank_views(1), self.seat if seat is None else checked_seat(seat)
        self.loops.look_at_first(self._tables, seat, views)
        return self.view_class(views)

    def clone(self) -> Self:
        game, tables = object.__new__(type(self)), self._tables  # `at`, less two calls.
        game._tables = np.ndarray(1, tables.dtype, bytearray(tables.tobytes()))
        return game

    __copy__ = clone

    def as_dealt(self) -> Self:
        """A copy of the hand before its first move."""
        game = self.clone()
        self.loops.deal(self.loops.lookups(), game._tables)
        return game

    def save(self, path: PathLike) -> None:
        """Write the hand, finished or not, as a record. An old file is replaced in one step."""
        write_atomically(path, json.dumps(self.to_data()) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """The one hand in a record file, every move checked. Raises `FormatError` or `OSError`."""
        return read_only_one(path, cls.from_data)

    def to_data(self, players: Sequence[str] | None = None) -> dict[str, Any]:
        """The hand's record, as plain JSON data."""
        deal, variant = self.deal, self.variant
        data: dict[str, Any] = {
            "format": FORMAT,
            "version": VERSION if variant.house_rules else PLAIN_VERSION,
            "rules": self.rules,
            **variant.to_data(),
        }
        if self.seed is not None:
            data["seed"] = self.seed
        if players is not None:
            data["players"] = list(checked_players(players))
        hands, stock = [" ".join(hand) for hand in deal.hands], " ".join(deal.stock)
        data["deal"] = {"indicator": deal.indicator, "hands": hands, "stock": stock}
        return data | {"moves": self._written_moves(), "outcome": self._written_outcome()}

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Replay what `to_data` made, checking every tile and move. Raises `FormatError`."""
        data = versioned(data, FORMAT, VERSION)
        if field(data, "rules", str) != cls.rules:
            raise FormatError(
                f"the rules are {brief(data['rules'])}, not {cls.rules!r}: "
                "okey_env.records reads the hands of every game"
            )
        if (players := field(data, "players", list, optional=True)) is not None:
            checked_players(players)
        game = cls._dealt_as(data)
        for number, move in enumerate(cls._read_moves(data), start=1):
            try:
                game._play_text(move)
            except (IllegalMoveError, TileError) as error:
                reason = str(error).removesuffix(UNCHANGED)
                cause = reason if isinstance(error.message, str) else error.message
                said = Message("file_move", number=number, reason=reason, cause=cause)
                raise FormatError(said) from None
        if "outcome" in data:
            game._check_outcome(field(data, "outcome", dict, optional=True))
        return game

    @classmethod
    def _dealt_as(cls, data: dict[str, Any]) -> Self:
        tiles, seed = field(data, "deal", dict), field(data, "seed", int, optional=True)
        options = Variant.from_data(cls.rules, data).options
        try:
            indicator, hands = field(tiles, "indicator", str), field(tiles, "hands", list)
            deal = cls.deal_class(indicator, hands, field(tiles, "stock", str))
        except (TileError, FormatError) as error:
            raise FormatError(Message("file_deal", cause=error.message)) from None
        # The tiles decide. A seed that does not give them is not this deal's number.
        if seed is not None and 0 <= seed <= HIGHEST_SEED and deal.from_seed(seed) == deal:
            return cls(seed, None, **options)
        return cls(None, deal, **options)

    def _written_moves(self) -> object:
        return list(self.transcript)

    @classmethod
    def _read_moves(cls, data: dict[str, Any]) -> Iterable[str]:
        moves: list[Any] = field(data, "moves", list)
        if not all(isinstance(move, str) for move in moves):
            raise FormatError(f'"moves" must be a list of texts, not {brief(moves)}')
        return moves

    def _written_outcome(self) -> dict[str, Any] | None:
        if (outcome := self.outcome) is None:
            return None
        values = {name: getattr(outcome, name) for name in self.recorded_outcome}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}

    def _check_outcome(self, stated: dict[str, Any] | None) -> None:
        actual = self._written_outcome()
        if actual is None or stated is None:
            agrees = actual is stated
        else:
            agrees = all(stated.get(name, value) == value for name, value in actual.items())
        if not agrees:
            found = "leave the hand unfinished" if actual is None else f"give {json.dumps(actual)}"
            raise FormatError(f'"outcome" does not match the moves, which {found}')

    def __repr__(self) -> str:
        return f"<Game seed={self.seed}, {self.outcome or f'seat {self.seat} to move'}>"


AnyGame = BaseGame[Any, Any]


@lru_cache(maxsize=64)
def _blank_table(variant: Variant, dtype: np.dtype[Any]) -> bytes:
    table = np.zeros(1, dtype)
    variant.write_packed(table)
    return table.tobytes()
