"""Melds as sets, and what a rack can make of them.

A meld is two sets. Its `faces` are the faces that it shows, and its `okey_mask` holds those of them
for which an okey stands in. The faces tell the three forms apart: a run's are neighbours, a group's
lie a colour apart, and a pair has only one. A pair of okeys is a pair of the kind `OKEY`, with an
empty `okey_mask`.
"""

from typing import NamedTuple

import numpy as np

from okey_env.engine.face_sets import (
    completing_faces,
    one_higher,
    one_lower,
    recoloured,
)
from okey_env.engine.jit import inline, lowest, popcount
from okey_env.engine.tiles import (
    ALL_FACES,
    ALL_KINDS,
    COLOURS,
    COLUMN,
    FACES,
    NUMBERS,
    OKEY,
    ROW,
    Bag,
    row,
    subtract,
)
from okey_env.okey101.kernels.bits import (
    below,
    faces_in,
    kinds_in,
    okeys_in,
    singles_in,
    twins_in,
    without_lowest,
)

MIN_MELD_SIZE = 3
MAX_UNSPLIT_RUN = 5  # A longer run splits into runs of 3 to 5, which are worth the same.
MAX_OKEYS = 2
OKEY_IN_RACK = 101  # What an okey counts when it is left on a rack.
SWAPS_FULL, SWAPS_ANY, SWAPS_NONE = range(3)  # The house rule `swaps`, in the order of its values.


def _faces_with_binary_digit(digit: int) -> int:
    return sum(1 << face for face in range(FACES) if (face % NUMBERS + 1) & digit)


_DIGIT_1, _DIGIT_2, _DIGIT_4, _DIGIT_8 = map(_faces_with_binary_digit, (1, 2, 4, 8))
# [set of numbers]: the highest of them, counted from 1.
_HIGHEST_NUMBER = np.array([numbers.bit_length() for numbers in range(1 << NUMBERS)], np.int8)


class Fitting(NamedTuple):
    """The faces that a meld on the board takes as single tiles, in each of the four ways."""

    low: int  # At the low end of a run.
    high: int  # At the high end of a run.
    fourth: int  # As the fourth tile of a group.
    swap: int  # In exchange for an okey.


LOW_END, HIGH_END, FOURTH, FOR_OKEY = range(len(Fitting._fields))  # The same ways, as indices.


class _Lacking(NamedTuple):
    """Sets of melds, by how many of their tiles a rack lacks."""

    none: int
    at_most_one: int
    at_most_two: int


# Sets of faces


@inline
def is_pair(faces: int) -> bool:
    return without_lowest(faces) == 0


@inline
def is_run(faces: int) -> bool:
    return faces & (faces >> 1) != 0


@inline
def run_from(face: int, length: int) -> int:
    return ((1 << length) - 1) << face


@inline
def run_starts(length: int) -> int:
    """Return the faces from which a run of this length does not pass 13."""
    numbers = ROW >> (length - 1)
    return COLUMN * numbers  # Multiplying copies the numbers into each colour.


@inline
def column_of(face: int) -> int:
    """Return the four faces that have this face's number."""
    return COLUMN << (face % NUMBERS)


@inline
def numbers_in(faces: int) -> int:
    """Return the set of numbers, counted from 0, that the faces have in any colour."""
    return row(faces, 0) | row(faces, 1) | row(faces, 2) | row(faces, 3)


@inline
def highest_number(faces: int) -> int:
    """Return the highest number among the faces, or 0 if there are none."""
    return int(_HIGHEST_NUMBER[numbers_in(faces)])


@inline
def within_two(faces: int) -> int:
    """Return the faces that are one or two numbers away from one of these, in its colour."""
    higher = one_higher(faces)
    lower = one_lower(faces)
    return higher | one_higher(higher) | lower | one_lower(lower)


@inline
def value_of(faces: int) -> int:
    """Return the sum of the faces' numbers, which is added up one binary digit at a time."""
    return (
        popcount(faces & _DIGIT_1)
        + 2 * popcount(faces & _DIGIT_2)
        + 4 * popcount(faces & _DIGIT_4)
        + 8 * popcount(faces & _DIGIT_8)
    )


# Racks


@inline
def size_of(bag: Bag) -> int:
    once, twice = bag
    return popcount(once) + popcount(twice)


@inline
def points_of(bag: Bag) -> int:
    """Return the sum of the tiles' numbers. Okeys count nothing."""
    once, twice = bag
    return value_of(once) + value_of(twice)


@inline
def rack_value(rack: Bag) -> int:
    """Return what a rack scores at the end of a hand."""
    return points_of(rack) + OKEY_IN_RACK * okeys_in(rack)


@inline
def colours_held(rack: Bag, number: int) -> int:
    """Return the set of colours in which a rack holds a number."""
    ones = (kinds_in(rack) >> number) & COLUMN
    gap = NUMBERS - 1  # Each shift by the gap brings the next colour's bit beside the last one's.
    gathered = ones | (ones >> gap) | (ones >> (2 * gap)) | (ones >> (3 * gap))
    return gathered & below(COLOURS)


@inline
def missing_from(rack: Bag, faces: int) -> int:
    """Return those of the faces that the rack does not hold."""
    return faces & ~kinds_in(rack)


@inline
def missing_for_meld(rack: Bag, faces: int) -> int:
    """Return the faces of a meld for which okeys have to stand in. A pair takes its face twice."""
    if is_pair(faces):
        return faces & ALL_FACES & ~twins_in(rack)
    return missing_from(rack, faces)


@inline
def tiles_for(faces: int, okey_mask: int) -> Bag:
    """Return the tiles that show these faces, with an okey for each face of `okey_mask`."""
    once = faces & ~okey_mask
    if okey_mask:
        once |= 1 << OKEY
    twice = 1 << OKEY if without_lowest(okey_mask) else 0
    return once, twice


@inline
def without(rack: Bag, faces: int, okey_mask: int) -> Bag:
    """Return what is left of a rack once it has given one tile for each of the faces."""
    return subtract(rack, tiles_for(faces, okey_mask))


@inline
def without_meld(rack: Bag, faces: int, okey_mask: int) -> Bag:
    """Return what is left of a rack once it has laid a run, a group or a pair."""
    rest = without(rack, faces, okey_mask)
    return subtract(rest, (faces, 0)) if is_pair(faces) else rest


@inline
def most_pairs(rack: Bag) -> int:
    """Return the most pairs that a rack can lay and still keep a tile to discard."""
    okeys = okeys_in(rack)
    with_one_okey = min(okeys, popcount(singles_in(rack) & ALL_FACES))
    of_two_okeys = (okeys - with_one_okey) // 2
    pairs = popcount(twins_in(rack) & ALL_FACES) + with_one_okey + of_two_okeys
    return min(pairs, max(0, size_of(rack) - 1) // 2)


# The melds that some faces and okeys can make. All melds of one shape are tested at once, as the
# bits of a set, by looking for their first tile, then for their second, and so on.


@inline
def _look_for_tile(lacking: _Lacking, has_tile: int) -> _Lacking:
    """Count one more tile of each meld. `has_tile` is the set of melds whose tile is held."""
    return _Lacking(
        lacking.none & has_tile,
        (lacking.at_most_one & has_tile) | lacking.none,
        (lacking.at_most_two & has_tile) | lacking.at_most_one,
    )


@inline
def _completed_by(lacking: _Lacking, okeys: int) -> int:
    if okeys == 0:
        return lacking.none
    return lacking.at_most_one if okeys == 1 else lacking.at_most_two


@inline
def _look_in_other_colours(held: int) -> _Lacking:
    """Look, for each face, for its number in the three other colours."""
    lacking = _Lacking(ALL_FACES, ALL_FACES, ALL_FACES)
    for steps in range(1, COLOURS):
        lacking = _look_for_tile(lacking, recoloured(held, steps))
    return lacking


@inline
def runs_in(held: int, okeys: int, length: int) -> int:
    """Return the runs of this length that can be made, each as its lowest face."""
    starts = run_starts(length)
    lacking = _Lacking(starts, starts, starts)
    for offset in range(length):
        lacking = _look_for_tile(lacking, held >> offset)
    return _completed_by(lacking, okeys)


@inline
def groups_of_three_in(held: int, okeys: int) -> int:
    """Return the groups of three that can be made, each as the face that it leaves out."""
    return _completed_by(_look_in_other_colours(held), okeys)


@inline
def groups_of_four_in(held: int, okeys: int) -> int:
    """Return the groups of four that can be made, each as its red face."""
    lacking = _look_for_tile(_look_in_other_colours(held), held)
    return _completed_by(lacking, okeys) & ROW


@inline
def completing(held: int, okeys: int) -> int:
    """Return the faces that would make a meld of three with held faces and so many okeys.

    Two okeys would make a meld with any face at all, which is left to the caller.
    """
    if okeys == 0:
        return completing_faces(held)
    # The face needs only two of the three other colours, as if it had one more okey.
    return within_two(held) | groups_of_three_in(held, okeys + 1)


@inline
def melding_draws(rack: Bag) -> int:
    """Return the kinds that could be in a run or a group if the rack were to draw one."""
    okeys = okeys_in(rack)
    if okeys == MAX_OKEYS:
        return ALL_KINDS
    return completing(faces_in(rack), okeys) | (1 << OKEY)


def is_renamed_group(faces: int, held: int) -> bool:
    """Return whether a group is another group's tiles, with an okey named by a later colour.

    An okey in a group has no colour, so the searches try only the group in which it stands for the
    first colour that is lacking. They ask this while they build their lookups, in plain Python.
    """
    left_out = (COLUMN << (lowest(faces) % NUMBERS)) & ~faces
    okey_mask = faces & ~held
    return left_out & ~held != 0 and left_out < okey_mask


def ones_in(colours: int) -> int:
    """Return the faces of the number 1 in a set of colours, in plain Python."""
    return sum(1 << (NUMBERS * colour) for colour in range(COLOURS) if colours & (1 << colour))


# Melds on the board


@inline
def fitting_on(faces: int, okey_mask: int, swaps: int) -> Fitting:
    """Return the faces that a laid meld takes, under the house rule `swaps`."""
    if is_run(faces):
        low = one_lower(faces) & ~faces
        high = one_higher(faces) & ~faces
        return Fitting(low, high, 0, 0 if swaps == SWAPS_NONE else okey_mask)
    if is_pair(faces):
        return Fitting(0, 0, 0, okey_mask if swaps == SWAPS_ANY else 0)

    real_faces = faces & ~okey_mask
    lacking = column_of(lowest(faces)) & ~real_faces
    is_full = popcount(faces) == COLOURS
    may_swap = swaps == SWAPS_ANY or (swaps == SWAPS_FULL and is_full)
    fourth = 0 if is_full else lacking
    swap = lacking if okey_mask and may_swap else 0
    return Fitting(0, 0, fourth, swap)
