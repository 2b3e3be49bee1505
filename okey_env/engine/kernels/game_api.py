"""The interface between a game's compiled rules and the loops that serve every game.

A game supplies a module that fits `GameApi`. Each shared loop is a *template*: a function that
calls the rules through a global named `api`. `compiled_for` makes one game's compiled copy of a
template, with that global set. Passing the rules as an argument would be simpler, but Numba could
then not cache the kernel.
"""

from types import FunctionType
from typing import Any, Protocol, cast

import numpy as np

from okey_env.engine.jit import Function, kernel
from okey_env.util.arrays import Array


class State(Protocol):
    """The fields that a hand's record has in every game. Each option has a field too."""

    seed: int  # NO_SEED for a deal that was given tile by tile.
    deal: Array  # The indicator, the four racks, then the stock.
    seat: int
    winner: int
    truncated: int
    partners: int


class GameApi(Protocol):
    """One game's compiled rules."""

    NAME: str
    ACTIONS: int
    STATE: np.dtype[Any]  # Also has `legal`, one bit an action, and `discards`, their number.
    VIEW: np.dtype[Any]  # Has the fields that `engine.rules.view` reads.

    def lookups(self) -> Array:
        """Return the solver's lookup tables, as an array of one record."""

    def begin(self, lookup: Any, state: Any) -> None:
        """Hand out `state.deal`. The seed and the options stay, and all else starts anew."""

    def is_over(self, state: Any) -> bool: ...

    def is_legal(self, state: Any, action: int) -> bool:
        """Return whether the mover may play an action. Any integer may be asked about."""

    def move(self, lookup: Any, state: Any, action: int) -> None:
        """Play an action that is known to be legal."""

    def forfeit(self, state: Any) -> None:
        """End the hand against `state.seat`, which played a masked action."""

    def write_mask(self, state: Any, out: Array) -> None: ...

    def make_view(self, state: Any, seat: int, view: Any) -> None:
        """Fill in what a seat knows. This is the only way from a state to a player."""

    def encode(self, lookup: Any, view: Any, out: Array) -> None:
        """Write the observation of a view. The width of `out` says which observation it is."""

    def encode_state(self, lookup: Any, state: Any, seat: int, out: Array) -> None:
        """Write the hidden tiles into `out`, which is all zeros, as seen from a seat."""

    def payoff(self, state: Any, seat: int, by_points: bool) -> float:
        """Return what the hand pays a seat. Until it is over, only penalties count."""

    def shortfall(self, lookup: Any, state: Any, seat: int) -> float:
        """Return how far a seat is from finishing. Reward shaping pays for lowering this."""

    def sample(self, lookup: Any, view: Any, seed: int, racks: Array, state: Any) -> None:
        """Fill a state with a random hand that fits the view, and the racks if any are given."""


UNBOUND: Any = None  # What `api` is in a template itself, which is never called.


class _Named(Protocol):
    NAME: str


def compiled_for(api: _Named, template: Function) -> Function:
    """Return a kernel made from a copy of the template, in which `api` is one game's module."""
    loop = FunctionType(template.__code__, template.__globals__ | {"api": api})
    loop.__qualname__ = f"{template.__qualname__}_{api.NAME}"  # It names the cache's file.
    return cast(Function, kernel(loop))
