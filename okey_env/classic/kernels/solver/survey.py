"""Solves a hand once, and reads off what every discard and every new tile would do.

One tile more or less changes the cover by one at most. So a tile is *spare* if some best cover does
without it, and *useful* if it fits into some best cover. The survey therefore visits each choice of
groups that reaches the best cover, and collects the tabulated effects of the runs beside it.
"""

from typing import NamedTuple, Protocol

import numpy as np

from okey_env.classic.constants import HAND_SIZE
from okey_env.classic.kernels.solver import groups
from okey_env.classic.kernels.solver.distance import (
    best_finish,
    short_of_melds,
    short_of_pairs,
)
from okey_env.classic.kernels.solver.distance import distance as distance
from okey_env.classic.kernels.solver.distance import distances as distances
from okey_env.classic.kernels.solver.effects import GAINS, LONE, NEEDED, SPARE, numbers_with
from okey_env.classic.kernels.solver.groups import WALK, Choice
from okey_env.classic.kernels.solver.lookup import Lookup
from okey_env.classic.kernels.solver.runs import best_effects, colour_pattern, runs_profile
from okey_env.engine.jit import helper, inline, kernel, record, scratch
from okey_env.engine.tiles import (
    ALL_FACES,
    ALL_KINDS,
    COLOURS,
    COLUMN,
    FACES,
    KINDS,
    NUMBERS,
    OKEY,
    Bag,
    count,
    count_among,
    pop_lowest,
)
from okey_env.util.arrays import Array

SURVEY = record(
    ("distance", np.int64),
    ("by_melds", np.int64),
    ("by_pairs", np.int64),
    ("spare", np.int64),
    ("useful", np.int64),
    ("useful_after", np.int64, KINDS),
)


class Survey(Protocol):
    """The fields of a `SURVEY` record."""

    distance: int  # The lesser of the next two.
    by_melds: int
    by_pairs: int
    spare: int  # The held kinds that the distance does not depend on.
    useful: int  # The kinds that lower the distance, and of which the hand lacks a copy.
    useful_after: Array  # [spare kind]: the useful kinds, once that tile is discarded from 15.


_RUNS = record(
    ("pattern", np.int64, COLOURS),
    ("profile", np.int64, COLOURS),
    ("others", np.int64, COLOURS),
    ("effects", np.int64, COLOURS),
    ("useful", np.int64, COLOURS),
)


class _Runs(Protocol):
    """The fields of a `_RUNS` record: the runs beside one choice of groups, by colour."""

    pattern: Array
    profile: Array
    others: Array  # The profile of the other three colours.
    effects: Array
    useful: Array  # The faces that are useful because of this colour's tiles.


class _Goal(NamedTuple):
    """What a survey is to find, besides the distances and the spare tiles."""

    useful: bool  # The useful tiles of a hand of 14.
    useful_after: bool  # The useful tiles after each spare discard from a hand of 15.


# These two are lookups because reading them is quicker than dividing.
_COLOUR_OF = np.arange(FACES) // NUMBERS
_NUMBER_OF = np.arange(FACES) % NUMBERS


@helper
def survey(lookup: Lookup, hand: Bag, with_useful: bool, found: Survey) -> None:
    """Fill in `found` for 14 or 15 tiles. The useful tiles stay empty unless they are asked for."""
    by_melds = short_of_melds(lookup, hand)
    by_pairs = short_of_pairs(hand)
    nearest = min(by_melds, by_pairs)
    found.distance = max(0, nearest)
    found.by_melds = max(0, by_melds)
    found.by_pairs = max(0, by_pairs)
    found.spare = 0
    found.useful = 0
    for kind in range(KINDS):
        found.useful_after[kind] = 0
    if nearest < 0:  # The hand has an okey to spare, which can stand in for any tile.
        found.spare = hand[0]
        return

    with_useful = with_useful and nearest > 0
    must_discard = count_among(hand, ALL_KINDS) > HAND_SIZE
    goal = _Goal(useful=with_useful and not must_discard, useful_after=with_useful and must_discard)
    if by_melds == nearest:
        _survey_melds(lookup, hand, HAND_SIZE - count(hand, OKEY) - by_melds, goal, found)
    if by_pairs == nearest:
        _survey_pairs(hand, goal, found)
    _complete_useful(hand, goal, found)


@inline
def _survey_pairs(hand: Bag, goal: _Goal, found: Survey) -> None:
    """Add the single tiles: on the way to pairs each is spare, and its twin is useful."""
    once, twice = hand
    singles = once & ~twice & ALL_FACES
    found.spare |= singles
    if goal.useful:
        found.useful |= singles
    if goal.useful_after:
        discards = singles
        while discards:
            face, discards = pop_lowest(discards)
            found.useful_after[face] |= singles & ~(1 << face)


@inline
def _complete_useful(hand: Bag, goal: _Goal, found: Survey) -> None:
    """Add the okey, which is always useful, and drop the kinds of which both copies are held."""
    okey = 1 << OKEY
    held_twice = hand[1]
    if goal.useful:
        found.useful = (found.useful | okey) & ~held_twice
    if goal.useful_after:
        discards = found.spare
        while discards:
            kind, discards = pop_lowest(discards)
            found.useful_after[kind] = (found.useful_after[kind] | okey) & ~held_twice
            found.useful |= found.useful_after[kind]


@inline
def _survey_melds(lookup: Lookup, hand: Bag, cover: int, goal: _Goal, found: Survey) -> None:
    """Survey each choice of groups that reaches the hand's cover."""
    walk = scratch(WALK)
    runs = scratch(_RUNS)
    groups.start(walk, hand, HAND_SIZE, thorough=goal.useful or goal.useful_after)
    while walk.pending:
        choice = groups.pop(walk)
        profile = runs_profile(lookup, choice.rest)
        bound = choice.covered + int(lookup.partial_bound[profile, choice.slots])
        groups.push_extensions(walk, choice, with_partial=bound >= cover)
        in_runs = cover - choice.covered
        if lookup.cover[profile, choice.slots] == in_runs:
            _survey_choice(lookup, choice, profile, in_runs, goal, runs, found)


@helper
def _survey_choice(
    lookup: Lookup,
    choice: Choice,
    profile: int,
    in_runs: int,
    goal: _Goal,
    runs: _Runs,
    found: Survey,
) -> None:
    """Add the spare and useful tiles of one best choice, whose runs cover `in_runs` tiles."""
    _describe_runs(lookup, choice, in_runs, runs)
    spare = 0
    for colour in range(COLOURS):
        spare |= numbers_with(runs.effects[colour], SPARE) << (NUMBERS * colour)
    found.spare |= spare
    if goal.useful:
        found.useful |= _useful_to_groups(lookup, choice, profile, in_runs)
        for colour in range(COLOURS):
            found.useful |= runs.useful[colour]
    if goal.useful_after:
        while spare:
            face, spare = pop_lowest(spare)
            found.useful_after[face] |= _useful_without(lookup, choice, in_runs, runs, face)


@inline
def _describe_runs(lookup: Lookup, choice: Choice, in_runs: int, runs: _Runs) -> None:
    """Fill in `runs` for the tiles that a choice leaves."""
    for colour in range(COLOURS):
        runs.pattern[colour] = colour_pattern(lookup, choice.rest, colour)
        runs.profile[colour] = lookup.profile_of[runs.pattern[colour]]
    for colour in range(COLOURS):
        first, second, third = _other_colours(colour)
        last_two = lookup.join[runs.profile[second], runs.profile[third]]
        others = lookup.join[runs.profile[first], last_two]
        effects = best_effects(lookup, runs.pattern[colour], others, choice.slots, in_runs)
        runs.others[colour] = others
        runs.effects[colour] = effects
        runs.useful[colour] = _useful_to_colour(effects, colour)


@inline
def _useful_without(lookup: Lookup, choice: Choice, in_runs: int, runs: _Runs, face: int) -> int:
    """Return the faces that would raise a choice's cover once a spare face has been discarded."""
    colour = _COLOUR_OF[face]
    tile = 1 << _NUMBER_OF[face]
    pattern = runs.pattern[colour] - lookup.pattern_of[tile]
    profile = lookup.profile_of[pattern]
    others = runs.others[colour]

    effects = best_effects(lookup, pattern, others, choice.slots, in_runs)
    useful: int = _useful_to_colour(effects, colour) | choice.thirds
    if choice.fourths:
        useful |= _useful_to_groups(lookup, choice, lookup.join[profile, others], in_runs)

    first, second, third = _other_colours(colour)
    if not numbers_with(runs.effects[colour], NEEDED) & tile:
        # Every best share of the slots is still a best one, so the other colours are as they were.
        return useful | int(runs.useful[first] | runs.useful[second] | runs.useful[third])
    for _ in range(COLOURS - 1):
        others = lookup.join[profile, lookup.join[runs.profile[second], runs.profile[third]]]
        effects = best_effects(lookup, runs.pattern[first], others, choice.slots, in_runs)
        useful |= _useful_to_colour(effects, first)
        first, second, third = second, third, first
    return useful


@inline
def _other_colours(colour: int) -> tuple[int, int, int]:
    return colour ^ 1, colour ^ 2, colour ^ 3


@inline
def _useful_to_colour(effects: int, colour: int) -> int:
    """Return the faces that would join a colour's runs, or start a group with a lone tile of it."""
    # A set of numbers, times a set of 1s, is those numbers in each of those colours.
    own_colour = 1 << (NUMBERS * colour)
    other_colours = COLUMN ^ own_colour
    joining_runs = numbers_with(effects, GAINS) * own_colour
    starting_groups = numbers_with(effects, LONE) * other_colours
    return joining_runs | starting_groups


@inline
def _useful_to_groups(lookup: Lookup, choice: Choice, profile: int, in_runs: int) -> int:
    """Return the faces that would join the chosen groups. A fourth needs a slot from the runs."""
    if choice.slots > 0 and lookup.cover[profile, choice.slots - 1] == in_runs:
        return choice.thirds | choice.fourths
    return choice.thirds


@kernel
def survey_of(lookups: Array, once: int, twice: int, surveys: Array) -> tuple[bool, bool]:
    """Fill in `surveys[0]`, and return `best_finish`, which means nothing unless there is one."""
    survey(lookups[0], (once, twice), True, surveys[0])
    return best_finish(lookups[0], (once, twice))
