"""What a player is given: one seat's knowledge, as tiles (`View`) or as arrays (`Views`)."""

import operator
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from okey_env.core.classic.table import (
    ACTIONS,
    DECLARE,
    DRAW,
    MOST_DISCARDS,
    NOBODY,
    SEATS,
    TAKE,
    TAKEN,
)
from okey_env.core.classic.view import HAND, UNSEEN, VIEW
from okey_env.core.jit import Array
from okey_env.core.tiles import KINDS, NO_TILE, OKEY
from okey_env.errors import TileError, as_integer, brief, checked_integer
from okey_env.rules.notation import FACE_NAMES, bag_kinds, kind_names, members, to_kinds, to_names

MOVE_NAMES = {DRAW: "draw", TAKE: "take", DECLARE: "declare"}


class Event(NamedTuple):
    """A public move. Nobody sees what is drawn, so a draw has no tile."""

    seat: int
    kind: Literal["draw", "take", "discard"]
    tile: str | None


class View:
    """Everything that one seat knows at one moment, and nothing else."""

    __slots__ = ("packed",)

    def __init__(self, sights: Array) -> None:
        self.packed = sights  # An array of one record, which this view owns.

    def _number(self, field: str) -> int:
        return int(self.packed[field].item())

    def _names(self, kinds: Sequence[int]) -> tuple[str, ...]:
        return to_names(kinds, self._number("indicator"))

    def _discards(self) -> list[int]:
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
    def legal_actions(self) -> list[int]:
        """Ascending; empty unless it is this seat's move."""
        return members(self._number("legal"))

    @property
    def piles(self) -> tuple[tuple[str, ...], ...]:
        """Each seat's discards that still lie on the table, oldest first."""
        discards = self._discards()
        return tuple(
            self._names([kind for kind in discards[seat::SEATS] if kind < TAKEN])
            for seat in range(SEATS)
        )

    @property
    def history(self) -> tuple[Event, ...]:
        """Every draw, take and discard so far."""
        names, discards, events = kind_names(self._number("indicator")), self._discards(), []
        for turn, entry in enumerate(discards, start=1):
            tile = names[entry % TAKEN]
            events.append(Event((turn - 1) % SEATS, "discard", tile))
            if entry >= TAKEN:
                events.append(Event(turn % SEATS, "take", tile))
            elif turn < len(discards) or self._number("holding_extra"):
                events.append(Event(turn % SEATS, "draw", None))
        return tuple(events)

    @property
    def unseen(self) -> dict[str, int]:
        """For every tile, how many copies could be in the stock or hidden on another rack."""
        counts = _counts(self.packed["bags"][0, UNSEEN]).tolist()
        return dict(zip(self._names(range(KINDS)), counts, strict=True))

    def discard_action(self, tile: str) -> int:
        """The action that discards a tile."""
        kinds = to_kinds(tile, self._number("indicator"))
        if len(kinds) != 1:
            raise TileError(f"expected one tile, not {brief(tile)}")
        return kinds[0]

    def tile_of(self, action: int) -> str:
        """The tile that a discard action throws."""
        return self._names([checked_integer("a discard action", action, 0, OKEY)])[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and bool(self.packed[0] == other.packed[0])

    def __hash__(self) -> int:
        return hash((self.packed["bags"].tobytes(), self.packed["history"].tobytes()))

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: {' '.join(self.hand)}, indicator {self.indicator}>"


class Views:
    """A batch of views as named arrays. Each is a fresh copy with the batch as its first axis.

    Tiles are numbered as the discard actions are, so the last axis of a count has 53 entries.
    Indexing or iterating gives single `View`s.
    """

    __slots__ = ("packed",)

    def __init__(self, sights: Array) -> None:
        self.packed = sights

    @classmethod
    def of(cls, views: Sequence[View]) -> "Views":
        sights = (checked_view(view).packed.tobytes() for view in views)
        return cls(np.frombuffer(bytearray().join(sights), VIEW))

    def __len__(self) -> int:
        return len(self.packed)

    def __getitem__(self, index: int) -> View:
        sight = self.packed[int(operator.index(index))]  # NumPy reads a bool as a mask.
        return View(np.frombuffer(bytearray(sight.tobytes()), VIEW))

    def __iter__(self) -> Iterator[View]:
        return (self[index] for index in range(len(self)))

    @property
    def action_mask(self) -> Array:
        """(batch, 56) int8: 1 for a legal action."""
        return _bits(self.packed["legal"], ACTIONS)

    @property
    def hand(self) -> Array:
        """(batch, 53): copies held."""
        return _counts(self.packed["bags"][:, HAND])

    @property
    def unseen(self) -> Array:
        """(batch, 53): copies that could be in the stock or hidden on another rack."""
        return _counts(self.packed["bags"][:, UNSEEN])

    @property
    def discards(self) -> Array:
        """(batch, 200): the discards in order, then -1. Discard i is by seat i % 4."""
        made = np.arange(MOST_DISCARDS) < self.packed["discards"][:, None]
        return np.where(made, self.packed["history"] % TAKEN, NO_TILE)

    @property
    def taken(self) -> Array:
        """(batch, 200): whether the next seat took each discard."""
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


def checked_view(view: object) -> View:
    if not isinstance(view, View):
        raise TypeError(f"expected a View, as game.view() returns, not {brief(view)}")
    return view


def _bits(sets: Array, width: int) -> Array:
    as_bytes = np.array(sets, "<i8", order="C")[..., None].view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, count=width, bitorder="little").view(np.int8)


def _counts(bags: Array) -> Array:
    counts: Array = _bits(bags, KINDS).sum(axis=-2, dtype=np.int8)
    return counts


def not_an_action(value: object) -> str:
    number = as_integer(value)
    shown = brief(value if number is None else number)
    return f"{shown} is not an action: actions are whole numbers from 0 to {ACTIONS - 1}"


def why_illegal(view: View, action: object) -> str:
    """The reason why the mover, whose view this is, cannot play an action."""
    number = as_integer(action)
    if number is None or not 0 <= number < ACTIONS:
        return not_an_action(action)
    if view.to_move is None:
        reason = "the hand is over"
    elif view.offered is not None:
        reason = "it must draw or take first"
    elif number == DECLARE:
        reason = "no 14 of its tiles are all in melds or seven pairs"
    elif number in MOVE_NAMES:
        reason = "it holds 15 tiles, so it must discard or declare"
    else:
        reason = "it does not hold that tile"
    move = MOVE_NAMES.get(number) or f"discard {view.tile_of(number)}"
    return f"seat {view.seat} cannot {move}: {reason}"
