"""Encodes a whole state, hidden tiles and all. Only critics read this, and no observation does."""

from okey_env.engine.jit import helper, scratch
from okey_env.engine.kernels.features import A_COPY, lay_out, starts, write_bag
from okey_env.engine.tiles import KINDS, TILES, bag_at
from okey_env.engine.turns import SEATS
from okey_env.okey101.kernels.board import MAX_RACK_SIZE, MELDS, PAIRS, STOCK_SIZE
from okey_env.okey101.kernels.melds import most_pairs, rack_value, size_of
from okey_env.okey101.kernels.observe import MAX_PAIRS, VALUE_SCALE, scaled
from okey_env.okey101.kernels.rules import State
from okey_env.okey101.kernels.solver import LAYOUT, Lookup, best_melds
from okey_env.util.arrays import Array

STATE_SLICES = lay_out(
    racks=SEATS * KINDS,
    in_stock=KINDS,
    loose=SEATS * KINDS,
    stock_order=STOCK_SIZE,
    opened_melds=SEATS,
    opened_pairs=SEATS,
    best_value=SEATS,
    pairs=SEATS,
    rack_value=SEATS,
    loose_count=SEATS,
    penalties=SEATS,
)
_AT = starts(STATE_SLICES)


@helper
def encode_state(lookup: Lookup, state: State, seat: int, out: Array) -> None:
    """Write the state into a row of zeros. Place 0 is `seat`, and the others follow in turn."""
    for depth in range(state.stock_size):
        kind = int(state.deal[TILES - state.stock_size + depth])
        out[_AT.in_stock + kind] += A_COPY
        out[_AT.stock_order + depth] = (kind + 1) / KINDS

    layout = scratch(LAYOUT)
    for place in range(SEATS):
        other = (seat + place) % SEATS
        rack = bag_at(state.racks, other)
        loose = best_melds(lookup, rack, layout)
        write_bag(out, _AT.racks + place * KINDS, rack)
        write_bag(out, _AT.loose + place * KINDS, loose)
        out[_AT.opened_melds + place] = state.opened[other] == MELDS
        out[_AT.opened_pairs + place] = state.opened[other] == PAIRS
        out[_AT.best_value + place] = scaled(layout.value, VALUE_SCALE)
        out[_AT.pairs + place] = most_pairs(rack) / MAX_PAIRS
        out[_AT.rack_value + place] = scaled(rack_value(rack), VALUE_SCALE)
        out[_AT.loose_count + place] = size_of(loose) / MAX_RACK_SIZE
        out[_AT.penalties + place] = scaled(state.penalties[other], VALUE_SCALE)
