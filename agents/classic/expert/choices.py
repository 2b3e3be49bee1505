"""Describes each tile that could be thrown, and the situation, for the tile network.

A decision is one flat row: 15 TILEs, a SITUATION, then the 15 tiles' kinds. No number names a face
or a colour, so what is learnt for one holds for all. Stored weights depend on every scale here.
Before a draw, the tiles are those of the rack as it would be with the tile on offer.
"""

from math import exp, log
from typing import Any, NamedTuple

import numpy as np

from agents.classic.expert.faces import taken_by
from agents.classic.expert.mates import MATE_SETS, RELATIONS, THIRDS
from agents.classic.expert.rows import (
    SCALAR,
    as_records,
    column,
    read_bag,
    read_set,
    row_type,
    width,
)
from okey_env.classic.constants import MAX_DISTANCE, MAX_RACK_SIZE, STOCK_SIZE
from okey_env.engine.jit import helper, inline, kernel, popcount
from okey_env.engine.kernels.features import A_COPY
from okey_env.engine.tiles import KINDS, OKEY, TILES, Bag, count_among, pop_lowest
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array

# What the forecaster says of each kind. The first is half its copies in the stock. The others are
# the chances that the previous seat offers it next, and that it would bring the next seat nearer
# to a finish, within one tile of a finish, or to a finish.
FORECASTS = IN_STOCK, OFFERED_NEXT, HELPS_NEXT, READIES_NEXT, FINISHES_NEXT = range(5)

# A *wait* is the unseen useful tiles that a discard leaves. It is measured by their number, by the
# chance of drawing one, and by the chance of being offered one.
_BY_COUNT, _BY_DRAW, _BY_OFFER = range(3)
_WAIT_MEASURES = 3
_RELATIONS = len(RELATIONS)
_DISTANCES = 6  # A rack is seldom dealt farther than 5 from a finish.

TILE = row_type(
    held=SCALAR,  # Twins share a row, so the last rows may be padding, which is all zeros.
    keeps_distance=SCALAR,
    is_offered=SCALAR,
    is_okey=SCALAR,
    has_twin=SCALAR,
    wait=(_WAIT_MEASURES,),
    wait_beside_best=(_WAIT_MEASURES,),  # The logarithm of its ratio to the widest wait.
    loses_no_useful=SCALAR,  # Whether no other discard leaves more unseen useful tiles.
    neighbours=SCALAR,
    neighbours_beside_least=SCALAR,
    helps_next=SCALAR,
    readies_next=SCALAR,
    finishes_next=SCALAR,
    held_mates=(_RELATIONS,),
    spare_mates=(_RELATIONS,),
    outs=SCALAR,  # The unseen tiles that would make a meld of this tile and a held mate.
)
SITUATION = row_type(
    must_discard=SCALAR,
    take_lowers=SCALAR,  # Whether the tile on offer lowers the distance.
    take_widens=SCALAR,  # If it does not, by how much it widens the wait.
    pairs_beside_best=SCALAR,  # How much farther the hand is from pairs than from any finish.
    melds_beside_best=SCALAR,
    okeys=SCALAR,
    okey_is_spare=SCALAR,
    stock=SCALAR,
    last_tiles=SCALAR,  # Near 0 until the stock runs low, and 1 once it is empty.
    danger=SCALAR,  # The chance that the next seat is one tile from a finish.
    taken_by=(SEATS - 1,),
    at_distance=(_DISTANCES,),  # One-hot.
)
TILE_WIDTH = width(TILE)
SITUATION_WIDTH = width(SITUATION)
HELD = column(TILE, "held")
KEEPS = column(TILE, "keeps_distance")
IS_OFFERED = column(TILE, "is_offered")
SITUATION_START = MAX_RACK_SIZE * TILE_WIDTH
KINDS_START = SITUATION_START + SITUATION_WIDTH
DECISION_WIDTH = KINDS_START + MAX_RACK_SIZE
_PADDING_KIND = KINDS

# Each gain is about one over its input's usual size, since a network learns best from numbers near
# 1. The observation counts a copy of a tile as a half.
_COUNT_GAIN = 1 / 8  # A wait in mid-hand is about 16 tiles.
_DRAW_GAIN = 8  # A draw then helps one time in four.
_OFFER_GAIN = 6  # An offer helps less often, as the previous seat throws what it cannot use.
_NEIGHBOURS_GAIN = 3
_HELPS_GAIN = 6  # Each of these three events is half as likely as the one before.
_READIES_GAIN = 12
_FINISHES_GAIN = 25
_DANGER_GAIN = 3
_OUTS_GAIN = 1 / 2  # Two mates wait for about four tiles.
_DISTANCE_GAP_GAIN = 1 / 2
# Small differences decide a move, so they are magnified. With these gains, a wait that is a fifth
# narrower or a quarter wider reads as about 1.
_NARROWER_GAIN = 5
_WIDER_GAIN = 4
_NEIGHBOURS_GAP_GAIN = 4
_EMPTY_WAIT = 0.05  # Less than one tile. It keeps the ratio of two empty waits finite.
_MAX_GAP = 3.0  # Beyond this gap an option is plainly worse, and by how much does not matter.
_LAST_TILES_DECAY = 6  # With this rate, `last_tiles` grows over the last eight tiles or so.


class _Rack(NamedTuple):
    """What an observation says of the rack, as sets of kinds."""

    held: int  # The tile on offer counts as held.
    spare: int  # The discards that keep the distance.
    unseen: Bag


def describe_decisions(observations: Array, forecasts: Array) -> Array:
    """Return (batch, DECISION_WIDTH) rows for `analysis` observations and their forecasts.

    `forecasts` is (batch, 53, 5), and is read only in the cells that `cells_to_forecast` lists.
    """
    decisions = np.zeros((len(observations), DECISION_WIDTH), np.float32)
    decisions[:, KINDS_START:] = _PADDING_KIND
    _describe_decisions(as_records(observations), forecasts, decisions)
    return decisions


def cells_to_forecast(observations: Array) -> Array:
    """Return the cells, each `53 * observation + kind`, whose forecasts a description reads."""
    cells = np.empty(len(observations) * KINDS, np.int64)
    listed = _list_cells(as_records(observations), cells)
    return cells[:listed]


@helper
def _read_rack(observation: Any) -> _Rack:
    held = read_set(observation.hand) | read_set(observation.offered)
    return _Rack(held, read_set(observation.discard_keeps), read_bag(observation.unseen))


@inline
def _row_of(rack: _Rack, kind: int) -> int:
    """Return a held kind's row, among a decision's tiles and in `discard_useful`."""
    lower_kinds = (1 << kind) - 1
    return min(popcount(rack.held & lower_kinds), MAX_RACK_SIZE - 1)


@helper
def _wait_after(observation: Any, rack: _Rack, kind: int) -> int:
    """Return the set of unseen useful kinds that a spare kind's discard leaves."""
    return read_set(observation.discard_useful[_row_of(rack, kind)]) & rack.unseen[0]


@kernel
def _list_cells(observations: Array, cells: Array) -> int:
    """List the held kinds, the kinds in any wait and the okey. Return the number of cells."""
    listed = 0
    for index in range(len(observations)):
        rack = _read_rack(observations[index])
        kinds = rack.held | (1 << OKEY)
        discards = rack.spare
        while discards:
            discard, discards = pop_lowest(discards)
            kinds |= _wait_after(observations[index], rack, discard)
        while kinds:
            kind, kinds = pop_lowest(kinds)
            cells[listed] = KINDS * index + kind
            listed += 1
    return listed


@kernel
def _describe_decisions(observations: Array, forecasts: Array, decisions: Array) -> None:
    for index in range(len(observations)):
        observation = observations[index]
        forecast = forecasts[index]
        decision = decisions[index]
        rack = _read_rack(observation)
        tiles = decision[:SITUATION_START].view(TILE)
        kinds = rack.held
        for row in range(min(popcount(rack.held), MAX_RACK_SIZE)):
            kind, kinds = pop_lowest(kinds)
            decision[KINDS_START + row] = kind
            _describe_tile(observation, forecast, kind, tiles[row])
            _describe_mates(rack, kind, tiles[row])
        _describe_spare_tiles(observation, forecast, rack, tiles)
        situation = decision[SITUATION_START:KINDS_START].view(SITUATION)[0]
        _describe_situation(observation, forecast, situation)


@inline
def _held_copies(observation: Any, kind: int) -> float:
    """Return how many copies of a kind are on the rack or on offer."""
    return float(observation.hand[kind] / A_COPY + observation.offered[kind])


@inline
def _describe_tile(observation: Any, forecast: Array, kind: int, tile: Any) -> None:
    tile.held = 1
    tile.keeps_distance = observation.discard_keeps[kind]
    tile.is_offered = observation.offered[kind]
    tile.is_okey = kind == OKEY
    tile.has_twin = _held_copies(observation, kind) > 1
    tile.neighbours = _NEIGHBOURS_GAIN * observation.discard_neighbours[kind]
    tile.helps_next = _HELPS_GAIN * forecast[kind, HELPS_NEXT]
    tile.readies_next = _READIES_GAIN * forecast[kind, READIES_NEXT]
    tile.finishes_next = _FINISHES_GAIN * forecast[kind, FINISHES_NEXT]


@inline
def _describe_mates(rack: _Rack, kind: int, tile: Any) -> None:
    held_mates = 0
    for relation in range(_RELATIONS):
        mates = rack.held & MATE_SETS[kind, relation]
        tile.held_mates[relation] = popcount(mates)
        tile.spare_mates[relation] = popcount(mates & rack.spare)
        held_mates |= mates
    outs = 0
    while held_mates:
        mate, held_mates = pop_lowest(held_mates)
        outs += count_among(rack.unseen, THIRDS[kind, mate] & ~rack.held)
    tile.outs = _OUTS_GAIN * A_COPY * outs


@inline
def _describe_wait(observation: Any, forecast: Array, rack: _Rack, kind: int, tile: Any) -> None:
    wait = _wait_after(observation, rack, kind)
    tile.wait[_BY_COUNT] = _COUNT_GAIN * A_COPY * count_among(rack.unseen, wait)
    in_stock = offered_next = 0.0
    while wait:
        useful, wait = pop_lowest(wait)
        in_stock += forecast[useful, IN_STOCK]
        offered_next += forecast[useful, OFFERED_NEXT]
    stock_size = max(1.0, STOCK_SIZE * observation.stock_size)
    tile.wait[_BY_DRAW] = _DRAW_GAIN * in_stock / stock_size
    tile.wait[_BY_OFFER] = _OFFER_GAIN * offered_next


@helper
def _describe_spare_tiles(observation: Any, forecast: Array, rack: _Rack, tiles: Array) -> None:
    """Describe the waits, and compare each spare tile with the best of them in each respect."""
    most_tiles = best_draw = best_offer = 0.0
    least_neighbours = float(_NEIGHBOURS_GAIN)
    kinds = rack.spare
    while kinds:
        kind, kinds = pop_lowest(kinds)
        tile = tiles[_row_of(rack, kind)]
        _describe_wait(observation, forecast, rack, kind, tile)
        most_tiles = max(most_tiles, tile.wait[_BY_COUNT])
        best_draw = max(best_draw, tile.wait[_BY_DRAW])
        best_offer = max(best_offer, tile.wait[_BY_OFFER])
        least_neighbours = min(least_neighbours, tile.neighbours)

    kinds = rack.spare
    while kinds:
        kind, kinds = pop_lowest(kinds)
        tile = tiles[_row_of(rack, kind)]
        tile.wait_beside_best[_BY_COUNT] = _narrowing(tile.wait[_BY_COUNT], most_tiles)
        tile.wait_beside_best[_BY_DRAW] = _narrowing(tile.wait[_BY_DRAW], best_draw)
        tile.wait_beside_best[_BY_OFFER] = _narrowing(tile.wait[_BY_OFFER], best_offer)
        tile.loses_no_useful = tile.wait[_BY_COUNT] == most_tiles
        gap = _NEIGHBOURS_GAP_GAIN * (tile.neighbours - least_neighbours)
        tile.neighbours_beside_least = min(_MAX_GAP, gap)


@inline
def _narrowing(wait: float, widest: float) -> float:
    """Return 0 for the widest wait, and less for a narrower wait."""
    ratio = (wait + _EMPTY_WAIT) / (widest + _EMPTY_WAIT)
    return max(-_MAX_GAP, _NARROWER_GAIN * log(ratio))


@helper
def _describe_situation(observation: Any, forecast: Array, situation: Any) -> None:
    distance = MAX_DISTANCE * observation.distance
    distance_with_offer = distance
    situation.must_discard = observation.must_discard
    if not observation.must_discard:
        distance_with_offer = MAX_DISTANCE * observation.take_distance
        if distance_with_offer < distance:
            situation.take_lowers = 1
        else:
            wait_now = TILES * observation.useful_count
            wait_with_offer = TILES * observation.take_useful_count
            situation.take_widens = _WIDER_GAIN * log((wait_with_offer + 1) / (wait_now + 1))
    situation.at_distance[min(round(distance_with_offer), _DISTANCES - 1)] = 1

    pairs_gap = MAX_DISTANCE * observation.distance_by_pairs - distance
    melds_gap = MAX_DISTANCE * observation.distance_by_melds - distance
    situation.pairs_beside_best = _DISTANCE_GAP_GAIN * min(_MAX_GAP, pairs_gap)
    situation.melds_beside_best = _DISTANCE_GAP_GAIN * min(_MAX_GAP, melds_gap)
    situation.okeys = _held_copies(observation, OKEY)
    situation.okey_is_spare = observation.discard_keeps[OKEY]

    # This is 0 in the middle of a usual hand, when two thirds of the stock are left.
    situation.stock = 3 * observation.stock_size - 2
    situation.last_tiles = exp(-_LAST_TILES_DECAY * observation.stock_size)
    # An okey finishes any hand that is one tile from a finish.
    situation.danger = _DANGER_GAIN * forecast[OKEY, FINISHES_NEXT]
    for other in range(SEATS - 1):
        situation.taken_by[other] = taken_by(observation, other)
