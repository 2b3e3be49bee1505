"""Encodes a whole table, hidden tiles and all. For critics only: never part of an observation."""

from okey_env.core.classic.observe import FARTHEST
from okey_env.core.classic.solver.lookup import Lookup
from okey_env.core.classic.solver.survey import SURVEY, survey
from okey_env.core.classic.table import STOCK_SIZE, Table
from okey_env.core.features import A_COPY, lay_out, starts, write_bag, write_set
from okey_env.core.jit import Array, helper, scratch
from okey_env.core.tiles import KINDS, TILES, bag_at
from okey_env.core.turns import SEATS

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
def encode_state(lookup: Lookup, table: Table, seat: int, out: Array) -> None:
    found = scratch(SURVEY)
    for depth in range(table.stock_size):
        kind = int(table.deal[TILES - table.stock_size + depth])
        out[_AT.in_stock + kind] += A_COPY
        out[_AT.stock_order + depth] = (kind + 1) / KINDS  # 0 is past the stock's end.
    for place in range(SEATS):
        rack = bag_at(table.racks, (seat + place) % SEATS)
        survey(lookup, rack, True, found)
        write_bag(out, _AT.racks + place * KINDS, rack)
        out[_AT.distances + place] = found.distance / FARTHEST
        write_set(out, _AT.useful + place * KINDS, found.useful)
        write_set(out, _AT.spare + place * KINDS, found.spare)
