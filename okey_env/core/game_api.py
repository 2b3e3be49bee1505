"""The interface between a game's compiled rules and the loops that serve every game.

A game supplies a module that fits `GameApi`. The loops are templates that call it as `api`, and
`compiled_for` makes one game's copy of a loop. Numba cannot cache a kernel that takes the rules as
an argument or in a closure, so the copy finds them among its globals.
"""

from types import FunctionType
from typing import Any, Protocol, cast

import numpy as np

from okey_env.core.jit import Array, Function, kernel


class Table(Protocol):
    """What every game's table has. Its options, such as `partners`, are fields too."""

    seed: int  # NO_SEED for a deal that was given tile by tile.
    deal: Array  # The indicator, the four racks, then the stock.
    seat: int
    winner: int
    truncated: int
    partners: int


class GameApi(Protocol):
    NAME: str
    ACTIONS: int
    TABLE: np.dtype[Any]  # Also has `legal`, one bit an action, and `discards`, their number.
    VIEW: np.dtype[Any]  # Has the fields that `rules.view` reads.

    def lookups(self) -> Array:
        """The solver's tables, as an array of one record."""

    def begin(self, lookup: Any, table: Any) -> None:
        """Hand out `table.deal`. The seed and the options stay, and all else starts anew."""

    def is_over(self, table: Any) -> bool: ...

    def is_legal(self, table: Any, action: int) -> bool:
        """Any integer may be asked about."""

    def move(self, lookup: Any, table: Any, action: int) -> None:
        """Play an action that is known to be legal."""

    def forfeit(self, table: Any) -> None:
        """End the hand against `table.seat`, which played a masked action."""

    def write_mask(self, table: Any, out: Array) -> None: ...

    def look(self, table: Any, seat: int, view: Any) -> None:
        """Fill in what a seat knows. This is the only way from a table to a player."""

    def encode(self, lookup: Any, view: Any, out: Array) -> None:
        """Fill a row, whose width says which observation it is."""

    def encode_state(self, lookup: Any, table: Any, seat: int, out: Array) -> None:
        """Over zeros, the hidden tiles, with places counted from a seat."""

    def payoff(self, table: Any, seat: int, by_points: bool) -> float:
        """What a hand pays. Until it is over, that is only what is settled, as penalties are."""

    def shortfall(self, lookup: Any, table: Any, seat: int) -> float:
        """How far a seat is from its goal. Shaping pays for lowering it."""

    def sample(self, lookup: Any, view: Any, seed: int, racks: Array, table: Any) -> None:
        """Fill a table, options included, with a random hand that fits the view and any racks."""


UNBOUND: Any = None  # What `api` is in a template itself, which is never called.


def compiled_for(api: GameApi, template: Function) -> Function:
    loop = FunctionType(template.__code__, template.__globals__ | {"api": api})
    loop.__qualname__ = f"{template.__qualname__}_{api.NAME}"  # It names the cache's file.
    return cast(Function, kernel(loop))
