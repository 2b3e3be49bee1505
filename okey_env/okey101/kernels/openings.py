"""The best opening of a rack, in melds or in pairs, and with a given tile in it."""

from okey_env.engine.jit import helper, inline, kernel
from okey_env.engine.tiles import KINDS, NO_TILE, Bag, bag_at, pop_lowest
from okey_env.okey101.kernels.actions import PAIR, faces_of, layable
from okey_env.okey101.kernels.bits import okeys_in
from okey_env.okey101.kernels.legality import can_play_in, okey_mask_for
from okey_env.okey101.kernels.melds import (
    MAX_OKEYS,
    most_pairs,
    rack_value,
    value_of,
    without_meld,
)
from okey_env.okey101.kernels.solver import Layout, Lookup, append_meld, best_melds, best_value
from okey_env.util.arrays import Array

# The set of a kind that fits no meld. A rack that holds it as its discard can lay all other tiles.
DUMMY_DISCARD = 1 << KINDS
_MAX_PAIR_VALUE = 1 << 10  # More than any two tiles count on a rack.


@helper
def best_melds_with(lookup: Lookup, rack: Bag, must_play: int, layout: Layout) -> Bag:
    """Do as `best_melds`, but with the kind `must_play` in the layout's last meld.

    If no meld can hold that kind, the layout is empty.
    """
    if must_play == NO_TILE:
        return best_melds(lookup, rack, layout)

    best = best_faces = best_okey_mask = 0
    for row in range(PAIR):
        untried = layable(rack, row)
        while untried:
            kind, untried = pop_lowest(untried)
            faces = faces_of(row, kind)
            if not can_play_in(faces, must_play):
                continue
            okey_mask = okey_mask_for(lookup, rack, faces, must_play)
            value = value_of(faces) + best_value(lookup, without_meld(rack, faces, okey_mask))
            if value > best:
                best = value
                best_faces = faces
                best_okey_mask = okey_mask

    if best == 0:
        layout.value = layout.count = 0
        return rack
    loose = best_melds(lookup, without_meld(rack, best_faces, best_okey_mask), layout)
    append_meld(layout, rack, best_faces, best_okey_mask)
    layout.value = best
    return loose


@helper
def best_pairs(lookup: Lookup, rack: Bag, must_play: int, layout: Layout) -> None:
    """Fill a layout with the most pairs, the best one first. The first pair holds `must_play`."""
    layout.value = layout.count = 0
    while True:
        best_merit = best_faces = best_okey_mask = 0
        untried = layable(rack, PAIR)
        while untried:
            kind, untried = pop_lowest(untried)
            faces = 1 << kind
            if not can_play_in(faces, must_play):
                continue
            okey_mask = okey_mask_for(lookup, rack, faces, must_play)
            merit = _merit_of_pair(rack, without_meld(rack, faces, okey_mask))
            if merit > best_merit:
                best_merit = merit
                best_faces = faces
                best_okey_mask = okey_mask
        if not best_faces:
            return
        rack = append_meld(layout, rack, best_faces, best_okey_mask)
        must_play = NO_TILE


@inline
def _merit_of_pair(rack: Bag, rest: Bag) -> int:
    """Rank a pair by the pairs that it leaves, then by the okeys that it leaves, then by value."""
    rank = (MAX_OKEYS + 1) * most_pairs(rest) + okeys_in(rest)
    return _MAX_PAIR_VALUE * rank + rack_value(rack) - rack_value(rest)


@kernel
def solve(lookups: Array, rack: Bag, must_play: int, melds: Array, pairs: Array) -> Bag:
    """Fill one layout with melds and one with pairs. Return the tiles that the melds leave."""
    best_pairs(lookups[0], rack, must_play, pairs[0])
    return best_melds_with(lookups[0], rack, must_play, melds[0])


@kernel
def best_values(lookups: Array, racks: Array, values: Array) -> None:
    """Fill in the best value of each of many racks."""
    for row in range(len(racks)):
        values[row] = best_value(lookups[0], bag_at(racks, row))
