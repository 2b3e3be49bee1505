"""Encodes a view as an observation. It is given a `PackedView`, so it cannot leak a hidden tile.

docs/okey101.md says what each slice means. Rows of 53 come first, so that a network can lay them
over the grid of tiles. Seats are counted as places, from the observer at place 0.
"""

from okey_env.engine.jit import helper, inline, popcount, scratch
from okey_env.engine.kernels.features import (
    A_COPY,
    lay_out,
    starts,
    write_bag,
    write_discard_order,
    write_set,
    write_tiles,
)
from okey_env.engine.tiles import (
    KINDS,
    NO_TILE,
    OKEY,
    Bag,
    add,
    bag_at,
    count_among,
    pop_lowest,
    remove,
)
from okey_env.engine.turns import HAND, SEATS, UNSEEN
from okey_env.okey101.kernels.bits import kinds_in, okeys_in
from okey_env.okey101.kernels.board import (
    CLOSED,
    HAND_SIZE,
    MAX_DISCARDS,
    MAX_MELDS,
    MAX_RACK_SIZE,
    MAX_STEPS,
    MELDS,
    PAIRS,
    STOCK_SIZE,
    SWAPS,
    Board,
    clear_array,
    compiled_unpack_step,
    costly_kinds,
    minimum,
    still_needed,
)
from okey_env.okey101.kernels.melds import (
    Fitting,
    is_pair,
    melding_draws,
    most_pairs,
    rack_value,
    size_of,
)
from okey_env.okey101.kernels.solver import LAYOUT, Lookup, best_melds, best_value, value_between
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

MAX_PAIRS = HAND_SIZE // 2
VALUE_SCALE = 202  # Values are divided by this and stop at 1, which puts an opening at a half.
CHANGE_SCALE = 50  # One tile seldom changes the best value by more.
_VERB_COUNT = SWAPS + 1

_TILES_WIDTHS = {
    "hand": KINDS,
    "unseen": KINDS,
    "offered": KINDS,
    "owed": KINDS,
    "indicator": KINDS,
    "piles": SEATS * KINDS,
    "on_table": KINDS,
    "fitting": len(Fitting._fields) * KINDS,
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
    **_TILES_WIDTHS,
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
    **_TILES_WIDTHS,
    order_tiles=MAX_DISCARDS,
    order_places=MAX_DISCARDS,
    order_taken=MAX_DISCARDS,
    laid_tiles=MAX_STEPS,
    laid_okeys=MAX_STEPS,
    laid_turns=MAX_STEPS,
    laid_moves=MAX_STEPS,
    laid_melds=MAX_STEPS,
)
TILES_SLICES = lay_out(**_TILES_WIDTHS)
TILES_WIDTH = sum(_TILES_WIDTHS.values())
ANALYSIS_WIDTH = ANALYSIS_SLICES["opening_draws"].stop
HISTORY_WIDTH = HISTORY_SLICES["laid_melds"].stop
_AT = starts(ANALYSIS_SLICES | HISTORY_SLICES)


@inline
def scaled(value: int, scale: int) -> float:
    """Return the value divided by the scale, clipped to lie between 0 and 1."""
    return min(max(value, 0), scale) / scale


@helper
def encode(lookup: Lookup, view: PackedView, out: Array) -> None:
    """Fill a row, whose width says whether it is `tiles`, `analysis` or `history`."""
    clear_array(out)
    _encode_tiles(view, out)
    _encode_seats(view, out)
    _encode_turn(view, out)
    if len(out) == ANALYSIS_WIDTH:
        _encode_analysis(lookup, view, out)
    elif len(out) == HISTORY_WIDTH:
        _encode_history(view, out)


@inline
def _encode_tiles(view: PackedView, out: Array) -> None:
    write_tiles(out, _AT, view)
    if view.must_play != NO_TILE:
        out[_AT.owed + view.must_play] = 1
    write_bag(out, _AT.on_table, _tiles_in_melds(view))
    for way in range(len(view.fitting)):
        write_set(out, _AT.fitting + way * KINDS, view.fitting[way])
    write_set(out, _AT.costly, costly_kinds(view))


@inline
def _tiles_in_melds(board: Board) -> Bag:
    once = twice = okeys = 0
    for meld in range(board.meld_count):
        faces = board.faces[meld]
        okey_mask = board.okey_masks[meld]
        real_faces = faces & ~okey_mask
        if is_pair(faces):
            # One tile of a pair is always real, and without a stand-in both are.
            twice |= real_faces
            real_faces = faces
        twice |= once & real_faces
        once |= real_faces
        okeys += popcount(okey_mask)
    if okeys > 0:
        once |= 1 << OKEY
    if okeys > 1:
        twice |= 1 << OKEY
    return once, twice


@inline
def _encode_seats(view: PackedView, out: Array) -> None:
    out[_AT.seat + view.seat] = 1
    for place in range(SEATS):
        seat = (view.seat + place) % SEATS
        out[_AT.opened_melds + place] = view.opened[seat] == MELDS
        out[_AT.opened_pairs + place] = view.opened[seat] == PAIRS
        out[_AT.rack_sizes + place] = view.rack_sizes[seat] / MAX_RACK_SIZE
        out[_AT.penalties + place] = scaled(view.penalties[seat], VALUE_SCALE)
        out[_AT.okeys_known + place] = A_COPY * okeys_in(bag_at(view.taken, seat))


@inline
def _encode_turn(view: PackedView, out: Array) -> None:
    out[_AT.needed_value] = scaled(_needed_to_open(view, MELDS), VALUE_SCALE)
    out[_AT.needed_pairs] = scaled(_needed_to_open(view, PAIRS), MAX_PAIRS)
    if view.seat == view.to_move:
        out[_AT.must_discard] = view.holding_extra != 0
        out[_AT.laying] = view.laying != CLOSED
        out[_AT.elden] = view.elden != 0
    out[_AT.stock_size] = view.stock_size / STOCK_SIZE
    out[_AT.partners] = view.partners
    out[_AT.rising] = view.rising


@inline
def _needed_to_open(view: PackedView, form: int) -> int:
    """Return the points or pairs that the observer lacks to open in this form.

    What an opening in progress has laid counts only toward that opening's own form.
    """
    if view.seat == view.to_move and view.laying != CLOSED and view.laying != form:
        return minimum(view, view.seat, form)
    return still_needed(view, view.seat, form)


@helper
def _encode_history(view: PackedView, out: Array) -> None:
    """Write every discard and step in order. Numbering starts at 1, so that 0 means "not yet"."""
    write_discard_order(out, _AT, view)
    for index in range(view.step_count):
        step = compiled_unpack_step(view.steps[index])
        out[_AT.laid_tiles + index] = (step.kind + 1) / KINDS
        out[_AT.laid_okeys + index] = step.is_okey
        out[_AT.laid_turns + index] = (step.turn + 1) / MAX_DISCARDS
        out[_AT.laid_moves + index] = (step.verb + 1) / _VERB_COUNT
        out[_AT.laid_melds + index] = (step.meld + 1) / MAX_MELDS


@helper
def _encode_analysis(lookup: Lookup, view: PackedView, out: Array) -> None:
    """Write what the solver finds in the observer's rack."""
    rack = bag_at(view.bags, HAND)
    layout = scratch(LAYOUT)
    loose = best_melds(lookup, rack, layout)
    pairs = most_pairs(rack)
    write_bag(out, _AT.loose, loose)
    out[_AT.best_value] = scaled(layout.value, VALUE_SCALE)
    out[_AT.pairs] = pairs / MAX_PAIRS
    out[_AT.value_short] = scaled(_needed_to_open(view, MELDS) - layout.value, VALUE_SCALE)
    out[_AT.pairs_short] = scaled(_needed_to_open(view, PAIRS) - pairs, MAX_PAIRS)
    out[_AT.loose_value] = scaled(rack_value(loose), VALUE_SCALE)
    out[_AT.loose_count] = size_of(loose) / MAX_RACK_SIZE

    if view.seat == view.to_move and (view.laying != CLOSED or view.must_play != NO_TILE):
        return  # A table move has to come next, and neither a discard nor a draw.
    melded = kinds_in(rack) & ~kinds_in(loose)
    while melded:
        kind, melded = pop_lowest(melded)
        loss = layout.value - best_value(lookup, remove(rack, kind))
        out[_AT.discard_loss + kind] = scaled(loss, CHANGE_SCALE)
    _encode_draws(lookup, view, layout.value, out)


@inline
def _encode_draws(lookup: Lookup, view: PackedView, value: int, out: Array) -> None:
    """Write what each tile that may come next would add to `value`, the rack's best value."""
    rack = bag_at(view.bags, HAND)
    unseen = bag_at(view.bags, UNSEEN)
    needed = _needed_to_open(view, MELDS)
    draws = kinds_in(unseen)
    if view.offered != NO_TILE:
        draws |= 1 << view.offered
    draws &= melding_draws(rack)

    opening_draws = 0
    while draws:
        kind, draws = pop_lowest(draws)
        new_value = value_between(lookup, add(rack, kind), value, value + VALUE_SCALE)
        out[_AT.draw_gain + kind] = scaled(new_value - value, CHANGE_SCALE)
        if value < needed <= new_value:
            opening_draws |= 1 << kind
    out[_AT.opening_draws] = count_among(unseen, opening_draws) / max(1, size_of(unseen))
