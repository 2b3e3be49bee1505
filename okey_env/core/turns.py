"""What the two games share: seats and sides, the first 55 actions, and what a win is worth."""

from typing import Any

from okey_env.core.jit import Array, inline
from okey_env.core.tiles import (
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

SEATS = 4
NOBODY = -1
DRAW, TAKE = KINDS, KINDS + 1  # Lower actions discard that kind.
TAKEN = 64  # Added to a discard's kind in the history once the next seat takes it.
HAND, UNSEEN = 0, 1  # A view's two bags.


def are_allies(seat: int, other: int, partners: int) -> bool:
    """Partners sit opposite each other. NOBODY is on no side."""
    return other != NOBODY and (seat - other) % (2 if partners else SEATS) == 0


same_side = inline(are_allies)  # Its compiled form, which a call from Python would compile anew.


@inline
def loss(partners: int) -> float:
    """What a loser gets when a winner gets 1, so that the four add up to 0."""
    return -1.0 if partners else -1 / (SEATS - 1)


@inline
def win_payoff(seat: int, winner: int, partners: int) -> float:
    if winner == NOBODY:
        return 0.0
    return 1.0 if same_side(seat, winner, partners) else loss(partners)


@inline
def rack_start(seat: int, hand_size: int) -> int:
    """Where a seat's tiles start in the deal. They end where the next seat's start."""
    return 2 + hand_size * seat - (seat == 0)


@inline
def hand_out(table: Any, hand_size: int) -> None:
    """Fill the racks from `table.deal`. Only the indicator is public so far."""
    for seat in range(SEATS):
        rack = (0, 0)
        for index in range(rack_start(seat, hand_size), rack_start(seat + 1, hand_size)):
            rack = add(rack, int(table.deal[index]))
        put_bag(table.racks, seat, rack)
        put_bag(table.taken, seat, (0, 0))
    put_bag(table.public, 0, (1 << int(table.deal[0]), 0))


@inline
def stock_of(table: Any) -> Bag:
    stock = (0, 0)
    for index in range(TILES - table.stock_size, TILES):
        stock = add(stock, int(table.deal[index]))
    return stock


@inline
def note_take(taken: Array, seat: int, kind: int) -> None:
    put_bag(taken, seat, add(bag_at(taken, seat), kind))


@inline
def note_parting(taken: Array, seat: int, kind: int) -> bool:
    """A tile leaves a rack. Says if it counts as one that the seat was seen to take."""
    known = count(bag_at(taken, seat), kind) > 0
    if known:
        put_bag(taken, seat, remove(bag_at(taken, seat), kind))
    return known


@inline
def fill_bags(public: Array, hand: Bag, taken: Bag, bags: Array) -> None:
    """Fill a view's bags, from the tiles whose place all know and the seat's own."""
    hidden = subtract((ALL_KINDS, ALL_KINDS), bag_at(public, 0))
    put_bag(bags, HAND, hand)
    put_bag(bags, UNSEEN, subtract(hidden, subtract(hand, taken)))
