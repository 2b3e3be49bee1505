"""Tiles as numbers, and collections of tiles as bits.

Kinds 0 to 51 are the faces, `13 * colour + number - 1`; kind 52 is a real okey. A false joker has
the kind of the okey's face, since that is all it is. So the 106 tiles are 53 kinds, twice each.

A *set* of kinds is an integer with one bit a kind. A *bag* is two sets: the kinds that it holds at
least once, and those that it holds twice.
"""

from okey_env.engine.jit import inline, lowest, popcount
from okey_env.util.arrays import Array

COLOURS = 4
NUMBERS = 13
FACES = COLOURS * NUMBERS
OKEY = FACES
KINDS = FACES + 1
TILES = 2 * KINDS
NO_TILE = -1

# Seen as a grid, the faces have a row for each colour and a column for each number.
ROW = (1 << NUMBERS) - 1  # The thirteen faces of the first colour.
COLUMN = sum(1 << (NUMBERS * colour) for colour in range(COLOURS))  # The four faces numbered 1.
ALL_FACES = (1 << FACES) - 1
ALL_KINDS = (1 << KINDS) - 1

Bag = tuple[int, int]


def okey_face(indicator: int) -> int:
    """Return the face printed on the wild tiles: the indicator's successor in its colour."""
    first_of_colour = indicator - indicator % NUMBERS
    return first_of_colour + (indicator + 1) % NUMBERS


@inline
def add(bag: Bag, kind: int) -> Bag:
    """Return the bag with one more tile of a kind."""
    once, twice = bag
    bit = 1 << kind
    return once | bit, twice | (once & bit)


@inline
def remove(bag: Bag, kind: int) -> Bag:
    """Return the bag with one tile of a kind fewer."""
    return subtract(bag, (1 << kind, 0))


@inline
def subtract(bag: Bag, part: Bag) -> Bag:
    """Return the bag without the tiles of another bag. No count goes below zero."""
    once, twice = bag
    gone_once, gone_twice = part
    return (once & ~gone_once) | (twice & ~gone_twice), twice & ~gone_once


@inline
def count(bag: Bag, kind: int) -> int:
    """Return how many copies of a kind the bag holds."""
    once, twice = bag
    return ((once >> kind) & 1) + ((twice >> kind) & 1)


@inline
def count_among(bag: Bag, kinds: int) -> int:
    """Return how many of the bag's tiles belong to a set of kinds."""
    once, twice = bag
    return popcount(once & kinds) + popcount(twice & kinds)


@inline
def row(kinds: int, colour: int) -> int:
    """Return the numbers that a set has in one colour, as 13 bits."""
    return (kinds >> (NUMBERS * colour)) & ROW


@inline
def pop_lowest(kinds: int) -> tuple[int, int]:
    """Return a set's lowest kind, and the set without it."""
    return lowest(kinds), kinds & (kinds - 1)


@inline
def bag_at(bags: Array, index: int) -> Bag:
    """Read one bag from an array of shape (bags, 2)."""
    return int(bags[index, 0]), int(bags[index, 1])


@inline
def put_bag(bags: Array, index: int, bag: Bag) -> None:
    """Write one bag into an array of shape (bags, 2)."""
    bags[index, 0], bags[index, 1] = bag
