"""How far a hand is from finishing, and which finish it has."""

from okey_env.classic.constants import HAND_SIZE, PAIRS_TO_WIN
from okey_env.classic.kernels.solver import groups
from okey_env.classic.kernels.solver.groups import WALK
from okey_env.classic.kernels.solver.lookup import Lookup
from okey_env.classic.kernels.solver.runs import runs_profile
from okey_env.engine.jit import helper, inline, kernel, popcount, scratch
from okey_env.engine.tiles import (
    ALL_FACES,
    COLOURS,
    COLUMN,
    NUMBERS,
    OKEY,
    ROW,
    Bag,
    bag_at,
    count,
    count_among,
    row,
)
from okey_env.util.arrays import Array

# An okey brings at most so many tiles into melds that have no meld without it, as in 1 2 okey 4 5.
_MAX_JOINED_BY_OKEY = 4


@helper
def distance(lookup: Lookup, hand: Bag) -> int:
    """Return how many tiles the hand is short of its nearest finish."""
    return max(0, min(short_of_melds(lookup, hand), short_of_pairs(hand)))


@inline
def short_of_melds(lookup: Lookup, hand: Bag) -> int:
    """Return how many tiles the hand is short of melds, or -1 if it has an okey to spare."""
    return HAND_SIZE - count(hand, OKEY) - _best_cover(lookup, hand, HAND_SIZE, at_least=0)


@inline
def short_of_pairs(hand: Bag) -> int:
    """Return how many tiles the hand is short of seven pairs, or less than 0 with an okey to spare.

    An okey pairs with anything.
    """
    twins = hand[1] & ALL_FACES
    return PAIRS_TO_WIN - count(hand, OKEY) - popcount(twins)


@inline
def is_within(lookup: Lookup, hand: Bag, limit: int) -> bool:
    """Return whether the distance is at most `limit`. This is quicker than finding the distance."""
    if short_of_pairs(hand) <= limit:
        return True
    needed = HAND_SIZE - count(hand, OKEY) - limit
    return _best_cover(lookup, hand, HAND_SIZE, at_least=needed - 1) >= needed


@helper
def is_finished(lookup: Lookup, hand: Bag) -> bool:
    """Return whether the distance is 0.

    This is asked every turn and the answer is almost always no, so a quick test comes first.
    """
    if short_of_pairs(hand) <= 0:
        return True
    loose_tiles = count_among(hand, ALL_FACES & ~_faces_in_melds(hand[0]))
    if loose_tiles > 1 + _MAX_JOINED_BY_OKEY * count(hand, OKEY):  # One tile may be left out.
        return False
    return is_within(lookup, hand, 0)


@inline
def _faces_in_melds(held: int) -> int:
    """Return a set that has every held face that makes a meld with two other held faces."""
    in_melds = groups.numbers_in_three_colours(held) * COLUMN  # Those numbers, in every colour.
    for colour in range(COLOURS):
        in_melds |= _numbers_in_runs(row(held, colour)) << (NUMBERS * colour)
    return in_melds


@inline
def _numbers_in_runs(numbers: int) -> int:
    """Return those of a set of numbers that lie in a run of three of them."""
    ladder = numbers | ((numbers & 1) << NUMBERS)  # The 1 stands after the 13 too.
    run_starts = ladder & (ladder >> 1) & (ladder >> 2)
    in_runs = run_starts | (run_starts << 1) | (run_starts << 2)
    return (in_runs & ROW) | (in_runs >> NUMBERS)


@helper
def best_finish(lookup: Lookup, hand: Bag) -> tuple[bool, bool]:
    """Return (is by pairs, leaves out an okey) for the best finish of 15 finished tiles."""
    by_pairs = short_of_pairs(hand)
    if count(hand, OKEY):
        if by_pairs < 0:
            return True, True
        if short_of_melds(lookup, hand) < 0:
            return False, True
    return by_pairs <= 0, False


@helper
def _best_cover(lookup: Lookup, hand: Bag, slots: int, at_least: int) -> int:
    """Return the hand's cover with so many slots, or `at_least` if that is more.

    This is a branch and bound over the choices of groups. A higher `at_least` prunes more.
    """
    walk = scratch(WALK)
    groups.start(walk, hand, slots, thorough=False)
    best = at_least
    while walk.pending:
        choice = groups.pop(walk)
        profile = runs_profile(lookup, choice.rest)
        best = max(best, choice.covered + int(lookup.cover[profile, choice.slots]))
        bound = choice.covered + int(lookup.partial_bound[profile, choice.slots])
        groups.push_extensions(walk, choice, with_partial=bound > best)
    return best


@kernel
def cover_of(lookups: Array, once: int, twice: int, slots: int) -> int:
    """Return the most tiles of a bag, okeys aside, that melds with so many slots can hold."""
    return _best_cover(lookups[0], (once, twice), slots, at_least=0)


@kernel
def distances(lookups: Array, hands: Array, out: Array) -> None:
    """Write the distance of each of an array of bags."""
    for index in range(len(hands)):
        out[index] = distance(lookups[0], bag_at(hands, index))
