"""Which actions are legal, and which tiles each one moves. No legal action leads to a dead end.

In this module `must_play` is the kind that the mover has taken from a pile, which its next move has
to put on the board. It is NO_TILE when there is no such tile.
"""

from typing import NamedTuple

from okey_env.engine.jit import helper, inline, lowest, popcount
from okey_env.engine.tiles import ALL_FACES, NO_TILE, NUMBERS, OKEY, Bag, add, pop_lowest
from okey_env.engine.turns import DRAW, TAKE
from okey_env.okey101.kernels.actions import (
    ADD_TO_GROUP,
    PAIR,
    ROWS,
    SWAP,
    allow,
    faces_of,
    layable,
    way_of,
)
from okey_env.okey101.kernels.bits import between, contains, kinds_in, okeys_in
from okey_env.okey101.kernels.board import (
    CLOSED,
    MELDS,
    PAIRS,
    Board,
    clear_array,
    discarded_at,
    fitting_on_meld,
    may_lay,
    room_at,
    still_needed,
)
from okey_env.okey101.kernels.melds import (
    HIGH_END,
    LOW_END,
    is_pair,
    missing_for_meld,
    missing_from,
    most_pairs,
    size_of,
    value_of,
    without,
    without_meld,
)
from okey_env.okey101.kernels.solver import Lookup, best_value, can_reach

NO_MELD = -1
DISCARDS_WORD = 0  # The word of `legal` that holds the discards, DRAW and TAKE.


class Layoff(NamedTuple):
    """The tiles that an add or a swap puts on a meld of the board."""

    meld: int  # NO_MELD if the move cannot be made.
    faces: int
    okey_mask: int


@helper
def set_legal(lookup: Lookup, board: Board, rack: Bag) -> None:
    """Work out `board.legal` for the mover, who holds this rack."""
    clear_array(board.legal)
    if board.holding_extra:
        if board.must_play == NO_TILE and board.laying == CLOSED:
            board.legal[DISCARDS_WORD] = kinds_in(rack)
        _find_table_moves(lookup, board, rack, board.must_play)
    else:
        board.legal[DISCARDS_WORD] = 1 << DRAW
        offered = discarded_at(board, board.discards - 1)
        if _find_table_moves(lookup, board, add(rack, offered), offered):
            board.legal[DISCARDS_WORD] |= 1 << TAKE


@helper
def _find_table_moves(lookup: Lookup, board: Board, rack: Bag, must_play: int) -> bool:
    """Return whether the rack has a table move. If the mover has drawn or taken, allow them all."""
    seat = board.seat
    points_needed = still_needed(board, seat, MELDS)
    pairs_needed = still_needed(board, seat, PAIRS)
    # An opening that has been begun is known to be within reach.
    lays_melds = may_lay(board, seat, MELDS) and (
        board.laying != CLOSED or can_reach(lookup, rack, points_needed)
    )
    row_count = PAIR + 1 if board.opened[seat] == CLOSED else ROWS

    found = False
    for row in range(row_count):
        kinds = 0
        if row > PAIR:
            kinds = _legal_layoffs(board, rack, row, must_play)
        elif row < PAIR and lays_melds:
            kinds = _legal_lays(lookup, rack, row, must_play, points_needed)
        elif row == PAIR and may_lay(board, seat, PAIRS) and most_pairs(rack) >= pairs_needed:
            kinds = _legal_lays(lookup, rack, row, must_play, pairs_needed)
        if kinds:
            if not board.holding_extra:
                return True  # One move is enough to make TAKE legal.
            allow(board.legal, row, kinds)
            found = True
    return found


# Laying


@inline
def _legal_lays(lookup: Lookup, rack: Bag, row: int, must_play: int, needed: int) -> int:
    """Return the kinds in a row whose meld plays `must_play` and keeps `needed` within reach."""
    untried = layable(rack, row)
    if must_play == NO_TILE and needed <= 0:
        return untried
    kinds = 0
    while untried:
        kind, untried = pop_lowest(untried)
        faces = faces_of(row, kind)
        if not can_play_in(faces, must_play):
            continue
        rest = without_meld(rack, faces, okey_mask_for(lookup, rack, faces, must_play))
        if row == PAIR:
            is_within_reach = most_pairs(rest) >= needed - 1
        else:
            is_within_reach = can_reach(lookup, rest, needed - value_of(faces))
        if is_within_reach:
            kinds |= 1 << kind
    return kinds


@inline
def can_play_in(faces: int, must_play: int) -> bool:
    """Return whether a meld has a place for the taken tile. Every meld has one for an okey."""
    return must_play in (NO_TILE, OKEY) or contains(faces, must_play)


@helper
def okey_mask_for(lookup: Lookup, rack: Bag, faces: int, must_play: int) -> int:
    """Return the faces for which okeys stand in when an action lays a meld.

    They are the faces that the rack lacks. If it lacks none but has to play an okey, the okey
    stands in for the tile that is worth most to the rest of the rack.
    """
    okey_mask = missing_for_meld(rack, faces)
    if okey_mask or must_play != OKEY:
        return okey_mask
    if is_pair(faces):
        return faces & ALL_FACES

    best = -1
    untried = faces
    while untried:
        face, untried = pop_lowest(untried)
        value = best_value(lookup, without(rack, faces, 1 << face))
        if value > best:
            best = value
            okey_mask = 1 << face
    return okey_mask


# Adding and swapping


@inline
def _legal_layoffs(board: Board, rack: Bag, row: int, must_play: int) -> int:
    """Return the faces that the mover may add or swap by the actions of a row."""
    fitting = int(board.fitting[way_of(row)])
    if row == SWAP:
        return fitting & (kinds_in(rack) if must_play == NO_TILE else 1 << must_play)
    if size_of(rack) == 1:
        return 0  # The last tile has to be discarded.
    if must_play not in (NO_TILE, OKEY):
        can_be_added = find_layoff(board, rack, row, must_play, must_play).meld != NO_MELD
        return 1 << must_play if can_be_added else 0
    if board.add_limit and row != ADD_TO_GROUP:
        fitting = ends_with_room(board, way_of(row))
    return fitting if okeys_in(rack) else fitting & kinds_in(rack)


@helper
def ends_with_room(board: Board, way: int) -> int:
    """Return the faces that fit one end of a run at which `add_limit` still leaves room."""
    faces = 0
    for meld in range(board.meld_count):
        end = fitting_on_meld(board, meld)[way]
        if end and room_at(board, meld, way) > 0:
            faces |= end
    return faces


@helper
def find_layoff(board: Board, rack: Bag, row: int, face: int, must_play: int) -> Layoff:
    """Return what an action that adds or swaps a face would put on which meld.

    The lowest-numbered meld that fits and has room gets the tile. A taken tile that fits no meld
    goes to the nearest run, and brings along the tiles between.
    """
    nearest = NO_MELD
    faces = 0
    for meld in range(board.meld_count):
        needed = faces_to_reach(board, meld, way_of(row), face, face == must_play)
        if needed and (nearest == NO_MELD or popcount(needed) < popcount(faces)):
            nearest = meld
            faces = needed
            if faces == 1 << face:
                break

    okey_mask = faces if must_play == OKEY else missing_from(rack, faces)
    empties_rack = row != SWAP and popcount(faces) >= size_of(rack)
    if empties_rack or popcount(okey_mask) > okeys_in(rack):
        nearest = NO_MELD
    return Layoff(nearest, faces, okey_mask)


@inline
def faces_to_reach(board: Board, meld: int, way: int, face: int, may_bridge: bool) -> int:
    """Return the faces that have to be put on a meld for `face` to be on it, or 0 if it cannot.

    That is the face alone if it fits. If it lies beyond the end of a run and `may_bridge` is set,
    it is the face with all those between.
    """
    fitting = fitting_on_meld(board, meld)[way]
    faces = fitting & (1 << face)
    if may_bridge and way <= HIGH_END and fitting and not faces:
        end = lowest(fitting)
        low, high = (face, end) if way == LOW_END else (end, face)
        if low < high and low // NUMBERS == high // NUMBERS:
            faces = between(low, high)
    if faces and board.add_limit and popcount(faces) > room_at(board, meld, way):
        return 0
    return faces
