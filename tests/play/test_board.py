"""Where the melds of 101 lie on the table."""

from itertools import combinations
from random import Random

import pygame
import pytest
from window_101 import (
    most_melds,
    most_pairs,
)

from play.games.okey101.board import LAID_WIDTH, lay_out_area, lay_out_board
from play.games.okey101.layout import LAYOUT as OKEY101
from play.table.layout import flow


@pytest.mark.parametrize(("game", "count"), [(most_pairs, 39), (most_melds, 25)])
def test_every_tile_of_a_full_table_is_readable(game, count):
    for seat in range(4):
        melds = lay_out_board(game().view(seat))
        poses = [pose for _, poses in melds for pose in poses]
        assert len(melds) == count
        assert {pose.width for pose in poses} == {LAID_WIDTH}
        boxes = [pygame.FRect(pose.box) for pose in poses]
        assert not any(one.colliderect(other) for one, other in combinations(boxes, 2))


def test_seven_melds_of_any_lengths_stay_readable_in_each_area():
    chance = Random(0)
    for _ in range(300):
        sizes = [3] * 7
        for _ in range(12):  # More than half of what the others have left to add.
            sizes[chance.choice([n for n in range(chance.randint(2, 7)) if sizes[n] < 13])] += 1
        for area in OKEY101.meld_areas:
            for poses in lay_out_area([("run", size) for size in sizes], area):
                assert all(pygame.FRect(area).contains(pose.box) for pose in poses)
                assert poses[0].width >= 26


def test_melds_keep_their_order_while_they_fit():
    box = OKEY101.meld_areas[3]
    rows = [poses[0].y for poses in flow([4, 5, 5, 3], 0, box, 1, LAID_WIDTH)]
    assert rows == sorted(rows) != [rows[0]] * 4


def test_melds_begin_in_columns_with_runs_on_the_left_and_groups_on_the_right():
    melds = [("run", 3), ("group", 3), ("run", 7), ("group", 4), ("run", 4)]
    rows = lay_out_area(melds, OKEY101.meld_areas[3])
    starts = {kind: set() for kind, _ in melds}
    for (kind, _), poses in zip(melds, rows, strict=True):
        starts[kind].add(poses[0].x)
    [run_start], [group_start] = starts.values()
    assert group_start - run_start == 10 * (LAID_WIDTH + 1)
