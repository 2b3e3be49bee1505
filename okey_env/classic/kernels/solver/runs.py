"""Reads from the solver's lookup what runs can do with some tiles."""

from okey_env.classic.kernels.solver.lookup import (
    ENTRIES,
    ENTRY_BITS,
    NOT_TABULATED,
    Lookup,
    compute_effects,
)
from okey_env.engine.jit import inline
from okey_env.engine.tiles import Bag, pop_lowest, row

_ONE_IN_EACH_ENTRY = 0x1111_1111_1111_1111


@inline
def colour_pattern(lookup: Lookup, bag: Bag, colour: int) -> int:
    """Return the pattern of a bag's tiles in one colour."""
    once, twice = bag
    return int(lookup.pattern_of[row(once, colour)]) + int(lookup.pattern_of[row(twice, colour)])


@inline
def runs_profile(lookup: Lookup, bag: Bag) -> int:
    """Return the profile of a bag's tiles in all four colours."""
    red = lookup.profile_of[colour_pattern(lookup, bag, 0)]
    yellow = lookup.profile_of[colour_pattern(lookup, bag, 1)]
    blue = lookup.profile_of[colour_pattern(lookup, bag, 2)]
    black = lookup.profile_of[colour_pattern(lookup, bag, 3)]
    return int(lookup.join[lookup.join[red, yellow], lookup.join[blue, black]])


@inline
def best_effects(lookup: Lookup, pattern: int, others: int, slots: int, cover: int) -> int:
    """Return the union of a colour's effects, over every best way to share out the slots.

    Args:
        pattern: The colour's tiles.
        others: The profile of the other three colours.
        slots: The slots that the runs of all four colours share.
        cover: The most tiles that those runs can cover.
    """
    shares = _best_shares(lookup, pattern, others, slots, cover)
    effects_row = lookup.effects_row[pattern]
    effects = 0
    while shares:
        bit, shares = pop_lowest(shares)
        own_slots = bit // ENTRY_BITS
        if effects_row == NOT_TABULATED:
            effects |= compute_effects(lookup, pattern, own_slots)
        else:
            effects |= lookup.effects[effects_row, own_slots]
    return effects


@inline
def _best_shares(lookup: Lookup, pattern: int, others: int, slots: int, cover: int) -> int:
    """Return a packed profile whose entry s is 1 if the cover is reached with s slots for a colour.

    All values of s are tried at once, by arithmetic on packed entries (SIMD within a register).
    """
    own_covers = lookup.packed[lookup.profile_of[pattern]]
    # Entry s is what the other colours cover with the slots that this colour leaves them.
    other_covers = lookup.packed_backwards[others] >> (ENTRY_BITS * (ENTRIES - 1 - slots))
    # No sum passes 14, so none carries into the next entry. An entry that equals the cover turns 0.
    misses = (own_covers + other_covers) ^ (cover * _ONE_IN_EACH_ENTRY)
    # This gathers the four bits of each entry into its lowest bit.
    misses |= misses >> 2
    misses |= misses >> 1
    up_to_slots = (2 << (ENTRY_BITS * slots)) - 1
    shares: int = ~misses & _ONE_IN_EACH_ENTRY & up_to_slots
    return shares
