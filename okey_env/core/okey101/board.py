"""The board: all that every seat knows. A table and a view both begin with one."""

from typing import Protocol

import numpy as np

from okey_env.core.jit import Array, helper, inline, lowest, popcount
from okey_env.core.okey101.actions import WORDS
from okey_env.core.tiles import NUMBERS, OKEY
from okey_env.core.turns import SEATS, same_side

HAND_SIZE = 21
STOCK_SIZE = 20
LEAST_PAIRS = 5  # Of an opening.
PENALTY = 101
FEEDING_FINE = 10  # Times the tile's number, and twice that for an opening in pairs.
CLOSED, MELDS, PAIRS = range(3)  # How a seat has opened.

# The racks hold 85 tiles in mid-turn and are never empty, which leaves 81 for the table. Each of
# those can be swapped once. Every take is followed by a step, and the melds that so many tiles
# need are laid with at least seven steps more than they have takes.
MOST_ON_TABLE = SEATS * HAND_SIZE + 1 - SEATS
MOST_MELDS = MOST_ON_TABLE // 2
MOST_STEPS = 2 * MOST_ON_TABLE
MOST_DISCARDS = 1 + STOCK_SIZE + MOST_STEPS - 7

# A *step* is one tile put on the table. The first step of a move has the move's verb.
GOES_ON, LAYS, ADDS, SWAPS = range(4)
LOW_END, HIGH_END, FOURTH, FOR_OKEY = range(4)  # The ways in which a tile fits a meld.

BOARD_FIELDS = (
    ("legal", np.int64, WORDS),
    ("seat", np.int64),
    ("discards", np.int64),
    ("stock_size", np.int64),
    ("holding_extra", np.int64),
    ("owed", np.int64),
    ("laying", np.int64),
    ("opening_turn", np.int64),
    ("elden", np.int64),
    ("meld_count", np.int64),
    ("step_count", np.int64),
    ("partners", np.int16),
    ("rising", np.int16),
    ("opening", np.int16),
    ("unopened", np.int16),
    ("feeding_fine", np.int16),
    ("swaps", np.int16),
    ("add_limit", np.int16),
    ("opened", np.int64, SEATS),
    ("openings", np.int64, SEATS),
    ("penalties", np.int64, SEATS),
    ("rack_sizes", np.int64, SEATS),
    ("fitting", np.int64, 4),
    ("fined", np.int64, 3),
    ("taken", np.int64, (SEATS, 2)),
    ("faces", np.int64, MOST_MELDS),
    ("stars", np.int64, MOST_MELDS),
    ("steps", np.int32, MOST_STEPS),
    ("history", np.int8, MOST_DISCARDS),
)


class Board(Protocol):
    legal: Array  # One bit an action. This and `seat` are the two that a view sets for itself.
    seat: int
    discards: int
    stock_size: int
    holding_extra: int  # Whether the mover has drawn or taken, or is the opener at the start.
    owed: int  # The tile that the mover took and has yet to put on the table, or NO_TILE.
    laying: int  # MELDS or PAIRS while the mover's opening is begun but short; else CLOSED.
    opening_turn: int  # Whether the mover opened in this turn.
    elden: int  # Whether it was the first to open, in this turn, and has only laid since.
    meld_count: int
    step_count: int
    partners: int  # This and the next six are the options of `rules.variant`.
    rising: int
    opening: int
    unopened: int
    feeding_fine: int
    swaps: int
    add_limit: int
    opened: Array  # [seat]
    openings: Array  # [seat]: the size of its opening, in points or pairs.
    penalties: Array  # [seat], in points.
    rack_sizes: Array
    fitting: Array  # [way]: the faces that fit some meld in that way, whatever `add_limit` says.
    fined: Array  # One bit a discard: whether it cost a penalty.
    taken: Array  # [seat]: the tiles that it was seen to take or swap out, and still holds.
    faces: Array  # [meld]
    stars: Array
    steps: Array
    history: Array  # Discard i is by seat i % 4.


def step_of(turn: int, verb: int, meld: int, kind: int, starred: int) -> int:
    return turn << 16 | verb << 14 | meld << 8 | starred << 7 | kind


def read_step(step: int) -> tuple[int, int, int, int, int]:
    """The turn (the discards made before it), verb, meld, kind, and whether an okey stood in."""
    return step >> 16, step >> 14 & 3, step >> 8 & 63, step & 63, step >> 7 & 1


# Their compiled forms, which a call from Python would compile anew.
packed_step, unpacked_step = inline(step_of), inline(read_step)


@inline
def copy_board(source: Board, target: Board) -> None:
    target.discards, target.stock_size = source.discards, source.stock_size
    target.holding_extra, target.owed = source.holding_extra, source.owed
    target.laying, target.opening_turn = source.laying, source.opening_turn
    target.meld_count, target.step_count = source.meld_count, source.step_count
    target.elden, target.partners, target.rising = source.elden, source.partners, source.rising
    target.opening, target.unopened = source.opening, source.unopened
    target.feeding_fine, target.swaps = source.feeding_fine, source.swaps
    target.add_limit = source.add_limit
    _copy(source.opened, target.opened)
    _copy(source.openings, target.openings)
    _copy(source.penalties, target.penalties)
    _copy(source.rack_sizes, target.rack_sizes)
    _copy(source.fitting, target.fitting)
    _copy(source.fined, target.fined)
    _copy(source.faces, target.faces)
    _copy(source.stars, target.stars)
    _copy(source.steps, target.steps)
    _copy(source.history, target.history)
    for seat in range(SEATS):
        _copy(source.taken[seat], target.taken[seat])


@inline
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inline
def minimum(board: Board, seat: int, form: int) -> int:
    """What a seat's opening must reach: points for MELDS, or pairs."""
    least = int(board.opening) if form == MELDS else LEAST_PAIRS
    for other in range(SEATS if board.rising else 0):
        if board.opened[other] == form and not same_side(seat, other, board.partners):
            least = max(least, board.openings[other] + 1)
    return least


@inline
def opened_with(board: Board, form: int) -> int:
    """How many seats have opened in this way."""
    seats = 0
    for seat in range(SEATS):
        seats += board.opened[seat] == form
    return seats


@inline
def may_lay(board: Board, seat: int, form: int) -> bool:
    """Whether the mover may lay melds, or pairs, if it has enough of them."""
    if board.opened[seat] == CLOSED:
        return board.laying == CLOSED or board.laying == form
    return bool(board.opened[seat] == MELDS if form == MELDS else opened_with(board, PAIRS) > 0)


@inline
def still_needed(board: Board, seat: int, form: int) -> int:
    """The points or pairs that a seat has yet to lay before it is open."""
    if board.opened[seat] != CLOSED:
        return 0
    return minimum(board, seat, form) - int(board.openings[seat])


@inline
def waives_minimum(board: Board, tiles: int) -> bool:
    """An elden finish in one `lay` of so many tiles needs no minimum. No action makes one."""
    return tiles == HAND_SIZE and board.laying == CLOSED and opened_with(board, CLOSED) == SEATS


@helper
def room_at(board: Board, meld: int, way: int) -> int:
    """How many more tiles the mover may add in this turn at one end of a run."""
    if board.add_limit == 0 or way > HIGH_END:
        return NUMBERS
    first = board.step_count
    while first and unpacked_step(board.steps[first - 1])[0] == board.discards:
        first -= 1
    added, move = 0, LAYS
    for step in range(first, board.step_count):
        _, verb, target, kind, _ = unpacked_step(board.steps[step])
        move = move if verb == GOES_ON else verb
        added |= (move == ADDS and target == meld) << kind
    below = (1 << lowest(board.faces[meld] & ~added)) - 1
    return int(board.add_limit) - popcount(added & (below if way == LOW_END else ~below))


@inline
def fitting_faces(board: Board) -> int:
    """The faces that an open player could add or swap as a single tile."""
    fitting = board.fitting
    return int(fitting[LOW_END] | fitting[HIGH_END] | fitting[FOURTH] | fitting[FOR_OKEY])


@inline
def costly_kinds(board: Board) -> int:
    """The kinds whose discard costs a penalty, unless it finishes."""
    return fitting_faces(board) | 1 << OKEY
