"""Table moves that every level shares: which meld of its best ones a bot lays next."""

from okey_env.core.jit import helper, inline, lowest, popcount, scratch
from okey_env.core.okey101.actions import (
    GROUP_OF_3,
    GROUP_OF_4,
    PAIR,
    RUN_OF_3,
    action_at,
    allowed,
)
from okey_env.core.okey101.melds import SHORTEST, column_of, is_pair, is_run, value_of
from okey_env.core.okey101.openings import best_melds_with, best_pairs
from okey_env.core.okey101.solver import LAYOUT, Lookup
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import NO_TILE, bag_at
from okey_env.core.turns import HAND

NO_ACTION = -1
_AN_OKEY = 100  # Outweighs any meld's value.


@inline
def action_of(faces: int) -> int:
    """The action that lays a meld."""
    if is_pair(faces):
        return action_at(PAIR, lowest(faces))
    if is_run(faces):
        return action_at(RUN_OF_3 + popcount(faces) - SHORTEST, lowest(faces))
    left_out = column_of(lowest(faces)) & ~faces
    return action_at(
        GROUP_OF_3 if left_out else GROUP_OF_4, lowest(left_out if left_out else faces)
    )


@inline
def first_allowed(view: PackedView, first_row: int, last_row: int, among: int) -> int:
    """The first legal action in some rows whose kind is in a set."""
    for row in range(first_row, last_row + 1):
        kinds = allowed(view.legal, row) & among
        if kinds:
            return action_at(row, lowest(kinds))
    return NO_ACTION


@helper
def next_meld(lookup: Lookup, view: PackedView) -> int:
    """Of its most valuable melds, the one that is owed, or else the best that saves its okeys."""
    if first_allowed(view, RUN_OF_3, GROUP_OF_4, -1) == NO_ACTION:
        return NO_ACTION
    layout = scratch(LAYOUT)
    best_melds_with(lookup, bag_at(view.bags, HAND), view.owed, layout)
    chosen, most = layout.count - 1, -3 * _AN_OKEY
    for index in range(layout.count if view.owed == NO_TILE else 0):
        merit = value_of(layout.faces[index]) - _AN_OKEY * popcount(layout.stars[index])
        if merit > most:
            chosen, most = index, merit
    return action_of(layout.faces[chosen])


@helper
def next_pair(lookup: Lookup, view: PackedView) -> int:
    if not allowed(view.legal, PAIR):
        return NO_ACTION
    layout = scratch(LAYOUT)
    best_pairs(lookup, bag_at(view.bags, HAND), view.owed, layout)
    return action_of(layout.faces[0])
