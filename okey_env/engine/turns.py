"""What the two games share: seats and sides, the first 55 actions, and what a win is worth."""

from typing import Any

from okey_env.engine.jit import inline
from okey_env.engine.tiles import (
    ALL_KINDS,
    KINDS,
    TILES,
    Bag,
    add,
    bag_at,
    count,
    put_bag,
    remove,
    subtract,
)
from okey_env.util.arrays import Array

SEATS = 4
NOBODY = -1
DRAW, TAKE = KINDS, KINDS + 1  # A lower action discards the kind with its number.
TAKEN = 64  # Added to a discard's kind in the history once the next seat takes it.
HAND, UNSEEN = 0, 1  # The indices of a view's two bags.


def are_allies(seat: int, other: int, partners: int) -> bool:
    """Return whether two seats are the same, or are partners. NOBODY is on no side."""
    sides = 2 if partners else SEATS  # Partners sit opposite each other.
    return other != NOBODY and (seat - other) % sides == 0


# Kernels call this compiled form. Python calls `are_allies`, which needs no compiling.
same_side = inline(are_allies)


@inline
def loss(partners: int) -> float:
    """Return what a loser gets when a winner gets 1, so that the four add up to 0."""
    return -1.0 if partners else -1 / (SEATS - 1)


@inline
def win_payoff(seat: int, winner: int, partners: int) -> float:
    """Return a seat's reward under "win": 1 for the winning side, and 0 if nobody won."""
    if winner == NOBODY:
        return 0.0
    return 1.0 if same_side(seat, winner, partners) else loss(partners)


@inline
def rack_start(seat: int, hand_size: int) -> int:
    """Return where a seat's tiles start in the deal. They end where the next seat's start."""
    # The indicator comes first, and the opener has one tile more than the others.
    return 1 if seat == 0 else 2 + hand_size * seat


@inline
def hand_out(state: Any, hand_size: int) -> None:
    """Fill the racks from `state.deal`. Only the indicator is public so far."""
    for seat in range(SEATS):
        rack = (0, 0)
        for index in range(rack_start(seat, hand_size), rack_start(seat + 1, hand_size)):
            rack = add(rack, int(state.deal[index]))
        put_bag(state.racks, seat, rack)
        put_bag(state.taken, seat, (0, 0))
    put_bag(state.public, 0, (1 << int(state.deal[0]), 0))


@inline
def stock_of(state: Any) -> Bag:
    """Return the tiles that have not been drawn."""
    stock = (0, 0)
    for index in range(TILES - state.stock_size, TILES):
        stock = add(stock, int(state.deal[index]))
    return stock


@inline
def note_take(taken: Array, seat: int, kind: int) -> None:
    """Record that everyone saw a seat put this tile on its rack."""
    put_bag(taken, seat, add(bag_at(taken, seat), kind))


@inline
def note_parting(taken: Array, seat: int, kind: int) -> bool:
    """Record that a tile leaves a rack. Return whether the others knew that the seat held it."""
    known = count(bag_at(taken, seat), kind) > 0
    if known:
        put_bag(taken, seat, remove(bag_at(taken, seat), kind))
    return known


@inline
def fill_bags(public: Array, hand: Bag, taken: Bag, bags: Array) -> None:
    """Fill a view's two bags.

    `public` holds the tiles whose place everyone knows. Those include `taken`, the part of the
    seat's `hand` that it was seen to take.
    """
    hidden = subtract((ALL_KINDS, ALL_KINDS), bag_at(public, 0))
    put_bag(bags, HAND, hand)
    put_bag(bags, UNSEEN, subtract(hidden, subtract(hand, taken)))
