"""Where the melds of 101 lie on the table."""

from itertools import combinations
from random import Random

import pygame
import pytest
from window_101 import (
    most_melds,
    most_pairs,
)

from play.games.okey101.layout import LAYOUT as OKEY101
from play.games.okey101.meld_places import LAID_WIDTH, laid
from play.table.layout import flow


@pytest.mark.parametrize(("game", "count"), [(most_pairs, 39), (most_melds, 25)])
def test_every_tile_of_a_full_table_is_readable(game, count):
    for seat in range(4):
        melds = laid(game().view(seat))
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
            for poses in flow(sizes, 0, area.inset(7, 2), 1, LAID_WIDTH):
                assert all(pygame.FRect(area).contains(pose.box) for pose in poses)
                assert poses[0].width >= 26


def test_melds_keep_their_order_while_they_fit():
    box = OKEY101.meld_areas[3]
    rows = [poses[0].y for poses in flow([4, 5, 5, 3], 0, box, 1, LAID_WIDTH)]
    assert rows == sorted(rows) != [rows[0]] * 4
