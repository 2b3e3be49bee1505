"""The most valuable runs and groups that a rack can lay while it keeps a tile to discard.

A table gives the best value in runs for every pattern of one colour and 0 to 2 okeys. Groups are
the only link between colours, so the search walks over the choices of groups and looks the rest
up. An okey only ever stands for a face that has run out: any layout can be turned into one of that
sort by exchanging tiles, at the same value.
"""

from functools import cache
from typing import Protocol

import numpy as np

from okey_env.core.jit import Array, helper, inline, kernel, lowest, popcount, record, scratch
from okey_env.core.okey101.melds import (
    LONGEST_NEEDED,
    SHORTEST,
    groups_in,
    run_from,
    runs_in,
    value_of,
    without,
    without_meld,
)
from okey_env.core.tiles import (
    ALL_FACES,
    COLOURS,
    COLUMN,
    NUMBERS,
    OKEY,
    Bag,
    count,
    pop,
    remove,
    row,
)

PATTERNS = 3**NUMBERS
MOST_LAID = 11  # Pairs in 22 tiles. Runs and groups are fewer.
NO_LIMIT = 1 << 20
_BYTE = 255  # A colour's runs are worth at most 208.

# The shapes of a group, in the order tried: all four colours, then each one left out.
_SHAPES = np.array([COLUMN, *(COLUMN ^ 1 << NUMBERS * colour for colour in range(COLOURS)[::-1])])


def _shapes_for(colours: int, okeys: int) -> int:
    """The set of shapes that can be made. An okey in a group has no colour, so it gets one name."""
    held = sum(1 << NUMBERS * colour for colour in range(COLOURS) if colours >> colour & 1)
    return sum(
        1 << shape
        for shape, faces in enumerate(_SHAPES.tolist())
        if popcount(faces & ~held) <= okeys and not 0 < COLUMN & ~faces & ~held < faces & ~held
    )


_POSSIBLE_GROUPS = np.array(
    [[_shapes_for(held, okeys) for okeys in range(3)] for held in range(16)]
)

LOOKUP = record(("ternary", np.int32, 1 << NUMBERS), ("runs", np.int32, PATTERNS))


class Lookup(Protocol):
    ternary: Array  # [numbers]: the pattern with one tile of each of these numbers.
    runs: Array  # [pattern]: byte k is the best value with up to k okeys.


LAYOUT = record(
    ("value", np.int64),
    ("count", np.int64),
    ("faces", np.int64, MOST_LAID),
    ("stars", np.int64, MOST_LAID),
)


class Layout(Protocol):
    """Some melds and their value."""

    value: int
    count: int
    faces: Array
    stars: Array


_WALK = record(
    ("numbers", np.int64, NUMBERS),
    ("bounds", np.int64, (NUMBERS, 3)),
    ("path", np.int64, (MOST_LAID + 1, 9)),
    ("groups", np.int64, MOST_LAID),
    ("count", np.int64),
    ("dropped", np.int64),
)
_ONCE, _TWICE, _VALUE, _INDEX, _UNTRIED, _RUNS0, _RUNS1, _RUNS2, _FACES = range(9)


class _Walk(Protocol):
    numbers: Array  # Those that can make a group, ascending.
    bounds: Array  # [index, okeys]: the most that groups of numbers[: index + 1] can be worth.
    path: Array  # [depth]: where the walk stood when it chose its group at that depth.
    groups: Array  # The faces of the best layout's groups.
    count: int
    dropped: int  # The set of one tile that the best layout was made to keep, or 0.


@cache
def lookups() -> Array:
    """The table, as an array of one record. It takes a tenth of a second to fill."""
    built = np.zeros(1, LOOKUP)
    sets = np.arange(1 << NUMBERS)
    built["ternary"] = (sets[:, None] >> np.arange(NUMBERS) & 1) @ 3 ** np.arange(NUMBERS)
    _fill_runs(built["ternary"][0], built["runs"][0])
    return built


@kernel
def _fill_runs(ternary: Array, runs: Array) -> None:
    once = twice = 0
    for pattern in range(1, PATTERNS):
        first = ~twice & twice + 1  # Count on in base three: the lowest digit that is not a 2.
        once, twice = once & -first | first, twice & -first | once & first
        # The lowest tile stays loose, or is in a run that may as well take every tile it can.
        loose, number = int(runs[pattern - ternary[first]]), lowest(first)
        none, one, two = loose & _BYTE, loose >> 8 & _BYTE, loose >> 16
        for start in range(max(0, number - 2), number + 1):
            for length in range(SHORTEST, min(LONGEST_NEEDED, NUMBERS - start) + 1):
                run = run_from(start, length)
                okeys = popcount(run & ~once)
                if okeys <= 2:
                    rest, value = int(runs[pattern - ternary[run & once]]), value_of(run)
                    two = max(two, value + (rest >> 8 * (2 - okeys) & _BYTE))
                    if okeys <= 1:
                        one = max(one, value + (rest >> 8 * (1 - okeys) & _BYTE))
                    if okeys == 0:
                        none = max(none, value + (rest & _BYTE))
        runs[pattern] = none | one << 8 | two << 16


@inline
def _share(so_far: tuple[int, int, int], none: int, one: int, two: int) -> tuple[int, int, int]:
    """The best values with 0, 1 and 2 okeys, once another part of the rack competes for them."""
    return (
        so_far[0] + none,
        max(so_far[1] + none, so_far[0] + one),
        max(so_far[2] + none, max(so_far[1] + one, so_far[0] + two)),
    )


@inline
def _in_runs(lookup: Lookup, rack: Bag) -> tuple[int, int, int]:
    """The best value in runs with none of the rack's okeys, with one fewer than all, with all."""
    once, twice = rack
    okeys = count(rack, OKEY)
    if okeys == 0:  # Most tiles are then in no run, and small patterns stay in the CPU's cache.
        starts = once & once >> 1 & once >> 2 & COLUMN * ((1 << NUMBERS - 2) - 1)
        once &= starts | starts << 1 | starts << 2
        twice &= once
    values = (0, 0, 0)
    for colour in range(COLOURS):
        found = lookup.runs[lookup.ternary[row(once, colour)] + lookup.ternary[row(twice, colour)]]
        values = _share(values, found & _BYTE, found >> 8 & _BYTE, found >> 16)
    if okeys == 2:
        return values
    return (values[0], values[0], values[okeys])


@inline
def _list_numbers(rack: Bag, walk: _Walk) -> int:
    trios = groups_in(rack[0], count(rack, OKEY))[0]
    numbers = row(trios, 0) | row(trios, 1) | row(trios, 2) | row(trios, 3)
    listed, bounds = 0, (0, 0, 0)
    while numbers:
        number, numbers = pop(numbers)
        colours = popcount(rack[0] & COLUMN << number)
        tiles = colours + popcount(rack[1] & COLUMN << number)
        bounds = _share(
            bounds,
            (number + 1) * _most_grouped(colours, tiles),
            (number + 1) * _most_grouped(colours + 1, tiles + 1),
            (number + 1) * _most_grouped(colours + 2, tiles + 2),
        )
        walk.numbers[listed] = number
        walk.bounds[listed, 0], walk.bounds[listed, 1], walk.bounds[listed, 2] = bounds
        listed += 1
    return listed


@inline
def _most_grouped(colours: int, tiles: int) -> int:
    return tiles if tiles >= 2 * SHORTEST else min(colours, COLOURS) * (colours >= SHORTEST)


@inline
def _walk_groups(lookup: Lookup, rack: Bag, best: int, enough: int, walk: _Walk) -> int:
    """Raise `best` as far as the rack allows, or until it is enough. Highest numbers go first."""
    path, bounds = walk.path, walk.bounds
    index, untried, depth, value = _list_numbers(rack, walk), 0, 0, 0
    runs = _in_runs(lookup, rack)
    while True:
        if value + runs[2] > best:
            best, walk.count = value + runs[2], depth
            for level in range(depth):
                walk.groups[level] = path[level, _FACES]
            if best >= enough:
                return best
        faces = 0
        while faces == 0:
            okeys, hope = count(rack, OKEY), 0
            while index > 0 and not untried:
                index -= 1
                untried = _possible_groups(rack[0] >> walk.numbers[index] & COLUMN, okeys)
            if untried:
                hope = max(runs[2] + bounds[index, 0], runs[0] + bounds[index, okeys])
                hope = max(hope, runs[1] + bounds[index, min(okeys, 1)])
            if untried and value + hope > best:
                shape, untried = pop(untried)
                faces = _SHAPES[shape] << walk.numbers[index]
            elif depth == 0:
                return best
            else:
                depth -= 1
                rack, value = (path[depth, _ONCE], path[depth, _TWICE]), path[depth, _VALUE]
                index, untried = path[depth, _INDEX], path[depth, _UNTRIED]
                runs = path[depth, _RUNS0], path[depth, _RUNS1], path[depth, _RUNS2]
        path[depth, _ONCE], path[depth, _TWICE] = rack
        path[depth, _VALUE], path[depth, _FACES] = value, faces
        path[depth, _INDEX], path[depth, _UNTRIED] = index, untried
        path[depth, _RUNS0], path[depth, _RUNS1], path[depth, _RUNS2] = runs
        rack, depth = without(rack, faces, faces & ~rack[0]), depth + 1
        value += popcount(faces) * (walk.numbers[index] + 1)
        index, untried, runs = index + 1, 0, _in_runs(lookup, rack)  # A number may have two groups.


@inline
def _possible_groups(column: int, okeys: int) -> int:
    step = NUMBERS - 1  # It brings the four colours' bits together.
    colours = column | column >> step | column >> 2 * step | column >> 3 * step
    return int(_POSSIBLE_GROUPS[colours & (1 << COLOURS) - 1, okeys])


@helper
def _search(lookup: Lookup, rack: Bag, floor: int, enough: int, walk: _Walk) -> int:
    walk.count = walk.dropped = 0
    best = _walk_groups(lookup, rack, floor, enough, walk)
    if best == floor or best < value_of(rack[0]) + value_of(rack[1]) + count(rack, OKEY):
        return best
    # A layout of this value may have taken every tile, so try keeping each in turn.
    best, kinds, walk.count = floor, rack[0], 0
    while kinds and best < enough:
        kind, kinds = pop(kinds)
        found = _walk_groups(lookup, remove(rack, kind), best, enough, walk)
        if found > best:
            best, walk.dropped = found, 1 << kind
    return best


@helper
def value_between(lookup: Lookup, rack: Bag, floor: int, enough: int) -> int:
    """The best value, but no less than `floor`; the search stops at any value that is enough."""
    return _search(lookup, rack, floor, enough, scratch(_WALK))


@inline
def best_value(lookup: Lookup, rack: Bag) -> int:
    return value_between(lookup, rack, 0, NO_LIMIT)


@inline
def reaches(lookup: Lookup, rack: Bag, value: int) -> bool:
    """Whether the rack can lay melds of this value, or none if that is 0, and keep a tile."""
    return rack[0] != 0 and (value <= 0 or value_between(lookup, rack, value - 1, value) >= value)


@inline
def best_melds(lookup: Lookup, rack: Bag, layout: Layout) -> Bag:
    """Fill in the melds behind `best_value`, and return the tiles that they leave."""
    return melds_above(lookup, rack, 0, layout)


@helper
def melds_above(lookup: Lookup, rack: Bag, floor: int, layout: Layout) -> Bag:
    """As `best_melds`, but unless they beat `floor` there are none, and that is their value."""
    walk = scratch(_WALK)
    layout.value = _search(lookup, rack, floor, NO_LIMIT, walk)
    layout.count = 0
    if layout.value == floor:
        return rack
    rest = without(rack, walk.dropped, 0)
    for index in range(walk.count):
        rest = lay_next(rest, walk.groups[index], walk.groups[index] & ~rest[0], layout)
    wanted = _in_runs(lookup, rest)[2]
    while wanted:
        run = _a_best_run(lookup, rest, wanted)
        rest, wanted = lay_next(rest, run, run & ~rest[0], layout), wanted - value_of(run)
    for index in range(layout.count):
        rack = without(rack, layout.faces[index], layout.stars[index])
    return rack


@inline
def lay_next(rack: Bag, faces: int, stars: int, layout: Layout) -> Bag:
    layout.faces[layout.count], layout.stars[layout.count] = faces, stars
    layout.count += 1
    return without_meld(rack, faces, stars)


@helper
def _a_best_run(lookup: Lookup, rack: Bag, wanted: int) -> int:
    for okeys in range(count(rack, OKEY) + 1):
        for length in range(LONGEST_NEEDED, SHORTEST - 1, -1):
            starts = runs_in(rack[0] & ALL_FACES, okeys, length)
            while starts:
                start, starts = pop(starts)
                run = run_from(start, length)
                rest = without(rack, run, run & ~rack[0])
                if value_of(run) + _in_runs(lookup, rest)[2] == wanted:
                    return run
    return 0
