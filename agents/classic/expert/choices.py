"""Describes each tile that could be thrown, and the situation, for the tile network.

A decision is one flat row: 15 TILEs, a SITUATION, then the 15 tiles' kinds. No number names a face
or a colour, so what is learnt for one holds for all. Stored weights depend on every scale here.
"""

from math import exp, log
from typing import Any

import numpy as np

from agents.classic.expert.faces import GROUP_MATES, NOWHERE, RUN_MATES, STEPS, taken_by
from agents.classic.expert.rows import ONE, analysed, column, row_type, width
from okey_env.constants import KINDS, OKEY, SEATS, TILES, Array
from okey_env.core.jit import helper, inline, kernel
from okey_env.core.tiles import pop
from okey_env.rules.classic.constants import FARTHEST, MOST_HELD, STOCK_SIZE

# What the forecaster says of each kind. All are chances, but the first is half the copies.
FORECASTS = IN_STOCK, OFFERED_NEXT, HELPS_NEXT, READIES_NEXT, FINISHES_NEXT = range(5)

# The measures of the wait that a discard leaves: unseen useful tiles, and the chances of drawing
# one and of being offered one.
_WAITS = _USEFUL, _BY_DRAW, _BY_OFFER = range(3)
_RELATIONS = _NEXT_IN_RUN, _TWO_AWAY, _IN_GROUP = range(3)
_WAIT_MEASURES, _DISTANCES = len(_WAITS), 6  # A rack is seldom dealt farther than 5 from a finish.

TILE = row_type(
    held=ONE,  # 0 in the rows that pad a rack with twins.
    keeps_distance=ONE,
    is_offered=ONE,
    is_okey=ONE,
    has_twin=ONE,
    wait=(_WAIT_MEASURES,),
    wait_beside_best=(_WAIT_MEASURES,),
    loses_no_useful=ONE,
    neighbours=ONE,
    neighbours_beside_least=ONE,
    helps_next=ONE,
    readies_next=ONE,
    finishes_next=ONE,
    held_mates=(len(_RELATIONS),),
    spare_mates=(len(_RELATIONS),),
    outs=ONE,  # Unseen tiles that would make a meld of it and a held mate.
)
SITUATION = row_type(
    must_discard=ONE,
    take_lowers=ONE,
    take_widens=ONE,
    pairs_beside_best=ONE,
    melds_beside_best=ONE,
    okeys=ONE,
    okey_is_spare=ONE,
    stock=ONE,
    last_tiles=ONE,
    danger=ONE,
    taken_by=(SEATS - 1,),
    at_distance=(_DISTANCES,),
)
TILE_WIDTH, SITUATION_WIDTH = width(TILE), width(SITUATION)
HELD, KEEPS, IS_OFFERED = (column(TILE, name) for name in ("held", "keeps_distance", "is_offered"))
SITUATION_START = MOST_HELD * TILE_WIDTH
KINDS_START = SITUATION_START + SITUATION_WIDTH
DECISION_WIDTH = KINDS_START + MOST_HELD

# Each gain is about one over its input's usual size, since a network learns best from numbers near
# 1. The observation counts a copy of a tile as a half.
_USEFUL_GAIN = 1 / 8  # A wait in mid-hand is about 16 tiles.
_DRAW_GAIN = 8  # A draw then helps one time in four.
_OFFER_GAIN = 6  # An offer helps less often, as the previous seat throws what it cannot use.
_NEIGHBOURS_GAIN = 3
_HELPS_GAIN, _READIES_GAIN, _FINISHES_GAIN = 6, 12, 25  # Each is half as likely as the one before.
_DANGER_GAIN = 3
_OUTS_GAIN = 1 / 2  # Two mates wait for about four tiles.
# Small differences decide a move, so they are magnified: by these, a wait that is a fifth narrower
# or a quarter wider reads as about 1.
_NARROWER_GAIN, _WIDER_GAIN, _LONELIER_GAIN = 5, 4, 4
_EMPTY_WAIT = 0.05  # Less than one tile. It keeps the ratio of two empty waits finite.
_WIDEST_GAP = 3.0  # Beyond it an option is plainly worse, and by how much does not matter.
_LAST_TILES_DECAY = 6  # So that it grows from nothing over the last eight tiles or so.


def _relate() -> tuple[Array, Array]:
    """By kind and mate: their relation, and the set of thirds that make a meld of the two."""
    relations, thirds = np.zeros((2, KINDS, KINDS), np.int64)
    for kind in range(OKEY):
        group, run = GROUP_MATES[kind].tolist(), [NOWHERE, *RUN_MATES[kind].tolist(), NOWHERE]
        for mate in group:
            relations[kind, mate] = _IN_GROUP
            thirds[kind, mate] = sum(1 << other for other in group if other != mate)
        for step, below, mate, above in zip(STEPS, run, run[1:], run[2:], strict=False):
            if mate != NOWHERE:
                relations[kind, mate] = _NEXT_IN_RUN if abs(step) == 1 else _TWO_AWAY
                thirds[kind, mate] = sum(1 << other for other in {below, above} - {NOWHERE})
    return relations, thirds


_RELATION, _THIRDS = _relate()
_MATES = (_THIRDS != 0) @ (1 << np.arange(KINDS))


def describe_decisions(observations: Array, forecasts: Array) -> Array:
    """(batch, DECISION_WIDTH), from `analysis` observations and (batch, 53, 5) forecasts."""
    seen, widths = analysed(observations), (SITUATION_START, SITUATION_WIDTH)
    tiles, situations = (np.zeros((len(seen), each), np.float32) for each in widths)
    kinds = np.full((len(seen), MOST_HELD), KINDS, np.float32)
    _describe_decisions(seen, forecasts, tiles.view(TILE), situations.view(SITUATION), kinds)
    return np.concatenate([tiles, situations, kinds], axis=1)


def cells_to_forecast(observations: Array) -> Array:
    """The places, each `53 * observation + kind`, of the forecasts that a description reads."""
    cells = np.empty(len(observations) * KINDS, np.int64)
    return cells[: _list_cells(analysed(observations), cells)]


@kernel
def _list_cells(observations: Array, cells: Array) -> int:
    listed = 0
    for index in range(len(observations)):
        seen, kinds = observations[index], 0
        for row in range(MOST_HELD):
            kinds |= _members(seen.discard_useful[row])
        kinds = kinds & _members(seen.unseen) | _held(seen) | 1 << OKEY
        while kinds:
            kind, kinds = pop(kinds)
            cells[listed], listed = KINDS * index + kind, listed + 1
    return listed


@kernel
def _describe_decisions(
    observations: Array, forecasts: Array, tiles: Array, situations: Array, kinds: Array
) -> None:
    for index in range(len(observations)):
        seen, row = observations[index], 0
        held = untold = _held(seen)
        while untold and row < MOST_HELD:
            kind, untold = pop(untold)
            _describe_tile(seen, forecasts[index], kind, row, tiles[index, row])
            _describe_mates(seen, held, kind, tiles[index, row])
            kinds[index, row], row = kind, row + 1
        _compare_tiles(tiles[index, :row])
        _describe_situation(seen, forecasts[index], situations[index, 0])


@inline
def _members(counts: Array) -> int:
    kinds = 0
    for kind in range(KINDS):
        kinds |= (counts[kind] != 0) << kind
    return kinds


@inline
def _held(seen: Any) -> int:
    """The set on the rack, counting a tile on offer as taken."""
    return _members(seen.hand) | _members(seen.offered)


@inline
def _copies(seen: Any, kind: int) -> float:
    return float(2 * seen.hand[kind] + seen.offered[kind])


@inline
def _describe_tile(seen: Any, forecast: Array, kind: int, row: int, tile: Any) -> None:
    tile.held, tile.is_offered = 1, seen.offered[kind]
    tile.keeps_distance = seen.discard_keeps[kind]
    tile.is_okey, tile.has_twin = kind == OKEY, _copies(seen, kind) > 1
    stock = max(1.0, STOCK_SIZE * seen.stock_size)
    useful, by_draw, by_offer = 0.0, 0.0, 0.0
    awaited = _members(seen.discard_useful[row]) if tile.keeps_distance else 0
    while awaited:
        other, awaited = pop(awaited)
        useful += seen.unseen[other]
        by_draw += forecast[other, IN_STOCK] * (seen.unseen[other] != 0)
        by_offer += forecast[other, OFFERED_NEXT] * (seen.unseen[other] != 0)
    tile.wait[_USEFUL], tile.wait[_BY_DRAW] = _USEFUL_GAIN * useful, _DRAW_GAIN * by_draw / stock
    tile.wait[_BY_OFFER] = _OFFER_GAIN * by_offer
    tile.neighbours = _NEIGHBOURS_GAIN * seen.discard_neighbours[kind]
    tile.helps_next = _HELPS_GAIN * forecast[kind, HELPS_NEXT]
    tile.readies_next = _READIES_GAIN * forecast[kind, READIES_NEXT]
    tile.finishes_next = _FINISHES_GAIN * forecast[kind, FINISHES_NEXT]


@inline
def _describe_mates(seen: Any, held: int, kind: int, tile: Any) -> None:
    mates = held & _MATES[kind]
    while mates:
        mate, mates = pop(mates)
        relation, thirds = _RELATION[kind, mate], _THIRDS[kind, mate] & ~held
        tile.held_mates[relation] += 1
        tile.spare_mates[relation] += seen.discard_keeps[mate]
        while thirds:
            third, thirds = pop(thirds)
            tile.outs += _OUTS_GAIN * seen.unseen[third]


@helper
def _compare_tiles(tiles: Array) -> None:
    for measure in range(_WAIT_MEASURES):
        best = 0.0
        for tile in tiles:
            best = max(best, tile.wait[measure])
        for tile in tiles:
            if tile.keeps_distance:
                ratio = (tile.wait[measure] + _EMPTY_WAIT) / (best + _EMPTY_WAIT)
                tile.wait_beside_best[measure] = max(-_WIDEST_GAP, _NARROWER_GAIN * log(ratio))
    least = float(_NEIGHBOURS_GAIN)
    for tile in tiles:
        if tile.keeps_distance:
            least = min(least, tile.neighbours)
    for tile in tiles:
        if tile.keeps_distance:
            tile.loses_no_useful = tile.wait_beside_best[_USEFUL] == 0
            gap = _LONELIER_GAIN * (tile.neighbours - least)
            tile.neighbours_beside_least = min(_WIDEST_GAP, gap)


@helper
def _describe_situation(seen: Any, forecast: Array, out: Any) -> None:
    now = after = FARTHEST * seen.distance
    out.must_discard = seen.must_discard
    if not seen.must_discard:
        after = FARTHEST * seen.take_distance
        out.take_lowers = after < now
        widening = (TILES * seen.take_useful_count + 1) / (TILES * seen.useful_count + 1)
        out.take_widens = 0 if after < now else _WIDER_GAIN * log(widening)
    out.at_distance[min(int(after + 0.5), _DISTANCES - 1)] = 1
    out.pairs_beside_best = min(_WIDEST_GAP, FARTHEST * seen.distance_by_pairs - now) / 2
    out.melds_beside_best = min(_WIDEST_GAP, FARTHEST * seen.distance_by_melds - now) / 2
    out.okeys, out.okey_is_spare = _copies(seen, OKEY), seen.discard_keeps[OKEY]
    out.stock = 3 * seen.stock_size - 2  # 0 in the middle of a usual hand, with two thirds left.
    out.last_tiles = exp(-_LAST_TILES_DECAY * seen.stock_size)
    out.danger = _DANGER_GAIN * forecast[OKEY, FINISHES_NEXT]  # An okey finishes any waiting hand.
    for other in range(SEATS - 1):
        out.taken_by[other] = taken_by(seen, other)
