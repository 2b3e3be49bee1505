"""What a player is given: one seat's knowledge, as tiles (a view) or as arrays (`Views`)."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pkgutil import resolve_name
from typing import Any, ClassVar, SupportsIndex, TypeVar, overload

import numpy as np

from okey_env.engine.kernels.loops import Loops
from okey_env.engine.rules.notation import FACE_NAMES, bag_kinds, members, to_kinds, to_names
from okey_env.engine.rules.packed import (
    Rows,
    bag_counts,
    copy_of,
    copy_rows,
    joined,
    legal_bits,
    legal_words,
    one_row,
    unpack_bits,
)
from okey_env.engine.rules.variant import Variant
from okey_env.engine.tiles import KINDS, NO_TILE, OKEY
from okey_env.engine.turns import HAND, NOBODY, SEATS, TAKEN, UNSEEN
from okey_env.util.arrays import Array
from okey_env.util.errors import TileError, as_integer, checked_integer, short_repr

# The class of an empty batch. It is named and not imported, since it is built on this module.
_DEFAULT_VIEW = "okey_env.classic.view:View"


class BaseView(ABC):
    """Everything that one seat knows at one moment, and nothing else."""

    game_name: ClassVar[str]
    loops: ClassVar[Loops]

    __slots__ = ("packed",)

    def __init__(self, packed: Array) -> None:
        self.packed = packed  # An array of one record, which this view owns.

    def _number(self, field: str) -> int:
        """Return a field of the packed view that holds one number."""
        return int(self.packed[field].item())

    def _names(self, kinds: Sequence[int]) -> tuple[str, ...]:
        return to_names(kinds, self._number("indicator"))

    def _discards(self) -> list[int]:
        """Return the kind of each discard so far, plus `TAKEN` if the next seat took it."""
        history: list[int] = self.packed["history"][0, : self._number("discards")].tolist()
        return history

    @property
    def seat(self) -> int:
        return self._number("seat")

    @property
    def to_move(self) -> int | None:
        """The seat whose move it is, or None once the hand is over."""
        seat = self._number("to_move")
        return None if seat == NOBODY else seat

    @property
    def hand(self) -> tuple[str, ...]:
        return self._names(bag_kinds(self.packed["bags"][0, HAND]))

    @property
    def indicator(self) -> str:
        return FACE_NAMES[self._number("indicator")]

    @property
    def okey(self) -> str:
        """The face printed on the wild tiles."""
        return self.tile_of(OKEY)

    @property
    def offered(self) -> str | None:
        """The tile that TAKE would take, or None when it is not legal."""
        kind = self._number("offered")
        return None if kind == NO_TILE else self.tile_of(kind)

    @property
    def stock_size(self) -> int:
        return self._number("stock_size")

    @property
    def partners(self) -> bool:
        return bool(self._number("partners"))

    @property
    def variant(self) -> Variant:
        """The game and the options in force, house rules included."""
        return Variant.from_packed(self.game_name, self.packed)

    @property
    def rack_sizes(self) -> tuple[int, ...]:
        return tuple(self.packed["rack_sizes"][0].tolist())

    @property
    def taken(self) -> tuple[tuple[str, ...], ...]:
        """By seat, the tiles that it was seen to take and has not parted with since."""
        return tuple(self._names(bag_kinds(bag)) for bag in self.packed["taken"][0])

    @property
    def legal_actions(self) -> list[int]:
        """The legal actions in ascending order. There are none unless this seat is to move."""
        return members(legal_bits(self.packed))

    @property
    def piles(self) -> tuple[tuple[str, ...], ...]:
        """Each seat's discards that still lie on the table, oldest first."""
        discards = self._discards()
        return tuple(
            self._names([kind for kind in discards[seat::SEATS] if kind < TAKEN])
            for seat in range(SEATS)
        )

    @property
    def unseen(self) -> dict[str, int]:
        """For every tile, how many copies could be in the stock or hidden on another rack."""
        counts = bag_counts(self.packed["bags"][0, UNSEEN]).tolist()
        return dict(zip(self._names(range(KINDS)), counts, strict=True))

    @property
    def has_played_to_table(self) -> bool:
        """Whether the mover has made a table move in this turn, in a game that has them."""
        return False

    def discard_action(self, tile: str) -> int:
        """Return the action that discards a tile."""
        kinds = to_kinds(tile, self._number("indicator"))
        if len(kinds) != 1:
            raise TileError(f"expected one tile, not {short_repr(tile)}")
        return kinds[0]

    def tile_of(self, action: int) -> str:
        """Return the tile that a discard action throws."""
        return self._names([checked_integer("a discard action", action, 0, OKEY)])[0]

    def why_illegal(self, action: object) -> str:
        """Return the reason why the mover, whose view this is, cannot play an action."""
        number = as_integer(action)
        if number is None or not 0 <= number < self.loops.api.ACTIONS:
            return not_an_action(action, self.loops.api.ACTIONS)
        return self._why_illegal(number)

    @abstractmethod
    def _why_illegal(self, action: int) -> str: ...

    @property
    @abstractmethod
    def history(self) -> Sequence[Any]:
        """Every public move so far, each with its `seat`, `kind` and `tile`."""

    def as_text(self) -> str:
        """Return all that the environments' picture shows, as lines of text."""
        turn = "the hand is over" if self.to_move is None else f"seat {self.to_move} to move"
        lines = [f"Indicator {self.indicator}, okey {self.okey}, stock {self.stock_size}, {turn}"]
        lines += [f"Pile {seat}: {' '.join(pile) or '-'}" for seat, pile in enumerate(self.piles)]
        lines += [f"Seat {seat}: {', '.join(self._facts_of(seat))}" for seat in range(SEATS)]
        if history := self.history:
            last = history[-1]
            lines.append(f"Last move: seat {last.seat}, {last.kind} {last.tile or ''}".rstrip())
        if self.offered:
            lines.append(f"On offer: {self.offered}")
        lines.append(f"Rack {self.seat}: {' '.join(self.hand)}")
        return "\n".join(lines) + "\n"

    def _facts_of(self, seat: int) -> list[str]:
        """Return what everyone knows of one seat, for `as_text`."""
        facts = [f"{self.rack_sizes[seat]} tiles"]
        if self.partners:
            facts.append(f"partner of seat {(seat + SEATS // 2) % SEATS}")
        if taken := self.taken[seat]:
            facts.append(f"took {' '.join(taken)}")
        return facts

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return False
        mine, theirs = self.packed, other.packed
        # Bytes compare far faster than fields, but equal records may differ in their padding.
        return mine.tobytes() == theirs.tobytes() or bool(mine[0] == theirs[0])

    def __hash__(self) -> int:
        return hash((self.packed["bags"].tobytes(), self.packed["history"].tobytes()))

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: {' '.join(self.hand)}, indicator {self.indicator}>"


class Views:
    """A batch of views as named arrays. Each is a fresh copy with the batch as its first axis.

    Tiles are numbered as the discard actions are, so the last axis of a count has 53 entries.
    A number picks a single view, and a slice, list or mask picks a batch. Compiled agents read
    `packed`, whose records are the `VIEW` of the game's kernels.
    """

    __slots__ = ("packed", "view_class")

    def __init__(self, packed: Array, view_class: type[BaseView]) -> None:
        self.packed = packed
        self.view_class = view_class

    @classmethod
    def of(cls, views: Sequence[BaseView]) -> "Views":
        """Return a batch with copies of some views of one game."""
        listed = [checked_view(view) for view in views]
        view_class = type(listed[0]) if listed else resolve_name(_DEFAULT_VIEW)
        if any(view.game_name != view_class.game_name for view in listed):
            raise ValueError("a batch holds views of one game, not of classic Okey and 101")
        return cls(joined([view.packed for view in listed], view_class.loops.api.VIEW), view_class)

    @property
    def game_name(self) -> str:
        return self.view_class.game_name

    def __len__(self) -> int:
        return len(self.packed)

    @overload
    def __getitem__(self, index: Rows) -> "Views": ...
    @overload
    def __getitem__(self, index: SupportsIndex) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        if (row := one_row(index)) is None:
            return Views(copy_rows(self.packed, index), self.view_class)
        return self.view_class(copy_of(self.packed[int(row)]))

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    @property
    def action_mask(self) -> Array:
        """(batch, actions) int8: 1 for a legal action."""
        return unpack_bits(legal_words(self.packed), self.view_class.loops.api.ACTIONS)

    @property
    def hand(self) -> Array:
        """(batch, 53): copies held."""
        return bag_counts(self.packed["bags"][:, HAND])

    @property
    def unseen(self) -> Array:
        """(batch, 53): copies that could be in the stock or hidden on another rack."""
        return bag_counts(self.packed["bags"][:, UNSEEN])

    @property
    def discards(self) -> Array:
        """(batch, max discards): the discards in order, then -1. Discard i is by seat i % 4."""
        history = self.packed["history"]
        made = np.arange(history.shape[1]) < self.packed["discards"][:, None]
        return np.where(made, history % TAKEN, NO_TILE)

    @property
    def taken(self) -> Array:
        """(batch, max discards): whether the next seat took each discard."""
        taken: Array = self.packed["history"] >= TAKEN
        return taken

    @property
    def seat(self) -> Array:
        return self.packed["seat"].astype(np.int64)

    @property
    def indicator(self) -> Array:
        return self.packed["indicator"].astype(np.int64)

    @property
    def offered(self) -> Array:
        """The tile that TAKE would take, or -1."""
        return self.packed["offered"].astype(np.int64)

    @property
    def stock_size(self) -> Array:
        return self.packed["stock_size"].astype(np.int64)


AnyView = TypeVar("AnyView", bound=BaseView)


def checked_view(view: AnyView) -> AnyView:
    if not isinstance(view, BaseView):
        raise TypeError(f"expected a View, as game.view() returns, not {short_repr(view)}")
    return view


def not_an_action(value: object, actions: int) -> str:
    """Return the message for a value that is no action of a game with so many actions."""
    number = as_integer(value)
    text = short_repr(value if number is None else number)
    return f"{text} is not an action: actions are whole numbers from 0 to {actions - 1}"
