from itertools import chain, combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from okey_env import Game, analyse, is_meld
from play.games import presenter_of
from play.table.rack import Piece, Rack

STATE = presenter_of("classic")
COLUMNS, SLOTS = 14, 28


def rack_of(text):
    return Rack.of(None if letter == "." else letter for letter in text.ljust(SLOTS, "."))


@pytest.mark.parametrize(
    ("before", "tile", "slot", "after"),
    [
        ("ab..c", "c", 2, "abc"),
        ("abc.d", "d", 1, "adbc"),
        (".abcd.........e", "e", 1, "aebcd"),
        ("abcd", "a", 2, "bcad"),
        ("abcdefghijklmno", "o", 3, "abcoefghijklmnd"),
        ("abcdefghijklm.o", "o", 0, "oabcdefghijklm"),
    ],
)
def test_neighbours_give_way_to_the_nearest_gap_and_swap_in_a_full_row(before, tile, slot, after):
    assert rack_of(before).with_piece(Piece(tile, 0), slot) == rack_of(after)


def test_a_drawn_tile_stands_apart():
    assert rack_of("." * 25 + "abc").with_piece(Piece("x", 0)) == rack_of("." * 23 + "x.abc")


def test_a_hand_of_one_colour_fits():
    tiles = [f"R{number}" for number in (*range(1, 14), 1, 2)]
    assert [tile for tile in Rack.laid_out([tiles], (), COLUMNS).tiles if tile] == tiles


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, 10**9), st.sampled_from(["melds", "pairs"]), st.integers(0, 3))
def test_sorting_keeps_every_tile_and_splits_no_meld(seed, way, seat):
    view = Game(seed).view(seat)
    for rack in (STATE.rack_by_colour(view), STATE.sorted_rack(view, way)):
        assert sorted(filter(None, rack.tiles)) == sorted(view.hand)
    assert len(rack.slots) == 2 * COLUMNS
    melds = analyse(view.hand, indicator=view.indicator, by=way).melds
    stretches = [tuple(rack.tiles[slot] for slot in slots) for slots in rack.groups()]
    assert sorted(stretches[: len(melds)]) == sorted(melds)
    assert len(list(chain(*stretches))) == len(view.hand)


def test_the_sort_leaves_no_whole_meld_among_the_loose_tiles():
    reported = Game(228334599018)
    reported.play("Y3")
    for game in (reported, *map(Game, range(400))):
        view = game.view(0)
        melds, loose = presenter_of("classic").best_groups(view, "melds")
        assert all(is_meld(meld, indicator=view.indicator) for meld in melds)
        rest = [tile for group in loose for tile in group if tile != view.okey]
        assert not any(is_meld(three, indicator=view.indicator) for three in combinations(rest, 3))
