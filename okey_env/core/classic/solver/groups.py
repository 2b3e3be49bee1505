"""Walks through the ways to take groups out of a hand. What is left is for runs to cover."""

from typing import NamedTuple, Protocol

import numpy as np

from okey_env.core.classic.solver.melds import SHORTEST
from okey_env.core.jit import Array, inline, popcount, record
from okey_env.core.tiles import ALL_FACES, COLUMN, Bag, pop, row, subtract

MOST_GROUPS = 45  # Sixteen tiles in four columns of eleven groups, and room to try one more.
MOST_PENDING = 4 * MOST_GROUPS  # Fourteen slots hold four groups.


class Choice(NamedTuple):
    rest: Bag  # Tiles outside the groups.
    slots: int  # Slots left for runs.
    covered: int  # Tiles in the groups.
    thirds: int  # Faces that would fill a group of two.
    fourths: int  # Faces that would lengthen a group of three.
    open: int  # Only so many of the listed groups may join, so that a choice comes in one order.


WALK = record(
    ("pending", np.int64),
    ("twos", np.int64),
    *((name, np.int64, MOST_GROUPS) for name in ("groups", "missing")),
    *((name, np.int64, MOST_PENDING) for name in ("once", "twice", *Choice._fields[1:])),
)


class Walk(Protocol):
    twos: int  # The groups of two come first in the list, and so join a choice last.
    groups: Array
    missing: Array  # [group]: the faces of its number that it lacks.
    pending: int  # Choices on the stack, which the arrays below make. The walk is over at 0.
    once: Array
    twice: Array
    slots: Array
    covered: Array
    thirds: Array
    fourths: Array
    open: Array


@inline
def start(walk: Walk, hand: Bag, slots: int, thorough: bool) -> None:
    """List the groups that hold two or more tiles; a lone tile does as well in a run.

    A group that leaves out a third tile never covers more than one that takes it, so only a
    thorough walk, which must find every best choice, tries those.
    """
    once, twice = hand[0] & ALL_FACES, hand[1] & ALL_FACES
    red, yellow, blue, black = row(once, 0), row(once, 1), row(once, 2), row(once, 3)
    two_or_more = red & yellow | blue & black | (red | yellow) & (blue | black)
    three_or_more = red & yellow & (blue | black) | blue & black & (red | yellow)
    doubled = row(twice, 0) | row(twice, 1) | row(twice, 2) | row(twice, 3)
    numbers = two_or_more if thorough else two_or_more & (doubled | ~three_or_more)
    walk.twos = _list_groups(walk, once, numbers, False, 0)
    found = _list_groups(walk, once, three_or_more, True, walk.twos)
    walk.pending = 0
    _push(walk, Choice((once, twice), slots, 0, 0, 0, found))


@inline
def _list_groups(walk: Walk, once: int, numbers: int, whole: bool, found: int) -> int:
    while numbers:
        number, numbers = pop(numbers)
        column = group = once & COLUMN << number
        while group:
            walk.groups[found], walk.missing[found] = group, COLUMN << number & ~group
            found += popcount(group) >= SHORTEST if whole else popcount(group) == 2
            group = group - 1 & column
    return found


@inline
def next_choice(walk: Walk) -> Choice:
    walk.pending -= 1
    top = walk.pending
    rest, slots, covered = (walk.once[top], walk.twice[top]), walk.slots[top], walk.covered[top]
    return Choice(rest, slots, covered, walk.thirds[top], walk.fourths[top], walk.open[top])


@inline
def extend(walk: Walk, choice: Choice, with_twos: bool) -> None:
    """Stack every choice that has one group more than this one."""
    for index in range(0 if with_twos else walk.twos, choice.open):
        group = walk.groups[index]
        size = popcount(group)
        slots = choice.slots - max(size, SHORTEST)
        if (choice.rest[0] & group == group) & (slots >= 0):
            thirds = choice.thirds | (walk.missing[index] if size == 2 else 0)
            fourths = choice.fourths | (walk.missing[index] if size == 3 else 0)
            rest = subtract(choice.rest, (group, 0))
            again = rest[0] & group == group
            _push(walk, Choice(rest, slots, choice.covered + size, thirds, fourths, index + again))


@inline
def _push(walk: Walk, choice: Choice) -> None:
    top = walk.pending
    walk.once[top], walk.twice[top] = choice.rest
    walk.slots[top], walk.covered[top] = choice.slots, choice.covered
    walk.thirds[top], walk.fourths[top], walk.open[top] = choice.thirds, choice.fourths, choice.open
    walk.pending += 1
