"""Named operations on the sets and bags of `okey_env.engine.tiles`.

A set has one bit for each kind, so `1 << kind` is the set of one kind, `a | b` is a union, `a & b`
is an intersection, and `a & ~b` is a difference.
"""

from typing import Any

import numpy as np

from okey_env.engine.jit import inline, record
from okey_env.engine.tiles import ALL_FACES, OKEY, Bag, count

EMPTY_BAG = (0, 0)
BAG = record(("once", np.int64), ("twice", np.int64))  # A bag as a field of another record.


@inline
def contains(members: int, member: int) -> bool:
    return (members >> member) & 1 == 1


@inline
def without_lowest(members: int) -> int:
    return members & (members - 1)


@inline
def below(member: int) -> int:
    """Return the set of all that is lower than `member`."""
    return (1 << member) - 1


@inline
def between(low: int, high: int) -> int:
    """Return the set of all from `low` to `high`, both included."""
    return (2 << high) - (1 << low)


@inline
def preferring(members: int, preferred: int) -> int:
    """Return the preferred members of a set, or the whole set if it has none of them."""
    return (members & preferred) or members


@inline
def kinds_in(bag: Bag) -> int:
    """Return the set of kinds that a bag holds at least once."""
    return bag[0]


@inline
def twins_in(bag: Bag) -> int:
    """Return the set of kinds that a bag holds twice."""
    return bag[1]


@inline
def singles_in(bag: Bag) -> int:
    """Return the set of kinds that a bag holds exactly once."""
    return bag[0] & ~bag[1]


@inline
def faces_in(bag: Bag) -> int:
    """Return the set of kinds that a bag holds, without the okey."""
    return bag[0] & ALL_FACES


@inline
def okeys_in(bag: Bag) -> int:
    """Return how many okeys a bag holds."""
    return count(bag, OKEY)


@inline
def load_bag(field: Any) -> Bag:
    """Return the bag that a field of the type `BAG` holds."""
    return field.once, field.twice


@inline
def store_bag(field: Any, bag: Bag) -> None:
    field.once, field.twice = bag
