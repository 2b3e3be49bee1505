"""The board: the melds that have been laid, and all else that every seat knows.

A game's state and a player's view both begin with the fields of a board, so the functions here
take either.
"""

from typing import NamedTuple, Protocol

import numpy as np

from okey_env.engine.jit import helper, inline, lowest, popcount
from okey_env.engine.tiles import NUMBERS, OKEY
from okey_env.engine.turns import SEATS, TAKEN, same_side
from okey_env.okey101.kernels.actions import WORD_BITS, WORDS
from okey_env.okey101.kernels.bits import below
from okey_env.okey101.kernels.melds import (
    FOR_OKEY,
    FOURTH,
    HIGH_END,
    LOW_END,
    Fitting,
    fitting_on,
)
from okey_env.util.arrays import Array

HAND_SIZE = 21
MAX_RACK_SIZE = HAND_SIZE + 1
STOCK_SIZE = 20
MIN_OPENING_PAIRS = 5
PENALTY = 101
FEEDING_FINE = 10  # The fine is this times the tile's number, and double for an opening in pairs.
CLOSED, MELDS, PAIRS = range(3)  # A seat has not opened, or has opened in one of two *forms*.
NO_ADD_LIMIT = NUMBERS  # No end of a run has room for so many tiles.

# The racks hold 85 tiles in mid-turn and are never empty, which leaves 81 for the board.
MAX_BOARD_TILES = SEATS * HAND_SIZE + 1 - SEATS
MAX_MELDS = MAX_BOARD_TILES // 2
MAX_STEPS = 2 * MAX_BOARD_TILES  # Each tile on the board can have been swapped in for another.
# Every turn but the first begins with a draw or a take, and every take is followed by a step. The
# melds that hold so many tiles are laid with at least this many steps that follow no take.
_MIN_STEPS_WITHOUT_TAKE = 7
MAX_DISCARDS = 1 + STOCK_SIZE + MAX_STEPS - _MIN_STEPS_WITHOUT_TAKE

BOARD_FIELDS = (
    ("legal", np.int64, WORDS),
    ("seat", np.int64),
    ("discards", np.int64),
    ("stock_size", np.int64),
    ("holding_extra", np.int64),
    ("must_play", np.int64),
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
    ("fitting", np.int64, len(Fitting._fields)),
    ("fined", np.int64, MAX_DISCARDS // WORD_BITS + 1),
    ("taken", np.int64, (SEATS, 2)),
    ("faces", np.int64, MAX_MELDS),
    ("okey_masks", np.int64, MAX_MELDS),
    ("steps", np.int32, MAX_STEPS),
    ("history", np.int8, MAX_DISCARDS),
)


class Board(Protocol):
    """The meaning of each of `BOARD_FIELDS`. The *mover* is the seat whose turn it is."""

    legal: Array  # One bit for each action.
    seat: int  # The mover in a state, and the observer in a view.
    discards: int  # How many discards have been made, which is also the number of this turn.
    stock_size: int
    holding_extra: int  # Whether the mover has drawn or taken, or is the opener at the start.
    must_play: int  # The kind that the mover took and has yet to put on the board, or NO_TILE.
    laying: int  # The form of the mover's opening while it is begun but short, or else CLOSED.
    opening_turn: int  # Whether the mover opened in this turn.
    elden: int  # Whether the mover opened first of all, in this turn, and has only laid since.
    meld_count: int
    step_count: int

    # These seven fields are the options of `Variant`.
    partners: int
    rising: int
    opening: int
    unopened: int
    feeding_fine: int
    swaps: int
    add_limit: int

    opened: Array  # [seat]: CLOSED, MELDS or PAIRS.
    openings: Array  # [seat]: the size of its opening, in points or in pairs.
    penalties: Array  # [seat]: points.
    rack_sizes: Array  # [seat]
    fitting: Array  # [way]: the faces that fit some meld in that way, whatever `add_limit` says.
    fined: Array  # One bit for each discard, which is set if the discard cost a penalty.
    taken: Array  # [seat]: a bag of the tiles that it was seen to get, and still holds.
    faces: Array  # [meld]: the faces that it shows.
    okey_masks: Array  # [meld]: the faces for which okeys stand in.
    steps: Array  # [step]: a packed `Step`.
    history: Array  # [turn]: the kind that seat `turn % 4` discarded, plus TAKEN if it was taken.


# The first step of a table move has the move's verb, and each later step has GOES_ON.
GOES_ON, LAYS, ADDS, SWAPS = range(4)


class Step(NamedTuple):
    """One tile that was put on the board. The steps are the log of all table moves."""

    turn: int
    verb: int
    meld: int
    kind: int  # The kind that the tile shows.
    is_okey: int  # 1 if an okey stands in for that kind, and otherwise 0.


# Where each field of a `Step` starts in its packed form. The kind has the lowest bits.
_IS_OKEY_SHIFT, _MELD_SHIFT, _VERB_SHIFT, _TURN_SHIFT = 7, 8, 14, 16
_TWO_BITS, _SIX_BITS = 0b11, 0b111111


def step_of(turn: int, verb: int, meld: int, kind: int, is_okey: int) -> int:
    """Return the fields of a `Step` packed into one number."""
    move = (turn << _TURN_SHIFT) | (verb << _VERB_SHIFT) | (meld << _MELD_SHIFT)
    return move | (is_okey << _IS_OKEY_SHIFT) | kind


def read_step(packed: int) -> Step:
    """Return the `Step` that was packed into a number."""
    turn = packed >> _TURN_SHIFT
    verb = (packed >> _VERB_SHIFT) & _TWO_BITS
    meld = (packed >> _MELD_SHIFT) & _SIX_BITS
    is_okey = (packed >> _IS_OKEY_SHIFT) & 1
    return Step(turn, verb, meld, packed & _SIX_BITS, is_okey)


# Python calls the plain functions, because a call to a compiled helper would compile it anew.
compiled_pack_step = inline(step_of)
compiled_unpack_step = inline(read_step)


@inline
def copy_board(source: Board, target: Board) -> None:
    """Copy all but `legal` and `seat`, which differ between a state and its views."""
    target.discards = source.discards
    target.stock_size = source.stock_size
    target.holding_extra = source.holding_extra
    target.must_play = source.must_play
    target.laying = source.laying
    target.opening_turn = source.opening_turn
    target.elden = source.elden
    target.meld_count = source.meld_count
    target.step_count = source.step_count
    target.partners = source.partners
    target.rising = source.rising
    target.opening = source.opening
    target.unopened = source.unopened
    target.feeding_fine = source.feeding_fine
    target.swaps = source.swaps
    target.add_limit = source.add_limit
    copy_array(source.opened, target.opened)
    copy_array(source.openings, target.openings)
    copy_array(source.penalties, target.penalties)
    copy_array(source.rack_sizes, target.rack_sizes)
    copy_array(source.fitting, target.fitting)
    copy_array(source.fined, target.fined)
    copy_array(source.faces, target.faces)
    copy_array(source.okey_masks, target.okey_masks)
    copy_array(source.steps, target.steps)
    copy_array(source.history, target.history)
    for seat in range(SEATS):
        copy_array(source.taken[seat], target.taken[seat])


@inline
def copy_array(source: Array, target: Array) -> None:
    """Copy by a loop. Numba's assignment to a slice may allocate, which kernels cannot do."""
    for index in range(len(source)):
        target[index] = source[index]


@inline
def clear_array(values: Array) -> None:
    for index in range(len(values)):
        values[index] = 0


# Opening and laying


@inline
def minimum(board: Board, seat: int, form: int) -> int:
    """Return what a seat's opening must reach: points for MELDS, or a number of pairs for PAIRS."""
    required = int(board.opening) if form == MELDS else MIN_OPENING_PAIRS
    if board.rising:
        for other in range(SEATS):
            if board.opened[other] == form and not same_side(seat, other, board.partners):
                required = max(required, board.openings[other] + 1)
    return required


@inline
def still_needed(board: Board, seat: int, form: int) -> int:
    """Return the points or pairs that a seat has yet to lay before it is open."""
    if board.opened[seat] != CLOSED:
        return 0
    return minimum(board, seat, form) - int(board.openings[seat])


@inline
def opened_with(board: Board, form: int) -> int:
    """Return how many seats have opened in this form."""
    seats = 0
    for seat in range(SEATS):
        if board.opened[seat] == form:
            seats += 1
    return seats


@inline
def is_nobody_open(board: Board) -> bool:
    return opened_with(board, CLOSED) == SEATS


@inline
def may_lay(board: Board, seat: int, form: int) -> bool:
    """Return whether the mover may lay this form, provided that it has enough to open."""
    if board.opened[seat] == CLOSED:
        return board.laying == CLOSED or board.laying == form
    if form == MELDS:
        return bool(board.opened[seat] == MELDS)
    return opened_with(board, PAIRS) > 0


@inline
def waives_minimum(board: Board, tiles: int) -> bool:
    """Return whether one `lay` of so many tiles is an elden finish, which needs no minimum.

    Only a move given as text can be such a lay, since an action lays one meld.
    """
    return tiles == HAND_SIZE and board.laying == CLOSED and is_nobody_open(board)


# Adding and swapping


@inline
def fitting_on_meld(board: Board, meld: int) -> Fitting:
    return fitting_on(board.faces[meld], board.okey_masks[meld], board.swaps)


@inline
def fitting_faces(board: Board) -> int:
    """Return the faces that an open player could add or swap as a single tile."""
    fitting = board.fitting
    return int(fitting[LOW_END] | fitting[HIGH_END] | fitting[FOURTH] | fitting[FOR_OKEY])


@helper
def room_at(board: Board, meld: int, way: int) -> int:
    """Return how many more tiles the house rule `add_limit` lets the mover put on in this way."""
    if board.add_limit == 0 or way > HIGH_END:
        return NO_ADD_LIMIT
    added = _added_this_turn(board, meld)
    added_low = added & below(lowest(board.faces[meld] & ~added))
    added_at_end = added_low if way == LOW_END else added & ~added_low
    return int(board.add_limit) - popcount(added_at_end)


@inline
def _added_this_turn(board: Board, meld: int) -> int:
    """Return the faces that the mover has added to a meld in this turn."""
    first = board.step_count
    while first > 0 and compiled_unpack_step(board.steps[first - 1]).turn == board.discards:
        first -= 1

    added = 0
    verb = LAYS
    for index in range(first, board.step_count):
        step = compiled_unpack_step(board.steps[index])
        if step.verb != GOES_ON:
            verb = step.verb
        if verb == ADDS and step.meld == meld:
            added |= 1 << step.kind
    return added


# Discards


@inline
def costly_kinds(board: Board) -> int:
    """Return the kinds whose discard costs a penalty, unless it finishes the hand."""
    return fitting_faces(board) | (1 << OKEY)


@inline
def discarded_at(board: Board, turn: int) -> int:
    """Return the kind that was discarded in a turn, whether or not it was then taken."""
    return int(board.history[turn] % TAKEN)


@inline
def began_with_take(board: Board, turn: int) -> bool:
    return turn > 0 and bool(board.history[turn - 1] >= TAKEN)


@inline
def discarded_by(board: Board, seat: int) -> int:
    """Return the set of kinds that a seat has discarded."""
    kinds = 0
    for turn in range(seat, board.discards, SEATS):
        kinds |= 1 << discarded_at(board, turn)
    return kinds
