"""The best value that a rack can lay in runs alone, read from a lookup.

A run stays within one colour. The *pattern* of a colour is its tiles as a number in base three,
with one digit for each number from 1 to 13 that counts its copies. The lookup holds the best value
of every pattern with 0, 1 and 2 okeys, and is filled by dynamic programming.
"""

from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from okey_env.engine.jit import inline, kernel, lowest, popcount, record
from okey_env.engine.tiles import COLOURS, NUMBERS, Bag, row
from okey_env.okey101.kernels.bits import below, okeys_in
from okey_env.okey101.kernels.melds import (
    MAX_OKEYS,
    MAX_UNSPLIT_RUN,
    MIN_MELD_SIZE,
    run_from,
    run_starts,
    value_of,
)
from okey_env.util.arrays import Array

PATTERNS = 3**NUMBERS
_VALUE_BITS = 8  # A colour's runs are worth at most 208, so each value fits in a byte.
_VALUE_MASK = (1 << _VALUE_BITS) - 1

LOOKUP = record(("ternary", np.int32, 1 << NUMBERS), ("runs", np.int32, PATTERNS))


class Lookup(Protocol):
    ternary: Array  # [set of numbers]: the pattern with one tile of each of these numbers.
    runs: Array  # [pattern]: a packed `ByOkeys`.


class ByOkeys(NamedTuple):
    """The best value of some tiles if they may use no okey, one okey, or two okeys."""

    none: int
    one: int
    two: int


class RunValues(NamedTuple):
    """The best value of a rack in runs, by how many of its own okeys the runs may use."""

    no_okey: int
    sparing_one: int
    all_okeys: int


@cache
def lookups() -> Array:
    """Return the lookup as an array of one record. It takes a tenth of a second to fill."""
    sets = np.arange(1 << NUMBERS)
    numbers = np.arange(NUMBERS)
    digits = (sets[:, np.newaxis] >> numbers) & 1
    built = np.zeros(1, LOOKUP)
    built["ternary"] = digits @ 3**numbers
    _fill_runs(built["ternary"][0], built["runs"][0])
    return built


@kernel
def _fill_runs(ternary: Array, runs: Array) -> None:
    """Work out each pattern's values from those of smaller patterns.

    The lowest tile of a pattern either stays loose or is in a run. That run may as well take every
    tile of the pattern that it passes, and use okeys only for the others.
    """
    once = twice = 0
    for pattern in range(1, PATTERNS):
        once, twice = _next_pattern((once, twice))
        number = lowest(once)
        none, one, two = _unpack(runs[pattern - ternary[1 << number]])
        for start in range(max(0, number - MAX_OKEYS), number + 1):
            for length in range(MIN_MELD_SIZE, min(MAX_UNSPLIT_RUN, NUMBERS - start) + 1):
                run = run_from(start, length)
                okeys = popcount(run & ~once)
                if okeys > MAX_OKEYS:
                    continue
                value = value_of(run)
                rest = _unpack(runs[pattern - ternary[run & once]])
                if okeys == 0:
                    none = max(none, value + rest.none)
                    one = max(one, value + rest.one)
                    two = max(two, value + rest.two)
                elif okeys == 1:
                    one = max(one, value + rest.none)
                    two = max(two, value + rest.one)
                else:
                    two = max(two, value + rest.none)
        runs[pattern] = none | (one << _VALUE_BITS) | (two << (2 * _VALUE_BITS))


@inline
def _next_pattern(numbers: Bag) -> Bag:
    """Add 1 in base three: raise the lowest digit that is not a 2, and clear those below it."""
    once, twice = numbers
    digit = lowest(~twice)
    raised = 1 << digit
    twice |= once & raised
    once |= raised
    return once & ~below(digit), twice & ~below(digit)


@inline
def _unpack(packed: int) -> ByOkeys:
    none = packed & _VALUE_MASK
    one = (packed >> _VALUE_BITS) & _VALUE_MASK
    return ByOkeys(none, one, packed >> (2 * _VALUE_BITS))


@inline
def share_okeys(first: ByOkeys, second: ByOkeys) -> ByOkeys:
    """Return the best values of two parts of a rack that compete for the same okeys."""
    return ByOkeys(
        first.none + second.none,
        max(first.one + second.none, first.none + second.one),
        max(first.two + second.none, first.one + second.one, first.none + second.two),
    )


@inline
def run_values(lookup: Lookup, rack: Bag) -> RunValues:
    once, twice = rack
    okeys = okeys_in(rack)
    if okeys == 0:
        # Most tiles are then in no run. Leaving them out makes the patterns few and small, so that
        # they stay in the processor's cache.
        once = _in_runs_of_three(once)
        twice &= once

    values = ByOkeys(0, 0, 0)
    for colour in range(COLOURS):
        pattern = lookup.ternary[row(once, colour)] + lookup.ternary[row(twice, colour)]
        values = share_okeys(values, _unpack(lookup.runs[pattern]))

    if okeys == 2:
        return RunValues(values.none, values.one, values.two)
    return RunValues(values.none, values.none, values.one if okeys else values.none)


@inline
def _in_runs_of_three(faces: int) -> int:
    """Return those of the faces that are in some run of three of them."""
    starts = faces & (faces >> 1) & (faces >> 2) & run_starts(MIN_MELD_SIZE)
    return starts | (starts << 1) | (starts << 2)
