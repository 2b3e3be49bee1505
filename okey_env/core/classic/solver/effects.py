"""What one tile more or less does to the runs of one colour.

An *effect* holds four sets of numbers for a pattern and a number of slots: those that would be
covered if added, those covered alone in a run of three, those that can go at no loss, and the rest.
"""

from typing import Protocol

from okey_env.core.classic.solver.melds import HAND_SIZE, SHORTEST
from okey_env.core.jit import Array, helper, inline, kernel, lowest
from okey_env.core.tiles import NUMBERS

GAINS, LONE, SPARE, NEEDED = range(0, 4 * NUMBERS, NUMBERS)  # Where each set starts in an effect.
MOST_LISTED = 7  # Effects are tabulated for patterns of so many tiles. Longer ones are rare.
LISTED_PATTERNS = 47_672
UNLISTED = 0xFFFF
ENTRY_BITS, LAST_ENTRY = 4, 15  # A profile packed into one integer.
_LOW_BITS = 0x1111_1111_1111_1111


class Lookup(Protocol):
    """The solver's tables, which `lookup` builds."""

    ternary: Array  # [numbers]: the pattern with one tile of each of these numbers.
    profile: Array  # [pattern]
    join: Array  # [profile, profile]: the profile of both sets of tiles together.
    cover: Array  # [profile, slots]
    packed: Array  # [profile]: `cover` as one integer.
    backwards: Array  # [profile]: the same, last entry first.
    listing: Array  # [pattern]: its row in `effects`, or UNLISTED.
    effects: Array  # [listing, slots]


@inline
def best_effects(lookup: Lookup, pattern: int, others: int, slots: int, covered: int) -> int:
    """A colour's effects, over every best way to share the slots with the `others` profile."""
    # Entry s of the sum is the cover when this colour gets s slots. No entry can pass 14.
    theirs = lookup.backwards[others] >> ENTRY_BITS * (LAST_ENTRY - slots)
    misses = (lookup.packed[lookup.profile[pattern]] + theirs) ^ covered * _LOW_BITS
    misses |= misses >> 2
    shares = ~(misses | misses >> 1) & _LOW_BITS & (2 << ENTRY_BITS * slots) - 1
    listing, effects = lookup.listing[pattern], 0
    while shares:
        own = lowest(shares) // ENTRY_BITS
        shares &= shares - 1
        unlisted = listing == UNLISTED
        effects |= _effect(lookup, pattern, own) if unlisted else lookup.effects[listing, own]
    return effects


@helper
def _effect(lookup: Lookup, pattern: int, slots: int) -> int:
    now, digits, effect = _cover(lookup, pattern, slots), pattern, 0
    for number in range(NUMBERS):
        step, copies, digits = int(lookup.ternary[1 << number]), digits % 3, digits // 3
        if copies < 2 and _cover(lookup, pattern + step, slots) > now:
            effect |= 1 << GAINS + number
        if copies:
            can_go = _cover(lookup, pattern - step, slots) == now
            effect |= 1 << (SPARE if can_go else NEEDED) + number
        if copies and slots >= SHORTEST:
            alone = _cover(lookup, pattern - step, slots - SHORTEST) + 1 == now
            effect |= alone << LONE + number
    return effect


@inline
def _cover(lookup: Lookup, pattern: int, slots: int) -> int:
    return int(lookup.cover[lookup.profile[pattern], slots])


@kernel
def list_effects(lookups: Array, patterns: Array) -> None:
    for listing in range(len(patterns)):
        lookups[0].listing[patterns[listing]] = listing
        for slots in range(HAND_SIZE + 1):
            lookups[0].effects[listing, slots] = _effect(lookups[0], patterns[listing], slots)
