"""Rehearses the table moves of a turn, on a state that is built from the view alone.

The rehearsal plays one *action sequence*, which places every tile that `find_cover` can place. It
plays first what is least worth holding back. Each point of the sequence at which the player could
discard instead is an *afterstate*, and the network chooses among those.
"""

from typing import Any

import numpy as np

from agents.okey101.melding import NO_ACTION, first_allowed
from agents.okey101.searches.cover import (
    COVER,
    NO_COVER,
    Cover,
    Goal,
    find_cover,
)
from agents.okey101.searches.placements import LayoffTargets, Placement
from okey_env.engine.face_sets import one_higher, one_lower
from okey_env.engine.jit import helper, inline, lowest, popcount, record
from okey_env.engine.tiles import (
    ALL_KINDS,
    NO_TILE,
    Bag,
    bag_at,
    count,
    count_among,
    pop_lowest,
    put_bag,
)
from okey_env.engine.turns import HAND, SEATS, TAKE, UNSEEN
from okey_env.okey101.kernels.actions import (
    ADD_HIGH,
    ADD_LOW,
    GROUP_OF_4,
    PAIR,
    RUN_OF_3,
    SWAP,
    action_at,
    allowed,
)
from okey_env.okey101.kernels.bits import BAG, contains, kinds_in, load_bag, okeys_in, store_bag
from okey_env.okey101.kernels.board import (
    CLOSED,
    MAX_RACK_SIZE,
    MELDS,
    PAIRS,
    Board,
    copy_array,
    copy_board,
    fitting_faces,
    is_nobody_open,
    opened_with,
    still_needed,
)
from okey_env.okey101.kernels.legality import ends_with_room
from okey_env.okey101.kernels.melds import (
    FOR_OKEY,
    FOURTH,
    HIGH_END,
    LOW_END,
    SWAPS_NONE,
    fitting_on,
    size_of,
    value_of,
)
from okey_env.okey101.kernels.rules import RUNNING, STATE, State, is_over, move
from okey_env.okey101.kernels.solver import Lookup
from okey_env.okey101.kernels.view import PackedView

# A take, a move for each tile and for each okey that it may free, the discard and NO_ACTION.
MAX_SEQUENCE_LENGTH = 2 * MAX_RACK_SIZE + 3
FULL_EFFORT = 3000  # The `Goal.effort` of the covers that a rehearsal plays.

_TILE_COST = 16  # While turns remain, one tile fewer is worth more than any number.
_LAST_TURN_TILE_COST = 1  # When another turn is unlikely, points count instead.
_TARGET_COST = 4  # The points that it costs to give an unseen tile a place on the board.
# Each rank of urgency is worth more than any meld, so that the rank decides before the value.
_RANK_POINTS = 1000
_ADD_WITH_OKEY, _LAY_WITH_OKEY, _PLAIN_ADD, _PLAIN_LAY = range(1, 5)
_NO_PLACEMENT = -1

# The position after some table moves, and before the discard.
AFTERSTATE = record(
    ("length", np.int64),  # How many actions of the sequence lead here.
    ("rack", BAG),
    ("left", BAG),  # The tiles of the rack that no meld or add would take.
    ("opened", np.int64),  # The mover's form, or CLOSED.
    ("opening", np.int64),  # The size of its opening.
    ("elden", np.int64),
    ("ends_hand", np.int64),  # Whether the mover is the fourth to open with pairs.
    ("low", np.int64),  # These four are the faces that the board takes, as in `Fitting`.
    ("high", np.int64),
    ("fourth", np.int64),
    ("swap", np.int64),
    ("fitting", np.int64),  # The union of those four.
)
REHEARSAL = record(
    ("state", STATE),
    ("actions", np.int16, MAX_SEQUENCE_LENGTH),  # The sequence that has been played so far.
    ("length", np.int64),
    ("afterstates", AFTERSTATE, MAX_SEQUENCE_LENGTH),
    ("afterstate_count", np.int64),
    ("cover", COVER),  # The placements that are still to be played. If none, a new cover is due.
    ("left", BAG),  # What the latest cover leaves, or NO_COVER.
)
Afterstate = Any
Rehearsal = Any


@helper
def start_rehearsal(view: PackedView, rehearsal: Rehearsal) -> None:
    """Set a rehearsal to the mover's view.

    The other racks and the stock are not filled in, since no move before the discard reads them.
    """
    state = rehearsal.state
    copy_board(view, state)
    copy_array(view.legal, state.legal)
    state.seat = view.seat
    state.ending = RUNNING
    put_bag(state.racks, view.seat, bag_at(view.bags, HAND))
    rehearsal.length = rehearsal.afterstate_count = rehearsal.cover.count = 0


@inline
def _play_action(lookup: Lookup, rehearsal: Rehearsal, action: int) -> None:
    """Play a legal action, and append it to the sequence."""
    rehearsal.actions[rehearsal.length] = action
    rehearsal.length += 1
    move(lookup, rehearsal.state, action)


@inline
def start_table_moves(lookup: Lookup, view: PackedView, rehearsal: Rehearsal) -> None:
    """Set the rehearsal to where the table moves begin, which for an offer is after the take."""
    start_rehearsal(view, rehearsal)
    if not view.holding_extra:
        _play_action(lookup, rehearsal, TAKE)


@inline
def playable_forms(state: State) -> int:
    """Return the set of the mover's form if it is open, and otherwise of those it can open in."""
    if state.opened[state.seat] != CLOSED:
        return 1 << int(state.opened[state.seat])
    forms = 0
    if first_allowed(state.legal, RUN_OF_3, GROUP_OF_4, ALL_KINDS) != NO_ACTION:
        forms |= 1 << MELDS
    if first_allowed(state.legal, PAIR, PAIR, ALL_KINDS) != NO_ACTION:
        forms |= 1 << PAIRS
    return forms


@helper
def play_table_moves(lookup: Lookup, view: PackedView, form: int, rehearsal: Rehearsal) -> None:
    """Play on as a player of this form, and list afterstates, until nothing more can be placed."""
    state = rehearsal.state
    while True:
        action = next_table_move(view, form, rehearsal)
        if action == NO_ACTION:
            return
        opened_before = state.opened[state.seat]
        _play_action(lookup, rehearsal, action)
        if state.opened[state.seat] != opened_before:
            rehearsal.cover.count = 0  # An open player has more moves to plan with.


@helper
def next_table_move(view: PackedView, form: int, rehearsal: Rehearsal) -> int:
    """Return the next action of the sequence, or NO_ACTION. List the afterstate if this is one."""
    state = rehearsal.state
    cover = rehearsal.cover
    unseen = bag_at(view.bags, UNSEEN)
    is_closed = state.opened[state.seat] == CLOSED

    # An okey does all that the swapped tile could, so there is no reason to stop before a swap.
    action = first_allowed(state.legal, SWAP, SWAP, ALL_KINDS)
    if action != NO_ACTION:
        cover.count = 0
        return action

    action = _pop_most_urgent(state, unseen, cover)
    if action == NO_ACTION:
        needed = still_needed(state, state.seat, form)
        store_bag(rehearsal.left, cover_rack(state, form, needed, FULL_EFFORT, cover))
        action = _pop_most_urgent(state, unseen, cover)

    if is_closed or state.must_play != NO_TILE:  # The player may not discard here.
        if action == NO_ACTION or state.must_play != NO_TILE:
            # The move is not the cover's, or is one that may play other tiles than the cover meant.
            cover.count = 0
        return action if action != NO_ACTION else _any_table_move(state, form)

    add_afterstate(rehearsal, load_bag(rehearsal.left))
    if action == NO_ACTION and okeys_in(bag_at(state.racks, state.seat)):
        return _place_spare_okey(state, unseen)
    return action


@helper
def add_afterstate(rehearsal: Rehearsal, left: Bag) -> None:
    """List the rehearsal's position as an afterstate. `left` is what a cover leaves of its rack."""
    state = rehearsal.state
    rack = bag_at(state.racks, state.seat)
    afterstate = rehearsal.afterstates[rehearsal.afterstate_count]
    rehearsal.afterstate_count += 1

    afterstate.length = rehearsal.length
    store_bag(afterstate.rack, rack)
    store_bag(afterstate.left, rack if left == NO_COVER else left)
    afterstate.opened = state.opened[state.seat]
    afterstate.opening = state.openings[state.seat]
    afterstate.elden = state.elden
    afterstate.ends_hand = is_over(state)
    afterstate.low = state.fitting[LOW_END]
    afterstate.high = state.fitting[HIGH_END]
    afterstate.fourth = state.fitting[FOURTH]
    afterstate.swap = state.fitting[FOR_OKEY]
    afterstate.fitting = fitting_faces(state)


@inline
def bridges_to(faces: int, afterstate: Afterstate) -> int:
    """Return the faces that would, once added to a run, let one of these faces follow."""
    bridges: int = (one_higher(faces) & afterstate.low) | (one_lower(faces) & afterstate.high)
    return bridges


# Covering the mover's rack


@inline
def tile_cost_at(board: Board) -> int:
    """Return the `Goal.tile_cost`. With under three tiles in the stock, this is the last turn."""
    return _TILE_COST if board.stock_size >= SEATS - 1 else _LAST_TURN_TILE_COST


@helper
def cover_rack(state: State, form: int, needed: int, effort: int, cover: Cover) -> Bag:
    """Cover the mover's rack as a player of this form that must lay `needed` to open.

    Return what the cover leaves, or NO_COVER. An elden finish is preferred to any other cover.
    """
    rack = bag_at(state.racks, state.seat)
    lays_melds = form == MELDS
    lays_pairs = form == PAIRS or (needed <= 0 and opened_with(state, PAIRS) > 0)
    must_play = 0 if state.must_play == NO_TILE else 1 << state.must_play
    tile_cost = tile_cost_at(state)
    with_adds = Goal(lays_melds, lays_pairs, True, needed, must_play, tile_cost, effort)
    targets = _layoff_targets(state)
    left = find_cover(rack, targets, with_adds, cover)

    may_be_elden = state.elden or is_nobody_open(state)
    if size_of(left) > 1 or not may_be_elden:
        return left
    without_adds = Goal(lays_melds, lays_pairs, False, needed, must_play, tile_cost, effort)
    left = find_cover(rack, LayoffTargets(0, 0, 0), without_adds, cover)
    return left if left != NO_COVER else find_cover(rack, targets, with_adds, cover)


@inline
def _layoff_targets(state: State) -> LayoffTargets:
    fourth = state.fitting[FOURTH]
    if state.add_limit:
        return LayoffTargets(
            ends_with_room(state, LOW_END), ends_with_room(state, HIGH_END), fourth
        )
    return LayoffTargets(state.fitting[LOW_END], state.fitting[HIGH_END], fourth)


# Choosing the next action


@helper
def _pop_most_urgent(state: State, unseen: Bag, cover: Cover) -> int:
    """Return the cover's most urgent legal action, or NO_ACTION, and strike it off the cover."""
    best = _NO_PLACEMENT
    best_kind = best_urgency = 0
    for index in range(cover.count):
        placement = cover.placements[index]
        if not placement.faces:
            continue  # It has been played.
        kind = _next_kind(placement, state.must_play)
        urgency = _urgency(placement, kind, unseen)
        if urgency > best_urgency and contains(allowed(state.legal, placement.row), kind):
            best = index
            best_kind = kind
            best_urgency = urgency
    if best == _NO_PLACEMENT:
        return NO_ACTION

    placement = cover.placements[best]
    placement.faces = 0 if placement.row <= PAIR else placement.faces & ~(1 << best_kind)
    return action_at(placement.row, best_kind)


@inline
def _next_kind(placement: Placement, must_play: int) -> int:
    """Return the kind of a placement's next action. A run is lengthened one tile at a time."""
    if placement.row not in (ADD_LOW, ADD_HIGH):
        return int(placement.kind)
    if must_play != NO_TILE and contains(placement.faces, must_play):
        return must_play
    low = lowest(placement.faces)
    high = low + popcount(placement.faces) - 1
    return high if placement.row == ADD_LOW else low


@inline
def _urgency(placement: Placement, kind: int, unseen: Bag) -> int:
    """Return how little reason there is to hold back a placement's next action.

    Okeys are held back longest, and adds longer than lays. Within those ranks, high values go
    first, and melds that give few unseen tiles a place.
    """
    if placement.row > PAIR:
        rank = _ADD_WITH_OKEY if contains(placement.okey_mask, kind) else _PLAIN_ADD
        return _RANK_POINTS * rank + value_of(placement.faces)
    rank = _LAY_WITH_OKEY if placement.okey_mask else _PLAIN_LAY
    fitting = fitting_on(placement.faces, 0, SWAPS_NONE)
    new_targets = count_among(unseen, fitting.low | fitting.high | fitting.fourth)
    return _RANK_POINTS * rank + value_of(placement.faces) - _TARGET_COST * new_targets


@inline
def _any_table_move(state: State, form: int) -> int:
    """Return a move that continues a take or an opening for which the search found no cover."""
    if state.opened[state.seat] != CLOSED:
        return first_allowed(state.legal, RUN_OF_3, SWAP, ALL_KINDS)
    if form == PAIRS:
        return first_allowed(state.legal, PAIR, PAIR, ALL_KINDS)
    return first_allowed(state.legal, RUN_OF_3, GROUP_OF_4, ALL_KINDS)


@inline
def _place_spare_okey(state: State, unseen: Bag) -> int:
    """Return the action that puts an okey where it is least likely to be swapped out."""
    best = first_allowed(state.legal, PAIR, PAIR, ALL_KINDS)
    if best != NO_ACTION:
        return best
    held = kinds_in(bag_at(state.racks, state.seat))
    fewest_copies = 0
    for row in range(ADD_LOW, SWAP):
        kinds = allowed(state.legal, row) & ~held
        while kinds:
            kind, kinds = pop_lowest(kinds)
            if best == NO_ACTION or count(unseen, kind) < fewest_copies:
                best = action_at(row, kind)
                fewest_copies = count(unseen, kind)
    return best
