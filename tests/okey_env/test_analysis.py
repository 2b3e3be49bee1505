import json
import os
from collections import Counter
from itertools import combinations, combinations_with_replacement
from pathlib import Path

import pytest
import referee
from hard_hands import hands, seeded
from hypothesis import given
from hypothesis import strategies as st

from okey_env import DECLARE, Deal, Game, TileError, analyse, is_meld

FINISHED = "B1 B2 B3 Y4 Y5 Y6 K7 K8 K9 K10 R13 Y13 B13 K13"
SIX_PAIRS = "B1 B1 B4 B4 Y7 Y7 Y10 Y10 K13 K13 R2 R2"


def test_verdicts_from_other_projects():
    """Each line of a file has a `kind` ("meld" or a hand), `tiles`, `indicator` and `expect`."""
    folder = Path(os.environ.get("OKEY_CASES", Path(__file__).parents[3] / "shared" / "cases"))
    if not folder.is_dir():
        pytest.skip("OKEY_CASES names no folder of .jsonl cases; others' are not ours to ship")
    files = sorted(Path(folder).glob("*.jsonl"))
    cases = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    assert cases
    for case in cases:
        hand = case["tiles"], case["indicator"]
        if case["kind"] == "meld":
            verdicts = is_meld(*hand), referee.is_meld(*hand)
        else:
            verdicts = analyse(*hand).distance == 0, referee.is_finished(*hand)
        assert verdicts == (case["expect"], case["expect"]), case


@pytest.mark.parametrize("colour", "RYBK")
def test_a_one_may_follow_thirteen_but_ends_the_run(colour):
    indicator = "Y5" if colour == "R" else "R5"
    for first in range(1, 13):
        run = [f"{colour}{number}" for number in (*range(first, 14), 1)]
        assert is_meld(run, indicator)
        assert not is_meld([*run, f"{colour}2"], indicator) or first == 3
    assert not is_meld(f"{colour}13 {colour}1 {colour}2", indicator)
    assert not is_meld(f"{colour}13 okey {colour}2", indicator)


@pytest.mark.parametrize("length", range(3, 15))
def test_okeys_fill_any_places_in_a_run_of_any_length(length):
    for run in (run for run in referee.RUNS if len(run) == length and run[0][0] == "B"):
        tiles = [f"B{number}" for _, number in run]
        for gaps in (*combinations(tiles, 1), *combinations(tiles, 2)):
            assert is_meld([*referee.without(tiles, *gaps), *["R9"] * len(gaps)], "R8")


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_group_has_three_or_four_tiles_and_no_colour_twice(size):
    for tiles in combinations_with_replacement(["R13", "Y13", "B13", "K13", "R9"], size):
        if max(Counter(tiles).values()) <= 2:
            plain = [tile for tile in tiles if tile != "R9"]
            assert is_meld(tiles, "R8") is (size < 5 and len(set(plain)) == len(plain)), tiles


def test_a_false_joker_is_the_okeys_face_and_nothing_else():
    threes = [meld for meld in referee.RUNS + referee.GROUPS if len(meld) == 3]
    for indicator in referee.NUMBERED:
        colour, number = referee.face_of("J", indicator)
        okey = referee.okey_of(indicator)
        for meld in threes:
            partners = [f"{c}{n}" for c, n in meld if (c, n) != (colour, number)][:2]
            with_face = {referee.face_of(tile, indicator) for tile in [*partners, okey]}
            expected = any(set(other) == with_face for other in threes)
            assert is_meld([*partners, "J"], indicator) is expected, (partners, indicator)


@seeded(300)
@given(hands(), st.integers(0, 7), st.booleans())
def test_is_meld_agrees_with_the_referee(hand, size, by_number):
    tiles, indicator = hand
    faces = {tile: referee.face_of(tile, indicator) for tile in tiles}
    tiles = sorted(tiles, key=lambda tile: faces[tile][::-1] if by_number else faces[tile])
    for start in range(len(tiles)):
        some = tiles[start : start + size]
        assert is_meld(some, indicator) is referee.is_meld(some, indicator)


@pytest.mark.parametrize(
    ("tiles", "finished"),
    [
        (f"{SIX_PAIRS} J J", True),
        (f"{SIX_PAIRS} R9 R9", True),
        (f"{SIX_PAIRS} R9 J", True),
        (f"{SIX_PAIRS} J K5", False),
        (f"{SIX_PAIRS} Y5 K5", False),
        ("B1 B1 B4 B4 Y7 Y7 Y10 Y10 K13 K13 R2 R9 K5 R9", True),
        ("B1 B1 B4 B4 Y7 Y7 Y10 Y10 K3 K4 K5 R11 R12 R13", False),
        ("B3 B4 R9 K7 K8 R9 Y1 Y2 Y3 Y4 R12 Y12 B12 K12", True),
        ("B3 R9 R9 K6 K7 K8 Y1 Y2 Y3 Y4 R12 Y12 B12 K12", True),
        ("B3 B4 B5 B3 B4 B5 Y4 K4 R9 R11 R12 R13 R1 R10", True),
        ("R1 Y1 B1 K1 R5 Y5 B5 K5 R12 Y12 B12 K12 R9 R9", True),
        ("K1 K2 K3 K4 K5 K6 K7 K8 K9 K10 K11 K12 K13 K1", True),
        ("K13 K1 K2 Y4 Y5 Y6 K7 K8 K9 K10 R11 Y11 B11 K11", False),
        ("R1 Y1 B1 R3 Y3 B3 R5 Y5 B5 R12 Y12 B12 K7 K8 K9", False),
    ],
)
def test_finished_hands(tiles, finished):
    assert (analyse(tiles, "R8").distance == 0) is finished
    assert referee.is_finished(tiles.split(), "R8") is finished


def test_an_okey_pairs_with_any_tile():
    for tile in referee.KINDS:
        assert tile in SIX_PAIRS.split() or analyse(f"{SIX_PAIRS} R9 {tile}", "R8").distance == 0


def check_arrangement(analysis, tiles, indicator):
    okey = referee.okey_of(indicator)
    melded = [tile for meld in analysis.melds for tile in meld]
    assert sorted([*melded, *analysis.loose]) == sorted(tiles)
    assert Counter(tile for part in analysis.partial for tile in part) <= Counter(analysis.loose)
    for meld, stands_for in zip(analysis.melds, analysis.stands_for, strict=True):
        faces = [(name[0], int(name[1:])) for name in stands_for]
        if analysis.pairs:
            assert len(faces) == 2
            assert faces[0] == faces[1]
        else:
            assert faces in referee.RUNS or faces in referee.GROUPS
        for tile, face in zip(meld, faces, strict=True):
            assert tile == okey or referee.face_of(tile, indicator) == face
    for part in analysis.partial:
        assert len(part) >= 2
        assert any(referee.is_meld([*part, *[okey] * gaps], indicator) for gaps in range(4))


@seeded(400)
@given(hands(), st.sampled_from([None, None, "melds", "pairs"]))
def test_an_arrangement_holds_every_tile_once_in_true_melds(hand, by):
    analysis = analyse(*hand, by=by)
    check_arrangement(analysis, *hand)
    assert by is None or analysis.pairs is (by == "pairs")
    assert analysis.distance == analyse(*hand).distance
    way = "pairs" if analysis.pairs else "melds"
    assert (sum(map(len, analysis.melds)) == 14) is referee.is_finished(*hand, by=way)


@seeded(100)
@given(hands(changes=(1, 2, 3)), st.sampled_from([None, "melds", "pairs"]))
def test_an_arrangement_is_a_best_one_so_no_meld_need_be_broken_up(hand, by):
    tiles, indicator = hand
    analysis, okey = analyse(*hand, by=by), referee.okey_of(indicator)
    way, short = "pairs" if analysis.pairs else "melds", referee.distance(*hand, by=by)
    # A tile that merely lengthens a meld is shown in it, yet may be the one to go.
    ends = [
        tile
        for meld in analysis.melds
        for tile in meld
        if referee.is_meld(referee.without(meld, tile), indicator)
    ]
    assert any(
        referee.is_finished([*referee.without(tiles, *turned), *[okey] * short], indicator, way)
        for turned in combinations([*analysis.loose, *ends], short)
    )


@seeded(150)
@given(hands(sizes=[15], changes=[0]))
def test_fifteen_finished_tiles_are_arranged_as_the_finish_that_is_declared(hand):
    analysis, game = analyse(*hand), Game(deal=Deal.around(*hand))
    assert (analysis.distance == 0) is (DECLARE in game.legal_actions)
    if analysis.distance == 0:
        game.play(DECLARE)
        (left_out,) = analysis.loose
        finish = analysis.pairs, left_out == referee.okey_of(hand[1])
        assert finish == (game.outcome.pairs, game.outcome.okey_finish)
        assert finish == referee.best_finish(*hand)


@seeded(30)
@given(hands())
def test_the_order_of_the_tiles_changes_nothing(hand):
    assert analyse(*hand) == analyse(" ".join(sorted(hand[0])), hand[1])


def test_the_indicators_face_is_useful_only_while_its_twin_is_out():
    tiles = "R6 R7 B1 B2 B3 Y4 Y5 Y6 K7 K8 K9 K10 K11 Y13"
    assert set(analyse(tiles, "R8").useful) == {"R5", "R8", "R9"}
    twin_held = f"{SIX_PAIRS} R8 K5"
    assert set(analyse(twin_held, "R8").useful) == {"K5", "R9"}


@pytest.mark.parametrize(
    ("tiles", "indicator", "cause"),
    [
        (FINISHED.replace("B1 ", "B14 "), "R8", "unknown tile 'B14'"),
        (FINISHED.replace("B2 B3", "B1 B1"), "R8", "3 copies of B1"),
        (FINISHED.replace("B1 B2 B3", "J J J"), "R8", "3 copies of J"),
        (FINISHED.replace("B1 B2 B3", "R9 R9 okey"), "R8", "3 copies of R9"),
        (FINISHED.replace("B1 B2", "R8 R8"), "R8", "is the indicator"),
        (FINISHED, "J", "cannot be a false joker"),
        (FINISHED, "", "must be one tile"),
        (FINISHED, "R8 R9", "must be one tile"),
        (FINISHED, None, "must be text"),
        (None, "R8", "must be text"),
        (list(range(14)), "R8", "0 is not a tile"),
    ],
)
@pytest.mark.parametrize("function", [analyse, is_meld])
def test_impossible_tiles_are_refused_with_the_cause(function, tiles, indicator, cause):
    with pytest.raises(TileError, match=cause):
        function(tiles, indicator)


@pytest.mark.parametrize("size", [0, 1, 13, 16, 52])
def test_a_hand_has_fourteen_or_fifteen_tiles(size):
    with pytest.raises(TileError, match=f"14 or 15 tiles, not {size}"):
        analyse(referee.NUMBERED[:size], "R8")


def test_an_unknown_way_to_arrange_is_refused():
    with pytest.raises(ValueError, match="'melds', 'pairs' or None, not 'runs'"):
        analyse(FINISHED, "R8", by="runs")
