"""Writes the features of an option that rest on the `whereabouts` of the unseen tiles.

Late in a hand few tiles are unseen, and it matters much whether a useful one lies in the stock or
on a rack. `features` says what each feature means.
"""

from agents.okey101.expert.features import (
    AT,
    NEXT,
    OTHERS,
    PREVIOUS,
    STOCK_LEVELS,
    TYPICAL_CHANCE,
    TYPICAL_NUMBER,
)
from agents.okey101.expert.prospects import Prospect
from agents.okey101.expert.rehearsal import Afterstate, bridges_to
from agents.okey101.expert.situation import seat_at
from agents.okey101.expert.whereabouts import (
    STOCK,
    Whereabouts,
    expected_copies,
    expected_meld_ways,
    expected_points,
)
from okey_env.engine.face_sets import (
    completing_faces,
    near_faces,
    one_higher,
    one_lower,
    same_numbers,
)
from okey_env.engine.jit import helper, inline, popcount
from okey_env.engine.tiles import ALL_FACES, OKEY, Bag, bag_at, count_among, remove
from okey_env.engine.turns import UNSEEN
from okey_env.okey101.kernels.bits import faces_in, load_bag, singles_in
from okey_env.okey101.kernels.board import CLOSED, STOCK_SIZE, fitting_faces
from okey_env.okey101.kernels.melds import within_two
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array


@inline
def _draw_chance(view: PackedView, where: Whereabouts, kinds: int) -> float:
    """Return the chance that a draw is one of these kinds, in typical chances."""
    stock_size: int = max(1, view.stock_size)
    return expected_copies(where, STOCK, kinds) / stock_size / TYPICAL_CHANCE


@inline
def _draw_points(view: PackedView, where: Whereabouts, kinds: int) -> float:
    """Return the mean number of a draw, where a tile of any other kind counts as 0."""
    stock_size: int = max(1, view.stock_size)
    return expected_points(where, STOCK, kinds) / stock_size


@inline
def _rack_share(view: PackedView, where: Whereabouts, place: int, kinds: int) -> float:
    """Return the share of another seat's rack that is of these kinds, in typical chances."""
    rack_size: int = view.rack_sizes[seat_at(view, place)]
    return expected_copies(where, place, kinds) / rack_size / TYPICAL_CHANCE


@helper
def describe_board_chances(
    view: PackedView, where: Whereabouts, afterstate: Afterstate, out: Array
) -> None:
    """Write who is likely to get the tiles that fit the board of an afterstate."""
    fitting = afterstate.fitting
    newly_fitting = fitting & ~fitting_faces(view)
    following = (one_lower(afterstate.low) | one_higher(afterstate.high)) & ~fitting
    for place in range(OTHERS):
        out[AT.holds_fitting + place] = expected_copies(where, place, fitting) / 2
        out[AT.fitting_share + place] = _rack_share(view, where, place, fitting)
        out[AT.newly_fitting_share + place] = _rack_share(view, where, place, newly_fitting)
        out[AT.following_share + place] = _rack_share(view, where, place, following)
    out[AT.draws_fitting] = _draw_chance(view, where, fitting)
    out[AT.draws_okey] = 2 * _draw_chance(view, where, afterstate.swap | (1 << OKEY))
    out[AT.draws_dead_points] = _draw_points(view, where, ALL_FACES & ~fitting) / TYPICAL_NUMBER


@helper
def describe_discard_chances(
    view: PackedView, where: Whereabouts, afterstate: Afterstate, discard: int, out: Array
) -> None:
    """Write the chances of a discard and of the rack that it leaves, after `describe_discard`."""
    for level in range(STOCK_LEVELS):
        out[AT.stock_after + level] = view.stock_size - out[AT.draws] > level
    rack = remove(load_bag(afterstate.rack), discard)
    left = faces_in(remove(load_bag(afterstate.left), discard))
    _describe_rack_chances(view, where, rack, out)
    _describe_left_chances(view, where, afterstate, left, out)
    if discard < OKEY:
        tile = 1 << discard
        ways = expected_meld_ways(where, NEXT, tile)
        if out[AT.closed + NEXT]:
            out[AT.closed_next_melds] = ways
            out[AT.closed_next_gains] = ways * out[AT.number]
        else:
            out[AT.open_next_melds] = ways / TYPICAL_CHANCE
        out[AT.next_has_twin] = 2 * expected_copies(where, NEXT, tile)
        out[AT.next_has_bridge] = 2 * expected_copies(where, NEXT, bridges_to(tile, afterstate))
        out[AT.near_on_rack] = popcount(faces_in(rack) & near_faces(tile)) / 2


@inline
def _describe_rack_chances(view: PackedView, where: Whereabouts, rack: Bag, out: Array) -> None:
    melding = completing_faces(faces_in(rack))
    out[AT.draws_melding] = _draw_chance(view, where, melding) / 2
    out[AT.draws_melding_points] = 2 * _draw_points(view, where, melding) / TYPICAL_NUMBER
    out[AT.draws_twin] = _draw_chance(view, where, singles_in(rack)) / 2


@inline
def _describe_left_chances(
    view: PackedView, where: Whereabouts, afterstate: Afterstate, left: int, out: Array
) -> None:
    """Write how likely the faces in `left` are to find a place."""
    neighbours = within_two(left) | same_numbers(left)
    bridges = bridges_to(left, afterstate)
    out[AT.left_lone] = popcount(left & ~neighbours) / 2
    out[AT.left_neighbours] = count_among(bag_at(view.bags, UNSEEN), neighbours) / STOCK_SIZE
    out[AT.draws_partner] = _draw_chance(view, where, completing_faces(left))
    out[AT.draws_bridge] = 2 * _draw_chance(view, where, bridges)
    for place in range(OTHERS):
        if view.opened[seat_at(view, place)] == CLOSED:
            out[AT.closed_hold_bridges] += expected_copies(where, place, bridges)
        else:
            out[AT.open_hold_bridges] += 2 * expected_copies(where, place, bridges)


@helper
def describe_prospect_chances(
    view: PackedView, where: Whereabouts, afterstate: Afterstate, prospect: Prospect, out: Array
) -> None:
    """Write how likely the tiles of a prospect, of either kind, are to be drawn or offered."""
    throwable = prospect.wanted & ALL_FACES & ~afterstate.fitting
    previous_size = view.rack_sizes[seat_at(view, PREVIOUS)]
    out[AT.draws_wanted] = _draw_chance(view, where, prospect.wanted)
    out[AT.draws_nearing] = _draw_chance(view, where, prospect.nearing)
    out[AT.previous_wanted_share] = _rack_share(view, where, PREVIOUS, throwable)
    out[AT.previous_wanted_points] = expected_points(where, PREVIOUS, throwable) / previous_size
