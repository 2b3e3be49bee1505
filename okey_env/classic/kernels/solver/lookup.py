"""The solver's lookup: how many tiles runs can cover, for any tiles and any number of slots.

A *pattern* is the tiles of one colour, as a number in base 3 with one digit for the copies of each
number. A *profile* lists the most tiles that runs cover with 0, 1, ... 14 slots. The 3^13 patterns
have few distinct profiles, and two profiles side by side give another of them. So profiles are
numbered, and the runs of a whole hand cost a few table reads.
"""

from functools import cache, reduce
from typing import Protocol

import numpy as np

from okey_env.classic.constants import HAND_SIZE, MIN_MELD_SIZE
from okey_env.classic.kernels.solver.effects import GAINS, LONE, NEEDED, SPARE, with_effect
from okey_env.classic.kernels.solver.groups import MAX_CHOSEN, PARTIAL_SIZE
from okey_env.classic.kernels.solver.melds import SHORT_MELD_SIZES, run_numbers
from okey_env.engine.compiling.cache import load, store
from okey_env.engine.compiling.fingerprint import fingerprint
from okey_env.engine.jit import helper, inline, kernel, lowest, popcount, record
from okey_env.engine.tiles import NUMBERS
from okey_env.util.arrays import Array

PATTERNS = 3**NUMBERS
PROFILES = 852
ENTRIES = 16  # A profile's 15 entries, and one of padding.
ENTRY_BITS = 4  # No entry passes 14, so a whole profile packs into one 64-bit integer.

# Effects are tabulated only for patterns with few tiles. Longer patterns are rare.
MAX_TABULATED_TILES = 7
TABULATED_PATTERNS = 47_672
NOT_TABULATED = 0xFFFF

LOOKUP = record(
    ("pattern_of", np.uint32, 1 << NUMBERS),
    ("profile_of", np.uint16, PATTERNS),
    ("join", np.uint16, (PROFILES, PROFILES)),
    ("cover", np.uint8, (PROFILES, ENTRIES)),
    ("partial_bound", np.uint8, (PROFILES, ENTRIES)),
    ("packed", np.int64, PROFILES),
    ("packed_backwards", np.int64, PROFILES),
    ("effects_row", np.uint16, PATTERNS),
    ("effects", np.int64, (TABULATED_PATTERNS, ENTRIES)),
)


class Lookup(Protocol):
    """The fields of a `LOOKUP` record, each with what indexes it."""

    pattern_of: Array  # [set of numbers]: the pattern with one tile of each of these numbers.
    profile_of: Array  # [pattern]
    join: Array  # [profile, profile]: the profile of both collections of tiles together.
    cover: Array  # [profile, slots]: the most tiles that runs cover.
    partial_bound: Array  # [profile, slots]: see `_partial_bounds`.
    packed: Array  # [profile]: its row of `cover` as one integer.
    packed_backwards: Array  # [profile]: the same, with the last entry first.
    effects_row: Array  # [pattern]: its row in `effects`, or NOT_TABULATED.
    effects: Array  # [row, slots]


@cache
def lookups() -> Array:
    """Return the lookup, as an array of one record. It is too big to compile into kernels."""
    key = fingerprint(_build)
    if stored := load("lookups", key):
        return np.frombuffer(stored, LOOKUP)
    built = _build()
    store("lookups", key, built.tobytes())
    return built


@helper
def compute_effects(lookup: Lookup, pattern: int, slots: int) -> int:
    """Return a pattern's effects, by trying one tile more and one tile less of each number."""
    cover = _cover(lookup, pattern, slots)
    effects = 0
    digits = pattern
    for number in range(NUMBERS):
        copies = digits % 3
        digits //= 3
        tile = int(lookup.pattern_of[1 << number])
        if copies < 2 and _cover(lookup, pattern + tile, slots) > cover:
            effects = with_effect(effects, GAINS, number)
        if copies == 0:
            continue
        rest = pattern - tile
        is_spare = _cover(lookup, rest, slots) == cover
        effects = with_effect(effects, SPARE if is_spare else NEEDED, number)
        if slots >= MIN_MELD_SIZE and _cover(lookup, rest, slots - MIN_MELD_SIZE) + 1 == cover:
            effects = with_effect(effects, LONE, number)
    return effects


@inline
def _cover(lookup: Lookup, pattern: int, slots: int) -> int:
    return int(lookup.cover[lookup.profile_of[pattern], slots])


def _build() -> Array:
    sets_of_numbers = np.arange(1 << NUMBERS)
    has_number = (sets_of_numbers[:, None] >> np.arange(NUMBERS)) & 1
    pattern_of = has_number @ (3 ** np.arange(NUMBERS))

    runs = [run for size in SHORT_MELD_SIZES for run in run_numbers(size)]
    run_sets = np.array([sum(1 << number for number in run) for run in runs])
    covers = np.zeros((PATTERNS, ENTRIES), np.uint8)
    _cover_patterns(run_sets, pattern_of, covers)
    packed_by_pattern = _pack(covers)
    packed, packed_joins = _closed_under_joining(np.unique(packed_by_pattern))

    built = np.zeros(1, LOOKUP)
    built["pattern_of"] = pattern_of
    # A profile's number is its place among the sorted packed profiles.
    built["profile_of"] = np.searchsorted(packed, packed_by_pattern)
    built["join"] = np.searchsorted(packed, packed_joins)
    built["cover"] = _unpack(packed)
    built["partial_bound"] = _partial_bounds(_unpack(packed))
    built["packed"] = packed
    # Entry 0 is always 0, so the sign bit stays clear.
    built["packed_backwards"] = _pack(_unpack(packed)[:, ::-1])
    built["effects_row"] = NOT_TABULATED
    _tabulate_effects(built, np.flatnonzero(_tiles_by_pattern() <= MAX_TABULATED_TILES))
    return built


def _partial_bounds(profiles: Array) -> Array:
    """Return upper bounds on what runs and at least one partial group cover, by profile and slots.

    Partial groups are many, so a search skips them where this bound is too low. The bound supposes
    that they take slots from the runs, but no tiles.
    """
    bounds = np.zeros_like(profiles)
    for partial_groups in range(1, MAX_CHOSEN + 1):
        their_slots = MIN_MELD_SIZE * partial_groups
        covered = PARTIAL_SIZE * partial_groups + profiles[:, :-their_slots]
        bounds[:, their_slots:] = np.maximum(bounds[:, their_slots:], covered)
    return bounds


def _tiles_by_pattern() -> Array:
    """Return how many tiles each pattern has, which is the sum of its digits."""
    copies = np.arange(3, dtype=np.uint8)
    return reduce(np.add.outer, [copies] * NUMBERS).ravel()


def _pack(profiles: Array) -> Array:
    """Return each profile as one integer, with entry 0 in the lowest bits."""
    two_to_a_byte: Array = profiles[..., 0::2] | (profiles[..., 1::2] << ENTRY_BITS)
    return np.ascontiguousarray(two_to_a_byte).view("<i8")[..., 0]


def _unpack(packed: Array) -> Array:
    shifted: Array = packed[:, None] >> (ENTRY_BITS * np.arange(ENTRIES))
    return (shifted % (1 << ENTRY_BITS)).astype(np.uint8)


def _closed_under_joining(packed: Array) -> tuple[Array, Array]:
    """Add joined profiles until none is new. Return all, sorted, and the join of every two."""
    while True:
        joins = _pack(_join_every_two(_unpack(packed)))
        grown = np.union1d(packed, joins)
        if len(grown) == len(packed):
            return packed, joins
        packed = grown


def _join_every_two(profiles: Array) -> Array:
    """Return the profile of every two side by side, by the best split of each number of slots."""
    by_slots = np.ascontiguousarray(profiles.T)
    joined = np.zeros((ENTRIES, len(profiles), len(profiles)), np.uint8)
    for slots in range(HAND_SIZE + 1):
        for first_slots in range(slots + 1):
            both = np.add.outer(by_slots[first_slots], by_slots[slots - first_slots])
            np.maximum(joined[slots], both, out=joined[slots])
    return np.moveaxis(joined, 0, -1)


@kernel
def _cover_patterns(runs: Array, pattern_of: Array, covers: Array) -> None:
    """Fill in every pattern's profile, by dynamic programming from the smaller patterns.

    A pattern's lowest tile either stays loose, or is in a run. That run may as well take every
    tile that it can.
    """
    for pattern in range(1, PATTERNS):
        held = _numbers_in(pattern)
        lowest_tile = 1 << lowest(held)
        for slots in range(HAND_SIZE + 1):
            covers[pattern, slots] = covers[pattern - pattern_of[lowest_tile], slots]
        for run in runs:
            if run & lowest_tile:
                length = popcount(run)
                taken = run & held
                rest = pattern - pattern_of[taken]
                for slots in range(length, HAND_SIZE + 1):
                    covered = popcount(taken) + int(covers[rest, slots - length])
                    covers[pattern, slots] = max(int(covers[pattern, slots]), covered)


@inline
def _numbers_in(pattern: int) -> int:
    """Return the set of numbers of which a pattern has a tile."""
    numbers = 0
    for number in range(NUMBERS):
        if pattern % 3:
            numbers |= 1 << number
        pattern //= 3
    return numbers


@kernel
def _tabulate_effects(lookups: Array, patterns: Array) -> None:
    lookup = lookups[0]
    for index in range(len(patterns)):
        lookup.effects_row[patterns[index]] = index
        for slots in range(HAND_SIZE + 1):
            lookup.effects[index, slots] = compute_effects(lookup, patterns[index], slots)
