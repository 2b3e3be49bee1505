"""Writes the features that all options of one view share. `features` says what each one means."""

from agents.okey101.expert.features import (
    AT,
    OTHERS,
    PREVIOUS,
    TYPICAL_POINTS,
    TYPICAL_TILES,
    USUAL_MINIMUM,
    USUAL_UNOPENED,
)
from agents.okey101.expert.habits import describe_habits
from okey_env.engine.jit import helper, inline
from okey_env.engine.tiles import NUMBERS, bag_at
from okey_env.engine.turns import SEATS, UNSEEN, same_side
from okey_env.okey101.kernels.bits import okeys_in
from okey_env.okey101.kernels.board import (
    CLOSED,
    MELDS,
    MIN_OPENING_PAIRS,
    PAIRS,
    STOCK_SIZE,
    clear_array,
    discarded_at,
    minimum,
    opened_with,
)
from okey_env.okey101.kernels.melds import MAX_OKEYS, SWAPS_ANY, SWAPS_NONE
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

_USUAL_DISCARD = 0.3  # The usual number of a discard, as a share of 13.


@inline
def seat_at(view: PackedView, place: int) -> int:
    """Return the seat at a place among the other seats, where the next seat is at place 0."""
    return (view.seat + 1 + place) % SEATS


@inline
def is_closed_opponent(view: PackedView, seat: int) -> bool:
    return view.opened[seat] == CLOSED and not same_side(seat, view.seat, view.partners)


@helper
def describe_situation(view: PackedView, out: Array) -> None:
    """Fill a row with the shared features, and with zeros for all others."""
    clear_array(out)
    _describe_rules(view, out)
    _describe_stock(view, out)
    out[AT.okeys_unseen] = okeys_in(bag_at(view.bags, UNSEEN)) / MAX_OKEYS
    out[AT.pairs_allowed] = opened_with(view, PAIRS) > 0
    out[AT.first_round] = view.discards < SEATS
    out[AT.nobody_open] = 1
    for place in range(OTHERS):
        _describe_seat(view, place, out)
        describe_habits(view, seat_at(view, place), place, out)
    out[AT.previous_threw_high] = out[AT.closed + PREVIOUS] * out[AT.last_threw + PREVIOUS]


@inline
def _describe_rules(view: PackedView, out: Array) -> None:
    """Write the variant's options. Each is 0 under the usual rules."""
    out[AT.partners] = view.partners
    out[AT.rising] = view.rising
    out[AT.own_minimum] = (minimum(view, view.seat, MELDS) - USUAL_MINIMUM) / TYPICAL_POINTS
    out[AT.own_least_pairs] = minimum(view, view.seat, PAIRS) - MIN_OPENING_PAIRS
    out[AT.unopened] = view.unopened / USUAL_UNOPENED - 1
    out[AT.feeding_fine] = view.feeding_fine
    out[AT.swaps_any] = view.swaps == SWAPS_ANY
    out[AT.swaps_none] = view.swaps == SWAPS_NONE
    out[AT.add_limit] = 1 / view.add_limit if view.add_limit else 0


@inline
def _describe_stock(view: PackedView, out: Array) -> None:
    out[AT.stock] = view.stock_size / STOCK_SIZE
    for turn in range(SEATS):
        out[AT.stock_reaches + turn] = view.stock_size > turn
    out[AT.second_turn] = view.stock_size >= 2 * SEATS

    # An open seat would have added a tile that fits, so such a tile is not on an open rack.
    hiding_places = view.stock_size
    for place in range(OTHERS):
        seat = seat_at(view, place)
        if view.opened[seat] == CLOSED:
            hiding_places += view.rack_sizes[seat]
    out[AT.stock_share] = view.stock_size / max(1, hiding_places)


@inline
def _describe_seat(view: PackedView, place: int, out: Array) -> None:
    """Write what is known of the other seat at a place."""
    seat = seat_at(view, place)
    form = view.opened[seat]
    out[AT.closed + place] = form == CLOSED
    out[AT.with_pairs + place] = form == PAIRS
    out[AT.holds_okey + place] = okeys_in(bag_at(view.taken, seat))
    if is_closed_opponent(view, seat):
        out[AT.closed_opponents] += 1
    if form != CLOSED:
        out[AT.nobody_open] = 0
        out[AT.rack_size + place] = view.rack_sizes[seat] / TYPICAL_TILES
        out[AT.nearly_out + place] = 2 / view.rack_sizes[seat]
    if form == MELDS:
        out[AT.opening_size + place] = (view.openings[seat] - view.opening) / TYPICAL_POINTS

    for turn in range(seat, view.discards, SEATS):
        height = (discarded_at(view, turn) % NUMBERS + 1) / NUMBERS
        out[AT.last_threw + place] = 2 * height
        out[AT.threw_high + place] += height - _USUAL_DISCARD
