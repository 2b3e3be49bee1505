"""Encodes a whole table, hidden tiles and all. For critics only: never part of an observation."""

from okey_env.core.classic.observe import FARTHEST, lay_out, write_bag, write_set
from okey_env.core.classic.table import SEATS, STOCK_SIZE, bag_at
from okey_env.core.jit import Array, kernel, scratch
from okey_env.core.solver.survey import SURVEY, survey
from okey_env.core.tiles import KINDS, TILES

STATE_SLICES = lay_out(
    racks=SEATS * KINDS,
    in_stock=KINDS,
    stock_order=STOCK_SIZE,
    distances=SEATS,
    useful=SEATS * KINDS,
    spare=SEATS * KINDS,
)
_RACKS, _IN_STOCK, _ORDER, _DISTANCES, _USEFUL, _SPARE = (s.start for s in STATE_SLICES.values())
STATE_WIDTH = STATE_SLICES["spare"].stop


@kernel
def encode_states(lookups: Array, tables: Array, seats: Array, states: Array) -> None:
    """Fill zeroed rows, each with its seats counted on from one of `seats`."""
    found = scratch(SURVEY)
    for index in range(len(tables)):
        table, out = tables[index], states[index]
        for depth in range(table.stock_size):
            kind = int(table.deal[TILES - table.stock_size + depth])
            out[_IN_STOCK + kind] += 0.5
            out[_ORDER + depth] = (kind + 1) / KINDS
        for place in range(SEATS):
            rack = bag_at(table.racks, (seats[index] + place) % SEATS)
            survey(lookups[0], rack, True, found)
            write_bag(out, _RACKS + place * KINDS, rack)
            out[_DISTANCES + place] = found.distance / FARTHEST
            write_set(out, _USEFUL + place * KINDS, found.useful)
            write_set(out, _SPARE + place * KINDS, found.spare)
