"""What the compiled rules say about one view, so that the Python classes restate no rule.

Each function takes `packed`, which is an array of one view. A kernel answers in plain tuples, which
are quicker to hand to Python than named ones.
"""

from typing import NamedTuple

from okey_env.engine.jit import kernel
from okey_env.engine.tiles import bag_at
from okey_env.engine.turns import HAND
from okey_env.okey101.kernels.actions import PAIR, faces_of, makeable
from okey_env.okey101.kernels.bits import contains
from okey_env.okey101.kernels.board import (
    NO_ADD_LIMIT,
    costly_kinds,
    fitting_on_meld,
    may_lay,
    minimum,
    room_at,
    waives_minimum,
)
from okey_env.okey101.kernels.legality import NO_MELD, faces_to_reach, find_layoff, okey_mask_for
from okey_env.okey101.kernels.melds import HIGH_END, LOW_END, Fitting, missing_from
from okey_env.util.arrays import Array


class Places(NamedTuple):
    """Where one meld of the board takes tiles."""

    fitting: Fitting
    low_room: int  # How many more tiles the seat may add to the low end of a run in this turn.
    high_room: int


def seat_may_lay(packed: Array, form: int) -> bool:
    """Return whether the seat may lay this form, provided that it has enough to open."""
    is_allowed, _ = _laying_terms(packed, form, 0)
    return is_allowed


def seat_minimum(packed: Array, form: int, tiles: int = 0) -> int:
    """Return what the seat's opening must reach, if it lays so many tiles in one move."""
    _, required = _laying_terms(packed, form, tiles)
    return required


def places_of(packed: Array, meld: int) -> Places:
    """Return the faces that a meld takes, and the seat's room at the ends of a run."""
    low, high, fourth, swap, low_room, high_room = _places_of(packed, meld)
    return Places(Fitting(low, high, fourth, swap), low_room, high_room)


@kernel
def _laying_terms(packed: Array, form: int, tiles: int) -> tuple[bool, int]:
    view = packed[0]
    required = 0 if waives_minimum(view, tiles) else minimum(view, view.seat, form)
    return may_lay(view, view.seat, form), required


@kernel
def _places_of(packed: Array, meld: int) -> tuple[int, int, int, int, int, int]:
    view = packed[0]
    low, high, fourth, swap = fitting_on_meld(view, meld)
    if view.seat != view.to_move:
        return low, high, fourth, swap, NO_ADD_LIMIT, NO_ADD_LIMIT
    return low, high, fourth, swap, room_at(view, meld, LOW_END), room_at(view, meld, HIGH_END)


@kernel
def costly_in(packed: Array) -> int:
    """Return the kinds whose discard costs a penalty, unless it finishes the hand."""
    return costly_kinds(packed[0])


@kernel
def bridge_to(packed: Array, meld: int, way: int) -> tuple[int, int]:
    """Return the faces and the okey mask that bring the taken tile to one end of a run."""
    view = packed[0]
    faces = faces_to_reach(view, meld, way, view.must_play, True)
    return faces, missing_from(bag_at(view.bags, HAND), faces)


@kernel
def resolve_action(lookups: Array, packed: Array, row: int, kind: int) -> tuple[int, int, int]:
    """Return the meld that a table action lays or changes, with its faces and its okey mask.

    The meld is NO_MELD if the rack and the board do not have what the action needs.
    """
    view = packed[0]
    rack = bag_at(view.bags, HAND)
    if row > PAIR:
        layoff = find_layoff(view, rack, row, kind, view.must_play)
        return layoff.meld, layoff.faces, layoff.okey_mask
    if not contains(makeable(rack, row), kind):
        return NO_MELD, 0, 0
    faces = faces_of(row, kind)
    return view.meld_count, faces, okey_mask_for(lookups[0], rack, faces, view.must_play)
