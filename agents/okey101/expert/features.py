"""Describes the position that one way of playing a turn would leave.

Nothing here tells how the position was reached, so a line keeps its score while it is played.
*Left* tiles are those that no meld or add would take, and *held* ones could be placed but are not.
An *outlet* is an unseen tile that fits the table. Every number is scaled by a typical size.
"""

import numpy as np

from agents.okey101.expert.cover import highest_number, points_of
from agents.okey101.expert.lines import Stop
from agents.okey101.expert.prospects import NOTHING
from okey_env.core.features import lay_out, starts
from okey_env.core.jit import Array, helper, inline, popcount
from okey_env.core.okey101.board import (
    CLOSED,
    LEAST_PAIRS,
    MELDS,
    PAIRS,
    STOCK_SIZE,
    fitting_faces,
    minimum,
    opened_with,
)
from okey_env.core.okey101.melds import (
    SWAPS_ANY,
    SWAPS_NONE,
    completing,
    most_pairs,
    one_higher,
    one_lower,
    same_numbers,
    size_of,
)
from okey_env.core.okey101.view import PackedView
from okey_env.core.tiles import (
    ALL_FACES,
    COLOURS,
    COLUMN,
    NUMBERS,
    OKEY,
    Bag,
    bag_at,
    count,
    count_among,
    pop,
    remove,
)
from okey_env.core.turns import SEATS, TAKEN, UNSEEN, same_side

OTHERS = SEATS - 1
_SITUATION = {
    "stock": 1,
    "stock_reaches": SEATS,  # Whether each of the next four turns is sure to be played.
    "second_turn": 1,
    "partners": 1,
    "okeys_unseen": 1,
    "pairs_allowed": 1,
    "nobody_open": 1,
    "closed": OTHERS,
    "with_pairs": OTHERS,
    "rack_size": OTHERS,
    "nearly_out": OTHERS,
}
_POSITION = """
    draws finishes finishes_with_okey finishes_elden ends penalty is_closed has_pairs okeys
    tiles points left_tiles left_points left_highest held_tiles held_points
    held_fitting held_contested outlets outlet_points swappable
    left_partners left_bridges left_twins
    foreseen finish_chance take_chance okey_chance two_left_chance next_tiles next_points
    can_open value_short opening_chance near_chance gain_chance gain gain_spread
    can_open_pairs one_pair_short two_pairs_short pair_chance
    number breaks_meld twin_held beside apart same_number twin_unseen meld_ways bridges
    next_threw_face next_threw_number next_threw_near
"""
# What the table's rules are, and more of what the others did. A network that is only
# `NARROW_WIDTH` wide, as those of 0.2 are, reads none of these.
_TABLE = """
    rising own_minimum own_least_pairs unopened feeding_fine swaps_any swaps_none add_limit
    stock_share closed_opponents first_round previous_threw_high
"""
_BY_SEAT = ("threw_high", "last_threw", "holds_okey", "opening_size")
_OUTLOOK = """
    raises next_minimum raises_pairs closed_stake closed_risk surplus pairs_held
    wanted_low wanted_thrown wanted_near_thrown wanted_fitting wanted_in_stock
    feeding_risk next_passed_near next_threw_higher others_threw_near
"""
SLICES = lay_out(
    **_SITUATION,
    **dict.fromkeys(_POSITION.split(), 1),
    **dict.fromkeys(_TABLE.split() + _OUTLOOK.split(), 1),
    **dict.fromkeys(_BY_SEAT, OTHERS),
)
NARROW_WIDTH, WIDTH = SLICES["next_threw_near"].stop, SLICES[_BY_SEAT[-1]].stop
_AT = starts(SLICES)

_TILES, _POINTS, _COPIES = 5, 30, 8  # Loose tiles, their points, and useful unseen tiles.
TYPICAL_CHANCE = 0.25  # Of a useful draw.
_GAIN = 4  # In an opening's value, from one draw.
_USUAL_MINIMUM, _USUAL_UNOPENED = 101, 202
_LOW_FACES = COLUMN * 0b11111  # Numbers up to 5, which a closed seat throws first.


@helper
def describe_situation(view: PackedView, out: Array) -> None:
    for index in range(WIDTH):
        out[index] = 0
    out[_AT.stock] = view.stock_size / STOCK_SIZE
    for turn in range(SEATS):
        out[_AT.stock_reaches + turn] = view.stock_size > turn
    out[_AT.second_turn] = view.stock_size >= 2 * SEATS
    out[_AT.partners] = view.partners
    out[_AT.okeys_unseen] = count(bag_at(view.bags, UNSEEN), OKEY) / 2
    out[_AT.pairs_allowed] = opened_with(view, PAIRS) > 0
    out[_AT.nobody_open] = 1
    for place in range(OTHERS):
        seat = (view.seat + 1 + place) % SEATS
        out[_AT.closed + place] = view.opened[seat] == CLOSED
        out[_AT.with_pairs + place] = view.opened[seat] == PAIRS
        if view.opened[seat] != CLOSED:
            out[_AT.nobody_open] = 0
            out[_AT.rack_size + place] = view.rack_sizes[seat] / _TILES
            out[_AT.nearly_out + place] = 2 / view.rack_sizes[seat]
    _describe_table(view, out)


@inline
def _describe_table(view: PackedView, out: Array) -> None:
    out[_AT.rising], out[_AT.feeding_fine] = view.rising, view.feeding_fine
    out[_AT.own_minimum] = (minimum(view, view.seat, MELDS) - _USUAL_MINIMUM) / _POINTS
    out[_AT.own_least_pairs] = minimum(view, view.seat, PAIRS) - LEAST_PAIRS
    out[_AT.unopened] = view.unopened / _USUAL_UNOPENED - 1
    out[_AT.swaps_any], out[_AT.swaps_none] = view.swaps == SWAPS_ANY, view.swaps == SWAPS_NONE
    out[_AT.add_limit] = 1 / view.add_limit if view.add_limit else 0
    out[_AT.first_round] = view.discards < SEATS
    holders = view.stock_size  # Of a tile that fits the table, which an open seat would have added.
    for place in range(OTHERS):
        seat = (view.seat + 1 + place) % SEATS
        if view.opened[seat] == CLOSED:
            holders += view.rack_sizes[seat]
            out[_AT.closed_opponents] += not same_side(seat, view.seat, view.partners)
        elif view.opened[seat] == MELDS:
            out[_AT.opening_size + place] = (view.openings[seat] - view.opening) / _POINTS
        out[_AT.holds_okey + place] = count(bag_at(view.taken, seat), OKEY)
        for turn in range(seat, view.discards, SEATS):
            number = (view.history[turn] % TAKEN % NUMBERS + 1) / NUMBERS
            out[_AT.last_threw + place] = 2 * number
            out[_AT.threw_high + place] += number - 0.3
    out[_AT.stock_share] = view.stock_size / max(1, holders)
    out[_AT.previous_threw_high] = out[_AT.closed + OTHERS - 1] * out[_AT.last_threw + OTHERS - 1]


@inline
def _describe_stakes(view: PackedView, stop: Stop, out: Array) -> None:
    """What the rules make of a closed rack, and of this seat's opening for those still closed."""
    out[_AT.closed_stake] = out[_AT.unopened] * (stop.opened == CLOSED)
    out[_AT.closed_risk] = view.rising * out[_AT.closed_opponents] * (stop.opened == CLOSED)
    beaten = (stop.opening + 1) * view.rising
    for place in range(OTHERS):
        seat = (view.seat + 1 + place) % SEATS
        if view.opened[seat] == CLOSED and not same_side(seat, view.seat, view.partners):
            value = max(minimum(view, seat, MELDS), beaten * (stop.opened == MELDS))
            pairs = max(minimum(view, seat, PAIRS), beaten * (stop.opened == PAIRS))
            out[_AT.raises] += np.tanh((value - _USUAL_MINIMUM) / _POINTS / 2)
            out[_AT.raises_pairs] += min(2, pairs - LEAST_PAIRS) / 2
            if place == 0:
                out[_AT.next_minimum] = (value - _USUAL_MINIMUM) / _POINTS


@inline
def _thrown_by(view: PackedView, place: int) -> int:
    kinds = 0
    for turn in range((view.seat + place) % SEATS, view.discards, SEATS):
        kinds |= 1 << view.history[turn] % TAKEN
    return kinds


@inline
def _near(faces: int) -> int:
    faces &= ALL_FACES
    return one_higher(faces) | one_lower(faces) | same_numbers(faces)


@helper
def _describe_wanted(view: PackedView, wanted: int, out: Array) -> None:
    """How likely the tiles that would open or finish the hand are to be thrown, or in the stock."""
    unseen, fitting = bag_at(view.bags, UNSEEN), fitting_faces(view)
    thrown = _thrown_by(view, 1) | _thrown_by(view, 2) | _thrown_by(view, 3)
    out[_AT.wanted_low] = count_among(unseen, wanted & _LOW_FACES & ~fitting) / _TILES
    out[_AT.wanted_thrown] = count_among(unseen, wanted & thrown) / 2
    out[_AT.wanted_near_thrown] = count_among(unseen, wanted & _near(_thrown_by(view, 3))) / _TILES
    out[_AT.wanted_fitting] = count_among(unseen, wanted & fitting) / _TILES
    out[_AT.wanted_in_stock] = 2 * out[_AT.wanted_fitting] * out[_AT.stock_share]


@helper
def describe_position(view: PackedView, stop: Stop, discard: int, out: Array) -> None:
    unseen, before = bag_at(view.bags, UNSEEN), (stop.once, stop.twice)
    rack, left = remove(before, discard), remove((stop.left_once, stop.left_twice), discard)
    out[_AT.draws], out[_AT.ends] = discard == NOTHING and not stop.ends, stop.ends
    if rack[0] == 0:
        out[_AT.finishes], out[_AT.finishes_with_okey] = 1, discard == OKEY
        out[_AT.finishes_elden], out[_AT.has_pairs] = stop.elden, stop.opened == PAIRS
        return
    _describe_stakes(view, stop, out)
    out[_AT.penalty] = (stop.fitting | 1 << OKEY) >> discard & 1
    out[_AT.is_closed], out[_AT.has_pairs] = stop.opened == CLOSED, stop.opened == PAIRS
    out[_AT.okeys] = count(rack, OKEY)
    out[_AT.left_tiles], out[_AT.left_points] = size_of(left) / _TILES, points_of(left) / _POINTS
    out[_AT.left_highest] = highest_number(left[0]) / NUMBERS
    if stop.opened != CLOSED:
        out[_AT.tiles], out[_AT.points] = 2 / size_of(rack), points_of(rack) / _POINTS
        out[_AT.held_tiles] = (size_of(rack) - size_of(left)) / _TILES
        out[_AT.held_points] = (points_of(rack) - points_of(left)) / _POINTS
    out[_AT.outlets] = count_among(unseen, stop.fitting) / _COPIES
    out[_AT.outlet_points] = (
        points_of((unseen[0] & stop.fitting, unseen[1] & stop.fitting)) / 2 / _POINTS
    )
    out[_AT.held_fitting] = popcount(rack[0] & stop.fitting) / 2
    out[_AT.held_contested] = count_among(unseen, rack[0] & stop.fitting) / 2
    out[_AT.swappable] = count_among(unseen, stop.swaps)
    loose = left[0] & ALL_FACES
    out[_AT.left_partners] = count_among(unseen, completing(loose, 0)) / _COPIES
    out[_AT.left_bridges] = _bridges(stop, unseen, loose) / 2
    out[_AT.left_twins] = popcount(left[1]) / 2
    if discard < OKEY:
        out[_AT.breaks_meld] = not stop.left_once >> discard & 1
        out[_AT.twin_held] = count(rack, discard)
        _describe_discard(view, stop, discard, loose, out)


@inline
def _bridges(stop: Stop, unseen: Bag, faces: int) -> int:
    """The unseen tiles that, once added, would let one of these faces follow."""
    return count_among(unseen, one_higher(faces) & stop.low | one_lower(faces) & stop.high)


@inline
def _describe_discard(view: PackedView, stop: Stop, face: int, loose: int, out: Array) -> None:
    unseen, tile = bag_at(view.bags, UNSEEN), 1 << face
    above, below = one_higher(tile), one_lower(tile)
    beside, apart = above | below, one_higher(above) | one_lower(below)
    others = same_numbers(tile)
    out[_AT.number] = 2 * (face % NUMBERS + 1) / NUMBERS
    out[_AT.beside], out[_AT.apart] = popcount(loose & beside), popcount(loose & apart)
    out[_AT.same_number], out[_AT.twin_unseen] = popcount(loose & others), count(unseen, face)
    out[_AT.bridges] = _bridges(stop, unseen, tile) / 2

    ways = count_among(unseen, above) * count_among(unseen, below | one_higher(above))
    ways += count_among(unseen, below) * count_among(unseen, one_lower(below))
    for _ in range(COLOURS - 1):
        other, rest = pop(others)
        ways += count(unseen, other) * count_among(unseen, rest)
        others = rest
    out[_AT.meld_ways] = ways / _COPIES
    out[_AT.feeding_risk] = view.feeding_fine * out[_AT.closed] * out[_AT.number] * ways / _COPIES
    out[_AT.next_passed_near] = popcount(_thrown_by(view, 0) & (_near(tile) | tile))
    out[_AT.others_threw_near] = popcount((_thrown_by(view, 2) | _thrown_by(view, 3)) & _near(tile))

    for turn in range((view.seat + 1) % SEATS, view.discards, SEATS):
        thrown = int(view.history[turn]) % TAKEN
        out[_AT.next_threw_face] += thrown == face
        out[_AT.next_threw_number] += thrown != face and thrown % NUMBERS == face % NUMBERS
        out[_AT.next_threw_near] += (beside | apart) >> thrown & 1
        out[_AT.next_threw_higher] += (thrown % NUMBERS >= face % NUMBERS) / 2


@inline
def describe_finishing(view: PackedView, found: Array, discard: int, out: Array) -> None:
    sums = found[discard]
    if sums.draws:
        out[_AT.foreseen], typical = 1, sums.draws * TYPICAL_CHANCE
        out[_AT.finish_chance] = sums.finishes / typical
        out[_AT.take_chance] = 2 * sums.by_taking / typical
        out[_AT.okey_chance] = sums.with_okey / typical
        out[_AT.two_left_chance] = sums.two_left / typical
        _describe_wanted(view, sums.draws_that, out)
        # As changes, since the small differences between discards are what matters.
        out[_AT.next_tiles] = 2 * (sums.tiles / sums.draws - _TILES * out[_AT.left_tiles])
        out[_AT.next_points] = (sums.points / sums.draws - _POINTS * out[_AT.left_points]) / _GAIN


@inline
def describe_opening(view: PackedView, rack: Bag, found: Array, discard: int, out: Array) -> None:
    unseen, sums = bag_at(view.bags, UNSEEN), found[discard]
    draws, short = size_of(unseen), minimum(view, view.seat, MELDS) - sums.value
    typical = draws * TYPICAL_CHANCE
    out[_AT.can_open], out[_AT.value_short] = short <= 0, max(0, short) / _POINTS
    out[_AT.opening_chance], out[_AT.near_chance] = sums.opens / typical, sums.nears / typical
    out[_AT.gain_chance], out[_AT.gain] = sums.gains / typical, sums.gain / draws / _GAIN
    out[_AT.gain_spread] = sums.gain_squared / draws / _GAIN / _POINTS
    out[_AT.surplus] = max(0, -short) / _POINTS
    if short > 0:
        _describe_wanted(view, sums.draws_that, out)
    rack = remove(rack, discard)
    out[_AT.pairs_held] = most_pairs(rack) / LEAST_PAIRS
    short = minimum(view, view.seat, PAIRS) - most_pairs(rack)
    out[_AT.can_open_pairs] = short <= 0
    out[_AT.one_pair_short], out[_AT.two_pairs_short] = short == 1, short == 2
    if short <= 2:
        out[_AT.pair_chance] = count_among(unseen, rack[0] & ~rack[1] | 1 << OKEY) / typical
