"""The search for the groups that leave a rack with the highest value in groups and runs.

It is a depth-first branch and bound. Each level of the search lays one group, from the highest
number down, and the runs of what is left are looked up. A branch is cut when even the most that
its remaining numbers could be worth in groups would not beat the best value so far.
"""

from typing import Any

import numpy as np

from okey_env.engine.jit import inline, popcount, record
from okey_env.engine.tiles import COLOURS, COLUMN, NUMBERS, Bag, count_among, pop_lowest
from okey_env.okey101.kernels.bits import (
    BAG,
    faces_in,
    kinds_in,
    load_bag,
    okeys_in,
    store_bag,
)
from okey_env.okey101.kernels.board import MAX_RACK_SIZE
from okey_env.okey101.kernels.melds import (
    MAX_OKEYS,
    MIN_MELD_SIZE,
    colours_held,
    groups_of_three_in,
    is_renamed_group,
    missing_from,
    numbers_in,
    ones_in,
    without,
)
from okey_env.okey101.kernels.run_lookup import ByOkeys, Lookup, run_values, share_okeys

_MAX_GROUPS = (MAX_RACK_SIZE + 1) // MIN_MELD_SIZE  # A full rack may be tried with one more tile.

# The groups of ones, in the order tried: all four colours, and then each colour left out.
_GROUP_SHAPES = np.array(
    [COLUMN] + [COLUMN & ~(1 << (NUMBERS * colour)) for colour in reversed(range(COLOURS))]
)


def _shapes_for(colours: int, okeys: int) -> int:
    """Return the set of indices into `_GROUP_SHAPES` that these colours and okeys can make."""
    held = ones_in(colours)
    shapes = 0
    for index, faces in enumerate(_GROUP_SHAPES.tolist()):
        if popcount(faces & ~held) <= okeys and not is_renamed_group(faces, held):
            shapes |= 1 << index
    return shapes


_POSSIBLE_SHAPES = np.array(  # [set of colours held, okeys]
    [[_shapes_for(held, okeys) for okeys in range(MAX_OKEYS + 1)] for held in range(1 << COLOURS)]
)

# One level of the search.
_FRAME = record(
    ("rack", BAG),  # The tiles that the groups of the levels above have left.
    ("value", np.int64),  # The value of those groups.
    ("runs_no_okey", np.int64),  # These three are the rack's `RunValues`.
    ("runs_sparing_one", np.int64),
    ("runs_all_okeys", np.int64),
    ("index", np.int64),  # The index in `numbers` of the number whose groups are being tried.
    ("untried", np.int64),  # The set of that number's shapes that are still to be tried.
    ("group", np.int64),  # The faces of the group that is being tried.
)
GROUP_SEARCH = record(
    ("numbers", np.int64, NUMBERS),  # The numbers that can make a group, from 0 and ascending.
    # [index, okeys]: the most that groups of the numbers up to that index can be worth.
    ("bounds", np.int64, (NUMBERS, MAX_OKEYS + 1)),
    ("frames", _FRAME, _MAX_GROUPS + 1),
    ("best_groups", np.int64, _MAX_GROUPS),  # The result: the faces of each group.
    ("best_count", np.int64),
)
_Frame = Any
GroupSearch = Any


@inline
def search_groups(lookup: Lookup, rack: Bag, best: int, enough: int, search: GroupSearch) -> int:
    """Return the rack's best value if it beats `best`, and otherwise `best`.

    The search stops at the first value that is `enough`. The groups behind a value that beats
    `best` are left in `search`. They and the runs may take every tile of the rack.
    """
    numbers_left = _list_numbers(rack, search)
    depth = 0
    value = 0
    while True:
        frame = search.frames[depth]
        _start_frame(lookup, rack, value, numbers_left, frame)
        total: int = value + frame.runs_all_okeys
        if total > best:
            best = total
            _keep_groups(search, depth)
            if best >= enough:
                return best

        while not _choose_next_group(search, frame, best):
            if depth == 0:
                return best
            depth -= 1
            frame = search.frames[depth]

        rack = load_bag(frame.rack)
        rack = without(rack, frame.group, missing_from(rack, frame.group))
        value = frame.value + popcount(frame.group) * (search.numbers[frame.index] + 1)
        numbers_left = frame.index + 1  # The same number may make a second group.
        depth += 1


@inline
def _list_numbers(rack: Bag, search: GroupSearch) -> int:
    """Fill in `numbers` and `bounds`, and return how many numbers there are."""
    numbers = numbers_in(groups_of_three_in(faces_in(rack), okeys_in(rack)))
    bound = ByOkeys(0, 0, 0)
    index = 0
    while numbers:
        number, numbers = pop_lowest(numbers)
        column = COLUMN << number
        colours = popcount(kinds_in(rack) & column)
        tiles = count_among(rack, column)
        own_bound = ByOkeys(
            (number + 1) * _max_tiles_in_groups(colours, tiles),
            (number + 1) * _max_tiles_in_groups(colours + 1, tiles + 1),
            (number + 1) * _max_tiles_in_groups(colours + 2, tiles + 2),
        )
        bound = share_okeys(bound, own_bound)
        search.numbers[index] = number
        search.bounds[index, 0], search.bounds[index, 1], search.bounds[index, 2] = bound
        index += 1
    return index


@inline
def _max_tiles_in_groups(colours: int, tiles: int) -> int:
    """Return a bound on how many of one number's tiles can be laid in groups."""
    if tiles >= 2 * MIN_MELD_SIZE:
        return tiles
    return min(colours, COLOURS) if colours >= MIN_MELD_SIZE else 0


@inline
def _start_frame(lookup: Lookup, rack: Bag, value: int, numbers_left: int, frame: _Frame) -> None:
    store_bag(frame.rack, rack)
    frame.value = value
    frame.runs_no_okey, frame.runs_sparing_one, frame.runs_all_okeys = run_values(lookup, rack)
    frame.index = numbers_left
    frame.untried = 0


@inline
def _keep_groups(search: GroupSearch, depth: int) -> None:
    """Keep the groups of the levels above `depth` as the best so far."""
    search.best_count = depth
    for level in range(depth):
        search.best_groups[level] = search.frames[level].group


@inline
def _choose_next_group(search: GroupSearch, frame: _Frame, best: int) -> bool:
    """Move a frame on to its next group. Return False if no group is left that may beat `best`."""
    rack = load_bag(frame.rack)
    index = frame.index
    untried = frame.untried
    if untried and max(_upper_bounds(search, frame, index)) <= best:
        return False
    while not untried:
        if index == 0:
            return False
        index -= 1
        with_okeys_in_runs, with_okey_in_group = _upper_bounds(search, frame, index)
        if max(with_okeys_in_runs, with_okey_in_group) <= best:
            return False
        okeys = okeys_in(rack) if with_okey_in_group > best else 0
        untried = _POSSIBLE_SHAPES[colours_held(rack, search.numbers[index]), okeys]

    shape, frame.untried = pop_lowest(untried)
    frame.index = index
    frame.group = _GROUP_SHAPES[shape] << search.numbers[index]
    return True


@inline
def _upper_bounds(search: GroupSearch, frame: _Frame, index: int) -> tuple[int, int]:
    """Return the most that a frame can reach with groups of the numbers up to `index`.

    The first bound holds if all okeys go to runs, and the second if any goes to a group.
    """
    okeys = okeys_in(load_bag(frame.rack))
    groups = search.bounds[index]
    none_in_groups = frame.runs_all_okeys + groups[0]
    one_in_groups = frame.runs_sparing_one + groups[min(okeys, 1)]
    all_in_groups = frame.runs_no_okey + groups[okeys]
    return frame.value + none_in_groups, frame.value + max(one_in_groups, all_in_groups)
