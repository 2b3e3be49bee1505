"""Writes the features of one option: an afterstate, and the discard that is made from it.

Each function writes into a row that already holds the view's situation, and zeros for the rest.
`features` says what each feature means.
"""

from typing import NamedTuple

import numpy as np

from agents.okey101.expert.features import (
    AT,
    NEXT,
    OTHERS,
    PREVIOUS,
    TYPICAL_CHANCE,
    TYPICAL_COPIES,
    TYPICAL_GAIN,
    TYPICAL_POINTS,
    TYPICAL_TILES,
    USUAL_MINIMUM,
)
from agents.okey101.expert.prospects import NO_DISCARD, Prospect
from agents.okey101.expert.rehearsal import Afterstate, bridges_to
from agents.okey101.expert.situation import is_closed_opponent, seat_at
from okey_env.engine.face_sets import (
    completing_faces,
    near_faces,
    one_higher,
    one_lower,
    same_numbers,
)
from okey_env.engine.jit import helper, inline, popcount
from okey_env.engine.tiles import (
    COLUMN,
    NUMBERS,
    OKEY,
    Bag,
    bag_at,
    count,
    count_among,
    pop_lowest,
    remove,
)
from okey_env.engine.turns import SEATS, UNSEEN
from okey_env.okey101.kernels.bits import (
    contains,
    faces_in,
    kinds_in,
    load_bag,
    okeys_in,
    singles_in,
    twins_in,
)
from okey_env.okey101.kernels.board import (
    CLOSED,
    MELDS,
    MIN_OPENING_PAIRS,
    PAIRS,
    discarded_at,
    discarded_by,
    fitting_faces,
    minimum,
)
from okey_env.okey101.kernels.melds import (
    highest_number,
    most_pairs,
    points_of,
    size_of,
    within_two,
)
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

_ACROSS = 1  # The place of the seat that is neither the next nor the previous one.
# The faces from 1 to 5, which a closed seat throws first.
_LOW_FACES = sum(COLUMN << number for number in range(5))


class Piles(NamedTuple):
    """The set of kinds that each seat has discarded."""

    own: int
    next: int
    across: int
    previous: int


@inline
def piles_of(view: PackedView) -> Piles:
    return Piles(
        discarded_by(view, view.seat),
        discarded_by(view, seat_at(view, NEXT)),
        discarded_by(view, seat_at(view, _ACROSS)),
        discarded_by(view, seat_at(view, PREVIOUS)),
    )


@inline
def describe_finish(afterstate: Afterstate, discard: int, out: Array) -> None:
    """Write an option that discards the last tile. It has no other features of its own."""
    out[AT.finishes] = 1
    out[AT.finishes_with_okey] = discard == OKEY
    out[AT.finishes_elden] = afterstate.elden
    out[AT.has_pairs] = afterstate.opened == PAIRS


@inline
def describe_afterstate(view: PackedView, afterstate: Afterstate, out: Array) -> None:
    """Write the features of an afterstate that are the same for every discard."""
    unseen = bag_at(view.bags, UNSEEN)
    unseen_fitting = kinds_in(unseen) & afterstate.fitting, twins_in(unseen) & afterstate.fitting
    out[AT.ends_hand] = afterstate.ends_hand
    out[AT.is_closed] = afterstate.opened == CLOSED
    out[AT.has_pairs] = afterstate.opened == PAIRS
    out[AT.unseen_fitting] = size_of(unseen_fitting) / TYPICAL_COPIES
    out[AT.unseen_fitting_points] = points_of(unseen_fitting) / 2 / TYPICAL_POINTS
    out[AT.swappable] = count_among(unseen, afterstate.swap)
    _describe_stakes(view, afterstate, out)


@inline
def describe_discard(
    view: PackedView, piles: Piles, afterstate: Afterstate, discard: int, out: Array
) -> None:
    """Write the features of a discard from an afterstate, and of the rack that it leaves."""
    unseen = bag_at(view.bags, UNSEEN)
    rack = remove(load_bag(afterstate.rack), discard)
    left = remove(load_bag(afterstate.left), discard)
    out[AT.draws] = discard == NO_DISCARD and not afterstate.ends_hand
    out[AT.penalty] = discard == OKEY or contains(afterstate.fitting, discard)
    _describe_rack(afterstate, rack, left, unseen, out)
    if discard < OKEY:
        out[AT.breaks_meld] = not contains(kinds_in(load_bag(afterstate.left)), discard)
        out[AT.twin_held] = count(rack, discard)
        _describe_face(afterstate, discard, faces_in(left), unseen, out)
        _compare_with_earlier_discards(view, piles, discard, out)


@inline
def _describe_stakes(view: PackedView, afterstate: Afterstate, out: Array) -> None:
    """Write what staying closed risks, and what the opponents that are closed have to beat."""
    if afterstate.opened == CLOSED:
        out[AT.closed_stake] = out[AT.unopened]
        out[AT.closed_risk] = view.rising * out[AT.closed_opponents]
    for place in range(OTHERS):
        seat = seat_at(view, place)
        if is_closed_opponent(view, seat):
            extra_points = _minimum_after(view, afterstate, seat, MELDS) - USUAL_MINIMUM
            extra_pairs = _minimum_after(view, afterstate, seat, PAIRS) - MIN_OPENING_PAIRS
            out[AT.raises] += np.tanh(extra_points / TYPICAL_POINTS / 2)
            out[AT.raises_pairs] += min(2, extra_pairs) / 2
            if place == NEXT:
                out[AT.next_minimum] = extra_points / TYPICAL_POINTS


@inline
def _minimum_after(view: PackedView, afterstate: Afterstate, opponent: int, form: int) -> int:
    """Return what an opponent's opening in a form must reach, once the mover has played."""
    required = minimum(view, opponent, form)
    if view.rising and afterstate.opened == form:
        return max(required, int(afterstate.opening) + 1)
    return required


@inline
def _describe_rack(afterstate: Afterstate, rack: Bag, left: Bag, unseen: Bag, out: Array) -> None:
    held_fitting = kinds_in(rack) & afterstate.fitting
    out[AT.okeys] = okeys_in(rack)
    out[AT.left_tiles] = size_of(left) / TYPICAL_TILES
    out[AT.left_points] = points_of(left) / TYPICAL_POINTS
    out[AT.left_highest] = highest_number(kinds_in(left)) / NUMBERS
    out[AT.left_twins] = popcount(twins_in(left)) / 2
    out[AT.left_partners] = count_among(unseen, completing_faces(faces_in(left))) / TYPICAL_COPIES
    out[AT.left_bridges] = count_among(unseen, bridges_to(faces_in(left), afterstate)) / 2
    out[AT.held_fitting] = popcount(held_fitting) / 2
    out[AT.held_contested] = count_among(unseen, held_fitting) / 2
    if afterstate.opened != CLOSED:
        out[AT.tiles] = 2 / size_of(rack)
        out[AT.points] = points_of(rack) / TYPICAL_POINTS
        out[AT.held_tiles] = (size_of(rack) - size_of(left)) / TYPICAL_TILES
        out[AT.held_points] = (points_of(rack) - points_of(left)) / TYPICAL_POINTS


# The discard


@inline
def _describe_face(afterstate: Afterstate, face: int, left: int, unseen: Bag, out: Array) -> None:
    """Write what the discard could have become, with the faces in `left` or with unseen tiles."""
    tile = 1 << face
    beside = one_higher(tile) | one_lower(tile)
    meld_ways = _count_meld_ways(tile, unseen)
    out[AT.number] = 2 * (face % NUMBERS + 1) / NUMBERS
    out[AT.beside] = popcount(left & beside)
    out[AT.apart] = popcount(left & within_two(tile) & ~beside)
    out[AT.same_number] = popcount(left & same_numbers(tile))
    out[AT.twin_unseen] = count(unseen, face)
    out[AT.bridges] = count_among(unseen, bridges_to(tile, afterstate)) / 2
    out[AT.meld_ways] = meld_ways / TYPICAL_COPIES
    if out[AT.feeding_fine] and out[AT.closed + NEXT]:
        out[AT.feeding_risk] = out[AT.number] * meld_ways / TYPICAL_COPIES


@inline
def _count_meld_ways(tile: int, unseen: Bag) -> int:
    """Return in how many ways two unseen tiles make a meld of three with the one face in `tile`."""
    higher = one_higher(tile)
    lower = one_lower(tile)
    ways = count_among(unseen, higher) * count_among(unseen, lower | one_higher(higher))
    ways += count_among(unseen, lower) * count_among(unseen, one_lower(lower))
    other_colours = same_numbers(tile)
    while other_colours:
        face, other_colours = pop_lowest(other_colours)
        ways += count(unseen, face) * count_among(unseen, other_colours)
    return ways


@inline
def _compare_with_earlier_discards(view: PackedView, piles: Piles, face: int, out: Array) -> None:
    """Write what the piles say about who may want the discard."""
    tile = 1 << face
    near = near_faces(tile)
    out[AT.next_passed_near] = popcount(piles.own & (near | tile))
    out[AT.others_threw_near] = popcount((piles.across | piles.previous) & near)

    for turn in range(seat_at(view, NEXT), view.discards, SEATS):
        thrown = discarded_at(view, turn)
        out[AT.next_threw_face] += thrown == face
        out[AT.next_threw_number] += thrown != face and thrown % NUMBERS == face % NUMBERS
        out[AT.next_threw_near] += contains(within_two(tile), thrown)
        out[AT.next_threw_higher] += (thrown % NUMBERS >= face % NUMBERS) / 2


# The next draw


@inline
def describe_finishing_prospect(
    view: PackedView, piles: Piles, prospect: Prospect, out: Array
) -> None:
    """Write a `FINISHING_PROSPECT`, if it was worked out. The discard must be written first."""
    if not prospect.draws:
        return
    typical_count = prospect.draws * TYPICAL_CHANCE
    out[AT.foreseen] = 1
    out[AT.finish_chance] = prospect.finishes / typical_count
    out[AT.take_chance] = 2 * prospect.by_taking / typical_count
    out[AT.okey_chance] = prospect.with_okey / typical_count
    out[AT.two_left_chance] = prospect.two_left / typical_count
    _describe_wanted(view, piles, prospect.wanted, out)
    # These two are given as changes, since the small differences between discards are what matters.
    tiles_now = TYPICAL_TILES * out[AT.left_tiles]
    points_now = TYPICAL_POINTS * out[AT.left_points]
    out[AT.next_tiles] = 2 * (prospect.tiles / prospect.draws - tiles_now)
    out[AT.next_points] = (prospect.points / prospect.draws - points_now) / TYPICAL_GAIN


@inline
def describe_opening_prospect(
    view: PackedView, piles: Piles, rack: Bag, prospect: Prospect, out: Array
) -> None:
    """Write the `OPENING_PROSPECT` and the pairs of a closed rack that has made its discard."""
    unseen = bag_at(view.bags, UNSEEN)
    draws = size_of(unseen)
    typical_count = draws * TYPICAL_CHANCE
    points_short = minimum(view, view.seat, MELDS) - prospect.value
    out[AT.can_open] = points_short <= 0
    out[AT.value_short] = max(0, points_short) / TYPICAL_POINTS
    out[AT.surplus] = max(0, -points_short) / TYPICAL_POINTS
    out[AT.opening_chance] = prospect.opens / typical_count
    out[AT.near_chance] = prospect.nears / typical_count
    out[AT.gain_chance] = prospect.gains / typical_count
    out[AT.gain] = prospect.gain / draws / TYPICAL_GAIN
    out[AT.gain_spread] = prospect.gain_squared / draws / TYPICAL_GAIN / TYPICAL_POINTS
    if points_short > 0:
        _describe_wanted(view, piles, prospect.wanted, out)

    pairs = most_pairs(rack)
    pairs_short = minimum(view, view.seat, PAIRS) - pairs
    out[AT.pairs_held] = pairs / MIN_OPENING_PAIRS
    out[AT.can_open_pairs] = pairs_short <= 0
    out[AT.one_pair_short] = pairs_short == 1
    out[AT.two_pairs_short] = pairs_short == 2
    if pairs_short <= 2:
        out[AT.pair_chance] = count_among(unseen, singles_in(rack) | (1 << OKEY)) / typical_count


@helper
def _describe_wanted(view: PackedView, piles: Piles, wanted: int, out: Array) -> None:
    """Write how likely the kinds that would open or finish are to be thrown, or to be drawn."""
    unseen = bag_at(view.bags, UNSEEN)
    fitting = fitting_faces(view)
    by_others = piles.next | piles.across | piles.previous
    out[AT.wanted_low] = count_among(unseen, wanted & _LOW_FACES & ~fitting) / TYPICAL_TILES
    out[AT.wanted_thrown] = count_among(unseen, wanted & by_others) / 2
    near_thrown = near_faces(piles.previous)
    out[AT.wanted_near_thrown] = count_among(unseen, wanted & near_thrown) / TYPICAL_TILES
    out[AT.wanted_fitting] = count_among(unseen, wanted & fitting) / TYPICAL_TILES
    out[AT.wanted_in_stock] = 2 * out[AT.wanted_fitting] * out[AT.stock_share]
