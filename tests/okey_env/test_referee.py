"""The referee is the yardstick of the other tests, so it is checked against the rules' words."""

from itertools import combinations

import pytest
import referee
from hard_hands import hands, seeded
from hypothesis import given


@seeded(25)
@given(hands(changes=(0, 1, 2)))
def test_distance_is_the_fewest_tiles_turned_into_okeys(hand):
    tiles, indicator = hand
    okey, distance = referee.okey_of(indicator), referee.distance(tiles, indicator)

    def can_finish_by_turning(count):
        return any(
            referee.is_finished([*referee.without(tiles, *turned), *[okey] * count], indicator)
            for turned in combinations(tiles, count)
        )

    assert can_finish_by_turning(distance)
    assert distance == 0 or not can_finish_by_turning(distance - 1)


@pytest.mark.parametrize(
    ("tiles", "distance"),
    [
        ("B1 B2 B3 Y4 Y5 Y6 K7 K8 K9 K10 R13 Y13 B13 K13", 0),
        ("B1 B2 B3 Y4 Y5 Y6 K7 K8 K9 K10 R13 Y13 B13 K2", 1),
        ("B1 B1 B4 B4 Y7 Y7 Y10 Y10 K13 K13 R2 R5 K3 K6", 2),
        ("R1 Y1 B1 K1 R5 Y5 B5 K5 R12 Y12 B12 K12 K8 Y8", 1),
        ("R1 Y1 B1 R3 Y3 B3 R5 Y5 B5 R12 Y12 B12 K7 K8 K9", 2),
    ],
)
def test_distances_worked_out_on_paper(tiles, distance):
    assert referee.distance(tiles.split(), "R8") == distance
