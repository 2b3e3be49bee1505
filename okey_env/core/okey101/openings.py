"""The best opening of a rack, in melds or in pairs, and with a given tile in it."""

from okey_env.core.jit import Array, helper, kernel
from okey_env.core.okey101.actions import PAIR, faces_of, makeable, tiles_in
from okey_env.core.okey101.legality import holds, stars_for
from okey_env.core.okey101.melds import most_pairs, rack_value, size_of, value_of, without_meld
from okey_env.core.okey101.solver import Layout, Lookup, best_melds, best_value, lay_next
from okey_env.core.tiles import KINDS, NO_TILE, OKEY, Bag, count, pop

SPARE = 1 << KINDS  # Added to a rack as a tile that fits nothing, it lets all the others be laid.
_A_PAIR = 1 << 10  # Outweighs the value of any two tiles.


@helper
def best_melds_with(lookup: Lookup, rack: Bag, owed: int, layout: Layout) -> Bag:
    """As `best_melds`. The last meld holds the owed tile; if none can, there is no meld at all."""
    if owed == NO_TILE:
        return best_melds(lookup, rack, layout)
    best = best_faces = best_stars = 0
    for row in range(PAIR):
        candidates = makeable(rack, row) if size_of(rack) > tiles_in(row) else 0
        while candidates:
            kind, candidates = pop(candidates)
            faces = faces_of(row, kind)
            if holds(faces, owed):
                stars = stars_for(lookup, rack, faces, owed)
                value = value_of(faces) + best_value(lookup, without_meld(rack, faces, stars))
                if value > best:
                    best, best_faces, best_stars = value, faces, stars
    layout.value = layout.count = 0
    if best == 0:
        return rack
    loose = best_melds(lookup, without_meld(rack, best_faces, best_stars), layout)
    lay_next(rack, best_faces, best_stars, layout)
    layout.value = best
    return loose


@helper
def best_pairs(lookup: Lookup, rack: Bag, owed: int, layout: Layout) -> Bag:
    """The most pairs, twins and high tiles first. The first pair holds the owed tile."""
    layout.value = layout.count = 0
    while size_of(rack) > tiles_in(PAIR):
        best = best_faces = best_stars = 0
        candidates = makeable(rack, PAIR)
        while candidates:
            kind, candidates = pop(candidates)
            if holds(1 << kind, owed):
                stars = stars_for(lookup, rack, 1 << kind, owed)
                rest = without_meld(rack, 1 << kind, stars)
                merit = _A_PAIR * (3 * most_pairs(rest) + count(rest, OKEY) + 1)
                merit += rack_value(rack) - rack_value(rest)
                if merit > best:
                    best, best_faces, best_stars = merit, 1 << kind, stars
        if best == 0:
            break
        rack, owed = lay_next(rack, best_faces, best_stars, layout), NO_TILE
    return rack


@kernel
def solve(lookups: Array, once: int, twice: int, owed: int, layouts: Array) -> Bag:
    """Fill in the melds, then the pairs. Returns the tiles that the melds leave."""
    best_pairs(lookups[0], (once, twice), owed, layouts[1])
    return best_melds_with(lookups[0], (once, twice), owed, layouts[0])


@kernel
def best_values(lookups: Array, racks: Array, values: Array) -> None:
    for row in range(len(racks)):
        values[row] = best_value(lookups[0], (racks[row, 0], racks[row, 1]))
