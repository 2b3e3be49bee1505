"""How `hard` plays a turn once it is open: it tries every set of melds, then adds what is left."""

from typing import Any, NamedTuple

import numpy as np

from agents.okey101.melding import NO_ACTION, action_of, first_allowed
from okey_env.engine.face_sets import (
    one_higher,
    one_lower,
)
from okey_env.engine.jit import helper, inline, lowest, record, scratch
from okey_env.engine.tiles import ALL_KINDS, NO_TILE, Bag, bag_at, pop_lowest, subtract
from okey_env.engine.turns import HAND, SEATS
from okey_env.okey101.kernels.actions import (
    ADD_HIGH,
    ADD_LOW,
    ADD_TO_GROUP,
    GROUP_OF_4,
    PAIR,
    RUN_OF_3,
    SWAP,
    faces_of,
    layable,
)
from okey_env.okey101.kernels.bits import (
    BAG,
    kinds_in,
    load_bag,
    okeys_in,
    store_bag,
    without_lowest,
)
from okey_env.okey101.kernels.board import MELDS, PAIRS, may_lay
from okey_env.okey101.kernels.legality import can_play_in
from okey_env.okey101.kernels.melds import (
    FOURTH,
    HIGH_END,
    LOW_END,
    highest_number,
    missing_for_meld,
    points_of,
    size_of,
    without,
    without_meld,
)
from okey_env.okey101.kernels.solver import MAX_LAYOUT_MELDS
from okey_env.okey101.kernels.view import PackedView

# Costs and values are in points left on the rack.
FINISH_VALUE = 200
TILE_COST = 8  # Each tile that is left is also one step further from finishing.
KEPT_OKEY_VALUE = 10  # What an okey is worth in the next turn, when there is likely to be one.
THREATENING_RACK_SIZE = 3  # A seat with no more tiles than this may well finish at its turn.

# One level of the search, which lays one meld.
_FRAME = record(
    ("rack", BAG),  # The tiles that the melds of the levels above have left.
    ("row", np.int64),  # The row of actions whose melds are being tried.
    ("untried", np.int64),  # The kinds in that row that are still to be tried.
    ("meld", np.int64),  # The faces of the meld that is being tried.
)
_STACK = record(("frames", _FRAME, MAX_LAYOUT_MELDS + 1))
_Frame = Any
_Stack = Any


class _Plan(NamedTuple):
    """The next step of the best plan."""

    meld: int  # The faces of the meld to lay next, or 0 if the plan lays none.
    bridge: int  # The set of the face at which to add an okey so that other tiles can follow, or 0.


@helper
def planned_move(view: PackedView) -> int:
    """Return the next table move, or NO_ACTION when it is time to discard."""
    legal = view.legal
    swap = first_allowed(legal, SWAP, SWAP, ALL_KINDS)
    if swap != NO_ACTION:
        return swap
    if first_allowed(legal, RUN_OF_3, ADD_TO_GROUP, ALL_KINDS) == NO_ACTION:
        return NO_ACTION

    rack = bag_at(view.bags, HAND)
    plan = _find_plan(view, rack)
    if plan.meld:
        return action_of(plan.meld)
    if view.must_play != NO_TILE:
        add = first_allowed(legal, ADD_LOW, ADD_TO_GROUP, ALL_KINDS)
        return add if add != NO_ACTION else first_allowed(legal, RUN_OF_3, PAIR, ALL_KINDS)
    add = first_allowed(legal, ADD_LOW, ADD_TO_GROUP, kinds_in(rack))
    if add != NO_ACTION:
        return add
    if plan.bridge:
        return first_allowed(legal, ADD_LOW, ADD_HIGH, plan.bridge)

    # A spare okey is played only to finish, or when it might otherwise be left on the rack.
    okeys = okeys_in(rack)
    if okeys and (size_of(rack) - okeys <= 1 or not _expects_another_turn(view)):
        add = first_allowed(legal, ADD_TO_GROUP, ADD_TO_GROUP, ALL_KINDS)
        return add if add != NO_ACTION else first_allowed(legal, PAIR, ADD_HIGH, ALL_KINDS)
    return NO_ACTION


@inline
def _expects_another_turn(view: PackedView) -> bool:
    for seat in range(SEATS):
        if seat != view.seat and view.rack_sizes[seat] <= THREATENING_RACK_SIZE:
            return False
    return view.stock_size >= SEATS


@helper
def _find_plan(view: PackedView, rack: Bag) -> _Plan:
    """Find the set of melds that leaves the cheapest rack, by an exhaustive depth-first search.

    Melds are laid in the order of their actions, so that each set comes up only once.
    """
    okey_value = KEPT_OKEY_VALUE if _expects_another_turn(view) else 0
    first_row = RUN_OF_3 if may_lay(view, view.seat, MELDS) else PAIR
    last_row = PAIR if may_lay(view, view.seat, PAIRS) else GROUP_OF_4
    best_cost, bridge = _cost_after_adds(view, rack, okey_value)
    best_meld = 0

    stack = scratch(_STACK)
    _start_frame(rack, first_row, ALL_KINDS, stack.frames[0])
    depth = 0
    while depth >= 0:
        frame = stack.frames[depth]
        rack = load_bag(frame.rack)
        while not frame.untried and frame.row < last_row:
            _start_frame(rack, frame.row + 1, ALL_KINDS, frame)
        if not frame.untried:
            depth -= 1
            continue

        frame.meld = faces_of(frame.row, lowest(frame.untried))
        rest = without_meld(rack, frame.meld, missing_for_meld(rack, frame.meld))
        depth += 1
        # The next level starts at this same meld, which the rack may hold twice.
        _start_frame(rest, frame.row, frame.untried, stack.frames[depth])
        frame.untried = without_lowest(frame.untried)

        cost, _ = _cost_after_adds(view, rest, okey_value)
        if cost < best_cost:
            best_cost = cost
            best_meld = _meld_to_lay_first(stack, depth, view.must_play)
    return _Plan(best_meld, bridge)


@inline
def _start_frame(rack: Bag, row: int, kinds: int, frame: _Frame) -> None:
    """Set a frame to try those of some kinds in a row whose meld the rack can lay."""
    store_bag(frame.rack, rack)
    frame.row = row
    frame.untried = kinds & layable(rack, row)


@inline
def _meld_to_lay_first(stack: _Stack, depth: int, must_play: int) -> int:
    """Return the last of the stack's melds that has a place for the taken tile, or 0."""
    for level in range(depth - 1, -1, -1):
        meld = int(stack.frames[level].meld)
        if can_play_in(meld, must_play):
            return meld
    return 0


@helper
def _cost_after_adds(view: PackedView, rack: Bag, okey_value: int) -> tuple[int, int]:
    """Return what a rack costs once it has added all that it can, and the best `_Plan.bridge`."""
    finishes_elden = view.elden and size_of(rack) == 1
    rack, low, high = _add_to_runs(rack, view.fitting[LOW_END], view.fitting[HIGH_END])
    rack = subtract(rack, (kinds_in(rack) & view.fitting[FOURTH], 0))
    best_cost = _cost_of_rack(rack, okey_value)
    if finishes_elden:
        return 2 * best_cost, 0  # The finish has a negative cost, and counts double.
    if not okeys_in(rack):
        return best_cost, 0

    # A gap is the one missing face between the end of a run and a tile of the rack.
    gaps = (low & one_higher(kinds_in(rack))) | (high & one_lower(kinds_in(rack)))
    bridge = 0
    while gaps:
        face, gaps = pop_lowest(gaps)
        gap = 1 << face
        rest, _, _ = _add_to_runs(
            without(rack, gap, gap), one_lower(low & gap), one_higher(high & gap)
        )
        cost = _cost_of_rack(rest, okey_value)
        if cost < best_cost:
            best_cost = cost
            bridge = gap
    return best_cost, bridge


@inline
def _add_to_runs(rack: Bag, low: int, high: int) -> tuple[Bag, int, int]:
    """Add every tile that can be added to runs whose low and high ends take these faces.

    Return the rest of the rack, and the faces that the two ends then take.
    """
    while kinds_in(rack) & (low | high):
        added = kinds_in(rack) & high
        rack = subtract(rack, (added, 0))
        high = (high & ~added) | one_higher(added)

        added = kinds_in(rack) & low
        rack = subtract(rack, (added, 0))
        low = (low & ~added) | one_lower(added)
    return rack, low, high


@inline
def _cost_of_rack(rack: Bag, okey_value: int) -> int:
    """Return what it costs to end the turn with this rack, less its highest tile as the discard."""
    okeys = okeys_in(rack)
    other_tiles = size_of(rack) - okeys
    if other_tiles == 0 and okeys:
        return -2 * FINISH_VALUE  # Finishing with an okey counts double.
    if other_tiles <= 1:
        return -FINISH_VALUE
    points = points_of(rack) - highest_number(kinds_in(rack))
    return points + TILE_COST * other_tiles - okey_value * okeys
