"""Walks through the ways to take groups out of a hand. What is left is for runs to cover."""

from typing import NamedTuple, Protocol

import numpy as np

from okey_env.core.jit import Array, inline, lowest, popcount, record
from okey_env.core.solver.melds import SHORTEST
from okey_env.core.tiles import ALL_FACES, COLUMN, NUMBERS, Bag, pop, row, subtract

MOST_GROUPS = 44  # Sixteen tiles in four full columns, with eleven groups in each.
MOST_PENDING = 4 * MOST_GROUPS  # Fourteen slots hold four groups.


class Choice(NamedTuple):
    rest: Bag  # Tiles outside the groups.
    slots: int  # Slots left for runs.
    covered: int  # Tiles in the groups.
    thirds: int  # Faces that would fill a group of two.
    fourths: int  # Faces that would lengthen a group of three.


WALK = record(
    ("group_count", np.int64),
    ("pending", np.int64),
    ("groups", np.int64, MOST_GROUPS),
    ("stack", np.int64, (MOST_PENDING, 8)),
)


class Walk(Protocol):
    group_count: int
    pending: int  # Choices on the stack; the walk is over at 0.
    groups: Array
    stack: Array


@inline
def start(walk: Walk, hand: Bag, slots: int, thorough: bool) -> None:
    """List the groups that hold two or more tiles; a lone tile does as well in a run.

    A group that leaves out a third tile never covers more than one that takes it, so only a
    thorough walk, which must find every best choice, tries those.
    """
    once, twice = hand[0] & ALL_FACES, hand[1] & ALL_FACES
    red, yellow, blue, black = row(once, 0), row(once, 1), row(once, 2), row(once, 3)
    numbers = red & yellow | blue & black | (red | yellow) & (blue | black)
    found = 0
    while numbers:
        number, numbers = pop(numbers)
        column = once & COLUMN << number
        smallest = 2 if thorough or twice & column else min(popcount(column), SHORTEST)
        group = column
        while group:
            if popcount(group) >= smallest:
                walk.groups[found] = group
                found += 1
            group = group - 1 & column
    walk.group_count, walk.pending = found, 0
    _push(walk, Choice((once, twice), slots, 0, 0, 0), found)


@inline
def next_choice(walk: Walk) -> Choice:
    walk.pending -= 1
    top = walk.stack[walk.pending]
    choice = Choice((top[0], top[1]), top[2], top[3], top[4], top[5])
    if choice.slots < SHORTEST:
        return choice
    for index in range(top[6]):
        group = walk.groups[index]
        size = popcount(group)
        slots = choice.slots - max(size, SHORTEST)
        if choice.rest[0] & group == group and slots >= 0:
            missing = COLUMN << lowest(group) % NUMBERS & ~group
            thirds = choice.thirds | (missing if size == 2 else 0)
            fourths = choice.fourths | (missing if size == 3 else 0)
            rest = subtract(choice.rest, (group, 0))
            _push(walk, Choice(rest, slots, choice.covered + size, thirds, fourths), index + 1)
    return choice


@inline
def _push(walk: Walk, choice: Choice, groups_open: int) -> None:
    """Only the first `groups_open` groups may be added, so each choice comes in one order."""
    top = walk.stack[walk.pending]
    top[0], top[1] = choice.rest
    top[2], top[3], top[4], top[5] = choice.slots, choice.covered, choice.thirds, choice.fourths
    top[6] = groups_open
    walk.pending += 1
