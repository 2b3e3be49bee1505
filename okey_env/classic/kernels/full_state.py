"""Encodes a whole state, hidden tiles and all. It is for critics, and never in an observation."""

from okey_env.classic.constants import MAX_DISTANCE, STOCK_SIZE
from okey_env.classic.kernels.rules import State
from okey_env.classic.kernels.solver.lookup import Lookup
from okey_env.classic.kernels.solver.survey import SURVEY, survey
from okey_env.engine.jit import helper, scratch
from okey_env.engine.kernels.features import A_COPY, lay_out, starts, write_bag, write_set
from okey_env.engine.tiles import KINDS, TILES, bag_at
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array

STATE_SLICES = lay_out(
    racks=SEATS * KINDS,
    in_stock=KINDS,
    stock_order=STOCK_SIZE,
    distances=SEATS,
    useful=SEATS * KINDS,
    spare=SEATS * KINDS,
)
_AT = starts(STATE_SLICES)


@helper
def encode_state(lookup: Lookup, state: State, seat: int, out: Array) -> None:
    """Write the stock and the racks into a row of zeros, with places counted from a seat."""
    for depth in range(state.stock_size):
        kind = int(state.deal[TILES - state.stock_size + depth])
        out[_AT.in_stock + kind] += A_COPY
        out[_AT.stock_order + depth] = (kind + 1) / KINDS  # A 0 is past the stock's end.
    found = scratch(SURVEY)
    for place in range(SEATS):
        rack = bag_at(state.racks, (seat + place) % SEATS)
        survey(lookup, rack, True, found)
        write_bag(out, _AT.racks + place * KINDS, rack)
        out[_AT.distances + place] = found.distance / MAX_DISTANCE
        write_set(out, _AT.useful + place * KINDS, found.useful)
        write_set(out, _AT.spare + place * KINDS, found.spare)
