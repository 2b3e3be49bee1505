"""What the two games share: seats and sides, the first 55 actions, and what a win is worth."""

from okey_env.core.jit import Array, inline
from okey_env.core.tiles import ALL_KINDS, KINDS, Bag, add, bag_at, count, put_bag, remove, subtract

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
