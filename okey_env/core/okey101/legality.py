"""Which actions are legal, and which tiles each one moves. None of them leads to a dead end."""

from okey_env.core.jit import helper, inline, lowest, popcount
from okey_env.core.okey101.actions import (
    ADD_LOW,
    ADD_TO_GROUP,
    PAIR,
    ROWS,
    SWAP,
    WORDS,
    allow,
    faces_of,
    makeable,
    tiles_in,
)
from okey_env.core.okey101.board import (
    CLOSED,
    HIGH_END,
    LOW_END,
    MELDS,
    PAIRS,
    Board,
    may_lay,
    room_at,
    still_needed,
)
from okey_env.core.okey101.melds import (
    is_pair,
    most_pairs,
    places_on,
    size_of,
    value_of,
    without,
    without_meld,
)
from okey_env.core.okey101.solver import Lookup, best_value, reaches
from okey_env.core.tiles import ALL_FACES, NO_TILE, NUMBERS, OKEY, Bag, add, count, pop
from okey_env.core.turns import DRAW, TAKE, TAKEN

NO_MELD = -1


@helper
def set_legal(lookup: Lookup, board: Board, rack: Bag) -> None:
    """Work out `board.legal` for the mover, who holds this rack."""
    forbid_all(board)
    if board.holding_extra:
        if board.owed == NO_TILE and board.laying == CLOSED:
            board.legal[0] = rack[0]
        _allow_table_moves(lookup, board, rack, board.owed)
    else:
        offered = board.history[board.discards - 1] % TAKEN
        usable = _allow_table_moves(lookup, board, add(rack, offered), offered)
        board.legal[0] = 1 << DRAW | usable << TAKE


@inline
def forbid_all(board: Board) -> None:
    for word in range(WORDS):
        board.legal[word] = 0


@helper
def _allow_table_moves(lookup: Lookup, board: Board, rack: Bag, owed: int) -> bool:
    """Say if there are any. Before a take that is all that matters, and none is allowed yet."""
    seat, found = board.seat, False
    points, pairs = still_needed(board, seat, MELDS), still_needed(board, seat, PAIRS)
    lays_melds = may_lay(board, seat, MELDS) and (board.laying or reaches(lookup, rack, points))
    for row in range(PAIR + 1 if board.opened[seat] == CLOSED else ROWS):
        if row < PAIR:
            kinds = layable(lookup, rack, row, owed, points) if lays_melds else 0
        elif row == PAIR:
            lays_pairs = may_lay(board, seat, PAIRS) and most_pairs(rack) >= pairs
            kinds = layable(lookup, rack, row, owed, pairs) if lays_pairs else 0
        else:
            kinds = _placeable(board, rack, row, owed)
        if kinds:
            if not board.holding_extra:
                return True
            allow(board.legal, row, kinds)
            found = True
    return found


@inline
def layable(lookup: Lookup, rack: Bag, row: int, owed: int, needed: int) -> int:
    """The melds of a row that hold the owed tile, and from which `needed` can still be reached."""
    candidates = makeable(rack, row) if size_of(rack) > tiles_in(row) else 0
    if owed == NO_TILE and needed <= 0:
        return candidates
    kinds = 0
    while candidates:
        kind, candidates = pop(candidates)
        faces = faces_of(row, kind)
        if holds(faces, owed):
            rest = without_meld(rack, faces, stars_for(lookup, rack, faces, owed))
            if row == PAIR:
                kinds |= (most_pairs(rest) >= needed - 1) << kind
            else:
                kinds |= reaches(lookup, rest, needed - value_of(faces)) << kind
    return kinds


@inline
def holds(faces: int, owed: int) -> bool:
    return owed in (NO_TILE, OKEY) or faces >> owed & 1 == 1


@helper
def stars_for(lookup: Lookup, rack: Bag, faces: int, owed: int) -> int:
    """Okeys stand in for what the rack lacks. One that is owed frees the most useful tile."""
    if is_pair(faces):
        return faces & ALL_FACES & (-1 if owed == OKEY else ~rack[1])
    stars = faces & ~rack[0]
    if stars == 0 and owed == OKEY:
        most, untried = -1, faces
        while untried:
            face, untried = pop(untried)
            value = best_value(lookup, without(rack, faces, 1 << face))
            if value > most:
                most, stars = value, 1 << face
    return stars


@inline
def _placeable(board: Board, rack: Bag, row: int, owed: int) -> int:
    fitting = int(board.fitting[row - ADD_LOW])
    if row == SWAP:
        return fitting & (rack[0] if owed == NO_TILE else 1 << owed)
    if size_of(rack) == 1:
        return 0
    if board.add_limit and row < ADD_TO_GROUP:
        fitting = ends_with_room(board, row - ADD_LOW)
    if owed in (NO_TILE, OKEY):
        return fitting if count(rack, OKEY) else fitting & rack[0]
    return (placing(board, rack, row, owed, owed)[0] != NO_MELD) << owed


@helper
def ends_with_room(board: Board, way: int) -> int:
    faces = 0
    for meld in range(board.meld_count):
        end = places_on(board.faces[meld], board.stars[meld], board.swaps)[way]
        if end and room_at(board, meld, way) > 0:
            faces |= end
    return faces


@helper
def placing(board: Board, rack: Bag, row: int, face: int, owed: int) -> tuple[int, int, int]:
    """The meld that an add or a swap goes to, and the faces and stars that it puts there.

    The lowest-numbered meld that fits and has room gets the tile. An owed tile that fits none goes
    to the nearest run, and brings along the tiles between.
    """
    nearest, faces = NO_MELD, 0
    for meld in range(board.meld_count):
        found = reaching(board, meld, row - ADD_LOW, face, face == owed)
        if found and (faces == 0 or popcount(found) < popcount(faces)):
            nearest, faces = meld, found
            if found == 1 << face:
                break
    stars = faces if owed == OKEY else faces & ~rack[0]
    too_long = row != SWAP and popcount(faces) >= size_of(rack)
    return NO_MELD if too_long or popcount(stars) > count(rack, OKEY) else nearest, faces, stars


@inline
def reaching(board: Board, meld: int, way: int, face: int, may_bridge: bool) -> int:
    """The faces that put this one on a meld: itself, with any between it and a run's end; or 0."""
    fitting = places_on(board.faces[meld], board.stars[meld], board.swaps)[way]
    faces = fitting & 1 << face
    if may_bridge and way <= HIGH_END and fitting and not faces:
        end = lowest(fitting)
        low, high = (face, end) if way == LOW_END else (end, face)
        if low < high and low // NUMBERS == high // NUMBERS:
            faces = (2 << high) - (1 << low)
    if faces and board.add_limit and popcount(faces) > room_at(board, meld, way):
        return 0
    return faces
