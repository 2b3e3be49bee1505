"""The compiled rules' answers about one view, for the Python classes, which restate none."""

from okey_env.core.jit import Array, kernel
from okey_env.core.okey101.actions import FIRST_TABLE_MOVE, PAIR, faces_of, makeable
from okey_env.core.okey101.board import costly_kinds, may_lay, minimum
from okey_env.core.okey101.legality import NO_MELD, placing, stars_for
from okey_env.core.okey101.melds import places_on
from okey_env.core.tiles import KINDS, bag_at
from okey_env.core.turns import HAND


@kernel
def terms_for(views: Array, form: int) -> tuple[bool, int]:
    """Whether the seat may lay this form in its turn, and the minimum of an opening in it."""
    return may_lay(views[0], views[0].seat, form), minimum(views[0], views[0].seat, form)


@kernel
def costly_in(views: Array) -> int:
    return costly_kinds(views[0])


@kernel
def places_of(views: Array, meld: int) -> tuple[int, int, int, int]:
    return places_on(views[0].faces[meld], views[0].stars[meld])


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
