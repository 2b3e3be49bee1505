"""What the next draw may bring, for each tile that could be thrown now."""

import numpy as np

from agents.okey101.expert.cover import (
    NO_COVER,
    Goal,
    Outlets,
    cover,
    placeable,
    points_of,
)
from okey_env.core.jit import Array, helper, inline, record, scratch
from okey_env.core.okey101.melds import completing, size_of
from okey_env.core.okey101.solver import (
    LAYOUT,
    Lookup,
    best_melds,
    best_value,
    melds_above,
    value_between,
)
from okey_env.core.tiles import ALL_FACES, KINDS, OKEY, Bag, add, count, pop, remove

NOTHING = KINDS  # In place of a discard: the rack stays as it is.

# Sums over the unseen tiles, and in `draws_that` the set of those that would finish or open. There
# is one record for each kind, and one for NOTHING.
FINISHING = record(
    *(
        (name, np.int64)
        for name in ("draws", "finishes", "by_taking", "with_okey", "two_left", "tiles", "points")
    ),
    ("draws_that", np.int64),
)
OPENING = record(
    *((name, np.int64) for name in ("value", "opens", "nears", "gains", "gain", "gain_squared")),
    ("draws_that", np.int64),
)
_NEAR = 15  # Points short of an opening that one more useful tile is likely to make up.


@inline
def _after(left: Bag, discard: int) -> Bag:
    """What a cover leaves once one of those tiles is thrown, or NO_COVER if it was not left."""
    if discard == NOTHING:
        return left
    return remove(left, discard) if left != NO_COVER and count(left, discard) else NO_COVER


@helper
def finishing_prospects(
    rack: Bag,
    outlets: Outlets,
    swaps: int,
    goal: Goal,
    unseen: Bag,
    discards: int,
    work: tuple[Array, Array, Array],
) -> None:
    """What would be left next turn, before its discard, if all else were placed."""
    nodes, pieces, found = work
    left, untried = cover(rack, outlets, goal, nodes, pieces), discards
    useful = placeable(rack, outlets, rack[0]) | swaps | 1 << OKEY
    fitting = outlets.low | outlets.high | outlets.fourth | swaps | 1 << OKEY
    while untried:
        discard, untried = pop(untried)
        base = _after(left, discard)
        if base == NO_COVER:
            base = cover(remove(rack, discard), outlets, goal, nodes, pieces)
        sums, draws = found[discard], unseen[0] & ~useful
        sums.draws = sums.finishes = sums.by_taking = sums.with_okey = 0
        sums.two_left = sums.tiles = sums.points = sums.draws_that = 0
        while draws and base != NO_COVER:
            draw, draws = pop(draws)
            _count(add(base, draw), count(unseen, draw), False, found, discard)

    draws = unseen[0] & useful
    while draws:
        draw, draws = pop(draws)
        drawn, untried = add(rack, OKEY if swaps >> draw & 1 else draw), discards
        left = cover(drawn, outlets, goal, nodes, pieces)
        while untried:
            discard, untried = pop(untried)
            after = _after(left, discard)
            if after == NO_COVER or (after[0] == 0 and discard != NOTHING):
                after = cover(remove(drawn, discard), outlets, goal, nodes, pieces)
            if after != NO_COVER:
                # Nobody throws a tile that fits the table, so only the others can be taken.
                _count(after, count(unseen, draw), not fitting >> draw & 1, found, discard)
                found[discard].draws_that |= (size_of(after) <= 1) << draw


@inline
def _count(left: Bag, copies: int, may_be_thrown: bool, found: Array, discard: int) -> None:
    sums, tiles = found[discard], size_of(left)
    sums.draws += copies
    sums.finishes += copies * (tiles <= 1)
    sums.by_taking += copies * (tiles <= 1 and may_be_thrown)
    sums.with_okey += copies * (tiles == 0)
    sums.two_left += copies * (tiles == 2)
    sums.tiles += copies * tiles
    sums.points += copies * points_of(left)


@helper
def opening_prospects(
    lookup: Lookup, rack: Bag, needed: int, unseen: Bag, discards: int, found: Array
) -> None:
    """How the best opening's value would change."""
    layout = scratch(LAYOUT)
    loose, untried = best_melds(lookup, rack, layout), discards
    value = layout.value
    while untried:
        discard, untried = pop(untried)
        sums = found[discard]
        is_spare = _after(loose, discard) != NO_COVER
        sums.value = value if is_spare else best_value(lookup, remove(rack, discard))
        sums.opens = sums.nears = sums.gains = sums.gain = sums.gain_squared = sums.draws_that = 0

    okeys = count(rack, OKEY)
    draws = unseen[0] & ((-1 if okeys == 2 else completing(rack[0] & ALL_FACES, okeys)) | 1 << OKEY)
    while draws and value < needed:
        draw, draws = pop(draws)
        drawn, copies, untried = add(rack, draw), count(unseen, draw), discards
        loose = melds_above(lookup, drawn, value, layout)
        while untried and layout.value > value:
            discard, untried = pop(untried)
            sums, after = found[discard], layout.value
            if _after(loose, discard) == NO_COVER:
                after = value_between(lookup, remove(drawn, discard), sums.value, after)
            gain = after - sums.value
            sums.opens += copies * (after >= needed)
            sums.draws_that |= (after >= needed) << draw
            sums.nears += copies * (gain > 0 and needed - _NEAR <= after < needed)
            sums.gains += copies * (gain > 0)
            sums.gain += copies * gain
            sums.gain_squared += copies * gain * gain
