"""The table moves that every level shares: which of its best melds a bot lays next."""

from okey_env.engine.jit import helper, inline, lowest, popcount, scratch
from okey_env.engine.tiles import ALL_KINDS, NO_TILE, bag_at
from okey_env.engine.turns import HAND
from okey_env.okey101.kernels.actions import (
    GROUP_OF_3,
    GROUP_OF_4,
    PAIR,
    RUN_OF_3,
    action_at,
    allowed,
)
from okey_env.okey101.kernels.melds import MIN_MELD_SIZE, column_of, is_pair, is_run, value_of
from okey_env.okey101.kernels.openings import best_melds_with, best_pairs
from okey_env.okey101.kernels.solver import LAYOUT, Layout, Lookup
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

NO_ACTION = -1
_OKEY_COST = 100  # This outweighs any meld's value, so melds with fewer okeys are laid first.


@inline
def action_of(faces: int) -> int:
    """Return the action that lays a meld."""
    if is_pair(faces):
        return action_at(PAIR, lowest(faces))
    if is_run(faces):
        return action_at(RUN_OF_3 + popcount(faces) - MIN_MELD_SIZE, lowest(faces))
    left_out = column_of(lowest(faces)) & ~faces
    if left_out:
        return action_at(GROUP_OF_3, lowest(left_out))
    return action_at(GROUP_OF_4, lowest(faces))


@helper
def first_allowed(legal: Array, first_row: int, last_row: int, kinds: int) -> int:
    """Return the first legal action in a range of rows that has one of the kinds, or NO_ACTION."""
    for row in range(first_row, last_row + 1):
        found = allowed(legal, row) & kinds
        if found:
            return action_at(row, lowest(found))
    return NO_ACTION


@helper
def next_meld(lookup: Lookup, view: PackedView) -> int:
    """Return the action that lays one of the rack's most valuable melds, or NO_ACTION.

    The meld that holds a taken tile comes first. Otherwise melds that spare the okeys come first.
    """
    if first_allowed(view.legal, RUN_OF_3, GROUP_OF_4, ALL_KINDS) == NO_ACTION:
        return NO_ACTION
    layout = scratch(LAYOUT)
    best_melds_with(lookup, bag_at(view.bags, HAND), view.must_play, layout)
    if view.must_play != NO_TILE:
        return action_of(layout.faces[layout.count - 1])
    best = 0
    for index in range(1, layout.count):
        if _merit(layout, index) > _merit(layout, best):
            best = index
    return action_of(layout.faces[best])


@inline
def _merit(layout: Layout, index: int) -> int:
    return value_of(layout.faces[index]) - _OKEY_COST * popcount(layout.okey_masks[index])


@helper
def next_pair(lookup: Lookup, view: PackedView) -> int:
    """Return the action that lays the rack's best pair, or NO_ACTION."""
    if not allowed(view.legal, PAIR):
        return NO_ACTION
    layout = scratch(LAYOUT)
    best_pairs(lookup, bag_at(view.bags, HAND), view.must_play, layout)
    return action_of(layout.faces[0])
