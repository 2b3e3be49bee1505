"""One hand of play: the deal, and what each move does."""

from typing import Protocol

import numpy as np

from okey_env.core.jit import Array, helper, inline, kernel, popcount, record
from okey_env.core.okey101.actions import ACTIONS, FIRST_TABLE_MOVE, PAIR, SWAP, WORD, faces_of
from okey_env.core.okey101.board import (
    ADDS,
    BOARD_FIELDS,
    CLOSED,
    FEEDING_FINE,
    GOES_ON,
    HAND_SIZE,
    LAYS,
    MELDS,
    PAIRS,
    PENALTY,
    STOCK_SIZE,
    SWAPS,
    Board,
    costly_kinds,
    opened_with,
    packed_step,
    still_needed,
    waives_minimum,
)
from okey_env.core.okey101.legality import forbid_all, placing, set_legal, stars_for
from okey_env.core.okey101.melds import column_of, is_pair, is_run, places_on, value_of
from okey_env.core.okey101.solver import Lookup
from okey_env.core.tiles import (
    KINDS,
    NO_TILE,
    NUMBERS,
    OKEY,
    TILES,
    add,
    bag_at,
    pop,
    put_bag,
    remove,
)
from okey_env.core.turns import DRAW, NOBODY, SEATS, TAKE, TAKEN, hand_out, note_parting, note_take

RUNNING, FINISHED, STOCK_OUT, ALL_PAIRS, FORFEITED = range(5)  # How a hand stands.

TABLE = record(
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


class Table(Board, Protocol):
    ending: int
    winner: int
    racks: Array  # [seat]: a bag.
    public: Array  # [0]: the tiles whose place all know: indicator, piles, melds and `taken`.
    pairs: bool  # Whether the winner opened with pairs.
    okey_finish: bool
    truncated: int  # Never: every take puts a tile on the table, so a hand cannot go on for ever.
    deal: Array  # The indicator, the opener's 22 tiles, three racks of 21, then the stock.


@helper
def begin(lookup: Lookup, table: Table) -> None:
    """Hand out `table.deal`."""
    hand_out(table, HAND_SIZE)
    for seat in range(SEATS):
        table.rack_sizes[seat] = HAND_SIZE + (seat == 0)
        table.opened[seat] = table.openings[seat] = table.penalties[seat] = 0
    _clear(table.fitting)
    _clear(table.fined)
    _clear(table.faces)
    _clear(table.stars)
    _clear(table.steps)
    _clear(table.history)
    table.seat = table.discards = table.meld_count = table.step_count = 0
    table.laying = table.opening_turn = table.elden = 0
    table.stock_size, table.holding_extra, table.owed = STOCK_SIZE, 1, NO_TILE
    set_running(table)
    await_move(lookup, table)


@inline
def set_running(table: Table) -> None:
    table.ending, table.winner, table.truncated = RUNNING, NOBODY, 0
    table.pairs = table.okey_finish = False


@inline
def _clear(values: Array) -> None:
    for index in range(len(values)):
        values[index] = 0


@inline
def is_over(table: Table) -> bool:
    return table.ending != RUNNING


@inline
def is_legal(table: Table, action: int) -> bool:
    return 0 <= action < ACTIONS and table.legal[action // WORD] >> action % WORD & 1 == 1


@inline
def write_mask(table: Table, out: Array) -> None:
    _clear(out)
    for word in range(len(table.legal)):
        actions = int(table.legal[word])
        while actions:
            action, actions = pop(actions)
            out[WORD * word + action] = 1


@inline
def forfeit(table: Table) -> None:
    table.ending = FORFEITED
    forbid_all(table)


@inline
def await_move(lookup: Lookup, table: Table) -> None:
    if is_over(table):
        forbid_all(table)
    else:
        set_legal(lookup, table, bag_at(table.racks, table.seat))


@helper
def move(lookup: Lookup, table: Table, action: int) -> None:
    """Play an action that is known to be legal."""
    rack = bag_at(table.racks, table.seat)
    row, kind = divmod(action - FIRST_TABLE_MOVE, KINDS)
    if action < KINDS:
        _discard(table, action)
    elif action == DRAW:
        _receive(table, int(table.deal[TILES - table.stock_size]))
        table.stock_size -= 1
    elif action == TAKE:
        table.owed = int(table.history[table.discards - 1])
        table.history[table.discards - 1] += TAKEN
        _receive(table, table.owed)
        note_take(table.taken, table.seat, table.owed)
    elif row <= PAIR:
        faces = faces_of(row, kind)
        _lay(table, faces, stars_for(lookup, rack, faces, table.owed), table.laying == CLOSED)
        _open_if_enough(table, False)
    else:
        meld, faces, stars = placing(table, rack, row, kind, table.owed)
        _place(table, row == SWAP, meld, faces, stars)
    await_move(lookup, table)


@kernel
def move_exactly(lookups: Array, tables: Array, verb: int, meld: int, melds: Array) -> None:
    """Make a table move of any shape that is known to be legal. A row is faces and stars."""
    table = tables[0]
    if verb == LAYS:
        tiles = 0
        for index in range(len(melds)):
            tiles += popcount(melds[index, 0]) + is_pair(melds[index, 0])
        waived = waives_minimum(table, tiles)
        for index in range(len(melds)):
            _lay(table, melds[index, 0], melds[index, 1], index == 0 and table.laying == CLOSED)
        _open_if_enough(table, waived)
    else:
        _place(table, verb == SWAPS, meld, melds[0, 0], melds[0, 1])
    await_move(lookups[0], table)


@inline
def _receive(table: Table, kind: int) -> None:
    put_bag(table.racks, table.seat, add(bag_at(table.racks, table.seat), kind))
    table.rack_sizes[table.seat] += 1
    table.holding_extra = 1


@inline
def _part_with(table: Table, kind: int) -> None:
    put_bag(table.racks, table.seat, remove(bag_at(table.racks, table.seat), kind))
    table.rack_sizes[table.seat] -= 1
    if not note_parting(table.taken, table.seat, kind):
        put_bag(table.public, 0, add(bag_at(table.public, 0), kind))


@inline
def _discard(table: Table, kind: int) -> None:
    _part_with(table, kind)
    if table.rack_sizes[table.seat] == 0:
        table.ending, table.winner = FINISHED, table.seat
        table.pairs, table.okey_finish = table.opened[table.seat] == PAIRS, kind == OKEY
    else:
        if costly_kinds(table) >> kind & 1:
            table.penalties[table.seat] += PENALTY
            table.fined[table.discards // WORD] |= 1 << table.discards % WORD
        table.ending = RUNNING if table.stock_size else STOCK_OUT
        table.seat, table.elden = (table.seat + 1) % SEATS, 0
    table.history[table.discards] = kind
    table.discards += 1
    table.holding_extra = table.opening_turn = 0


@helper
def _lay(table: Table, faces: int, stars: int, starts_move: bool) -> None:
    seat, meld, form = table.seat, table.meld_count, PAIRS if is_pair(faces) else MELDS
    if table.opened[seat] == CLOSED:
        table.laying = form
    if table.laying == form or (table.opening_turn and table.opened[seat] == form):
        table.openings[seat] += 1 if form == PAIRS else value_of(faces)
    table.faces[meld], table.stars[meld] = faces, stars
    table.meld_count += 1
    verb = LAYS if starts_move else GOES_ON
    if form == PAIRS:
        _put_down(table, verb, meld, faces, 0)
        verb = GOES_ON
    _put_down(table, verb, meld, faces, stars)
    _note_fitting(table, meld)


@inline
def _open_if_enough(table: Table, waived: bool) -> None:
    if table.laying != CLOSED and (waived or still_needed(table, table.seat, table.laying) <= 0):
        if table.feeding_fine and table.discards:
            _fine_feeder(table)
        table.elden = opened_with(table, CLOSED) == SEATS
        table.opened[table.seat], table.laying, table.opening_turn = table.laying, CLOSED, 1
        if opened_with(table, PAIRS) == SEATS:
            table.ending = ALL_PAIRS


@inline
def _fine_feeder(table: Table) -> None:
    face = int(table.history[table.discards - 1]) - TAKEN
    if 0 <= face < OKEY:
        fine = FEEDING_FINE * (face % NUMBERS + 1) * (2 if table.laying == PAIRS else 1)
        table.penalties[(table.seat - 1) % SEATS] += fine


@helper
def _place(table: Table, swapping: bool, meld: int, faces: int, stars: int) -> None:
    _put_down(table, SWAPS if swapping else ADDS, meld, faces, stars)
    real = table.faces[meld] & ~table.stars[meld] | faces & ~stars
    if is_run(table.faces[meld]):
        table.faces[meld] |= faces
    elif not swapping:  # The okeys of a full group stand for whichever colours it lacks.
        table.faces[meld] = column_of(pop(faces)[0])
    elif not table.faces[meld] & faces:  # A group of three stays so, in another colour.
        table.faces[meld] = real | pop(table.stars[meld])[1]
    table.stars[meld] = table.faces[meld] & ~real
    if swapping:
        _receive(table, OKEY)
        note_take(table.taken, table.seat, OKEY)
    table.elden = 0
    _clear(table.fitting)
    for other in range(table.meld_count):
        _note_fitting(table, other)


@helper
def _put_down(table: Table, verb: int, meld: int, faces: int, stars: int) -> None:
    while faces:
        kind, faces = pop(faces)
        starred = stars >> kind & 1
        _part_with(table, OKEY if starred else kind)
        table.steps[table.step_count] = packed_step(table.discards, verb, meld, kind, starred)
        table.step_count += 1
        verb = GOES_ON
    table.owed = NO_TILE


@inline
def _note_fitting(table: Table, meld: int) -> None:
    for way, faces in enumerate(places_on(table.faces[meld], table.stars[meld], table.swaps)):
        table.fitting[way] |= faces
