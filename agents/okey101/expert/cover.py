"""Covers a rack with melds and adds so that as little as possible is left on it.

The rules' solver finds the most valuable melds, which is what opens a hand. Finishing one takes
the fewest tiles left, and the melds on the table count too.
"""

from typing import NamedTuple

import numpy as np

from okey_env.core.jit import Array, helper, inline, lowest, popcount, record
from okey_env.core.okey101.actions import (
    ADD_HIGH,
    ADD_LOW,
    ADD_TO_GROUP,
    GROUP_OF_3,
    GROUP_OF_4,
    PAIR,
    RUN_OF_5,
)
from okey_env.core.okey101.board import HAND_SIZE
from okey_env.core.okey101.melds import (
    LONGEST_NEEDED,
    SHORTEST,
    completing,
    one_higher,
    one_lower,
    size_of,
    value_of,
    without,
    without_meld,
)
from okey_env.core.tiles import (
    ALL_FACES,
    COLUMN,
    FACES,
    NUMBERS,
    OKEY,
    ROW,
    Bag,
    add,
    count,
    pop,
    row,
)

NO_COVER = (-1, -1)
END = -1  # The row of the piece after the last.
DEPTH = HAND_SIZE + 3
_NO_LIMIT = 1 << 20

# A *piece* is one meld, or the tiles added to one. `row` and `kind` are those of its action.
PIECE = record(*((name, np.int64) for name in ("row", "kind", "faces", "stars")))
_STATE = ("once", "twice", "left_once", "left_twice", "low", "high", "fourth", "needed", "owed")
NODE = record(*((name, np.int64) for name in (*_STATE, "options", *(PIECE.names or ()))))

# What may become of the lowest tile, in the order tried.
_HIGH, _RUN, _FOUR, _THREE, _FOURTH, _PAIR, _LOW, _STAY = 0, 1, 4, 5, 8, 9, 10, 11


class Outlets(NamedTuple):
    """Where tiles may go."""

    low: int  # The faces that fit a run's low end.
    high: int
    fourth: int
    melds: bool  # Whether runs and groups may be laid.
    pairs: bool
    adds: bool  # False while a finish by laying alone is sought.


class Goal(NamedTuple):
    needed: int  # Points in melds, or else pairs, that an opening still takes.
    owed: int  # The set of the taken tile, or 0.
    tile_cost: int  # What a tile that is left costs on top of its number.
    effort: int  # The search settles for its best after so many pieces.


@inline
def within_reach(held: int, okeys: int, low: int, high: int) -> int:
    """The faces that fit a run's end once held tiles and okeys have bridged the way."""
    below, above = low, high
    for _ in range(okeys + 1):
        while one_lower(below & held) & ~below:
            below |= one_lower(below & held)
        while one_higher(above & held) & ~above:
            above |= one_higher(above & held)
        low, high = below, above
        below, above = below | one_lower(below), above | one_higher(above)
    return low | high


@inline
def placeable(rack: Bag, outlets: Outlets, twins: int) -> int:
    """The faces that some piece could hold. `twins` are those that have a partner for a pair."""
    held, okeys = rack[0] & ALL_FACES, count(rack, OKEY)
    if okeys and (outlets.pairs or (okeys == 2 and outlets.melds)):
        return ALL_FACES
    faces = outlets.fourth | within_reach(held, okeys, outlets.low, outlets.high)
    return faces | (completing(held, okeys) if outlets.melds else 0) | twins * outlets.pairs


@inline
def highest_number(faces: int) -> int:
    numbers = row(faces, 0) | row(faces, 1) | row(faces, 2) | row(faces, 3)
    for shift in (1, 2, 4, 8):
        numbers |= numbers >> shift
    return popcount(numbers)


@inline
def points_of(tiles: Bag) -> int:
    return value_of(tiles[0]) + value_of(tiles[1])


def _meld(face: int, option: int) -> tuple[int, int, int]:
    """The row, kind and faces of a run or a group that starts with this face, where it can."""
    number = face % NUMBERS
    if option < _FOUR:
        length = LONGEST_NEEDED - (option - _RUN)
        start = face - max(0, number + length - NUMBERS)
        return length - SHORTEST, start, (1 << length) - 1 << start
    if option == _FOUR:
        return GROUP_OF_4, number, COLUMN << number
    left_out = (face + NUMBERS * (option - _THREE + 1)) % FACES
    return GROUP_OF_3, left_out, COLUMN << number & ~(1 << left_out)


_MELDS = np.array([[_meld(face, way) for way in range(_RUN, _FOURTH)] for face in range(FACES)])
_COLOUR_OF = np.array([ROW << face - face % NUMBERS for face in range(FACES)])


@inline
def _worth_trying(rack: Bag, outlets: Outlets) -> int:
    """The set of options that may suit the rack's lowest face. Most racks rule most of them out."""
    face, okeys, melds = lowest(rack[0]), count(rack, OKEY), 0
    for meld in range(_FOURTH - _RUN):
        melds |= (popcount(_MELDS[face, meld, 2] & ~rack[0]) <= okeys) << meld
    options = (outlets.high & _COLOUR_OF[face] & (2 << face) - 1 != 0) << _HIGH
    options |= (outlets.low & _COLOUR_OF[face] != 0) << _LOW | melds * outlets.melds << _RUN
    options |= (outlets.fourth >> face & 1) << _FOURTH | outlets.pairs << _PAIR
    return int(options) | 1 << _STAY


@inline
def _piece(option: int, face: int, rack: Bag, outlets: Outlets) -> tuple[int, int, int]:
    """The row, kind and faces of an option that is worth trying; no faces if it fails after all."""
    if option == _HIGH:
        end = face
        while not outlets.high >> end & 1:
            end -= 1
        return ADD_HIGH, end, (2 << face) - (1 << end)
    if option == _LOW:
        ends = outlets.low & _COLOUR_OF[face] & -(1 << face)
        return ADD_LOW, face, (2 << lowest(ends)) - (1 << face) if ends else 0
    if option >= _FOURTH:
        return ADD_TO_GROUP if option == _FOURTH else PAIR, face, 1 << face
    meld = _MELDS[face, option - _RUN]
    renamed = option >= _THREE and 0 < 1 << meld[1] & ~rack[0] < meld[2] & ~rack[0]
    return meld[0], meld[1], 0 if renamed else meld[2]  # An okey has no colour.


@inline
def _is_padded(piece_row: int, faces: int, stars: int) -> bool:
    """Whether a long meld would stand without one of its okeys, which could be added later."""
    if piece_row == GROUP_OF_4:
        return stars != 0
    return 0 < piece_row <= RUN_OF_5 and stars & ~(faces << 1 & faces >> 1) != 0


@helper
def cover(rack: Bag, outlets: Outlets, goal: Goal, nodes: Array, pieces: Array) -> Bag:
    """Fill in the best pieces, and return the faces that they leave, or NO_COVER.

    Some tile always stays for the discard. If no face does, it is an okey.
    """
    best, best_cost, depth, effort = NO_COVER, _NO_LIMIT, 0, goal.effort
    left, needed, owed = (0, 0), goal.needed, goal.owed
    low, high, fourth, melds, pairs, adds = outlets
    pieces[0].row = END
    while True:
        stuck = rack[0] & ALL_FACES & ~placeable(rack, outlets, rack[1])
        left = left[0] | stuck, left[1] | (left[0] | rack[1]) & stuck
        rack = rack[0] & ~stuck, rack[1] & ~stuck
        okeys = count(rack, OKEY)
        cost = goal.tile_cost * size_of(left) + points_of(left) - highest_number(left[0])
        hope = points_of(rack) + NUMBERS * okeys if melds else size_of(rack) // 2
        if cost < best_cost and hope >= needed and not owed & ~rack[0]:
            if rack[0] & ALL_FACES:
                node = nodes[depth]
                node.once, node.twice = rack
                node.left_once, node.left_twice = left
                node.low, node.high, node.fourth = outlets.low, outlets.high, outlets.fourth
                node.needed, node.owed, node.options = needed, owed, _worth_trying(rack, outlets)
                depth += 1
            elif needed <= 0 and not owed:
                kept = size_of(left) + okeys
                if kept == 1 or (kept and adds):
                    best, best_cost = left, cost
                    _note_pieces(nodes, depth, pieces)

        faces = 0
        while not faces:
            if depth == 0 or (effort <= 0 and best != NO_COVER) or effort < -goal.effort:
                return best
            node = nodes[depth - 1]
            if not node.options:
                depth -= 1
                continue
            (option, node.options), rack = pop(node.options), (node.once, node.twice)
            outlets = Outlets(node.low, node.high, node.fourth, melds, pairs, adds)
            left, needed, owed = (node.left_once, node.left_twice), node.needed, node.owed
            face = lowest(rack[0])
            if option == _STAY:
                node.row = END
                rack, left = without(rack, 1 << face, 0), add(left, face)
                break
            node.row, node.kind, faces = _piece(option, face, rack, outlets)
            stars = faces & ~(rack[1] if option == _PAIR else rack[0])
            padded = adds and needed <= 0 and _is_padded(node.row, faces, stars)
            if popcount(stars) > count(rack, OKEY) or padded:
                faces = 0
            node.faces, node.stars = faces, stars
        effort -= 1
        if faces:
            is_laid = node.row <= PAIR
            rack = without_meld(rack, faces, stars) if is_laid else without(rack, faces, stars)
            if is_laid or goal.needed <= 0:
                owed &= ~(faces | (stars != 0) << OKEY)
            if is_laid:
                needed -= value_of(faces) if melds else 1
            low, high, fourth = outlets.low, outlets.high, outlets.fourth
            if node.row == ADD_LOW:
                low &= ~faces
            elif node.row == ADD_TO_GROUP:
                fourth &= ~faces
            elif node.row == ADD_HIGH:
                high = high & ~faces | one_higher(faces) & ~faces
            elif node.row == RUN_OF_5 and adds:
                high |= one_higher(faces) & ~faces
            outlets = Outlets(low, high, fourth, melds, pairs, adds)


@inline
def _note_pieces(nodes: Array, depth: int, pieces: Array) -> None:
    noted = 0
    for index in range(depth):
        node, piece = nodes[index], pieces[noted]
        piece.row, piece.kind, piece.faces, piece.stars = (
            node.row,
            node.kind,
            node.faces,
            node.stars,
        )
        noted += node.row != END
    pieces[noted].row = END
