"""Encodes a view as an observation. It is given a `PackedView`, so it cannot leak a hidden tile."""

from math import sqrt

from okey_env.classic.constants import MAX_DISCARDS, MAX_DISTANCE, MAX_RACK_SIZE, STOCK_SIZE
from okey_env.classic.kernels.solver.distance import best_finish, is_finished
from okey_env.classic.kernels.solver.lookup import Lookup
from okey_env.classic.kernels.solver.neighbours import MAX_SCORE, neighbour_score
from okey_env.classic.kernels.solver.survey import SURVEY, Survey, survey
from okey_env.classic.kernels.view import PackedView
from okey_env.engine.jit import helper, inline, scratch
from okey_env.engine.kernels.features import (
    discard_at,
    lay_out,
    place_of,
    starts,
    write_bag,
    write_discard_order,
    write_set,
    write_tiles,
)
from okey_env.engine.tiles import (
    ALL_FACES,
    KINDS,
    NO_TILE,
    OKEY,
    TILES,
    Bag,
    add,
    bag_at,
    count,
    count_among,
    pop_lowest,
    remove,
)
from okey_env.engine.turns import HAND, SEATS, TAKEN, UNSEEN
from okey_env.util.arrays import Array

# The slices of the `tiles` observation, with which the other two observations begin.
_TILES_WIDTHS = {
    "hand": KINDS,
    "unseen": KINDS,
    "offered": KINDS,
    "indicator": KINDS,
    "piles": SEATS * KINDS,
    "shown": (SEATS - 1) * KINDS,
    "seat": SEATS,
    "must_discard": 1,
    "stock_size": 1,
    "discards_made": 1,
}
ANALYSIS_SLICES = lay_out(
    **_TILES_WIDTHS,
    distance=1,
    distance_by_melds=1,
    distance_by_pairs=1,
    useful_count=1,
    take_distance=1,
    take_useful_count=1,
    useful=KINDS,
    discard_keeps=KINDS,
    discard_distance=KINDS,
    discard_useful_count=KINDS,
    discard_neighbours=KINDS,
    discard_useful=MAX_RACK_SIZE * KINDS,
    recency=SEATS * KINDS,
)
HISTORY_SLICES = lay_out(
    **_TILES_WIDTHS, order_tiles=MAX_DISCARDS, order_places=MAX_DISCARDS, order_taken=MAX_DISCARDS
)
TILES_WIDTH = sum(_TILES_WIDTHS.values())
ANALYSIS_WIDTH = ANALYSIS_SLICES["recency"].stop
HISTORY_WIDTH = HISTORY_SLICES["order_taken"].stop
_AT = starts(ANALYSIS_SLICES | HISTORY_SLICES)


@helper
def encode(lookup: Lookup, view: PackedView, out: Array) -> None:
    """Fill a row, whose width says which observation it is."""
    for index in range(len(out)):
        out[index] = 0
    write_tiles(out, _AT, view)
    for place in range(1, SEATS):
        taken = bag_at(view.taken, (view.seat + place) % SEATS)
        write_bag(out, _AT.shown + (place - 1) * KINDS, taken)
    out[_AT.seat + int(view.seat)] = 1
    out[_AT.must_discard] = view.holding_extra if view.legal else 0
    out[_AT.stock_size] = view.stock_size / STOCK_SIZE
    out[_AT.discards_made] = view.discards / MAX_DISCARDS
    if len(out) == ANALYSIS_WIDTH:
        _write_analysis(lookup, view, out)
    elif len(out) == HISTORY_WIDTH:
        write_discard_order(out, _AT, view)


@helper
def _write_analysis(lookup: Lookup, view: PackedView, out: Array) -> None:
    """Write the slices that `analysis` adds to `tiles`."""
    _write_recency(view, out)
    hand = bag_at(view.bags, HAND)
    unseen = bag_at(view.bags, UNSEEN)
    found = scratch(SURVEY)
    survey(lookup, hand, True, found)
    out[_AT.distance] = found.distance / MAX_DISTANCE
    out[_AT.distance_by_melds] = min(found.by_melds, MAX_DISTANCE) / MAX_DISTANCE
    out[_AT.distance_by_pairs] = found.by_pairs / MAX_DISTANCE
    out[_AT.useful_count] = count_among(unseen, found.useful) / TILES
    write_set(out, _AT.useful, found.useful)
    if not view.legal:
        return

    # Before a draw, the discards described are those that would follow taking the tile on offer.
    may_take = view.offered != NO_TILE
    if may_take:
        hand = add(hand, int(view.offered))
        survey(lookup, hand, True, found)
    if found.distance == 0:
        _add_waits_for_okey_finish(lookup, hand, found)
    most_useful = _write_discards(hand, unseen, found, out)
    if may_take:
        out[_AT.take_distance] = found.distance / MAX_DISTANCE
        out[_AT.take_useful_count] = most_useful / TILES


@inline
def _write_recency(view: PackedView, out: Array) -> None:
    """Write 1 for each seat's latest discard, then 1/2, 1/3...: old ones say least about a rack."""
    for seat in range(SEATS):
        recency = out[_AT.recency + place_of(view, seat) * KINDS :]
        later_discards = (view.discards - 1 - seat) // SEATS
        for turn in range(seat, view.discards, SEATS):
            recency[discard_at(view, turn) % TAKEN] = 1 / (1 + later_discards)
            later_discards -= 1


@inline
def _write_discards(hand: Bag, unseen: Bag, found: Survey, out: Array) -> int:
    """Describe each discard from 15 tiles. Return the most unseen useful tiles that one leaves."""
    most_useful = 0
    useful_row = _AT.discard_useful  # That slice has one row for each held kind, in order.
    held = hand[0]
    while held:
        kind, held = pop_lowest(held)
        if found.spare & (1 << kind):
            useful = count_among(unseen, found.useful_after[kind])
            most_useful = max(most_useful, useful)
            out[_AT.discard_keeps + kind] = 1
            out[_AT.discard_distance + kind] = found.distance / MAX_DISTANCE
            out[_AT.discard_useful_count + kind] = useful / TILES
            write_set(out, useful_row, found.useful_after[kind])
        else:
            out[_AT.discard_distance + kind] = (found.distance + 1) / MAX_DISTANCE
        score = MAX_SCORE if kind == OKEY else neighbour_score(hand, unseen, kind)
        # The score is a sum of products of two weights, so its root is on a weight's scale.
        out[_AT.discard_neighbours + kind] = sqrt(score / MAX_SCORE)
        useful_row += KINDS
    return most_useful


@helper
def _add_waits_for_okey_finish(lookup: Lookup, hand: Bag, found: Survey) -> None:
    """Count as useful to a finished hand the tiles that would free its okey for an okey finish."""
    if count(hand, OKEY) == 0:
        return
    _, has_okey_finish = best_finish(lookup, hand)
    if has_okey_finish:
        return
    discards = found.spare & ALL_FACES
    while discards:
        discard, discards = pop_lowest(discards)
        rest = remove(remove(hand, discard), OKEY)
        for kind in range(KINDS):
            if count(hand, kind) < 2 and is_finished(lookup, add(rest, kind)):
                found.useful_after[discard] |= 1 << kind
