"""The solver's tables: how many tiles runs can cover, for any tiles and any number of slots.

A *slot* is a place in a meld, filled by a held tile or left for a wild one. A *profile* lists the
most tiles that runs cover with 0, 1, ... 14 slots. The 3^13 patterns of one colour have few
distinct profiles, and two profiles side by side give another, so a hand's runs cost seven lookups.
"""

import os
import zlib
from contextlib import suppress
from functools import cache
from typing import Protocol

import numpy as np

from okey_env.core.cache import cache_folder
from okey_env.core.jit import Array, kernel, popcount, record
from okey_env.core.solver.melds import HAND_SIZE, SHORTEST, SPLIT_AT, run_numbers
from okey_env.core.tiles import NUMBERS

PATTERNS = 3**NUMBERS
PROFILES = 852
WIDTH = 16  # A profile's 15 entries, padded.

LOOKUP = record(
    ("ternary", np.uint32, 1 << NUMBERS),
    ("profile", np.uint16, PATTERNS),
    ("join", np.uint16, (PROFILES, PROFILES)),
    ("cover", np.uint8, (PROFILES, WIDTH)),
)


class Lookup(Protocol):
    ternary: Array  # [numbers]: the pattern with one tile of each of these numbers.
    profile: Array  # [pattern]
    join: Array  # [profile, profile]: the profile of both sets of tiles together.
    cover: Array  # [profile, slots]


@cache
def lookups() -> Array:
    """The tables, as an array of one record. They are too big to compile in, so they are passed."""
    folder = cache_folder()
    if folder is None:
        return _build()
    path = folder / "lookup.bin"
    with suppress(OSError):
        stored = path.read_bytes()
        if len(stored) == LOOKUP.itemsize + 4 and stored[-4:] == _checksum(stored[:-4]):
            return np.frombuffer(bytearray(stored), LOOKUP, count=1)
    built = _build()
    with suppress(OSError):
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(built.tobytes() + _checksum(built.tobytes()))
        draft.replace(path)
    return built


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _build() -> Array:
    sets = np.arange(1 << NUMBERS)
    ternary = (sets[:, None] >> np.arange(NUMBERS) & 1) @ 3 ** np.arange(NUMBERS)
    runs = [run for length in range(SHORTEST, SPLIT_AT) for run in run_numbers(length)]
    covers = np.zeros((PATTERNS, WIDTH), np.uint8)
    _cover_patterns(np.array([sum(1 << number for number in run) for run in runs]), ternary, covers)

    pattern_keys = _keys(covers)
    keys = np.unique(pattern_keys)
    while True:
        profiles = (keys[:, None] >> 4 * np.arange(WIDTH) & 15).astype(np.uint8)
        joined_keys = _keys(_side_by_side(profiles))
        known, keys = len(keys), np.union1d(keys, joined_keys)
        if len(keys) == known:
            break

    built = np.zeros(1, LOOKUP)
    built["ternary"] = ternary
    built["profile"] = np.searchsorted(keys, pattern_keys)
    built["join"] = np.searchsorted(keys, joined_keys)
    built["cover"] = profiles
    return built


def _keys(profiles: Array) -> Array:
    """Each profile as one integer, four bits an entry."""
    packed: Array = profiles[..., 0::2] | profiles[..., 1::2] << 4
    return np.ascontiguousarray(packed).view("<i8")[..., 0]


def _side_by_side(profiles: Array) -> Array:
    """For every two profiles, the best way to share out each number of slots."""
    joined = np.zeros((len(profiles), len(profiles), WIDTH), np.uint8)
    for left in range(HAND_SIZE + 1):
        both = profiles[:, None, left, None] + profiles[None, :, : HAND_SIZE + 1 - left]
        np.maximum(joined[..., left : HAND_SIZE + 1], both, out=joined[..., left : HAND_SIZE + 1])
    return joined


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
