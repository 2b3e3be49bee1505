"""Encodes a whole table, hidden tiles and all. For critics only: never part of an observation."""

from okey_env.core.features import A_COPY, lay_out, starts, write_bag
from okey_env.core.jit import Array, helper, scratch
from okey_env.core.okey101.board import MELDS, PAIRS, STOCK_SIZE
from okey_env.core.okey101.melds import most_pairs, rack_value, size_of
from okey_env.core.okey101.observe import MOST_HELD, MOST_PAIRS, scaled
from okey_env.core.okey101.solver import LAYOUT, Lookup, best_melds
from okey_env.core.okey101.table import Table
from okey_env.core.tiles import KINDS, TILES, bag_at
from okey_env.core.turns import SEATS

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
STATE_WIDTH = STATE_SLICES["penalties"].stop
_AT = starts(STATE_SLICES)


@helper
def encode_state(lookup: Lookup, table: Table, seat: int, out: Array) -> None:
    """Fill a row of zeros, with places counted on from a seat."""
    for depth in range(table.stock_size):
        kind = int(table.deal[TILES - table.stock_size + depth])
        out[_AT.in_stock + kind] += A_COPY
        out[_AT.stock_order + depth] = (kind + 1) / KINDS
    layout = scratch(LAYOUT)
    for place in range(SEATS):
        other = (seat + place) % SEATS
        rack = bag_at(table.racks, other)
        loose = best_melds(lookup, rack, layout)
        write_bag(out, _AT.racks + place * KINDS, rack)
        write_bag(out, _AT.loose + place * KINDS, loose)
        out[_AT.opened_melds + place] = table.opened[other] == MELDS
        out[_AT.opened_pairs + place] = table.opened[other] == PAIRS
        out[_AT.best_value + place] = scaled(layout.value)
        out[_AT.pairs + place] = most_pairs(rack) / MOST_PAIRS
        out[_AT.rack_value + place] = scaled(rack_value(rack))
        out[_AT.loose_count + place] = size_of(loose) / MOST_HELD
        out[_AT.penalties + place] = scaled(table.penalties[other])
