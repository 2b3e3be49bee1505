"""What the next draw may bring, for each tile that could be thrown now.

Each function fills an array of records that is indexed by the discard. A record holds sums over the
unseen tiles, so a kind of which two copies are unseen counts twice.
"""

from typing import Any, NamedTuple

import numpy as np

from agents.okey101.searches.cover import (
    COVER,
    NO_COVER,
    Goal,
    find_cover,
    placeable,
)
from agents.okey101.searches.placements import LayoffTargets
from okey_env.engine.jit import helper, inline, record, scratch
from okey_env.engine.tiles import KINDS, OKEY, Bag, add, count, pop_lowest, remove
from okey_env.okey101.kernels.bits import contains, kinds_in, twins_in
from okey_env.okey101.kernels.melds import melding_draws, points_of, size_of
from okey_env.okey101.kernels.solver import (
    LAYOUT,
    Lookup,
    best_value,
    melds_above,
    value_between,
)
from okey_env.util.arrays import Array

NO_DISCARD = KINDS  # In place of a discard, for a rack that stays as it is.
NEAR_POINTS = 15  # One more useful tile is likely to make up so many points of an opening.

# What the next turn would leave before its discard, if all else were placed.
FINISHING_PROSPECT = record(
    ("draws", np.int64),  # The tiles that were counted, or 0 if nothing was worked out.
    ("finishes", np.int64),  # The tiles that would finish.
    ("by_taking", np.int64),  # Those of them that another seat might throw.
    ("with_okey", np.int64),  # Those of them after which the discard would be an okey.
    ("two_left", np.int64),  # The tiles that would leave two tiles.
    ("tiles", np.int64),  # The sum, over all draws, of the tiles that would be left.
    ("points", np.int64),  # The sum of their points.
    ("wanted", np.int64),  # The set of kinds that would finish.
    ("nearing", np.int64),  # The set of kinds that would leave two tiles.
)
# How the rack's best value would change with the next tile.
OPENING_PROSPECT = record(
    ("value", np.int64),  # The best value after the discard, and before any draw.
    ("opens", np.int64),  # The tiles that would bring it to an opening.
    ("nears", np.int64),  # The tiles that would raise it to within NEAR_POINTS of one.
    ("gains", np.int64),  # The tiles that would raise it at all.
    ("gain", np.int64),  # The sum, over all draws, of the rise.
    ("gain_squared", np.int64),  # The sum of its square.
    ("wanted", np.int64),  # The set of kinds that would open.
    ("nearing", np.int64),  # The set of kinds that would come within NEAR_POINTS.
)
Prospect = Any


class SolvedRack(NamedTuple):
    """A rack, with what the solver has found in it."""

    rack: Bag
    value: int
    loose: Bag


@inline
def _can_spare(loose: Bag, discard: int) -> bool:
    """Return whether the discard is among a rack's loose tiles, so that it breaks up nothing."""
    return discard == NO_DISCARD or contains(kinds_in(loose), discard)


# Finishing


@helper
def foresee_finishing(
    rack: Bag,
    targets: LayoffTargets,
    swaps: int,
    goal: Goal,
    unseen: Bag,
    discards: int,
    prospects: Array,
) -> None:
    """Fill in a `FINISHING_PROSPECT` for each of the discards.

    `swaps` is the set of faces that would win an okey from the board. The rack is covered once for
    each useful draw. That cover also serves every discard that it leaves on the rack.
    """
    cover = scratch(COVER)
    fitting = targets.low | targets.high | targets.fourth | swaps | (1 << OKEY)
    useful = placeable(rack, targets, goal, kinds_in(rack)) | swaps | (1 << OKEY)
    useless = kinds_in(unseen) & ~useful, twins_in(unseen) & ~useful

    left = find_cover(rack, targets, goal, cover)
    untried = discards
    while untried:
        discard, untried = pop_lowest(untried)
        left_after = _left_after(left, discard)
        if left_after == NO_COVER:
            left_after = find_cover(remove(rack, discard), targets, goal, cover)
        _start_finishing_prospect(left_after, useless, prospects[discard])

    draws = kinds_in(unseen) & useful
    while draws:
        draw, draws = pop_lowest(draws)
        copies = count(unseen, draw)
        drawn_rack = add(rack, OKEY if contains(swaps, draw) else draw)
        # Nobody throws a tile that fits the board, so only the other tiles can be taken.
        may_be_thrown = not contains(fitting, draw)
        left = find_cover(drawn_rack, targets, goal, cover)
        untried = discards
        while untried:
            discard, untried = pop_lowest(untried)
            left_after = _left_after(left, discard)
            # If the discard was all that the cover left, the next turn needs another tile to throw.
            lacks_discard = discard != NO_DISCARD and not kinds_in(left_after)
            if left_after == NO_COVER or lacks_discard:
                left_after = find_cover(remove(drawn_rack, discard), targets, goal, cover)
            if left_after != NO_COVER:
                prospect = prospects[discard]
                _count_finishing_draws(copies, size_of(left_after), may_be_thrown, prospect)
                prospect.points += copies * points_of(left_after)
                if size_of(left_after) <= 1:
                    prospect.wanted |= 1 << draw
                elif size_of(left_after) == 2:
                    prospect.nearing |= 1 << draw


@inline
def _left_after(left: Bag, discard: int) -> Bag:
    """Return what a cover leaves once a tile is thrown, or NO_COVER if the cover used that tile."""
    if left == NO_COVER or not _can_spare(left, discard):
        return NO_COVER
    return remove(left, discard)


@inline
def _start_finishing_prospect(left: Bag, useless: Bag, prospect: Prospect) -> None:
    """Clear a prospect, and count the useless draws, each of which only joins the tiles left."""
    prospect.draws = prospect.finishes = prospect.by_taking = prospect.with_okey = 0
    prospect.two_left = prospect.tiles = prospect.points = prospect.wanted = prospect.nearing = 0
    if left != NO_COVER:
        _count_finishing_draws(size_of(useless), size_of(left) + 1, False, prospect)
        prospect.points = size_of(useless) * points_of(left) + points_of(useless)


@inline
def _count_finishing_draws(
    copies: int, tiles: int, may_be_thrown: bool, prospect: Prospect
) -> None:
    """Count so many unseen tiles, each of which would leave so many `tiles` on the rack."""
    prospect.draws += copies
    prospect.tiles += copies * tiles
    if tiles == 2:
        prospect.two_left += copies
    elif tiles < 2:
        prospect.finishes += copies
        if may_be_thrown:
            prospect.by_taking += copies
        if tiles == 0:
            prospect.with_okey += copies


# Opening


@helper
def foresee_opening(
    lookup: Lookup, solved: SolvedRack, needed: int, unseen: Bag, discards: int, prospects: Array
) -> None:
    """Fill in an `OPENING_PROSPECT` for each of the discards. `needed` is the value that opens.

    The rack is solved once for each draw that could be in a meld. That solution also serves every
    discard that it leaves loose. A rack that can open already gets no sums.
    """
    rack, value, loose = solved
    untried = discards
    while untried:
        discard, untried = pop_lowest(untried)
        prospect = prospects[discard]
        prospect.opens = prospect.nears = prospect.gains = 0
        prospect.gain = prospect.gain_squared = prospect.wanted = prospect.nearing = 0
        prospect.value = value
        if not _can_spare(loose, discard):
            prospect.value = best_value(lookup, remove(rack, discard))
    if value >= needed:
        return

    layout = scratch(LAYOUT)
    draws = kinds_in(unseen) & melding_draws(rack)
    while draws:
        draw, draws = pop_lowest(draws)
        drawn_rack = add(rack, draw)
        loose_after_draw = melds_above(lookup, drawn_rack, value, layout)
        if layout.value == value:
            continue  # The draw adds nothing.
        untried = discards
        while untried:
            discard, untried = pop_lowest(untried)
            prospect = prospects[discard]
            if _can_spare(loose_after_draw, discard):
                new_value = layout.value
            elif prospect.value == value and not _can_meld(remove(rack, discard), draw):
                continue  # The draw is of no use without the discard.
            else:
                rest = remove(drawn_rack, discard)
                new_value = value_between(lookup, rest, prospect.value, layout.value)
            _count_opening_draw(draw, count(unseen, draw), new_value, needed, prospect)


@inline
def _can_meld(rack: Bag, draw: int) -> bool:
    return contains(melding_draws(rack), draw)


@inline
def _count_opening_draw(
    draw: int, copies: int, new_value: int, needed: int, prospect: Prospect
) -> None:
    """Count a draw of which so many copies are unseen, and which makes the best value this."""
    gain = new_value - prospect.value
    if gain == 0:
        return
    prospect.gains += copies
    prospect.gain += copies * gain
    prospect.gain_squared += copies * gain * gain
    if new_value >= needed:
        prospect.opens += copies
        prospect.wanted |= 1 << draw
    elif new_value >= needed - NEAR_POINTS:
        prospect.nears += copies
        prospect.nearing |= 1 << draw
