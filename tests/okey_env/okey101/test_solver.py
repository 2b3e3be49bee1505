"""The solver against a search that tries everything, on racks dense in okeys and twins."""

import random
from collections import Counter
from functools import cache
from itertools import combinations

import pytest

from okey_env import TileError
from okey_env.okey101 import Deal, Game, best_opening, read_meld

INDICATOR, OKEY = "K13", "K1"
IMPOSSIBLE = -1000
RUNS = [
    tuple((colour, number) for number in range(low, high + 1))
    for colour in "RYBK"
    for low in range(1, 12)
    for high in range(low + 2, 14)
]
GROUPS = [
    tuple((colour, number) for colour in colours)
    for number in range(1, 14)
    for colours in (*combinations("RYBK", 3), "RYBK")
]


def name(face):
    return "J" if face == ("K", 1) else f"{face[0]}{face[1]}"


def brute_force(rack, including=None, keep_one=True):
    """The best value and the most pairs. An okey may stand for any tile, held or not."""
    held, okeys = Counter(rack), rack.count(OKEY)
    melds = [
        ([OKEY if face in stars else name(face) for face in faces], sum(n for _, n in faces))
        for faces in RUNS + GROUPS
        if sum(name(face) not in held for face in faces) <= okeys
        for used in range(okeys + 1)
        for stars in combinations(faces, used)
    ]
    pairs = [([tile, other], 1) for tile in held for other in (tile, OKEY)]
    return [_most(rack, options, including, keep_one) for options in (melds, pairs)]


def _most(rack, options, including, keep_one):
    options = [(Counter(tiles), value) for tiles, value in options]
    holding = {tile: [each for each in options if tile in each[0]] for tile in rack}

    @cache
    def best(tiles, owed, must_keep):
        if not tiles:
            return IMPOSSIBLE if owed or must_keep else 0
        left, found = Counter(tiles), best(tiles[1:], owed, False)
        for used, value in holding[tiles[0]]:
            if used <= left:
                rest = tuple(sorted((left - used).elements()))
                found = max(found, value + best(rest, None if owed in used else owed, must_keep))
        return found

    return max(0, best(tuple(sorted(rack)), including, keep_one))


def dense_rack(rng, size):
    colours = rng.sample("RYBK", rng.randint(2 if size > 12 else 1, 4))
    width = min(12, max(2, size // (2 * len(colours)) + rng.randint(1, 3)))
    low = rng.randint(1, 14 - width)
    pool = 2 * [name((colour, low + step)) for colour in colours for step in range(width)]
    if INDICATOR in pool:
        pool.remove(INDICATOR)
    okeys = min(size - 1, rng.randrange(3))
    return rng.sample(pool, size - okeys) + [OKEY] * okeys


@pytest.mark.parametrize(("sizes", "racks"), [(range(1, 11), 250), (range(11, 15), 25)])
def test_dense_racks(sizes, racks):
    rng = random.Random(racks)
    for _ in range(racks):
        rack = dense_rack(rng, rng.choice(sizes))
        including, keep_one = rng.choice([None, rack[0], rack[-1]]), rng.random() < 0.7
        found = best_opening(rack, INDICATOR, including, keep_one)
        assert [found.value, found.pairs] == brute_force(rack, including, keep_one), rack
        laid = [tile for meld in found.melds for tile in meld.printed]
        assert Counter([*laid, *found.loose]) == Counter(rack)
        assert sum(meld.value for meld in found.melds) == found.value
        assert not found.melds or including in (None, *laid)


def test_full_racks_and_that_the_game_accepts_their_openings():
    opened = 0
    for seed in range(25):
        rack = list(Deal.from_seed(seed).hands[0])
        if rack.count(INDICATOR) == 2:
            continue
        found = best_opening(rack, INDICATOR)
        assert [found.value, found.pairs] == brute_force(rack), rack
        if found.value >= 101:
            game = Game(deal=Deal.around(rack, INDICATOR))
            game.play("lay " + ", ".join(map(str, found.melds)))
            assert game.view().openings[0] == found.value
            opened += 1
    assert opened


def test_one_of_22_tiles_stays_for_the_discard():
    rack = "R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 Y5 Y6 Y7 B5 B6 B7 K5 K6 K7"
    assert best_opening(rack, INDICATOR).value == 91 + 54 - 1
    assert best_opening(rack.removeprefix("R1 "), INDICATOR).loose == ()
    assert best_opening("R1 R2 R3", INDICATOR, keep_one=True).melds == ()
    twins = [f"R{number}" for number in range(1, 12)] * 2
    assert best_opening(twins, INDICATOR).pairs == 10


@pytest.mark.parametrize(
    ("tiles", "text", "value"),
    [
        ("B4 K1 B6", "B4 *B5 B6", 15),
        ("B6 B5 K1", "*B4 B5 B6", 15),
        ("J K2 K3", "J K2 K3", 6),
        ("R9 K1 B9", "R9 *Y9 B9", 27),
        ("R5 K1 K1", "R5 *R6 *R7", 18),
        ("R13 K1 K1", "R13 *Y13 *B13", 39),
        ("B12 B13 K1", "*B11 B12 B13", 36),
        ("K1 Y1 Y2", "Y1 Y2 *Y3", 6),
        ("K2 J K1", "J K2 *K3", 6),
        ("K11 K12 K13 K1", "*K10 K11 K12 K13", 46),
        ("K1 Y7", "Y7 *Y7", 14),
        ("K1 K1", "*K1 *K1", 2),
    ],
)
def test_an_okey_on_the_rack_stands_for_its_place(tiles, text, value):
    meld = read_meld(tiles, INDICATOR)
    assert (str(meld), meld.value) == (text, value)


@pytest.mark.parametrize(
    "tiles",
    [
        "",
        "R5",
        "B12 B13 B1",
        "R12 R13 Y1",
        "B4 B6 B5",
        "R5 R5 Y5",
        "B3 B4 J",
        "R5 Y5 B5 K5 K1",
        "R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 K1",
    ],
)
def test_what_is_no_meld(tiles):
    assert read_meld(tiles, INDICATOR) is None


@pytest.mark.parametrize(
    ("tiles", "including", "cause"),
    [
        ("", None, "1 to 22 tiles, not 0"),
        ([f"{colour}{n}" for colour in "RY" for n in range(1, 13)], None, "not 24"),
        ("R1 R2 R3", "R4", "one tile of the rack"),
        ("R1 R1 R1", None, "3 copies"),
    ],
)
def test_a_bad_rack_is_explained(tiles, including, cause):
    with pytest.raises(TileError, match=cause):
        best_opening(tiles, INDICATOR, including)
