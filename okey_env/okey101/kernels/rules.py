"""The state of one hand, the deal, and what each move does."""

from typing import Protocol

import numpy as np

from okey_env.engine.jit import helper, inline, kernel, lowest, popcount, record
from okey_env.engine.tiles import (
    KINDS,
    NO_TILE,
    NUMBERS,
    OKEY,
    TILES,
    add,
    bag_at,
    pop_lowest,
    put_bag,
    remove,
)
from okey_env.engine.turns import (
    DRAW,
    NOBODY,
    SEATS,
    TAKE,
    TAKEN,
    hand_out,
    note_parting,
    note_take,
)
from okey_env.okey101.kernels.actions import (
    ACTIONS,
    FIRST_TABLE_MOVE,
    PAIR,
    SWAP,
    WORD_BITS,
    WORDS,
    faces_of,
)
from okey_env.okey101.kernels.bits import contains, without_lowest
from okey_env.okey101.kernels.board import (
    ADDS,
    BOARD_FIELDS,
    CLOSED,
    FEEDING_FINE,
    GOES_ON,
    HAND_SIZE,
    LAYS,
    MAX_RACK_SIZE,
    MELDS,
    PAIRS,
    PENALTY,
    STOCK_SIZE,
    SWAPS,
    Board,
    began_with_take,
    clear_array,
    compiled_pack_step,
    costly_kinds,
    discarded_at,
    fitting_on_meld,
    is_nobody_open,
    opened_with,
    still_needed,
    waives_minimum,
)
from okey_env.okey101.kernels.legality import Layoff, find_layoff, okey_mask_for, set_legal
from okey_env.okey101.kernels.melds import column_of, is_pair, is_run, value_of
from okey_env.okey101.kernels.solver import Lookup
from okey_env.util.arrays import Array

RUNNING, FINISHED, STOCK_OUT, ALL_PAIRS, FORFEITED = range(5)  # The values of `State.ending`.
_FACES, _OKEY_MASK = range(2)  # The columns of the shapes that `move_exactly` takes.

STATE = record(
    *BOARD_FIELDS,
    ("ending", np.int64),
    ("winner", np.int64),
    ("seed", np.int64),
    ("racks", np.int64, (SEATS, 2)),
    ("public", np.int64, (1, 2)),
    ("pairs", np.bool_),
    ("okey_finish", np.bool_),
    ("truncated", np.int8),
    ("deal", np.int8, TILES),
)


class State(Board, Protocol):
    """A whole hand: the board, the hidden tiles, and the result."""

    ending: int
    winner: int
    racks: Array  # [seat]: a bag.
    public: Array  # [0]: a bag of the indicator, the piles, the melds and the tiles in `taken`.
    pairs: bool  # Whether the winner opened with pairs.
    okey_finish: bool
    truncated: int  # Always 0. Every take puts a tile on the board, so no hand goes on for ever.
    deal: Array  # The indicator, the opener's 22 tiles, three racks of 21, then the stock.


@helper
def begin(lookup: Lookup, state: State) -> None:
    """Hand out `state.deal`, and start the opener's turn on an empty board."""
    hand_out(state, HAND_SIZE)
    for seat in range(SEATS):
        state.rack_sizes[seat] = MAX_RACK_SIZE if seat == 0 else HAND_SIZE
        state.opened[seat] = CLOSED
    clear_array(state.openings)
    clear_array(state.penalties)
    clear_array(state.fitting)
    clear_array(state.fined)
    clear_array(state.faces)
    clear_array(state.okey_masks)
    clear_array(state.steps)
    clear_array(state.history)
    state.discards = state.meld_count = state.step_count = 0
    state.stock_size = STOCK_SIZE

    state.seat = 0
    state.holding_extra = True
    state.must_play = NO_TILE
    state.laying = CLOSED
    state.opening_turn = state.elden = False
    clear_result(state)
    update_legal(lookup, state)


@inline
def clear_result(state: State) -> None:
    state.ending = RUNNING
    state.winner = NOBODY
    state.pairs = state.okey_finish = state.truncated = False


@inline
def is_over(state: State) -> bool:
    return state.ending != RUNNING


@inline
def is_legal(state: State, action: int) -> bool:
    return 0 <= action < ACTIONS and contains(state.legal[action // WORD_BITS], action % WORD_BITS)


@inline
def write_mask(state: State, out: Array) -> None:
    """Fill a row with 1 for each legal action and 0 for each other."""
    clear_array(out)
    for word in range(WORDS):
        bits = int(state.legal[word])
        while bits:
            bit, bits = pop_lowest(bits)
            out[WORD_BITS * word + bit] = 1


@inline
def forfeit(state: State) -> None:
    """End the hand against the mover, who played a masked action."""
    state.ending = FORFEITED
    clear_array(state.legal)


@inline
def update_legal(lookup: Lookup, state: State) -> None:
    if is_over(state):
        clear_array(state.legal)
    else:
        set_legal(lookup, state, bag_at(state.racks, state.seat))


@helper
def move(lookup: Lookup, state: State, action: int) -> None:
    """Play an action that is known to be legal."""
    if action < KINDS:
        _discard(state, action)
    elif action == DRAW:
        _draw(state)
    elif action == TAKE:
        _take(state)
    else:
        rack = bag_at(state.racks, state.seat)
        row, kind = divmod(action - FIRST_TABLE_MOVE, KINDS)
        if row <= PAIR:
            faces = faces_of(row, kind)
            # All the melds of an opening are logged as one move.
            verb = LAYS if state.laying == CLOSED else GOES_ON
            _lay(state, verb, faces, okey_mask_for(lookup, rack, faces, state.must_play))
            _open_if_enough(state, False)
        else:
            verb = SWAPS if row == SWAP else ADDS
            _lay_off(state, verb, find_layoff(state, rack, row, kind, state.must_play))
    update_legal(lookup, state)


@kernel
def move_exactly(lookups: Array, states: Array, verb: int, meld: int, shapes: Array) -> None:
    """Make a table move of any shape that is known to be legal, in an array of one state.

    Each row of `shapes` holds faces and an okey mask. A lay has a row for each new meld. An add or
    a swap has one row, with the tiles that go to the meld numbered `meld`.
    """
    state = states[0]
    if verb == LAYS:
        _lay_all(state, shapes)
    else:
        _lay_off(state, verb, Layoff(meld, shapes[0, _FACES], shapes[0, _OKEY_MASK]))
    update_legal(lookups[0], state)


# Drawing, taking and discarding


@inline
def _draw(state: State) -> None:
    _add_to_rack(state, int(state.deal[TILES - state.stock_size]))
    state.stock_size -= 1
    state.holding_extra = True


@inline
def _take(state: State) -> None:
    state.must_play = discarded_at(state, state.discards - 1)
    state.history[state.discards - 1] += TAKEN
    _add_to_rack(state, state.must_play)
    note_take(state.taken, state.seat, state.must_play)
    state.holding_extra = True


@inline
def _discard(state: State, kind: int) -> None:
    seat = state.seat
    turn = state.discards
    _remove_from_rack(state, kind)
    state.history[turn] = kind
    state.discards += 1
    state.holding_extra = state.opening_turn = False

    if state.rack_sizes[seat] == 0:
        state.ending = FINISHED
        state.winner = seat
        state.pairs = state.opened[seat] == PAIRS
        state.okey_finish = kind == OKEY
        return

    if contains(costly_kinds(state), kind):
        state.penalties[seat] += PENALTY
        state.fined[turn // WORD_BITS] |= 1 << (turn % WORD_BITS)
    state.ending = RUNNING if state.stock_size else STOCK_OUT
    state.seat = (seat + 1) % SEATS
    state.elden = False


@inline
def _add_to_rack(state: State, kind: int) -> None:
    put_bag(state.racks, state.seat, add(bag_at(state.racks, state.seat), kind))
    state.rack_sizes[state.seat] += 1


@inline
def _remove_from_rack(state: State, kind: int) -> None:
    """Take a tile off the mover's rack, to a place where every seat sees it."""
    put_bag(state.racks, state.seat, remove(bag_at(state.racks, state.seat), kind))
    state.rack_sizes[state.seat] -= 1
    was_public = note_parting(state.taken, state.seat, kind)
    if not was_public:
        put_bag(state.public, 0, add(bag_at(state.public, 0), kind))


# Laying and opening


@inline
def _lay_all(state: State, shapes: Array) -> None:
    """Lay several melds as one move."""
    tiles = 0
    for index in range(len(shapes)):
        faces = shapes[index, _FACES]
        tiles += 2 if is_pair(faces) else popcount(faces)
    is_minimum_waived = waives_minimum(state, tiles)

    for index in range(len(shapes)):
        verb = LAYS if index == 0 and state.laying == CLOSED else GOES_ON
        _lay(state, verb, shapes[index, _FACES], shapes[index, _OKEY_MASK])
    _open_if_enough(state, is_minimum_waived)


@helper
def _lay(state: State, verb: int, faces: int, okey_mask: int) -> None:
    """Lay one new meld. `verb` is LAYS if the meld starts a move, and otherwise GOES_ON."""
    seat = state.seat
    form = PAIRS if is_pair(faces) else MELDS
    if state.opened[seat] == CLOSED:
        state.laying = form
    # The size of an opening is all of its form that is laid in the opening turn.
    if state.laying == form or (state.opening_turn and state.opened[seat] == form):
        state.openings[seat] += 1 if form == PAIRS else value_of(faces)

    meld = state.meld_count
    state.meld_count += 1
    state.faces[meld] = faces
    state.okey_masks[meld] = okey_mask
    if form == PAIRS:
        # A pair's one face stands for two tiles, of which only the second can be a stand-in.
        _put_down(state, verb, meld, faces, 0)
        verb = GOES_ON
    _put_down(state, verb, meld, faces, okey_mask)
    _add_to_fitting(state, meld)


@inline
def _open_if_enough(state: State, is_minimum_waived: bool) -> None:
    """If the mover has begun an opening, and it has reached the minimum, make the mover open."""
    form = state.laying
    if form == CLOSED:
        return
    if not is_minimum_waived and still_needed(state, state.seat, form) > 0:
        return

    if state.feeding_fine and began_with_take(state, state.discards):
        _fine_feeder(state, form)
    state.elden = is_nobody_open(state)
    state.opened[state.seat] = form
    state.laying = CLOSED
    state.opening_turn = True
    if opened_with(state, PAIRS) == SEATS:
        state.ending = ALL_PAIRS


@inline
def _fine_feeder(state: State, form: int) -> None:
    """Fine the previous seat for the discard with which the mover has opened in this form."""
    kind = discarded_at(state, state.discards - 1)
    if kind != OKEY:
        fine = FEEDING_FINE * (kind % NUMBERS + 1)
        state.penalties[(state.seat - 1) % SEATS] += 2 * fine if form == PAIRS else fine


# Adding and swapping


@helper
def _lay_off(state: State, verb: int, layoff: Layoff) -> None:
    """Add tiles to a meld, or swap a tile for its okey. `verb` is ADDS or SWAPS."""
    _put_down(state, verb, layoff.meld, layoff.faces, layoff.okey_mask)
    _reshape_meld(state, verb, layoff)
    if verb == SWAPS:
        _add_to_rack(state, OKEY)
        note_take(state.taken, state.seat, OKEY)
    state.elden = False

    clear_array(state.fitting)
    for meld in range(state.meld_count):
        _add_to_fitting(state, meld)


@inline
def _reshape_meld(state: State, verb: int, layoff: Layoff) -> None:
    """Update the faces and the okey mask of a meld that has been given tiles."""
    faces = state.faces[layoff.meld]
    okey_mask = state.okey_masks[layoff.meld]
    real_faces = (faces & ~okey_mask) | (layoff.faces & ~layoff.okey_mask)
    if is_run(faces):
        faces |= layoff.faces
    elif verb == ADDS:
        # The group is now full, and its okeys stand for whichever colours it lacks.
        faces = column_of(lowest(faces))
    elif not faces & layoff.faces:
        # A group of three has swapped an okey for the colour that it left out, and stays at three.
        faces = real_faces | without_lowest(okey_mask)
    state.faces[layoff.meld] = faces
    state.okey_masks[layoff.meld] = faces & ~real_faces


@helper
def _put_down(state: State, verb: int, meld: int, faces: int, okey_mask: int) -> None:
    """Move one tile for each face off the mover's rack, and log each as a step."""
    while faces:
        kind, faces = pop_lowest(faces)
        is_okey = contains(okey_mask, kind)
        _remove_from_rack(state, OKEY if is_okey else kind)
        step = compiled_pack_step(state.discards, verb, meld, kind, int(is_okey))
        state.steps[state.step_count] = step
        state.step_count += 1
        verb = GOES_ON
    state.must_play = NO_TILE


@inline
def _add_to_fitting(state: State, meld: int) -> None:
    """Add the faces that one meld takes to those that the whole board takes."""
    for way, faces in enumerate(fitting_on_meld(state, meld)):
        state.fitting[way] |= faces
