"""Estimates where each unseen tile is: on one of the three other racks, or in the stock.

This is a rule of thumb, and far cheaper than `agents.beliefs`. A seat seldom holds tiles that are
near its own discards. An open seat has also played what fitted, and has thrown its high tiles.
"""

from typing import Any

import numpy as np

from agents.okey101.expert.features import OTHERS
from agents.okey101.expert.situation import seat_at
from okey_env.engine.face_sets import near_faces, one_higher, one_lower, same_numbers
from okey_env.engine.jit import helper, inline, record
from okey_env.engine.tiles import ALL_FACES, KINDS, NUMBERS, OKEY, bag_at, count, pop_lowest
from okey_env.engine.turns import UNSEEN
from okey_env.okey101.kernels.bits import contains, kinds_in
from okey_env.okey101.kernels.board import CLOSED, discarded_by, fitting_faces
from okey_env.okey101.kernels.melds import size_of
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

# A *holder* is the place of another seat, or the stock.
STOCK = OTHERS
HOLDERS = OTHERS + 1
WHEREABOUTS = record(
    ("copies", np.float32, (KINDS, HOLDERS)),  # How many of a kind a holder is expected to have.
    ("unseen", np.int64),  # The set of kinds that have any. The other rows are not filled in.
)
Whereabouts = Any

# A tile's weight at a seat is multiplied by these, which are near to what hands among bots show.
_NEAR_OWN_DISCARD = 0.45
_PLAYABLE_WHEN_OPEN = 0.3
# At an open seat it also falls by so much for each number above the middle, and rises below it.
_FALL_PER_NUMBER = 0.04
_MIDDLE_NUMBER = 7

_FITTING_ROUNDS = 3


@helper
def locate_unseen(view: PackedView, where: Whereabouts) -> None:
    """Fill in the whereabouts, by iterative proportional fitting.

    That scales the weights in turn to the sizes of the holders, and to the copies of the kinds.
    """
    unseen = bag_at(view.bags, UNSEEN)
    where.unseen = kinds_in(unseen)
    for holder in range(HOLDERS):
        _set_weights(view, holder, where)
    for _ in range(_FITTING_ROUNDS):
        for holder in range(HOLDERS):
            _scale_holder(where, holder, _unseen_count(view, holder))
        kinds = where.unseen
        while kinds:
            kind, kinds = pop_lowest(kinds)
            _scale_kind(where.copies[kind], count(unseen, kind))


@inline
def _unseen_count(view: PackedView, holder: int) -> int:
    """Return how many tiles a holder has, besides any that it was seen to get."""
    if holder == STOCK:
        return int(view.stock_size)
    seat = seat_at(view, holder)
    return int(view.rack_sizes[seat]) - size_of(bag_at(view.taken, seat))


@inline
def _set_weights(view: PackedView, holder: int, where: Whereabouts) -> None:
    unwanted = 0
    is_open = False
    if holder != STOCK:
        thrown = discarded_by(view, seat_at(view, holder))
        unwanted = thrown | near_faces(thrown)
        is_open = view.opened[seat_at(view, holder)] != CLOSED
    playable = fitting_faces(view) | (1 << OKEY)
    kinds = where.unseen
    while kinds:
        kind, kinds = pop_lowest(kinds)
        weight = float(count(bag_at(view.bags, UNSEEN), kind))
        weight *= _NEAR_OWN_DISCARD if contains(unwanted, kind) else 1.0
        if is_open:
            weight *= _PLAYABLE_WHEN_OPEN if contains(playable, kind) else 1.0
            weight *= 1 - _FALL_PER_NUMBER * (kind % NUMBERS + 1 - _MIDDLE_NUMBER)
        where.copies[kind, holder] = weight


@inline
def _scale_holder(where: Whereabouts, holder: int, size: int) -> None:
    factor = size / expected_copies(where, holder, where.unseen) if size else 0.0
    kinds = where.unseen
    while kinds:
        kind, kinds = pop_lowest(kinds)
        where.copies[kind, holder] *= factor


@inline
def _scale_kind(by_holder: Array, copies: int) -> None:
    total = np.float32(0)
    for holder in range(HOLDERS):
        total += by_holder[holder]
    factor = np.float32(copies) / total
    for holder in range(HOLDERS):
        by_holder[holder] *= factor


@inline
def expected_copies(where: Whereabouts, holder: int, kinds: int) -> float:
    """Return how many tiles of these kinds a holder is expected to have."""
    total = np.float32(0)
    kinds &= where.unseen
    while kinds:
        kind, kinds = pop_lowest(kinds)
        total += where.copies[kind, holder]
    return float(total)


@inline
def expected_points(where: Whereabouts, holder: int, kinds: int) -> float:
    """Return the expected sum of the numbers on a holder's tiles of these kinds."""
    total = 0.0
    faces = kinds & where.unseen & ALL_FACES
    while faces:
        face, faces = pop_lowest(faces)
        total += where.copies[face, holder] * (face % NUMBERS + 1)
    return total


@inline
def expected_meld_ways(where: Whereabouts, holder: int, tile: int) -> float:
    """Return in how many ways two tiles of a holder would meld with the one face in `tile`."""
    higher = one_higher(tile)
    lower = one_lower(tile)
    ways = expected_copies(where, holder, higher) * expected_copies(
        where, holder, lower | one_higher(higher)
    )
    ways += expected_copies(where, holder, lower) * expected_copies(where, holder, one_lower(lower))
    other_colours = same_numbers(tile) & where.unseen
    while other_colours:
        face, other_colours = pop_lowest(other_colours)
        ways += where.copies[face, holder] * expected_copies(where, holder, other_colours)
    return ways
