"""The exact hand solver: distance, the discards that keep it, and the tiles that lower it.

By melds, a hand is short by 14, less its okeys, less the most tiles that melds of 14 slots in all
can cover. Slots left over do no harm, since some meld can always grow into them.
"""

from typing import Protocol

import numpy as np

from okey_env.core.classic.solver import groups
from okey_env.core.classic.solver.effects import GAINS, LONE, NEEDED, SPARE, Lookup, best_effects
from okey_env.core.classic.solver.groups import WALK, Choice, Walk
from okey_env.core.classic.solver.melds import HAND_SIZE, PAIRS_TO_WIN, SHORTEST
from okey_env.core.jit import Array, helper, inline, kernel, popcount, record, scratch
from okey_env.core.tiles import (
    ALL_FACES,
    COLOURS,
    COLUMN,
    FACES,
    KINDS,
    NUMBERS,
    OKEY,
    ROW,
    Bag,
    count,
    count_among,
    pop,
    row,
)

SURVEY = record(
    ("distance", np.int64),
    ("by_melds", np.int64),
    ("by_pairs", np.int64),
    ("spare", np.int64),
    ("useful", np.int64),
    ("useful_after", np.int64, KINDS),
)


class Survey(Protocol):
    distance: int
    by_melds: int
    by_pairs: int
    spare: int  # The kinds that the distance does not depend on.
    useful: int  # The kinds that lower the distance, where the hand lacks a copy.
    useful_after: Array  # [spare kind]: the same, once that tile is discarded from 15.


_COLOURS = record(
    *((name, np.int64, COLOURS) for name in ("pattern", "profile", "others", "effects", "wanted"))
)
_COLOUR_AND_NUMBER = np.array([divmod(face, NUMBERS) for face in range(FACES)])


class Colours(Protocol):
    """Each colour's part in the runs of one choice of groups."""

    pattern: Array
    profile: Array
    others: Array  # The profile of the other three.
    effects: Array
    wanted: Array


@inline
def _pattern(lookup: Lookup, bag: Bag, colour: int) -> int:
    return int(lookup.ternary[row(bag[0], colour)]) + int(lookup.ternary[row(bag[1], colour)])


@inline
def _profile(lookup: Lookup, bag: Bag, colour: int) -> int:
    return int(lookup.profile[_pattern(lookup, bag, colour)])


@inline
def _runs(lookup: Lookup, bag: Bag) -> int:
    """The profile of all four colours."""
    left = lookup.join[_profile(lookup, bag, 0), _profile(lookup, bag, 1)]
    right = lookup.join[_profile(lookup, bag, 2), _profile(lookup, bag, 3)]
    return int(lookup.join[left, right])


@inline
def _extend(lookup: Lookup, walk: Walk, choice: Choice, runs: int, goal: int) -> None:
    """Groups of two are many, so skip them unless they could reach the goal at no cost to runs."""
    cover, hope = lookup.cover[runs], 0
    for twos in range(1, HAND_SIZE // SHORTEST + 1):
        slots = choice.slots - SHORTEST * twos
        hope = max(hope, 2 * twos + int(cover[max(slots, 0)]) if slots >= 0 else 0)
    groups.extend(walk, choice, choice.covered + hope >= goal)


@helper
def cover_above(lookup: Lookup, hand: Bag, slots: int, floor: int) -> int:
    """As `best_cover`, but never less than a floor. The higher that is, the less is searched."""
    walk = scratch(WALK)
    groups.start(walk, hand, slots, False)
    best = floor
    while walk.pending:
        choice = groups.next_choice(walk)
        runs = _runs(lookup, choice.rest)
        best = max(best, choice.covered + int(lookup.cover[runs, choice.slots]))
        _extend(lookup, walk, choice, runs, best + 1)
    return best


@inline
def best_cover(lookup: Lookup, hand: Bag, slots: int) -> int:
    """The most tiles, okeys aside, that melds of at most so many slots can hold."""
    return cover_above(lookup, hand, slots, 0)


@inline
def short_of_melds(lookup: Lookup, hand: Bag) -> int:
    """Tiles short of a hand of melds; -1 when fifteen tiles have an okey to spare."""
    return HAND_SIZE - count(hand, OKEY) - best_cover(lookup, hand, HAND_SIZE)


@inline
def short_of_pairs(hand: Bag) -> int:
    """Tiles short of seven pairs, or less than 0. An okey pairs with anything."""
    return PAIRS_TO_WIN - count(hand, OKEY) - popcount(hand[1] & ALL_FACES)


@helper
def distance(lookup: Lookup, hand: Bag) -> int:
    return max(0, min(short_of_melds(lookup, hand), short_of_pairs(hand)))


@helper
def is_finished(lookup: Lookup, hand: Bag) -> bool:
    """Whether the distance is 0. Asked every turn and almost always no, so it looks first."""
    if short_of_pairs(hand) <= 0:
        return True
    # One tile may be left out, and an okey joins at most four tiles that have no meld without it.
    if count_among(hand, ALL_FACES & ~_in_whole_melds(hand[0])) > 1 + 4 * count(hand, OKEY):
        return False
    return is_within(lookup, hand, 0)


@inline
def is_within(lookup: Lookup, hand: Bag, steps: int) -> bool:
    """Whether the distance is at most so many steps. It is quicker than finding the distance."""
    needed = HAND_SIZE - count(hand, OKEY) - steps
    return (
        short_of_pairs(hand) <= steps or cover_above(lookup, hand, HAND_SIZE, needed - 1) >= needed
    )


@inline
def _in_whole_melds(held: int) -> int:
    red, yellow, blue, black = row(held, 0), row(held, 1), row(held, 2), row(held, 3)
    melded = (red & yellow & (blue | black) | blue & black & (red | yellow)) * COLUMN
    for colour in range(COLOURS):
        line = row(held, colour) | (row(held, colour) & 1) << NUMBERS
        starts = line & line >> 1 & line >> 2
        runs = starts | starts << 1 | starts << 2
        melded |= (runs & ROW | runs >> NUMBERS) << NUMBERS * colour
    return melded


@helper
def best_finish(lookup: Lookup, hand: Bag) -> tuple[bool, bool]:
    """(by pairs, with an okey left out) for the most valuable finish of 15 finished tiles."""
    by_pairs = short_of_pairs(hand)
    if count(hand, OKEY):
        if by_pairs < 0:
            return True, True
        if short_of_melds(lookup, hand) < 0:
            return False, True
    return by_pairs <= 0, False


@helper
def survey(lookup: Lookup, hand: Bag, with_useful: bool, found: Survey) -> None:
    """Solve 14 or 15 tiles once, and read off what each discard and each new tile would do."""
    by_melds, by_pairs = short_of_melds(lookup, hand), short_of_pairs(hand)
    short = max(0, min(by_melds, by_pairs))
    found.distance, found.by_melds, found.by_pairs = short, max(0, by_melds), max(0, by_pairs)
    found.spare = found.useful = 0
    with_useful = with_useful and short > 0
    for kind in range(KINDS):
        found.useful_after[kind] = 0
    if min(by_melds, by_pairs) < 0:
        found.spare = hand[0]
        return
    discarding = count_among(hand, ALL_FACES) + count(hand, OKEY) > HAND_SIZE
    if by_melds == short:
        cover = HAND_SIZE - count(hand, OKEY) - by_melds
        _survey_melds(lookup, hand, cover, with_useful, discarding, found)
    singles = hand[0] & ~hand[1] & ALL_FACES if by_pairs == short else 0
    found.spare |= singles
    if not with_useful:
        return
    if not discarding:
        found.useful = (found.useful | singles | 1 << OKEY) & ~hand[1]
        return
    spare = found.spare
    while spare:
        kind, spare = pop(spare)
        twins = singles & ~(1 << kind) if singles >> kind & 1 else 0
        found.useful_after[kind] = (found.useful_after[kind] | twins | 1 << OKEY) & ~hand[1]
        found.useful |= found.useful_after[kind]


@inline
def _survey_melds(
    lookup: Lookup, hand: Bag, cover: int, with_useful: bool, discarding: bool, found: Survey
) -> None:
    """A tile changes the cover by one at most, so only the best choices of groups matter."""
    walk, colours = scratch(WALK), scratch(_COLOURS)
    groups.start(walk, hand, HAND_SIZE, with_useful)
    while walk.pending:
        choice = groups.next_choice(walk)
        runs, in_runs = _runs(lookup, choice.rest), cover - choice.covered
        _extend(lookup, walk, choice, runs, cover)
        if lookup.cover[runs, choice.slots] == in_runs:
            _survey_choice(lookup, choice, runs, in_runs, with_useful, discarding, colours, found)


@helper
def _survey_choice(
    lookup: Lookup,
    choice: Choice,
    runs: int,
    in_runs: int,
    with_useful: bool,
    discarding: bool,
    colours: Colours,
    found: Survey,
) -> None:
    spare = _describe_colours(lookup, choice, in_runs, colours)
    found.spare |= spare
    if with_useful and not discarding:
        found.useful |= _for_groups(lookup, choice, runs, in_runs)
        for colour in range(COLOURS):
            found.useful |= colours.wanted[colour]
    while spare and with_useful and discarding:
        face, spare = pop(spare)
        found.useful_after[face] |= _wanted_without(lookup, choice, in_runs, colours, face)


@inline
def _describe_colours(lookup: Lookup, choice: Choice, in_runs: int, colours: Colours) -> int:
    """Returns the spare faces."""
    for colour in range(COLOURS):
        colours.pattern[colour] = _pattern(lookup, choice.rest, colour)
        colours.profile[colour] = lookup.profile[colours.pattern[colour]]
    spare, profile = 0, colours.profile
    for colour in range(COLOURS):
        others = lookup.join[
            profile[colour ^ 1], lookup.join[profile[colour ^ 2], profile[colour ^ 3]]
        ]
        effects = best_effects(lookup, colours.pattern[colour], others, choice.slots, in_runs)
        colours.others[colour], colours.effects[colour] = others, effects
        colours.wanted[colour] = _wanted(effects, colour)
        spare |= (effects >> SPARE & ROW) << NUMBERS * colour
    return spare


@inline
def _wanted_without(
    lookup: Lookup, choice: Choice, in_runs: int, colours: Colours, face: int
) -> int:
    """The faces that would cover one tile more once a spare one has gone."""
    colour, number = _COLOUR_AND_NUMBER[face, 0], _COLOUR_AND_NUMBER[face, 1]
    shorter, others = colours.pattern[colour] - lookup.ternary[1 << number], colours.others[colour]
    profile, join = lookup.profile[shorter], lookup.join
    wanted: int = _wanted(best_effects(lookup, shorter, others, choice.slots, in_runs), colour)
    wanted |= choice.thirds
    if choice.fourths:
        wanted |= _for_groups(lookup, choice, join[profile, others], in_runs)
    if not colours.effects[colour] >> NEEDED + number & 1:  # Every best share of slots still is.
        for step in range(1, COLOURS):
            wanted |= colours.wanted[colour ^ step]
        return wanted
    for step in range(1, COLOURS):
        second, third = colour ^ step % 3 + 1, colour ^ (step + 1) % 3 + 1
        beside = join[profile, join[colours.profile[second], colours.profile[third]]]
        effects = best_effects(
            lookup, colours.pattern[colour ^ step], beside, choice.slots, in_runs
        )
        wanted |= _wanted(effects, colour ^ step)
    return wanted


@inline
def _wanted(effects: int, colour: int) -> int:
    """The faces that would join one colour's runs, or start a group with a lone tile of it."""
    own = 1 << NUMBERS * colour
    return (effects >> GAINS & ROW) * own | (effects >> LONE & ROW) * (COLUMN ^ own)


@inline
def _for_groups(lookup: Lookup, choice: Choice, runs: int, in_runs: int) -> int:
    """The faces that would join the chosen groups. A fourth needs a slot that runs can spare."""
    has_room = choice.slots > 0 and lookup.cover[runs, choice.slots - 1] == in_runs
    return choice.thirds | (choice.fourths if has_room else 0)


@kernel
def cover_of(lookups: Array, once: int, twice: int, slots: int) -> int:
    return best_cover(lookups[0], (once, twice), slots)


@kernel
def survey_of(lookups: Array, once: int, twice: int, surveys: Array) -> tuple[bool, bool]:
    """Fill in `surveys[0]`, and return the best finish, which holds if 15 tiles have one."""
    survey(lookups[0], (once, twice), True, surveys[0])
    return best_finish(lookups[0], (once, twice))


@kernel
def distances(lookups: Array, hands: Array, out: Array) -> None:
    for index in range(len(hands)):
        out[index] = distance(lookups[0], (hands[index, 0], hands[index, 1]))
