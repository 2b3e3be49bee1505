"""The compiled rules' answers about one view, for the Python classes, which restate none."""

from okey_env.core.jit import Array, kernel
from okey_env.core.okey101.actions import FIRST_TABLE_MOVE, PAIR, faces_of, makeable
from okey_env.core.okey101.board import (
    HIGH_END,
    LOW_END,
    costly_kinds,
    may_lay,
    minimum,
    room_at,
    waives_minimum,
)
from okey_env.core.okey101.legality import NO_MELD, placing, reaching, stars_for
from okey_env.core.okey101.melds import places_on
from okey_env.core.tiles import KINDS, NUMBERS, bag_at
from okey_env.core.turns import HAND


@kernel
def terms_for(views: Array, form: int, tiles: int) -> tuple[bool, int]:
    """Whether the seat may lay this form, and what an opening of so many tiles must reach."""
    view = views[0]
    least = 0 if waives_minimum(view, tiles) else minimum(view, view.seat, form)
    return may_lay(view, view.seat, form), least


@kernel
def costly_in(views: Array) -> int:
    return costly_kinds(views[0])


@kernel
def places_of(views: Array, meld: int) -> tuple[tuple[int, int, int, int], tuple[int, int]]:
    """The faces that a meld takes in each way, and the seat's room at the two ends of a run."""
    view = views[0]
    room = room_at(view, meld, LOW_END), room_at(view, meld, HIGH_END)
    places = places_on(view.faces[meld], view.stars[meld], view.swaps)
    return places, room if view.seat == view.to_move else (NUMBERS, NUMBERS)


@kernel
def bridge_to(views: Array, meld: int, way: int) -> tuple[int, int]:
    """The faces that take the owed tile to one end of a run, and those that the rack lacks."""
    view = views[0]
    faces = reaching(view, meld, way, view.owed, True)
    return faces, faces & ~bag_at(view.bags, HAND)[0]


@kernel
def resolve(lookups: Array, views: Array, action: int) -> tuple[int, int, int]:
    """The meld that a table action goes to, and its faces and stars; no faces if it has none."""
    view = views[0]
    rack = bag_at(view.bags, HAND)
    row, kind = divmod(action - FIRST_TABLE_MOVE, KINDS)
    if row > PAIR:
        meld, faces, stars = placing(view, rack, row, kind, view.owed)
        return meld, 0 if meld == NO_MELD else faces, stars
    if makeable(rack, row) >> kind & 1 == 0:
        return NO_MELD, 0, 0
    return NO_MELD, faces_of(row, kind), stars_for(lookups[0], rack, faces_of(row, kind), view.owed)
