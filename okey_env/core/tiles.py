"""Tiles as numbers, and collections of tiles as bits.

Kinds 0 to 51 are the faces, `13 * colour + number - 1`; kind 52 is a real okey. A false joker has
the kind of the okey's face, since that is all it is. So the 106 tiles are 53 kinds, twice each.

A *set* of kinds is an integer with one bit a kind. A *bag* is two sets: the kinds that it holds at
least once, and those that it holds twice.
"""

from okey_env.core.jit import Array, inline, lowest, popcount

COLOURS = 4
NUMBERS = 13
FACES = COLOURS * NUMBERS
OKEY = FACES
KINDS = FACES + 1
TILES = 2 * KINDS
NO_TILE = -1

ROW = (1 << NUMBERS) - 1  # The first colour's faces.
COLUMN = sum(1 << NUMBERS * colour for colour in range(COLOURS))  # The four ones.
ALL_FACES = (1 << FACES) - 1
ALL_KINDS = (1 << KINDS) - 1

Bag = tuple[int, int]


def okey_face(indicator: int) -> int:
    """The face printed on the wild tiles: the indicator's successor in its colour."""
    return indicator - indicator % NUMBERS + (indicator + 1) % NUMBERS


@inline
def add(bag: Bag, kind: int) -> Bag:
    return bag[0] | 1 << kind, bag[1] | bag[0] & 1 << kind


@inline
def remove(bag: Bag, kind: int) -> Bag:
    return subtract(bag, (1 << kind, 0))


@inline
def subtract(bag: Bag, part: Bag) -> Bag:
    return bag[0] & ~part[0] | bag[1] & ~part[1], bag[1] & ~part[0]


@inline
def count(bag: Bag, kind: int) -> int:
    return (bag[0] >> kind & 1) + (bag[1] >> kind & 1)


@inline
def count_among(bag: Bag, kinds: int) -> int:
    return popcount(bag[0] & kinds) + popcount(bag[1] & kinds)


@inline
def row(kinds: int, colour: int) -> int:
    """The numbers that a set has in one colour."""
    return kinds >> NUMBERS * colour & ROW


@inline
def pop(kinds: int) -> tuple[int, int]:
    """A set's lowest kind, and the set without it."""
    return lowest(kinds), kinds & kinds - 1


@inline
def bag_at(bags: Array, index: int) -> Bag:
    return int(bags[index, 0]), int(bags[index, 1])


@inline
def put_bag(bags: Array, index: int, bag: Bag) -> None:
    bags[index, 0], bags[index, 1] = bag
