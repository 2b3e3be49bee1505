"""One hand of either game, a checked move at a time. A subclass adds its moves and its outcome."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

import numpy as np

from okey_env.deal import MAX_SEED, checked_seed
from okey_env.engine.kernels.loops import Loops
from okey_env.engine.kernels.shuffling import NO_SEED
from okey_env.engine.rules.deal import BaseDeal, checked_seat
from okey_env.engine.rules.notation import members, to_names
from okey_env.engine.rules.packed import copy_of, legal_bits
from okey_env.engine.rules.record_format import (
    FORMAT,
    VERSION,
    checked_players,
    read_only_one,
)
from okey_env.engine.rules.variant import Variant
from okey_env.engine.rules.view import BaseView
from okey_env.engine.tiles import TILES
from okey_env.util.arrays import Array
from okey_env.util.errors import IllegalMoveError, TileError, as_integer, short_repr
from okey_env.util.files.formats import FormatError, field, versioned
from okey_env.util.files.writing import PathLike, write_atomically
from okey_env.util.words import Message

_FRESH_SEEDS = 10**12  # A fresh seed is below this: enough not to repeat, and short enough to type.
UNCHANGED = ". The game is unchanged."

ViewT = TypeVar("ViewT", bound=BaseView)
DealT = TypeVar("DealT", bound=BaseDeal)


class BaseOutcome:
    """How a hand ended. Each game's is a frozen dataclass."""

    winner: int | None


def checked_switch(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {short_repr(value)}")
    return bool(value)


class BaseGame(ABC, Generic[ViewT, DealT]):
    """One hand, from a seed, from a deal, or with neither from a fresh seed.

    A game knows every tile. Give players `game.view()`, never the game.
    """

    game_name: ClassVar[str]
    loops: ClassVar[Loops]
    view_class: type[ViewT]
    deal_class: type[DealT]
    recorded_outcome: ClassVar[tuple[str, ...]]  # The fields of `outcome` that a record states.

    __slots__ = ("_packed",)

    def __init__(self, seed: int | None = None, deal: DealT | None = None, **options: Any) -> None:
        if "game" in options:
            raise TypeError("a Game's class names its game: pass variant.options, without `game`")
        states = self._packed = self.blank_states(1, Variant.of(self.game_name, **options))
        if deal is None:
            seed = secrets.randbelow(_FRESH_SEEDS) if seed is None else seed
            states["seed"] = checked_seed(seed)
        elif seed is not None:
            raise ValueError("give a seed or a deal, not both")
        elif not isinstance(deal, self.deal_class):
            raise TypeError(f"deal must be a Deal of {self.game_name} Okey, not {short_repr(deal)}")
        else:
            states["seed"] = NO_SEED
            states["deal"] = deal.kinds()
        self.loops.deal(self.loops.lookups(), states)

    @classmethod
    def blank_states(cls, count: int, variant: Variant) -> Array:
        """Return packed states with their options set, and nothing dealt."""
        dtype = cls.loops.api.STATE
        return np.ndarray(count, dtype, bytearray(_blank_state(variant, dtype)) * count)

    @classmethod
    def at(cls, state: Array) -> Self:
        """Return a game that continues from a copy of one packed state."""
        game = cls.__new__(cls)
        game._packed = copy_of(state)
        return game

    @classmethod
    def outcomes(cls, states: Array, rows: Array) -> list[Any]:
        """Return the outcomes of some rows of packed states. A game may do this more quickly."""
        return [cls.at(states[row]).outcome for row in rows]

    @property
    def packed(self) -> Array:
        """The state that the kernels work on, as an array of one record."""
        return self._packed

    def _number(self, field: str) -> int:
        """Return a field of the state that holds one number."""
        return int(self._packed[field].item())

    @property
    def seed(self) -> int | None:
        """The deal's number, or None for a deal that was given tile by tile."""
        seed = self._number("seed")
        return None if seed == NO_SEED else seed

    @property
    def deal(self) -> DealT:
        return self.deal_class.from_kinds(self._packed["deal"][0].tolist())

    @property
    def partners(self) -> bool:
        return bool(self._number("partners"))

    @property
    def variant(self) -> Variant:
        """The game and the options that this hand is played under."""
        return Variant.from_packed(self.game_name, self._packed)

    @property
    def options(self) -> dict[str, Any]:
        return self.variant.options

    @property
    def stock(self) -> tuple[str, ...]:
        """The tiles not yet drawn, in drawing order."""
        kinds = self._packed["deal"][0].tolist()
        return to_names(kinds[TILES - self._number("stock_size") :], kinds[0])

    @property
    def seat(self) -> int:
        """The seat that is to move."""
        return self._number("seat")

    @property
    def legal_actions(self) -> list[int]:
        return members(legal_bits(self._packed))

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
        loops = self.loops
        number = as_integer(action)
        is_action = number is not None and 0 <= number < loops.api.ACTIONS
        if not (is_action and loops.try_move(loops.lookups(), self._packed, cast(int, number))):
            raise IllegalMoveError(f"{self.view().why_illegal(action)}{UNCHANGED}")

    @abstractmethod
    def actions_for(self, text: str) -> Sequence[int] | None:
        """Return the actions that make a legal move, or None if only its text can make it."""

    @abstractmethod
    def _play_text(self, text: str) -> None:
        """Make a move that is given as text. An error's message ends with UNCHANGED."""

    def view(self, seat: int | None = None) -> ViewT:
        """Return a copy of what a seat knows, by default the mover."""
        seat = self.seat if seat is None else checked_seat(seat)
        views = self.loops.blank_views(1)
        self.loops.make_first_view(self._packed, seat, views)
        return self.view_class(views)

    def clone(self) -> Self:
        """Return an independent copy. Searches call this often, so it does not go through `at`."""
        game = object.__new__(type(self))
        states = self._packed
        game._packed = np.ndarray(1, states.dtype, bytearray(states.tobytes()))
        return game

    __copy__ = clone

    def as_dealt(self) -> Self:
        """Return a copy of the hand before its first move."""
        game = self.clone()
        self.loops.deal(self.loops.lookups(), game._packed)
        return game

    def save(self, path: PathLike) -> None:
        """Write the hand, finished or not, as a record. An old file is replaced in one step."""
        write_atomically(path, json.dumps(self.to_data()) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a file's one hand, and check every move. Raises `FormatError` or `OSError`."""
        return read_only_one(path, cls.from_data)

    def to_data(self, players: Sequence[str] | None = None) -> dict[str, Any]:
        """Return the hand's record, as plain JSON data."""
        deal = self.deal
        data: dict[str, Any] = {
            "format": FORMAT,
            "version": VERSION,
            "rules": self.game_name,
            **self.variant.to_data(),
        }
        if self.seed is not None:
            data["seed"] = self.seed
        if players is not None:
            data["players"] = list(checked_players(players))
        data["deal"] = {
            "indicator": deal.indicator,
            "hands": [" ".join(hand) for hand in deal.hands],
            "stock": " ".join(deal.stock),
        }
        return data | {"moves": self._written_moves(), "outcome": self._written_outcome()}

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Replay what `to_data` made, checking every tile and move. Raises `FormatError`."""
        data = versioned(data, FORMAT, VERSION)
        if field(data, "rules", str) != cls.game_name:
            raise FormatError(
                f"the rules are {short_repr(data['rules'])}, not {cls.game_name!r}: "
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
        """Return the hand that a record describes, before its first move."""
        tiles = field(data, "deal", dict)
        seed = field(data, "seed", int, optional=True)
        options = Variant.from_data(cls.game_name, data).options
        try:
            indicator = field(tiles, "indicator", str)
            hands = field(tiles, "hands", list)
            deal = cls.deal_class(indicator, hands, field(tiles, "stock", str))
        except (TileError, FormatError) as error:
            raise FormatError(Message("file_deal", cause=error.message)) from None
        # The tiles decide. A seed that does not give them is not this deal's number.
        if seed is not None and 0 <= seed <= MAX_SEED and deal.from_seed(seed) == deal:
            return cls(seed, None, **options)
        return cls(None, deal, **options)

    def _written_moves(self) -> object:
        """Return the record's "moves". A game may override this and `_read_moves` together."""
        return list(self.transcript)

    @classmethod
    def _read_moves(cls, data: dict[str, Any]) -> Iterable[str]:
        moves: list[Any] = field(data, "moves", list)
        if not all(isinstance(move, str) for move in moves):
            raise FormatError(f'"moves" must be a list of texts, not {short_repr(moves)}')
        return moves

    def _written_outcome(self) -> dict[str, Any] | None:
        if (outcome := self.outcome) is None:
            return None
        values = {name: getattr(outcome, name) for name in self.recorded_outcome}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}

    def _check_outcome(self, stated: dict[str, Any] | None) -> None:
        """Refuse a record whose stated outcome is not the one that its moves lead to."""
        actual = self._written_outcome()
        if actual is None or stated is None:
            agrees = actual is stated
        else:
            agrees = all(stated.get(name, value) == value for name, value in actual.items())
        if not agrees:
            found = "leave the hand unfinished" if actual is None else f"give {json.dumps(actual)}"
            raise FormatError(f'"outcome" does not match the moves, which {found}')

    def as_text(self, seat: int) -> str:
        """Return what a seat sees, and once the hand is over its result, as lines of text."""
        text = self.view(seat).as_text()
        outcome = self._written_outcome()
        if outcome is None:
            return text
        winner = outcome.pop("winner")
        who = "Nobody" if winner is None else f"Seat {winner}"
        facts = [f"{who} wins"]
        for name, value in outcome.items():
            if value:
                facts.append(name.replace("_", " ") if value is True else f"{name} {value}")
        return text + ", ".join(facts) + "\n"

    def __repr__(self) -> str:
        return f"<Game seed={self.seed}, {self.outcome or f'seat {self.seat} to move'}>"


AnyGame = BaseGame[Any, Any]


@lru_cache(maxsize=64)
def _blank_state(variant: Variant, dtype: np.dtype[Any]) -> bytes:
    state = np.zeros(1, dtype)
    variant.write_packed(state)
    return state.tobytes()
