"""Covers a rack with melds and adds, so that as little as possible is left on it.

The search is a depth-first branch and bound. Each level decides what becomes of the rack's lowest
face: it goes into a meld, goes onto a meld of the board, or is left. A branch is cut as soon as the
tiles that it has left cost as much as those of the best cover so far.

The search is often cut short by its limit of effort. So the order of the choices, and the way in
which they are counted, are a part of what stored networks were trained on.
"""

from typing import Any, NamedTuple

import numpy as np

from agents.okey101.searches.placements import (
    LEAVE,
    LEAVE_CHOICE,
    PLACEMENT,
    LayoffTargets,
    add_choices,
    meld_choices,
    pair_choices,
    set_placement,
)
from okey_env.engine.face_sets import (
    one_higher,
    one_lower,
)
from okey_env.engine.jit import helper, inline, lowest, popcount, record, scratch
from okey_env.engine.tiles import ALL_FACES, NUMBERS, Bag, add, pop_lowest, remove
from okey_env.okey101.kernels.actions import (
    ADD_HIGH,
    ADD_LOW,
    ADD_TO_GROUP,
    PAIR,
    RUN_OF_3,
    RUN_OF_5,
)
from okey_env.okey101.kernels.bits import (
    BAG,
    EMPTY_BAG,
    faces_in,
    kinds_in,
    load_bag,
    okeys_in,
    store_bag,
)
from okey_env.okey101.kernels.board import MAX_RACK_SIZE
from okey_env.okey101.kernels.melds import (
    MAX_OKEYS,
    completing,
    highest_number,
    missing_from,
    points_of,
    size_of,
    tiles_for,
    value_of,
    without,
)

NO_COVER = (-1, -1)  # In place of the bag that a cover leaves, when no cover was found.
_NO_COST_YET = 1 << 20
_MAX_DEPTH = MAX_RACK_SIZE + 1  # A full rack may be tried with one more tile.

COVER = record(("count", np.int64), ("placements", PLACEMENT, _MAX_DEPTH))
Cover = Any


class Goal(NamedTuple):
    """What a cover may do, what it has to achieve, and how hard to look for it."""

    may_lay_melds: bool
    may_lay_pairs: bool
    may_add: bool  # If not, only a finish by laying alone counts as a cover.
    needed: int  # What an opening still takes: points if melds may be laid, and otherwise pairs.
    must_play: int  # The set of the taken tile, or 0.
    tile_cost: int  # What a tile that is left costs on top of its number.
    effort: int  # The search settles for its best cover after so many choices, tried or dropped.


class _Position(NamedTuple):
    """A cover in progress."""

    rack: Bag  # The tiles that are still to be decided.
    left: Bag  # The tiles that stay on the rack.
    targets: LayoffTargets
    needed: int
    must_play: int


# One level of the search: a `_Position`, and how far its choices have been tried.
_NODE = record(
    ("rack", BAG),
    ("left", BAG),
    ("low", np.int64),
    ("high", np.int64),
    ("fourth", np.int64),
    ("needed", np.int64),
    ("must_play", np.int64),
    ("cost", np.int64),  # The cost of the tiles that are left.
    ("leaving_cost", np.int64),  # The same if the lowest face is left as well.
    ("untried", np.int64),  # A set of choices.
    ("placement", PLACEMENT),  # The choice that is being tried.
)
_STACK = record(("nodes", _NODE, _MAX_DEPTH))
_Node = Any
_Stack = Any


@helper
def find_cover(rack: Bag, targets: LayoffTargets, goal: Goal, cover: Cover) -> Bag:
    """Fill in the best cover, and return the faces that it leaves, or NO_COVER.

    Some tile always stays for the discard. If the cover leaves no face, that tile is an okey.
    """
    stack = scratch(_STACK)
    position = _Position(rack, EMPTY_BAG, targets, goal.needed, goal.must_play)
    best_left = NO_COVER
    best_cost = _NO_COST_YET
    cover.count = 0
    depth = steps = 0
    while True:
        position = _leave_unplaceable(position, goal)
        cost = _cost(position.left, goal)
        if cost < best_cost and _can_meet_goal(position, goal):
            if faces_in(position.rack):
                _start_node(position, cost, goal, stack.nodes[depth])
                depth += 1
            elif _meets_goal(position, goal):
                best_left = position.left
                best_cost = cost
                _keep_placements(stack, depth, cover)

        # Backtrack to the deepest node that has a choice which may still beat the best cover.
        while depth > 0:
            node = stack.nodes[depth - 1]
            steps += _drop_hopeless_choices(node, best_cost)
            if node.untried:
                break
            depth -= 1
        # A search that has found no cover yet gets twice the effort.
        max_steps = 2 * goal.effort + 1 if best_left == NO_COVER else goal.effort
        if depth == 0 or steps >= max_steps:
            return best_left
        position = _try_next_choice(node, goal)
        steps += 1


# Judging a position


@inline
def placeable(rack: Bag, targets: LayoffTargets, goal: Goal, pairable: int) -> int:
    """Return the faces that some placement from this rack could hold.

    `pairable` is the set of faces that would have a twin to be paired with.
    """
    held = faces_in(rack)
    okeys = okeys_in(rack)
    if (okeys and goal.may_lay_pairs) or (okeys == MAX_OKEYS and goal.may_lay_melds):
        return ALL_FACES
    faces = targets.fourth | _within_reach_of_runs(held, okeys, targets)
    if goal.may_lay_melds:
        faces |= completing(held, okeys)
    if goal.may_lay_pairs:
        faces |= pairable
    return faces


@inline
def _within_reach_of_runs(held: int, okeys: int, targets: LayoffTargets) -> int:
    """Return the faces that fit the end of a run once held tiles and okeys have bridged the way."""
    low = targets.low
    high = targets.high
    if not low | high:
        return 0
    for okeys_used in range(okeys + 1):
        if okeys_used:
            low |= one_lower(low)
            high |= one_higher(high)
        while one_lower(low & held) & ~low:
            low |= one_lower(low & held)
        while one_higher(high & held) & ~high:
            high |= one_higher(high & held)
    return low | high


@inline
def _leave_unplaceable(position: _Position, goal: Goal) -> _Position:
    """Return the position with every tile that has no possible placement decided as left."""
    once, twice = position.rack
    left_once, left_twice = position.left
    stuck = once & ALL_FACES & ~placeable(position.rack, position.targets, goal, twice)
    rack = once & ~stuck, twice & ~stuck
    left = left_once | stuck, left_twice | (stuck & (left_once | twice))
    return _Position(rack, left, position.targets, position.needed, position.must_play)


@inline
def _cost(left: Bag, goal: Goal) -> int:
    """Return the cost of the tiles that are left. The highest is free, since it is discarded."""
    return goal.tile_cost * size_of(left) + points_of(left) - highest_number(kinds_in(left))


@inline
def _can_meet_goal(position: _Position, goal: Goal) -> bool:
    """Return whether the undecided tiles hold the taken tile, and may still be enough to open."""
    rack = position.rack
    if missing_from(rack, position.must_play):
        return False
    if position.needed <= 0:
        return True
    if goal.may_lay_melds:
        return points_of(rack) + NUMBERS * okeys_in(rack) >= position.needed
    return size_of(rack) // 2 >= position.needed


@inline
def _meets_goal(position: _Position, goal: Goal) -> bool:
    """Return whether a position in which every face has been decided counts as a cover."""
    if position.needed > 0 or position.must_play:
        return False
    tiles_kept = size_of(position.left) + okeys_in(position.rack)
    return tiles_kept == 1 or (tiles_kept > 1 and goal.may_add)


# Trying the choices


@inline
def _start_node(position: _Position, cost: int, goal: Goal, node: _Node) -> None:
    store_bag(node.rack, position.rack)
    store_bag(node.left, position.left)
    node.low, node.high, node.fourth = position.targets
    node.needed = position.needed
    node.must_play = position.must_play
    node.cost = cost
    # The highest tile is free, so leaving one more adds the lower of its number and the highest.
    number = lowest(kinds_in(position.rack)) % NUMBERS + 1
    node.leaving_cost = cost + goal.tile_cost + min(number, highest_number(kinds_in(position.left)))

    choices = (1 << LEAVE_CHOICE) | add_choices(position.rack, position.targets)
    if goal.may_lay_melds:
        # Unless its value is needed to open, a meld's spare okey can just as well be added later.
        choices |= meld_choices(position.rack, position.needed > 0 or not goal.may_add)
    if goal.may_lay_pairs:
        choices |= pair_choices(position.rack)
    node.untried = choices


@inline
def _drop_hopeless_choices(node: _Node, best_cost: int) -> int:
    """Drop a node's untried choices if none of them can beat the best cost. Return how many."""
    least_cost = node.leaving_cost if node.untried == 1 << LEAVE_CHOICE else node.cost
    if least_cost < best_cost:
        return 0
    dropped = popcount(node.untried)
    node.untried = 0
    return dropped


@inline
def _try_next_choice(node: _Node, goal: Goal) -> _Position:
    """Make a node's next choice its placement, and return the position that this leads to."""
    rack = load_bag(node.rack)
    left = load_bag(node.left)
    needed = node.needed
    must_play = node.must_play
    placement = node.placement
    choice, node.untried = pop_lowest(node.untried)
    set_placement(choice, rack, LayoffTargets(node.low, node.high, node.fourth), placement)

    rack = without(rack, placement.faces, placement.okey_mask)
    if placement.row == PAIR:
        rack = remove(rack, placement.kind)  # A pair's one face stands for two tiles.
    if placement.row == LEAVE:
        left = add(left, placement.kind)

    is_lay = RUN_OF_3 <= placement.row <= PAIR
    if needed > 0 and is_lay:
        needed -= value_of(placement.faces) if goal.may_lay_melds else 1
    # A player that is not yet open has to lay the taken tile, while an open one may also add it.
    if must_play and (is_lay or (placement.row != LEAVE and goal.needed <= 0)):
        must_play &= ~(placement.faces | kinds_in(tiles_for(placement.faces, placement.okey_mask)))
    return _Position(rack, left, _targets_after(node, goal), needed, must_play)


@inline
def _targets_after(node: _Node, goal: Goal) -> LayoffTargets:
    """Return the faces that the board takes once the node's placement has been made."""
    row = node.placement.row
    faces = node.placement.faces
    low = node.low
    high = node.high
    fourth = node.fourth
    # Faces are decided from the lowest up, so only a new high end can be of use.
    new_high_end = one_higher(faces) & ~faces
    if row == ADD_LOW:
        low &= ~faces
    elif row == ADD_TO_GROUP:
        fourth &= ~faces
    elif row == ADD_HIGH:
        high = (high & ~faces) | new_high_end
    elif row == RUN_OF_5 and goal.may_add:  # A shorter run is lengthened by another choice.
        high |= new_high_end
    return LayoffTargets(low, high, fourth)


@inline
def _keep_placements(stack: _Stack, depth: int, cover: Cover) -> None:
    """Keep the placements of the levels above `depth` as the best cover so far."""
    cover.count = 0
    for level in range(depth):
        placement = stack.nodes[level].placement
        if placement.row != LEAVE:
            cover.placements[cover.count] = placement
            cover.count += 1
