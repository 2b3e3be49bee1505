"""A depth-first walk through the ways to take groups out of a hand. Runs get the tiles left.

A group here is a set of faces with one number. It is *whole* with three or four tiles. With two it
is *partial*, and still takes three slots. A lone tile is no group: it does as well in a run.

A caller starts a walk, then pops one choice after another and pushes that choice's extensions.
"""

from typing import NamedTuple, Protocol

import numpy as np

from okey_env.classic.constants import HAND_SIZE, MIN_MELD_SIZE
from okey_env.engine.jit import inline, popcount, record
from okey_env.engine.tiles import ALL_FACES, COLUMN, Bag, pop_lowest, row, subtract
from okey_env.util.arrays import Array

PARTIAL_SIZE = 2
MAX_CHOSEN = HAND_SIZE // MIN_MELD_SIZE  # The groups that a hand's slots have room for.
# A number in four colours has eleven groups, and a rack has at most four such numbers. One more
# place is for the candidate that is written down before it is judged.
MAX_GROUPS = 4 * 11 + 1
MAX_PENDING = MAX_CHOSEN * MAX_GROUPS


class Choice(NamedTuple):
    """Some groups that were taken out of a hand, and what they leave."""

    rest: Bag  # The tiles outside the groups.
    slots: int  # The slots left for runs.
    covered: int  # How many tiles the groups hold.
    thirds: int  # The faces that would complete a partial group.
    fourths: int  # The faces that would lengthen a group of three.
    eligible: int  # Only the first so many listed groups may be added, so no choice comes twice.


WALK = record(
    ("pending", np.int64),
    ("partial_groups", np.int64),
    ("groups", np.int64, MAX_GROUPS),
    ("missing", np.int64, MAX_GROUPS),
    ("rest_once", np.int64, MAX_PENDING),
    ("rest_twice", np.int64, MAX_PENDING),
    ("slots", np.int64, MAX_PENDING),
    ("covered", np.int64, MAX_PENDING),
    ("thirds", np.int64, MAX_PENDING),
    ("fourths", np.int64, MAX_PENDING),
    ("eligible", np.int64, MAX_PENDING),
)


class Walk(Protocol):
    """The fields of a `WALK` record: a hand's groups, and a stack of choices still to visit."""

    pending: int  # The height of the stack. The walk is over at 0.
    partial_groups: int  # So many groups are partial. They are listed first, and so chosen last.
    groups: Array
    missing: Array  # [group]: the faces of its number that it lacks.

    # The stack has an array for each field of `Choice`.
    rest_once: Array
    rest_twice: Array
    slots: Array
    covered: Array
    thirds: Array
    fourths: Array
    eligible: Array


@inline
def numbers_in_three_colours(faces: int) -> int:
    """Return the set of numbers that these faces have in three or four colours."""
    red, yellow, blue, black = row(faces, 0), row(faces, 1), row(faces, 2), row(faces, 3)
    return (red & yellow & (blue | black)) | (blue & black & (red | yellow))


@inline
def start(walk: Walk, hand: Bag, slots: int, thorough: bool) -> None:
    """List the hand's groups, and push the choice that takes none of them.

    A partial group that leaves out a held third tile never covers more than the whole group, unless
    the hand has a twin of that number. So only a `thorough` walk, which must meet every best
    choice, lists such groups.
    """
    once = hand[0] & ALL_FACES
    twice = hand[1] & ALL_FACES
    red, yellow, blue, black = row(once, 0), row(once, 1), row(once, 2), row(once, 3)
    partial_numbers = (red & yellow) | (blue & black) | ((red | yellow) & (blue | black))
    whole_numbers = numbers_in_three_colours(once)
    if not thorough:
        twinned_numbers = row(twice, 0) | row(twice, 1) | row(twice, 2) | row(twice, 3)
        partial_numbers &= twinned_numbers | ~whole_numbers
    walk.partial_groups = _list_groups(walk, 0, once, partial_numbers, whole=False)
    listed = _list_groups(walk, walk.partial_groups, once, whole_numbers, whole=True)
    walk.pending = 0
    _push(walk, Choice((once, twice), slots, covered=0, thirds=0, fourths=0, eligible=listed))


@inline
def _list_groups(walk: Walk, listed: int, held: int, numbers: int, whole: bool) -> int:
    """Append the whole or the partial groups of some numbers, and return the list's new length."""
    while numbers:
        number, numbers = pop_lowest(numbers)
        faces_of_number = COLUMN << number
        members = held & faces_of_number
        group = members
        while group:
            # Every subset is written, and only a fitting one is counted. That saves a branch.
            walk.groups[listed] = group
            walk.missing[listed] = faces_of_number & ~group
            size = popcount(group)
            fits = size >= MIN_MELD_SIZE if whole else size == PARTIAL_SIZE
            if fits:
                listed += 1
            group = _next_subset(group, members)
    return listed


@inline
def _next_subset(subset: int, members: int) -> int:
    """Return the next smaller subset of the members, as an integer. The last one is 0."""
    return (subset - 1) & members


@inline
def push_extensions(walk: Walk, choice: Choice, with_partial: bool) -> None:
    """Push every choice that has one group more than this one."""
    first = 0 if with_partial else walk.partial_groups
    for index in range(first, choice.eligible):
        group = walk.groups[index]
        size = popcount(group)
        slots = choice.slots - max(size, MIN_MELD_SIZE)
        if not _holds(choice.rest, group) or slots < 0:
            continue
        missing = walk.missing[index]
        thirds = choice.thirds | (missing if size == PARTIAL_SIZE else 0)
        fourths = choice.fourths | (missing if size == MIN_MELD_SIZE else 0)
        rest = subtract(choice.rest, (group, 0))
        # A group stays eligible if the hand holds it twice.
        eligible = index + 1 if _holds(rest, group) else index
        _push(walk, Choice(rest, slots, choice.covered + size, thirds, fourths, eligible))


@inline
def _holds(bag: Bag, faces: int) -> bool:
    return (bag[0] & faces) == faces


@inline
def _push(walk: Walk, choice: Choice) -> None:
    top = walk.pending
    walk.rest_once[top], walk.rest_twice[top] = choice.rest
    walk.slots[top] = choice.slots
    walk.covered[top] = choice.covered
    walk.thirds[top] = choice.thirds
    walk.fourths[top] = choice.fourths
    walk.eligible[top] = choice.eligible
    walk.pending += 1


@inline
def pop(walk: Walk) -> Choice:
    walk.pending -= 1
    top = walk.pending
    return Choice(
        rest=(walk.rest_once[top], walk.rest_twice[top]),
        slots=walk.slots[top],
        covered=walk.covered[top],
        thirds=walk.thirds[top],
        fourths=walk.fourths[top],
        eligible=walk.eligible[top],
    )
