import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
import referee
from hard_hands import build_hand, hands, seeded
from hypothesis import given

from okey_env import DECLARE, Game, analyse
from okey_env.classic.kernels.rules import STATE
from okey_env.classic.kernels.solver import groups
from okey_env.classic.kernels.solver.distance import distances
from okey_env.classic.kernels.solver.lookup import lookups
from okey_env.classic.kernels.solver.survey import SURVEY, survey_of
from okey_env.engine.jit import helper
from okey_env.engine.kernels.shuffling import NO_SEED
from okey_env.engine.rules.notation import (
    indicator_face,
    kind_names,
    members,
    tiles_in_play,
    to_bag,
    to_kinds,
    to_names,
)


def bag_of(tiles, indicator):
    return to_bag(to_kinds(tiles, indicator_face(indicator)))


def survey(tiles, indicator):
    surveys = np.zeros(1, SURVEY)
    finish = survey_of(lookups(), *bag_of(tiles, indicator), surveys)
    return surveys[0], finish


def distances_of(bags):
    out = np.zeros(len(bags), np.int64)
    distances(lookups(), np.array(bags, np.int64), out)
    return out.tolist()


def names(kinds, indicator):
    return set(to_names(members(int(kinds)), indicator_face(indicator)))


def lowering(tiles, indicator):
    """Useful tiles by their definition: one whole solve for each tile of which a copy is left."""
    kinds = to_kinds(tiles, indicator_face(indicator))
    extras = [kind for kind in range(53) if kinds.count(kind) < 2]
    before, *after = distances_of([to_bag(kinds)] + [to_bag([*kinds, kind]) for kind in extras])
    found = [kind for kind, distance in zip(extras, after, strict=True) if distance < before]
    return set(to_names(found, indicator_face(indicator)))


@seeded(300)
@given(hands())
def test_distances_agree_with_the_referee(hand):
    found, _ = survey(*hand)
    by_melds, by_pairs = referee.distance(*hand, by="melds"), referee.distance(*hand, by="pairs")
    assert (found.by_melds, found.by_pairs) == (by_melds, by_pairs)
    assert found.distance == distances_of([bag_of(*hand)])[0] == min(by_melds, by_pairs)


@seeded(300)
@given(hands(sizes=[15], changes=[0]))
def test_the_best_finish_agrees_with_the_referee(hand):
    found, finish = survey(*hand)
    assert (finish if found.distance == 0 else None) == referee.best_finish(*hand)


@seeded(25)
@given(hands(sizes=[14], changes=(1, 2, 3)))
def test_useful_tiles_agree_with_the_referee(hand):
    assert set(analyse(*hand).useful) == referee.useful(*hand)


@seeded(600)
@given(hands(sizes=[14]))
def test_useful_tiles_are_those_that_lower_the_distance(hand):
    assert names(survey(*hand)[0].useful, hand[1]) == lowering(*hand)


@seeded(500)
@given(hands(sizes=[15]))
def test_one_survey_tells_what_each_discard_would_leave(hand):
    tiles, indicator = hand
    found, _ = survey(tiles, indicator)
    rests = {tile: referee.without(tiles, tile) for tile in tiles}
    after = distances_of([bag_of(rest, indicator) for rest in rests.values()])
    spare = {tile for tile, left in zip(rests, after, strict=True) if left == found.distance}
    assert min(after) == found.distance
    assert names(found.spare, indicator) == spare

    useful = set()
    for kind, tile in enumerate(kind_names(indicator_face(indicator))):
        expected = lowering(rests[tile], indicator) if tile in spare else set()
        assert names(found.useful_after[kind], indicator) == expected, tile
        useful |= expected
    assert names(found.useful, indicator) == useful


def may_declare(dealt):
    """Whether each opener's mask offers DECLARE, which goes through the early rejection."""
    states = np.zeros(len(dealt), STATE)
    for state, (tiles, indicator) in zip(states, dealt, strict=True):
        face = indicator_face(indicator)
        held = to_kinds(tiles, face)
        state["deal"] = [face, *held, *(tiles_in_play(face) - Counter(held)).elements()]
    states["seed"] = NO_SEED
    Game.loops.deal(lookups(), states)
    return (states["legal"] & (1 << DECLARE) != 0).tolist()


def test_the_early_rejection_never_turns_a_finished_hand_away():
    rng = random.Random(1)
    dealt = [build_hand(rng, 15, rng.choice([0, 0, 1])) for _ in range(2000)]
    finished = [distance == 0 for distance in distances_of([bag_of(*hand) for hand in dealt])]
    assert 500 < sum(finished) < 1500
    assert may_declare(dealt) == finished


@pytest.mark.parametrize(
    "tiles",
    [
        "B1 B2 B3 Y4 Y5 Y6 K7 K8 K9 K10 R13 Y13 B13 K13 R2",
        "B1 B2 R9 B4 B5 Y7 Y8 Y9 K10 K11 K12 R13 Y13 B13 R3",
        "B1 B2 R9 B4 B5 Y6 Y7 R9 Y9 Y10 K11 K12 K13 K1 R3",
        "B10 B11 R9 B13 B1 Y10 Y11 R9 Y13 Y1 K2 K3 K4 K5 R7",
    ],
)
def test_finished_hands_with_the_most_tiles_outside_whole_melds_may_declare(tiles):
    assert referee.is_finished(tiles.split(), "R8")
    assert may_declare([(tiles, "R8")]) == [True]


@helper
def _walk_sizes(walks, once, twice):
    """Return how many groups a thorough walk lists, and how high its stack gets."""
    walk = walks[0]
    groups.start(walk, (once, twice), 14, True)
    deepest, group_count = walk.pending, walk.eligible[0]
    while 0 < walk.pending <= groups.MAX_PENDING:
        groups.push_extensions(walk, groups.pop(walk), True)
        deepest = max(deepest, walk.pending)
    return group_count, deepest


def columns_of(tiles, number=0):
    """Every way to stack at most so many tiles on numbers that have two or more colours."""
    yield []
    for colours, doubled in product(range(2, 5), range(5)):
        if doubled <= colours and colours + doubled <= tiles:
            column = [13 * colour + number for colour in (*range(colours), *range(doubled))]
            for others in columns_of(tiles - len(column), number + 1):
                yield column + others


def test_the_densest_hands_fit_the_fixed_capacities():
    walks = np.zeros(2, groups.WALK)  # The second record would catch an overflow.
    sizes = [_walk_sizes(walks, *to_bag(kinds)) for kinds in columns_of(15)]
    most_groups, deepest = np.max(sizes, axis=0)
    assert 3 * 11 + 4 == most_groups < groups.MAX_GROUPS
    assert most_groups < deepest <= groups.MAX_PENDING


@pytest.mark.parametrize(
    "tiles",
    [
        "R1 Y1 B1 K1 R2 Y2 B2 K2 R3 Y3 B3 K3 R4 Y4 B4",
        "R1 Y1 B1 K1 R3 Y3 B3 K3 R5 Y5 B5 K5 R7 Y7 B7",
        "R1 Y1 B1 K1 R1 Y1 B1 K1 R13 Y13 B13 K13 R13 Y13 B13",
        "R1 Y1 B1 K1 R13 Y13 B13 K13 R12 Y12 B12 K12 R2 Y2",
        "R1 Y1 B1 K1 R4 Y4 B4 K4 R7 Y7 B7 K7 R11 Y11",
    ],
)
def test_hands_of_full_groups_are_solved_exactly(tiles):
    found, _ = survey(tiles, "R8")
    assert found.by_melds == referee.distance(tiles.split(), "R8", by="melds")
    assert set(analyse(tiles.split()[:14], "R8").useful) == lowering(tiles.split()[:14], "R8")
