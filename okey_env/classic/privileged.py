"""How well each rack stands, in a few numbers for a critic. They are never in an observation.

Stored critics depend on the order and the scale of every feature here.
"""

from typing import Protocol

import numpy as np

from okey_env.classic.kernels.solver.lookup import Lookup, lookups
from okey_env.classic.kernels.solver.survey import SURVEY, survey
from okey_env.engine.face_sets import ONES, THIRTEENS, one_lower, recoloured
from okey_env.engine.jit import helper, inline, kernel, popcount, record, scratch
from okey_env.engine.kernels.features import A_COPY, lay_out, starts
from okey_env.engine.tiles import (
    ALL_FACES,
    COLOURS,
    OKEY,
    Bag,
    bag_at,
    count,
    count_among,
)
from okey_env.engine.turns import SEATS, stock_of
from okey_env.util.arrays import Array

_DISTANCES = 6
_RACK_SLICES = lay_out(
    at_distance=_DISTANCES,  # One-hot. The last one stands for all greater distances too.
    draw_chance=1,  # The share of the stock that is useful to the rack.
    may_be_fed=1,  # How many of its useful kinds the previous seat can spare.
    spare_kinds=1,
    okeys=1,
    twins=1,
)
# The distance and the useful tiles look one draw ahead. Without these features, a critic would see
# no harm in keeping a lone tile over a tile that has neighbours. They count melds of three.
_MELDS_SLICES = lay_out(
    seconds=1,  # The tiles in the stock that fit a meld of which one tile is held.
    thirds=1,  # The tiles in the stock that fit a meld of which two tiles are held.
    whole=1,  # The melds of which all three tiles are held.
)
RACK_WIDTH = _RACK_SLICES["twins"].stop
MELDS_WIDTH = _MELDS_SLICES["whole"].stop
_AT = starts(_RACK_SLICES | _MELDS_SLICES)

# Each scale is about one over the usual size of its feature.
_DRAW_SCALE = 6
_COUNT_SCALE = 1 / 4
_SECONDS_SCALE = 1 / 16
_THIRDS_SCALE = 1 / 3

_FROM_ONE_TO_TWELVE = 12 - 1

_SOLVED = record(
    ("once", np.int64),
    ("twice", np.int64),
    ("distance", np.int64),
    ("useful", np.int64),
    ("spare", np.int64),
)


class _Solved(Protocol):
    """The fields of a `_SOLVED` record: a rack's bag, and what a survey found in it."""

    once: int
    twice: int
    distance: int
    useful: int
    spare: int


class RackDescriber:
    """Describes the racks of a fixed number of games.

    A move changes one rack only, so the racks that were solved last are remembered.
    """

    def __init__(self, size: int) -> None:
        self._solved = np.zeros((size, SEATS), _SOLVED)

    def __call__(self, rows: slice, states: Array, seats: Array) -> tuple[Array, Array, Array]:
        """Describe the games in some rows, with places counted from each game's seat.

        Returns:
            For each game: the rack features of the four places, their meld features, and the set
            of kinds that is useful to the seat.
        """
        size = len(states)
        solved = self._solved[rows]
        if not size == len(solved) == len(seats):
            raise ValueError(f"expected {len(solved)} states with a seat each, not {size}")
        racks = np.empty((size, SEATS, RACK_WIDTH), np.float32)
        melds = np.empty((size, SEATS, MELDS_WIDTH), np.float32)
        useful = np.empty(size, np.int64)
        _describe_games(lookups(), states, seats.astype(np.int64), solved, racks, melds, useful)
        return racks.reshape(size, -1), melds.reshape(size, -1), useful


@kernel
def _describe_games(
    lookups: Array,
    states: Array,
    seats: Array,
    solved: Array,
    racks: Array,
    melds: Array,
    useful: Array,
) -> None:
    for row in range(len(states)):
        state = states[row]
        stock = stock_of(state)
        for seat in range(SEATS):
            _solve_if_changed(lookups[0], bag_at(state.racks, seat), solved[row, seat])
        for place in range(SEATS):
            seat = (seats[row] + place) % SEATS
            rack = solved[row, seat]
            previous_rack = solved[row, (seat - 1) % SEATS]
            _describe_rack(rack, previous_rack, stock, state.stock_size, racks[row, place])
            _describe_melds(rack.once & ALL_FACES, stock, melds[row, place])
        useful[row] = solved[row, seats[row]].useful


@helper
def _solve_if_changed(lookup: Lookup, rack: Bag, solved: _Solved) -> None:
    if rack == (solved.once, solved.twice):
        return
    found = scratch(SURVEY)
    survey(lookup, rack, True, found)
    solved.once, solved.twice = rack
    solved.distance = found.distance
    solved.useful = found.useful
    solved.spare = found.spare


@inline
def _describe_rack(
    rack: _Solved, previous_rack: _Solved, stock: Bag, stock_size: int, out: Array
) -> None:
    for distance in range(_DISTANCES):
        out[_AT.at_distance + distance] = distance == min(rack.distance, _DISTANCES - 1)
    out[_AT.draw_chance] = _DRAW_SCALE * count_among(stock, rack.useful) / max(2, stock_size)
    out[_AT.may_be_fed] = popcount(rack.useful & previous_rack.spare)
    out[_AT.spare_kinds] = _COUNT_SCALE * popcount(rack.spare)
    out[_AT.okeys] = count((rack.once, rack.twice), OKEY)
    out[_AT.twins] = _COUNT_SCALE * popcount(rack.twice)


@inline
def _describe_melds(held: int, stock: Bag, out: Array) -> None:
    """Write the meld features. All runs, then all groups, are counted at once, a bit a meld."""
    seconds = thirds = whole = 0
    for of_runs in (True, False):
        has_first, has_middle, has_last = _melds_by_position(held, of_runs)
        has_odd_number = has_first ^ has_middle ^ has_last
        has_two_or_more = (has_first & has_middle) | (has_last & (has_first | has_middle))
        has_one = has_odd_number & ~has_two_or_more
        has_two = has_two_or_more & ~has_odd_number
        whole += popcount(has_odd_number & has_two_or_more)
        for stock_kinds in stock:  # The first copies, then the second copies.
            for fitted in _melds_by_position(stock_kinds & ALL_FACES & ~held, of_runs):
                seconds += popcount(fitted & has_one)
                thirds += popcount(fitted & has_two)
    out[_AT.seconds] = _SECONDS_SCALE * A_COPY * seconds
    out[_AT.thirds] = _THIRDS_SCALE * A_COPY * thirds
    out[_AT.whole] = _COUNT_SCALE * whole


@inline
def _melds_by_position(faces: int, of_runs: bool) -> tuple[int, int, int]:
    """Return the runs or groups of three whose first, middle and last tile is among the faces.

    A meld is the bit of its first face. A group goes on through the next two colours.
    """
    if of_runs:
        ending_on_one = (faces & ONES) << _FROM_ONE_TO_TWELVE  # The runs 12 13 1.
        return faces & ~THIRTEENS, one_lower(faces), one_lower(one_lower(faces)) | ending_on_one
    return faces, recoloured(faces, COLOURS - 1), recoloured(faces, COLOURS - 2)
