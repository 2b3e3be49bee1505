"""The solver: the most valuable runs and groups that a rack can lay while it keeps a discard.

Groups are the only link between colours, so `group_search` tries the choices of groups, and
`run_lookup` gives the best runs of the rest. An okey only ever stands for a face that has run out,
since exchanging tiles turns any other layout into one of that sort, at the same value.

`agents.okey101.searches` says how this search differs from the three that the agents use.
"""

from typing import Protocol

import numpy as np

from okey_env.engine.jit import helper, inline, record, scratch
from okey_env.engine.tiles import NO_TILE, Bag, pop_lowest, remove
from okey_env.okey101.kernels.bits import faces_in, kinds_in, okeys_in
from okey_env.okey101.kernels.board import MAX_RACK_SIZE
from okey_env.okey101.kernels.group_search import GROUP_SEARCH, GroupSearch, search_groups
from okey_env.okey101.kernels.melds import (
    MAX_UNSPLIT_RUN,
    MIN_MELD_SIZE,
    missing_from,
    points_of,
    run_from,
    runs_in,
    value_of,
    without,
    without_meld,
)
from okey_env.okey101.kernels.run_lookup import Lookup as Lookup
from okey_env.okey101.kernels.run_lookup import lookups as lookups
from okey_env.okey101.kernels.run_lookup import run_values
from okey_env.util.arrays import Array

MAX_LAYOUT_MELDS = MAX_RACK_SIZE // 2  # They would all be pairs.
_NEVER_ENOUGH = 1 << 20

LAYOUT = record(
    ("value", np.int64),
    ("count", np.int64),
    ("faces", np.int64, MAX_LAYOUT_MELDS),
    ("okey_masks", np.int64, MAX_LAYOUT_MELDS),
)


class Layout(Protocol):
    """Some melds from one rack, and their value."""

    value: int
    count: int
    faces: Array  # [meld]
    okey_masks: Array  # [meld]


@inline
def best_value(lookup: Lookup, rack: Bag) -> int:
    """Return the highest value that a rack can lay in runs and groups while it keeps a tile."""
    return value_between(lookup, rack, 0, _NEVER_ENOUGH)


@inline
def can_reach(lookup: Lookup, rack: Bag, value: int) -> bool:
    """Return whether a rack can lay at least this value, which may be 0, and keep a tile."""
    if not kinds_in(rack):
        return False
    return value <= 0 or value_between(lookup, rack, value - 1, value) >= value


@helper
def value_between(lookup: Lookup, rack: Bag, floor: int, enough: int) -> int:
    """Return the best value, but at least `floor`. The search stops at any value that is `enough`.

    The nearer the two limits lie together, the quicker the search is.
    """
    value, _ = _search_keeping_a_tile(lookup, rack, floor, enough, scratch(GROUP_SEARCH))
    return value


@inline
def best_melds(lookup: Lookup, rack: Bag, layout: Layout) -> Bag:
    """Fill a layout with the melds behind `best_value`, and return the tiles that they leave."""
    return melds_above(lookup, rack, 0, layout)


@helper
def melds_above(lookup: Lookup, rack: Bag, floor: int, layout: Layout) -> Bag:
    """Do as `best_melds` if the melds beat `floor`. If not, lay none, at a value of `floor`."""
    search = scratch(GROUP_SEARCH)
    layout.value, kept = _search_keeping_a_tile(lookup, rack, floor, _NEVER_ENOUGH, search)
    layout.count = 0
    if layout.value == floor:
        return rack

    rest = rack if kept == NO_TILE else remove(rack, kept)
    for index in range(search.best_count):
        group = search.best_groups[index]
        rest = append_meld(layout, rest, group, missing_from(rest, group))
    value_in_runs = run_values(lookup, rest).all_okeys
    while value_in_runs:
        run = _find_a_best_run(lookup, rest, value_in_runs)
        rest = append_meld(layout, rest, run, missing_from(rest, run))
        value_in_runs -= value_of(run)

    for index in range(layout.count):
        rack = without(rack, layout.faces[index], layout.okey_masks[index])
    return rack


@inline
def append_meld(layout: Layout, rack: Bag, faces: int, okey_mask: int) -> Bag:
    """Append a meld to a layout, and return the rack without the meld's tiles."""
    layout.faces[layout.count] = faces
    layout.okey_masks[layout.count] = okey_mask
    layout.count += 1
    return without_meld(rack, faces, okey_mask)


@helper
def _search_keeping_a_tile(
    lookup: Lookup, rack: Bag, floor: int, enough: int, search: GroupSearch
) -> tuple[int, int]:
    """Return the best value, and the kind that had to be set aside as the discard, or NO_TILE."""
    search.best_count = 0
    best = search_groups(lookup, rack, floor, enough, search)
    least_value_of_all_tiles = points_of(rack) + okeys_in(rack)
    if best == floor or best < least_value_of_all_tiles:
        return best, NO_TILE

    # A layout of this value may have taken every tile, so each kind is set aside in turn.
    search.best_count = 0
    best = floor
    kept = NO_TILE
    untried = kinds_in(rack)
    while untried and best < enough:
        kind, untried = pop_lowest(untried)
        value = search_groups(lookup, remove(rack, kind), best, enough, search)
        if value > best:
            best = value
            kept = kind
    return best, kept


@helper
def _find_a_best_run(lookup: Lookup, rack: Bag, value_in_runs: int) -> int:
    """Return the faces of one of the runs with which a rack reaches its best value in runs.

    The lookup holds only values, so runs are tried until the rest of the rack makes up the value.
    Runs with fewer okeys are tried first, and among those the longer ones.
    """
    for okeys in range(okeys_in(rack) + 1):
        for length in range(MAX_UNSPLIT_RUN, MIN_MELD_SIZE - 1, -1):
            starts = runs_in(faces_in(rack), okeys, length)
            while starts:
                start, starts = pop_lowest(starts)
                run = run_from(start, length)
                rest = without(rack, run, missing_from(rack, run))
                if value_of(run) + run_values(lookup, rest).all_okeys == value_in_runs:
                    return run
    return 0
