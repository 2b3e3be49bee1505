"""Describes each tile that could be thrown, and the situation, for the tile network.

A decision is one flat row: 15 tiles of TILE_WIDTH numbers, SITUATION_WIDTH numbers, then the 15
tiles' kinds. No number names a face or a colour, so what is learnt for one holds for all.
"""

from math import exp, log

import numpy as np

from agents.trained.faces import GROUP_MATES, NOWHERE, RUN_MATES, STEPS
from okey_env.core.classic.observe import FARTHEST, MOST_HELD
from okey_env.core.classic.table import SEATS, STOCK_SIZE
from okey_env.core.jit import Array, helper, inline, kernel
from okey_env.core.tiles import KINDS, OKEY, TILES
from okey_env.observation import SLICES

# What the forecaster says of each kind. All are chances, but the first is half the copies.
FORECASTS = IN_STOCK, OFFERED_NEXT, HELPS_NEXT, READIES_NEXT, FINISHES_NEXT = range(5)

(
    HELD, KEEPS, IS_OFFERED, _IS_OKEY, _TWICE,
    _USEFUL, _DRAW_CHANCE, _OFFER_CHANCE,  # After throwing it.
    _USEFUL_GAP, _DRAW_GAP, _OFFER_GAP,  # The same three, beside the best tile's.
    _LOSES_NONE, _NEIGHBOURS, _NEIGHBOURS_GAP, _HELPS, _READIES, _FINISHES,
    _HELD_NEAR, _HELD_FAR, _HELD_GROUP, _SPARE_NEAR, _SPARE_FAR, _SPARE_GROUP, _OUTS,
) = range(TILE_WIDTH := 24)  # fmt: skip
_DISTANCES = 6
(
    _MUST_DISCARD, _TAKE_LOWERS, _TAKE_WIDENS, _PAIRS_GAP, _MELDS_GAP, _OKEYS, _OKEY_SPARE,
    _STOCK, _LAST_TILES, _DANGER, _SHOWN_NEXT, _, _, _AT_DISTANCE,
) = range(14)  # fmt: skip
SITUATION_WIDTH = _AT_DISTANCE + _DISTANCES

SITUATION_START = MOST_HELD * TILE_WIDTH
KINDS_START = SITUATION_START + SITUATION_WIDTH
DECISION_WIDTH = KINDS_START + MOST_HELD

(
    _AT_HAND, _AT_UNSEEN, _AT_OFFERED, _AT_SHOWN, _AT_MUST_DISCARD, _AT_STOCK, _AT_NOW, _AT_MELDS,
    _AT_PAIRS, _AT_COUNT, _AT_TAKE, _AT_TAKE_COUNT, _AT_KEEPS, _AT_NEIGHBOURS, _AT_USEFUL,
) = (
    SLICES[name].start
    for name in (
        "hand", "unseen", "offered", "shown", "must_discard", "stock_size", "distance",
        "distance_by_melds", "distance_by_pairs", "useful_count", "take_distance",
        "take_useful_count", "discard_keeps", "discard_neighbours", "discard_useful",
    )
)  # fmt: skip


def describe_decisions(observations: Array, forecasts: Array) -> Array:
    """(batch, DECISION_WIDTH), from `analysis` observations and (batch, 53, 5) forecasts."""
    decisions = np.zeros((len(observations), DECISION_WIDTH), np.float32)
    _describe_decisions(observations, forecasts, decisions)
    return decisions


@kernel
def _describe_decisions(observations: Array, forecasts: Array, decisions: Array) -> None:
    for index in range(len(observations)):
        seen, out, row = observations[index], decisions[index], 0
        for kind in range(KINDS):
            if _copies(seen, kind) and row < MOST_HELD:
                tile = out[row * TILE_WIDTH : (row + 1) * TILE_WIDTH]
                _describe_tile(seen, forecasts[index], kind, row, tile)
                out[KINDS_START + row] = kind
                row += 1
        for empty in range(row, MOST_HELD):
            out[KINDS_START + empty] = KINDS
        _compare_tiles(out, row)
        _describe_situation(seen, forecasts[index], out[SITUATION_START:KINDS_START])


@inline
def _copies(seen: Array, kind: int) -> float:
    """On the rack, counting a tile on offer as taken."""
    return 0.0 if kind == NOWHERE else float(2 * seen[_AT_HAND + kind] + seen[_AT_OFFERED + kind])


@helper
def _describe_tile(seen: Array, forecast: Array, kind: int, row: int, out: Array) -> None:
    out[HELD], out[KEEPS], out[IS_OFFERED] = 1, seen[_AT_KEEPS + kind], seen[_AT_OFFERED + kind]
    out[_IS_OKEY], out[_TWICE] = kind == OKEY, _copies(seen, kind) > 1
    stock = max(1.0, STOCK_SIZE * seen[_AT_STOCK])
    for other in range(KINDS if out[KEEPS] else 0):
        if seen[_AT_USEFUL + row * KINDS + other] and seen[_AT_UNSEEN + other]:
            out[_USEFUL] += seen[_AT_UNSEEN + other] / 8
            out[_DRAW_CHANCE] += 8 * forecast[other, IN_STOCK] / stock
            out[_OFFER_CHANCE] += 6 * forecast[other, OFFERED_NEXT]
    out[_NEIGHBOURS] = 3 * seen[_AT_NEIGHBOURS + kind]
    out[_HELPS], out[_READIES] = 6 * forecast[kind, HELPS_NEXT], 12 * forecast[kind, READIES_NEXT]
    out[_FINISHES] = 25 * forecast[kind, FINISHES_NEXT]
    for mate in range(3 + len(STEPS)):
        other = GROUP_MATES[kind, mate] if mate < 3 else RUN_MATES[kind, mate - 3]
        if not _copies(seen, other):
            continue
        relation = 2 if mate < 3 else 0 if 4 <= mate <= 5 else 1
        out[_HELD_NEAR + relation] += 1
        out[_SPARE_NEAR + relation] += seen[_AT_KEEPS + other]
        for beside in (-1, 1):  # The tiles that would make a meld of these two.
            third = NOWHERE
            if mate < 3:
                third = GROUP_MATES[kind, (mate + beside) % 3]
            elif 0 <= mate - 3 + beside < len(STEPS):
                third = RUN_MATES[kind, mate - 3 + beside]
            if third != NOWHERE and not _copies(seen, third):
                out[_OUTS] += seen[_AT_UNSEEN + third] / 2


@helper
def _compare_tiles(out: Array, rows: int) -> None:
    """Small differences decide a discard, so show them magnified."""
    for measure in range(3):
        best = 0.0
        for row in range(rows):
            best = max(best, out[row * TILE_WIDTH + _USEFUL + measure])
        for start in range(0, rows * TILE_WIDTH, TILE_WIDTH):
            ratio = (out[start + _USEFUL + measure] + 0.05) / (best + 0.05)
            out[start + _USEFUL_GAP + measure] = max(-3.0, 5 * log(ratio)) * out[start + KEEPS]
    loneliest = 3.0
    for start in range(0, rows * TILE_WIDTH, TILE_WIDTH):
        if out[start + KEEPS]:
            out[start + _LOSES_NONE] = out[start + _USEFUL_GAP] == 0
            loneliest = min(loneliest, out[start + _NEIGHBOURS])
    for start in range(0, rows * TILE_WIDTH, TILE_WIDTH):
        gap = out[start + _NEIGHBOURS] - loneliest
        out[start + _NEIGHBOURS_GAP] = min(3.0, 4 * gap) * out[start + KEEPS]


@helper
def _describe_situation(seen: Array, forecast: Array, out: Array) -> None:
    now = after = FARTHEST * seen[_AT_NOW]
    out[_MUST_DISCARD] = seen[_AT_MUST_DISCARD]
    if not seen[_AT_MUST_DISCARD]:
        after = FARTHEST * seen[_AT_TAKE]
        out[_TAKE_LOWERS] = after < now
        widening = (TILES * seen[_AT_TAKE_COUNT] + 1) / (TILES * seen[_AT_COUNT] + 1)
        out[_TAKE_WIDENS] = 0 if after < now else 4 * log(widening)
    out[_AT_DISTANCE + min(int(after + 0.5), _DISTANCES - 1)] = 1
    out[_PAIRS_GAP] = min(3.0, FARTHEST * seen[_AT_PAIRS] - now) / 2
    out[_MELDS_GAP] = min(3.0, FARTHEST * seen[_AT_MELDS] - now) / 2
    out[_OKEYS], out[_OKEY_SPARE] = _copies(seen, OKEY), seen[_AT_KEEPS + OKEY]
    out[_STOCK], out[_LAST_TILES] = 3 * seen[_AT_STOCK] - 2, exp(-6 * seen[_AT_STOCK])
    out[_DANGER] = 3 * forecast[OKEY, FINISHES_NEXT]  # An okey finishes any hand that waits.
    for place in range(SEATS - 1):
        for kind in range(KINDS):
            out[_SHOWN_NEXT + place] += seen[_AT_SHOWN + place * KINDS + kind]
