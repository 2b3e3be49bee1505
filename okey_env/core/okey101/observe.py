"""Encodes a view as an observation. It is given a `PackedView`, so it cannot leak a hidden tile.

Rows of 53 come first, so that a network can lay them over the grid of tiles. Seats are places.
"""

from okey_env.core.features import (
    A_COPY,
    lay_out,
    starts,
    write_bag,
    write_discard_order,
    write_set,
    write_tiles,
)
from okey_env.core.jit import Array, helper, inline, popcount, scratch
from okey_env.core.okey101.board import (
    CLOSED,
    HAND_SIZE,
    MELDS,
    MOST_DISCARDS,
    MOST_MELDS,
    MOST_STEPS,
    PAIRS,
    STOCK_SIZE,
    SWAPS,
    Board,
    costly_kinds,
    minimum,
    still_needed,
    unpacked_step,
)
from okey_env.core.okey101.melds import completing, is_pair, most_pairs, rack_value, size_of
from okey_env.core.okey101.solver import LAYOUT, Lookup, best_melds, best_value, value_between
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import (
    ALL_FACES,
    KINDS,
    NO_TILE,
    OKEY,
    Bag,
    add,
    bag_at,
    count,
    count_among,
    pop,
    remove,
)
from okey_env.core.turns import HAND, SEATS, UNSEEN

MOST_HELD = HAND_SIZE + 1
MOST_PAIRS = HAND_SIZE // 2
HIGH_VALUE = 202  # Values are divided by this and stop at 1, which puts an opening at a half.
HIGH_CHANGE = 50  # One tile seldom changes the best value by more.

_TILES = {
    "hand": KINDS,
    "unseen": KINDS,
    "offered": KINDS,
    "owed": KINDS,
    "indicator": KINDS,
    "piles": SEATS * KINDS,
    "on_table": KINDS,
    "fitting": 4 * KINDS,
    "costly": KINDS,
    "seat": SEATS,
    "opened_melds": SEATS,
    "opened_pairs": SEATS,
    "rack_sizes": SEATS,
    "penalties": SEATS,
    "okeys_known": SEATS,
    "needed_value": 1,
    "needed_pairs": 1,
    "must_discard": 1,
    "laying": 1,
    "elden": 1,
    "stock_size": 1,
    "partners": 1,
    "rising": 1,
}
ANALYSIS_SLICES = lay_out(
    **_TILES,
    loose=KINDS,
    discard_loss=KINDS,
    draw_gain=KINDS,
    best_value=1,
    pairs=1,
    value_short=1,
    pairs_short=1,
    loose_value=1,
    loose_count=1,
    opening_draws=1,
)
HISTORY_SLICES = lay_out(
    **_TILES,
    order_tiles=MOST_DISCARDS,
    order_places=MOST_DISCARDS,
    order_taken=MOST_DISCARDS,
    laid_tiles=MOST_STEPS,
    laid_okeys=MOST_STEPS,
    laid_turns=MOST_STEPS,
    laid_moves=MOST_STEPS,
    laid_melds=MOST_STEPS,
)
TILES_SLICES = lay_out(**_TILES)
TILES_WIDTH = sum(_TILES.values())
ANALYSIS_WIDTH = ANALYSIS_SLICES["opening_draws"].stop
HISTORY_WIDTH = HISTORY_SLICES["laid_melds"].stop
_AT = starts(ANALYSIS_SLICES | HISTORY_SLICES)


@inline
def scaled(value: int, highest: int = HIGH_VALUE) -> float:
    return min(max(value, 0), highest) / highest


@helper
def encode(lookup: Lookup, view: PackedView, out: Array) -> None:
    """Fill a row whose width says which observation it is."""
    for index in range(len(out)):
        out[index] = 0
    write_tiles(out, _AT, view)
    if view.owed != NO_TILE:
        out[_AT.owed + view.owed] = 1
    write_bag(out, _AT.on_table, _on_table(view))
    for way in range(len(view.fitting)):
        write_set(out, _AT.fitting + way * KINDS, view.fitting[way])
    write_set(out, _AT.costly, costly_kinds(view))

    out[_AT.seat + view.seat] = 1
    for place in range(SEATS):
        seat = (view.seat + place) % SEATS
        out[_AT.opened_melds + place] = view.opened[seat] == MELDS
        out[_AT.opened_pairs + place] = view.opened[seat] == PAIRS
        out[_AT.rack_sizes + place] = view.rack_sizes[seat] / MOST_HELD
        out[_AT.penalties + place] = scaled(view.penalties[seat])
        out[_AT.okeys_known + place] = A_COPY * count(bag_at(view.taken, seat), OKEY)
    needed_value, needed_pairs = _needed(view)
    out[_AT.needed_value] = scaled(needed_value)
    out[_AT.needed_pairs] = scaled(needed_pairs, MOST_PAIRS)
    moving = view.seat == view.to_move
    out[_AT.must_discard] = moving and view.holding_extra != 0
    out[_AT.laying] = moving and view.laying != CLOSED
    out[_AT.elden] = moving and view.elden != 0
    out[_AT.stock_size] = view.stock_size / STOCK_SIZE
    out[_AT.partners], out[_AT.rising] = view.partners, view.rising
    if len(out) == ANALYSIS_WIDTH:
        _encode_analysis(lookup, view, out)
    elif len(out) == HISTORY_WIDTH:
        _encode_history(view, out)


@inline
def _needed(view: PackedView) -> tuple[int, int]:
    """Points and pairs. What an opening in progress has laid counts only toward its own form."""
    laying = view.laying if view.seat == view.to_move else CLOSED
    value, pairs = still_needed(view, view.seat, MELDS), still_needed(view, view.seat, PAIRS)
    return (
        minimum(view, view.seat, MELDS) if laying == PAIRS else value,
        minimum(view, view.seat, PAIRS) if laying == MELDS else pairs,
    )


@inline
def _on_table(board: Board) -> Bag:
    once = twice = okeys = 0
    for meld in range(board.meld_count):
        faces, stars = board.faces[meld], board.stars[meld]
        real = faces if is_pair(faces) else faces & ~stars
        doubled = faces & ~stars if is_pair(faces) else 0
        once, twice, okeys = once | real, twice | once & real | doubled, okeys + popcount(stars)
    return once | (okeys > 0) << OKEY, twice | (okeys > 1) << OKEY


@helper
def _encode_history(view: PackedView, out: Array) -> None:
    """Everything is numbered from 1 here, so that 0 marks a move still to come."""
    write_discard_order(out, _AT, view)
    for step in range(view.step_count):
        turn, verb, meld, kind, starred = unpacked_step(view.steps[step])
        out[_AT.laid_tiles + step] = (kind + 1) / KINDS
        out[_AT.laid_okeys + step] = starred
        out[_AT.laid_turns + step] = (turn + 1) / MOST_DISCARDS
        out[_AT.laid_moves + step] = (verb + 1) / (SWAPS + 1)
        out[_AT.laid_melds + step] = (meld + 1) / MOST_MELDS


@helper
def _encode_analysis(lookup: Lookup, view: PackedView, out: Array) -> None:
    hand, unseen = bag_at(view.bags, HAND), bag_at(view.bags, UNSEEN)
    layout = scratch(LAYOUT)
    loose = best_melds(lookup, hand, layout)
    value, pairs = layout.value, most_pairs(hand)
    needed_value, needed_pairs = _needed(view)
    write_bag(out, _AT.loose, loose)
    out[_AT.best_value], out[_AT.pairs] = scaled(value), pairs / MOST_PAIRS
    out[_AT.value_short] = scaled(needed_value - value)
    out[_AT.pairs_short] = scaled(needed_pairs - pairs, MOST_PAIRS)
    out[_AT.loose_value] = scaled(rack_value(loose))
    out[_AT.loose_count] = size_of(loose) / MOST_HELD
    if view.seat == view.to_move and (view.laying != CLOSED or view.owed != NO_TILE):
        return  # Neither a discard nor a draw comes next.

    melded = hand[0] & ~loose[0]
    while melded:
        kind, melded = pop(melded)
        loss = value - best_value(lookup, remove(hand, kind))
        out[_AT.discard_loss + kind] = scaled(loss, HIGH_CHANGE)
    okeys, opening = count(hand, OKEY), 0
    draws = (-1 if okeys == 2 else completing(hand[0] & ALL_FACES, okeys)) | 1 << OKEY
    draws &= unseen[0] | (0 if view.offered == NO_TILE else 1 << view.offered)
    while draws:
        kind, draws = pop(draws)
        after = value_between(lookup, add(hand, kind), value, value + HIGH_VALUE)
        out[_AT.draw_gain + kind] = scaled(after - value, HIGH_CHANGE)
        opening |= (value < needed_value <= after) << kind
    out[_AT.opening_draws] = count_among(unseen, opening) / max(1, size_of(unseen))
