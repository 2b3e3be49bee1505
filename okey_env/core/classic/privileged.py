"""How well each rack stands, in a few numbers for a critic. Never part of an observation.

Stored critics depend on every scale here. Each is about one over its number's usual size.
"""

from typing import Any

import numpy as np

from okey_env.core.classic.solver.lookup import Lookup
from okey_env.core.classic.solver.survey import SURVEY, survey
from okey_env.core.features import A_COPY
from okey_env.core.jit import Array, helper, inline, kernel, popcount, record, scratch
from okey_env.core.tiles import (
    ALL_FACES,
    COLUMN,
    FACES,
    NUMBERS,
    OKEY,
    ROW,
    Bag,
    bag_at,
    count,
    count_among,
)
from okey_env.core.turns import SEATS, stock_of

_DISTANCES = 6
_DRAW_SCALE, _COUNT_SCALE, _ONES_SCALE, _TWOS_SCALE = 6, 1 / 4, 1 / 16, 1 / 3
_RUN_STARTS = ALL_FACES & ~(COLUMN << NUMBERS - 1)
RACK_WIDTH, MELDS_WIDTH = _DISTANCES + 5, 3

# A rack and what the solver found in it. A move changes one rack, so the others are not solved.
SOLVED = record(*((name, np.int64) for name in ("once", "twice", "distance", "useful", "spare")))


@kernel
def describe_racks(
    lookups: Array,
    tables: Array,
    seats: Array,
    solved: Array,
    racks: Array,
    melds: Array,
    useful: Array,
) -> None:
    """Fill `racks` and `melds` by table and place, and each first place's useful tiles."""
    for row in range(len(tables)):
        table, stock = tables[row], stock_of(tables[row])
        for seat in range(SEATS):
            _solve(lookups[0], bag_at(table.racks, seat), solved[row, seat])
        for place in range(SEATS):
            seat = (seats[row] + place) % SEATS
            rack, before = solved[row, seat], solved[row, (seat + SEATS - 1) % SEATS]
            _describe_rack(rack, before, stock, table.stock_size, racks[row, place])
            _describe_melds(rack.once & ALL_FACES, stock, melds[row, place])
        useful[row] = solved[row, seats[row]].useful


@helper
def _solve(lookup: Lookup, rack: Bag, solved: Any) -> None:
    if solved.once != rack[0] or solved.twice != rack[1]:
        found = scratch(SURVEY)
        survey(lookup, rack, True, found)
        solved.once, solved.twice = rack
        solved.distance, solved.useful, solved.spare = found.distance, found.useful, found.spare


@inline
def _describe_rack(rack: Any, before: Any, stock: Bag, stock_size: int, out: Array) -> None:
    for distance in range(_DISTANCES):
        out[distance] = distance == min(rack.distance, _DISTANCES - 1)
    out[_DISTANCES] = _DRAW_SCALE * count_among(stock, rack.useful) / max(2, stock_size)
    out[_DISTANCES + 1] = popcount(rack.useful & before.spare)
    out[_DISTANCES + 2] = _COUNT_SCALE * popcount(rack.spare)
    out[_DISTANCES + 3] = count((rack.once, rack.twice), OKEY)
    out[_DISTANCES + 4] = _COUNT_SCALE * popcount(rack.twice)


@inline
def _describe_melds(held: int, stock: Bag, out: Array) -> None:
    """The stock's tiles that fit melds of three of which one or two are held, and the whole ones.

    The distance and the useful tiles look one draw ahead. Without this, a critic would see no harm
    in keeping a lone tile over one that has neighbours.
    """
    ones = twos = whole = 0
    for is_run in (True, False):
        first, second, third = _members(held, is_run)
        odd, most = first ^ second ^ third, first & second | third & (first | second)
        whole += popcount(odd & most)
        for copy in stock:
            for coming in _members(copy & ALL_FACES & ~held, is_run):
                ones += popcount(coming & odd & ~most)
                twos += popcount(coming & most & ~odd)
    out[0], out[1] = _ONES_SCALE * A_COPY * ones, _TWOS_SCALE * A_COPY * twos
    out[2] = _COUNT_SCALE * whole


@inline
def _members(faces: int, is_run: bool) -> tuple[int, int, int]:
    """A bit for each meld of three whose first, second and third tile is among these."""
    if is_run:
        last = COLUMN << NUMBERS - 2  # These runs end on a 1.
        third = faces >> 2 & _RUN_STARTS & ~last | faces << NUMBERS - 2 & last
        return faces & _RUN_STARTS, faces >> 1 & _RUN_STARTS, third
    second = _next_colour(faces)
    return faces, second, _next_colour(second)


@inline
def _next_colour(faces: int) -> int:
    return faces >> NUMBERS | (faces & ROW) << FACES - NUMBERS
