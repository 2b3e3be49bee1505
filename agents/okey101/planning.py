"""How `hard` plays a turn once it is open: it tries every set of melds, then adds what is left."""

from typing import Protocol

import numpy as np

from agents.okey101.melding import NO_ACTION, action_of, first_allowed
from okey_env.core.jit import Array, helper, inline, lowest, record, scratch
from okey_env.core.okey101.actions import (
    ADD_HIGH,
    ADD_LOW,
    ADD_TO_GROUP,
    PAIR,
    RUN_OF_3,
    SWAP,
    faces_of,
    makeable,
    tiles_in,
)
from okey_env.core.okey101.board import FOURTH, HIGH_END, LOW_END, MELDS, PAIRS, may_lay
from okey_env.core.okey101.legality import holds
from okey_env.core.okey101.melds import (
    one_higher,
    one_lower,
    size_of,
    value_of,
    without,
    without_meld,
)
from okey_env.core.okey101.solver import MOST_LAID
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import (
    ALL_FACES,
    COLUMN,
    NO_TILE,
    NUMBERS,
    OKEY,
    Bag,
    bag_at,
    count,
    pop,
    subtract,
)
from okey_env.core.turns import HAND, SEATS

# Costs are in points left on the rack.
FINISHING = 200
A_TILE = 8  # Each tile left is also a step further from finishing.
AN_OKEY_KEPT = 10  # What an okey is worth next turn, when there is likely to be one.
SAFE_RACK = 3  # A seat with no more tiles than this may well finish at its turn.

_PLAN = record(("path", np.int64, (MOST_LAID + 1, 5)), ("meld", np.int64), ("bridge", np.int64))
_ONCE, _TWICE, _ROW, _UNTRIED, _FACES = range(5)


class _Plan(Protocol):
    path: Array  # [depth]: the rack, and the melds still to try on it.
    meld: int  # The faces of the best plan's first meld, or 0.
    bridge: int  # The face at which it adds an okey so that other tiles can follow, or 0.


@helper
def planned_move(view: PackedView) -> int:
    """The next table move, or NO_ACTION when it is time to discard."""
    rack = bag_at(view.bags, HAND)
    swap = first_allowed(view, SWAP, SWAP, -1)
    if swap != NO_ACTION:
        return swap
    if first_allowed(view, RUN_OF_3, ADD_TO_GROUP, -1) == NO_ACTION:
        return NO_ACTION
    plan = scratch(_PLAN)
    _search(view, rack, plan)
    if plan.meld:
        return action_of(plan.meld)
    if view.owed != NO_TILE:
        add = first_allowed(view, ADD_LOW, ADD_TO_GROUP, -1)
        return add if add != NO_ACTION else first_allowed(view, RUN_OF_3, PAIR, -1)
    add = first_allowed(view, ADD_LOW, ADD_TO_GROUP, rack[0])
    if add != NO_ACTION:
        return add
    if plan.bridge:
        return first_allowed(view, ADD_LOW, ADD_HIGH, plan.bridge)
    okeys = count(rack, OKEY)
    if okeys and (size_of(rack) - okeys <= 1 or not _has_time(view)):
        add = first_allowed(view, ADD_TO_GROUP, ADD_TO_GROUP, -1)
        return add if add != NO_ACTION else first_allowed(view, PAIR, ADD_HIGH, -1)
    return NO_ACTION


@inline
def _has_time(view: PackedView) -> bool:
    """Whether this seat can count on another turn."""
    for seat in range(SEATS):
        if seat != view.seat and view.rack_sizes[seat] <= SAFE_RACK:
            return False
    return view.stock_size >= SEATS


@helper
def _search(view: PackedView, rack: Bag, plan: _Plan) -> None:
    """Melds are tried in the order of their actions, so that each set comes up once."""
    path, kept = plan.path, AN_OKEY_KEPT * _has_time(view)
    row = RUN_OF_3 if may_lay(view, view.seat, MELDS) else PAIR
    last_row = PAIR if may_lay(view, view.seat, PAIRS) else PAIR - 1
    least, plan.bridge = _cost(view, rack, kept)
    plan.meld, depth, untried = 0, 0, _layable(rack, row)
    while depth or untried or row < last_row:
        if untried:
            kind, later = pop(untried)
            faces = faces_of(row, kind)
            path[depth, _ONCE], path[depth, _TWICE] = rack
            path[depth, _ROW], path[depth, _UNTRIED], path[depth, _FACES] = row, later, faces
            stars = faces & ALL_FACES & ~(rack[1] if row == PAIR else rack[0])
            rack, depth = without_meld(rack, faces, stars), depth + 1
            untried &= _layable(rack, row)
            cost = _cost(view, rack, kept)[0]
            if cost < least:
                least, plan.meld = cost, 0
                for level in range(depth):
                    if holds(path[level, _FACES], view.owed):
                        plan.meld = path[level, _FACES]
        elif row < last_row:
            row += 1
            untried = _layable(rack, row)
        else:
            depth -= 1
            rack = path[depth, _ONCE], path[depth, _TWICE]
            row, untried = path[depth, _ROW], path[depth, _UNTRIED]


@inline
def _layable(rack: Bag, row: int) -> int:
    return makeable(rack, row) if size_of(rack) > tiles_in(row) else 0


@inline
def _after_adds(rack: Bag, low: int, high: int) -> tuple[Bag, int, int]:
    """The rack and the runs' open ends, once every tile that can has been added to a run."""
    while rack[0] & (low | high):
        added = rack[0] & high
        rack, high = subtract(rack, (added, 0)), high & ~added | one_higher(added)
        added = rack[0] & low
        rack, low = subtract(rack, (added, 0)), low & ~added | one_lower(added)
    return rack, low, high


@helper
def _cost(view: PackedView, rack: Bag, kept: int) -> tuple[int, int]:
    """What a rack costs once it has added all it can, and where an okey should bridge a gap."""
    held = size_of(rack)
    rack, low, high = _after_adds(rack, view.fitting[LOW_END], view.fitting[HIGH_END])
    rack = subtract(rack, (rack[0] & view.fitting[FOURTH], 0))
    least, bridge = _cost_of_rest(rack, kept), 0
    if held == 1 and view.elden:
        return 2 * least, 0  # A finish with nothing added counts double.
    gaps = (low & one_higher(rack[0]) | high & one_lower(rack[0])) if count(rack, OKEY) else 0
    while gaps:
        gap = 1 << lowest(gaps)
        gaps -= gap
        rest = without(rack, gap, gap)
        rest = _after_adds(rest, one_lower(low & gap), one_higher(high & gap))[0]
        cost = _cost_of_rest(rest, kept)
        if cost < least:
            least, bridge = cost, gap
    return least, bridge


@inline
def _cost_of_rest(rack: Bag, kept: int) -> int:
    okeys = count(rack, OKEY)
    tiles = size_of(rack) - okeys
    if tiles <= 1:
        return -FINISHING * (2 if okeys and not tiles else 1)
    highest = NUMBERS
    while rack[0] & COLUMN << highest - 1 == 0:
        highest -= 1
    return value_of(rack[0]) + value_of(rack[1]) - highest + A_TILE * tiles - kept * okeys
