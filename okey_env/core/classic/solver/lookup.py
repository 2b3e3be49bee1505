"""The solver's tables: how many tiles runs can cover, for any tiles and any number of slots.

A *slot* is a place in a meld, filled by a held tile or left for a wild one. A *profile* lists the
most tiles that runs cover with 0, 1, ... 14 slots. The 3^13 patterns of one colour have few
distinct profiles, and two profiles side by side give another, so a hand's runs cost seven lookups.
"""

from functools import cache, reduce

import numpy as np

from okey_env.core.cache import load, store
from okey_env.core.classic.solver.effects import (
    ENTRY_BITS,
    LISTED_PATTERNS,
    MOST_LISTED,
    UNLISTED,
    Lookup,
    list_effects,
)
from okey_env.core.classic.solver.melds import HAND_SIZE, SHORTEST, SPLIT_AT, run_numbers
from okey_env.core.fingerprint import fingerprint
from okey_env.core.jit import Array, kernel, popcount, record
from okey_env.core.tiles import NUMBERS

__all__ = ["LOOKUP", "Lookup", "lookups"]

PATTERNS = 3**NUMBERS
PROFILES = 852
WIDTH = 16  # A profile's 15 entries, padded.

LOOKUP = record(
    ("ternary", np.uint32, 1 << NUMBERS),
    ("profile", np.uint16, PATTERNS),
    ("join", np.uint16, (PROFILES, PROFILES)),
    ("cover", np.uint8, (PROFILES, WIDTH)),
    ("packed", np.int64, PROFILES),
    ("backwards", np.int64, PROFILES),
    ("listing", np.uint16, PATTERNS),
    ("effects", np.int64, (LISTED_PATTERNS, WIDTH)),
)


@cache
def lookups() -> Array:
    """The tables, as an array of one record. They are too big to compile in, so they are passed."""
    key = fingerprint(_build)
    if stored := load("lookups", key):
        return np.frombuffer(stored, LOOKUP)
    built = _build()
    store("lookups", key, built.tobytes())
    return built


def _build() -> Array:
    sets = np.arange(1 << NUMBERS)
    ternary = (sets[:, None] >> np.arange(NUMBERS) & 1) @ 3 ** np.arange(NUMBERS)
    runs = [run for length in range(SHORTEST, SPLIT_AT) for run in run_numbers(length)]
    covers = np.zeros((PATTERNS, WIDTH), np.uint8)
    _cover_patterns(np.array([sum(1 << number for number in run) for run in runs]), ternary, covers)

    pattern_keys = _keys(covers)
    keys = np.unique(pattern_keys)
    while True:
        profiles = (keys[:, None] >> ENTRY_BITS * np.arange(WIDTH) & 15).astype(np.uint8)
        joined_keys = _keys(_side_by_side(profiles))
        known, keys = len(keys), np.union1d(keys, joined_keys)
        if len(keys) == known:
            break

    built = np.zeros(1, LOOKUP)
    built["ternary"] = ternary
    built["profile"] = np.searchsorted(keys, pattern_keys)
    built["join"] = np.searchsorted(keys, joined_keys)
    built["cover"], built["packed"] = profiles, keys
    # Entry 0 is always 0, so the sign bit stays clear.
    built["backwards"], built["listing"] = _keys(profiles[:, ::-1]), UNLISTED
    sizes = reduce(np.add.outer, [np.arange(3, dtype=np.uint8)] * NUMBERS).ravel()
    list_effects(built, np.flatnonzero(sizes <= MOST_LISTED))
    return built


def _keys(profiles: Array) -> Array:
    """Each profile as one integer, four bits an entry."""
    packed: Array = profiles[..., 0::2] | profiles[..., 1::2] << ENTRY_BITS
    return np.ascontiguousarray(packed).view("<i8")[..., 0]


def _side_by_side(profiles: Array) -> Array:
    """For every two profiles, the best way to share out each number of slots."""
    by_slots = np.ascontiguousarray(profiles.T)
    joined = np.zeros((WIDTH, len(profiles), len(profiles)), np.uint8)
    for slots in range(HAND_SIZE + 1):
        for left in range(slots + 1):
            both = np.add.outer(by_slots[left], by_slots[slots - left])
            np.maximum(joined[slots], both, out=joined[slots])
    return np.moveaxis(joined, 0, -1)


@kernel
def _cover_patterns(runs: Array, ternary: Array, covers: Array) -> None:
    for pattern in range(1, PATTERNS):
        held, digits = 0, pattern
        for number in range(NUMBERS):
            held |= (digits % 3 > 0) << number
            digits //= 3
        # The lowest tile stays loose, or is in a run that may as well take every tile it can.
        first = held & -held
        for slots in range(HAND_SIZE + 1):
            covers[pattern, slots] = covers[pattern - ternary[first], slots]
        for run in runs:
            if run & first:
                length, taken = popcount(run), popcount(run & held)
                rest = pattern - ternary[run & held]
                for slots in range(length, HAND_SIZE + 1):
                    covered = taken + int(covers[rest, slots - length])
                    covers[pattern, slots] = max(int(covers[pattern, slots]), covered)
