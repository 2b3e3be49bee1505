"""The action space: 53 discards, draw, take, then ten rows of 53 table moves, one for each kind.

Every row is a set of kinds, so that masks are made with a few bit operations and a network can
give a logit for each row and tile. Some places in a row, such as a run from 13, are never legal.
"""

import numpy as np

from okey_env.engine.jit import inline
from okey_env.engine.tiles import ALL_KINDS, COLUMN, KINDS, NUMBERS, Bag
from okey_env.engine.turns import TAKE
from okey_env.okey101.kernels.bits import below, faces_in, okeys_in, twins_in
from okey_env.okey101.kernels.melds import groups_of_four_in, groups_of_three_in, runs_in, size_of
from okey_env.util.arrays import Array

ROW_NAMES = (
    "run_of_3",  # The kind of a run is its lowest face.
    "run_of_4",
    "run_of_5",
    "group_of_3",  # The kind is the face that the group leaves out.
    "group_of_4",  # The kind is the group's red face.
    "pair",
    "add_low",  # The last four rows are in the order of the fields of `melds.Fitting`.
    "add_high",
    "add_to_group",
    "swap",
)
ROWS = len(ROW_NAMES)
RUN_OF_3, RUN_OF_4, RUN_OF_5, GROUP_OF_3, GROUP_OF_4, PAIR = range(6)
ADD_LOW, ADD_HIGH, ADD_TO_GROUP, SWAP = range(PAIR + 1, ROWS)
FIRST_TABLE_MOVE = TAKE + 1
ACTIONS = FIRST_TABLE_MOVE + ROWS * KINDS
# `ACTION_ROWS["add_high"][kind]` is the action that adds that kind to the high end of a run.
ACTION_ROWS = {
    name: range(start, start + KINDS)
    for name, start in zip(ROW_NAMES, range(FIRST_TABLE_MOVE, ACTIONS, KINDS), strict=True)
}

# The legal actions are stored as one bit each, in an array of words. A row may span two words.
WORD_BITS = 64
WORDS = (ACTIONS + WORD_BITS - 1) // WORD_BITS

MELD_SIZES = np.array([3, 4, 5, 3, 4, 2])  # [row], for the rows that lay a meld.


def _meld_faces(row: int, kind: int) -> int:
    if row == PAIR:
        return 1 << kind
    if row <= RUN_OF_5:
        return sum(1 << (kind + offset) for offset in range(MELD_SIZES[row]))
    column = COLUMN << (kind % NUMBERS)
    return column if row == GROUP_OF_4 else column & ~(1 << kind)


MELD_FACES = np.array(
    [[_meld_faces(row, kind) for kind in range(KINDS)] for row in range(len(MELD_SIZES))]
)


@inline
def action_at(row: int, kind: int) -> int:
    return FIRST_TABLE_MOVE + KINDS * row + kind


@inline
def way_of(row: int) -> int:
    """Return the way in which the tile of an add or a swap fits its meld, such as `LOW_END`."""
    return row - ADD_LOW


@inline
def faces_of(row: int, kind: int) -> int:
    """Return the faces of the meld that an action lays."""
    return int(MELD_FACES[row, kind])


@inline
def allow(legal: Array, row: int, kinds: int) -> None:
    """Make the actions of these kinds in a row legal."""
    word, shift = divmod(action_at(row, 0), WORD_BITS)
    bits_in_word = WORD_BITS - shift
    legal[word] |= kinds << shift
    if bits_in_word < KINDS:
        legal[word + 1] |= kinds >> bits_in_word


@inline
def allowed(legal: Array, row: int) -> int:
    """Return the kinds whose action in this row is legal."""
    word, shift = divmod(action_at(row, 0), WORD_BITS)
    bits_in_word = WORD_BITS - shift
    kinds = int(legal[word]) >> shift
    if bits_in_word < KINDS:
        kinds &= below(bits_in_word)  # Words are signed, so the shift may have brought in ones.
        kinds |= int(legal[word + 1]) << bits_in_word
    return kinds & ALL_KINDS


@inline
def makeable(rack: Bag, row: int) -> int:
    """Return the kinds in a row whose meld the rack holds, with okeys for what it lacks."""
    held = faces_in(rack)
    okeys = okeys_in(rack)
    if row <= RUN_OF_5:
        return runs_in(held, okeys, MELD_SIZES[row])
    if row == GROUP_OF_3:
        return groups_of_three_in(held, okeys)
    if row == GROUP_OF_4:
        return groups_of_four_in(held, okeys)
    return twins_in(rack) | held if okeys else twins_in(rack)


@inline
def layable(rack: Bag, row: int) -> int:
    """Return the kinds in a row whose meld the rack can lay and still keep a tile to discard."""
    return makeable(rack, row) if size_of(rack) > MELD_SIZES[row] else 0
