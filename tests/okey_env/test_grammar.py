import random
import re

import pytest
from typed_hands import random_hand, written

from okey_env import TileError
from okey_env.engine.rules import grammar
from okey_env.engine.rules.notation import parse_tiles

READ = {
    "one colour for many numbers": {
        "kırmızı 1 2 3 mavi 5 5": "R1 R2 R3 B5 B5",
        "kırmızı: 1, 2, 3\nmavi: 5 ve 5": "R1 R2 R3 B5 B5",
        "kırmızı\n1\n2\nmavi\n5": "R1 R2 B5",
        "red (1 2 3) blue (5)": "R1 R2 R3 B5",
        "R1 2 3 K9 4": "R1 R2 R3 K9 K4",
        "mavi 5 okey 7": "B5 R9 B7",
        "kırmızı 1 2 okey": "R1 R2 R9",
        "kırmızı 5 9 2 mavi 7'li": "R5 R9 R2 B7",
    },
    "the colour after the number": {
        "7 kırmızı": "R7",
        "1 2 3 kırmızı 5 5 mavi": "R1 R2 R3 B5 B5",
        "7R8R 9b": "R7 R8 B9",
        "7 kırmızı mavi 8": "R7 B8",
        "R1 5 mavi": "R1 B5",
        "kırmızı 1 2, 5 6 mavi": "R1 R2 B5 B6",
    },
    "ranges": {
        "K3-5": "K3 K4 K5",
        "K3–K5 R1-2": "K3 K4 K5 R1 R2",
        "Y5...Y7": "Y5 Y6 Y7",
        "Y4 Y5 … Y8": "Y4 Y5 Y6 Y7 Y8",
        "3-5 kırmızı": "R3 R4 R5",
        "red 3 to 5": "R3 R4 R5",
    },
    "dashes as separators": {
        "K12-13-1": "K12 K13 K1",
        "R7-B7-Y7 - mavi 5-5": "R7 B7 Y7 B5 B5",
        "- R1\n- R5": "R1 R5",
    },
    "notes": {
        "R9 (okey) R9(okey)": "R9 R9",
        'okey "kırmızı 9"': "R9",
        "R9 (sahte okey), J (R9)": "J J",
        "R9 okey": "R9 R9",
        "['R9', 'okey']": "R9 R9",
        '"R9","okey"': "R9 R9",
        "['R9' 'okey']": "R9 R9",
        "(R1 R2 R3) (okey)": "R1 R2 R3 R9",
        "R1 R2 (R3)": "R1 R2 R3",
    },
    "stars and line breaks": {
        "R7R8★ * B1": "R7 R8 J J B1",
        "red\n7 false\njoker": "R7 J",
        "sahte, okey": "J R9",
    },
    "a K that is black": {"kırmızı 1 K7": "R1 K7", "R1 mavi 2 K7": "R1 B2 K7", "k7": "K7"},
}
REFUSED = {
    "may or may not be a range": [
        *("Y5...B7", "Y5...okey", "Y7..5", "K12-1", "K3-5-7", "K3-\nK5", "R1-", "...R4"),
        *("R1-R2-R3 K3-K5", "K1 K2 K3 - K7 K8"),
    ],
    "one tile or two": [
        *("B5 (okey)", "okey (B5)", "(okey) R9", "R9\n(okey)", "R9-okey", "R9 (J)", "J (okey)"),
        *("sahte\nokey", "sahte\tokey", "kırmızı 7 okey 9"),
    ],
    "has no colour": ["R1\n3", "2 okey", "R5 (2)", "R5 * 2", "1. R5\n2. R6", "mavi 5 okey 9"],
    "has no number": ["kırmızı mavi 7", "7 kırmızı mavi", "kırmızı okey"],
    "the colour of each number": ["kırmızı 1 2 5 mavi", "red 1, 2, 5 blue", "1) kırmızı 5"],
    "a tile or a count": ["mavi 5 6 7 2 okey", "R1 R2 2 okey", "R5 2 mavi 7", "red 5, 2 blue 7"],
    "a mark or a false joker": ["R9*", "*B5", "**R7**", "R9★", "* R1 R2\n* B1"],
    "what the mark": ["R9=okey", "R5?", "K5/K8", "~~R5~~", "R̶5̶", "{'R1': 2}"],
    "unknown tile": ["R1²", "R345", "R5 x2", "R8 (gösterge)", "mavi 12 14", "yeşil 4"],
    "your K looks like kırmızı": ["K7 M5", "R1 K7 M5", "k7 siyah 3", "7K, 3 mavi", "R1 SİYAH 2 K7"],
}


@pytest.mark.parametrize("kind", READ)
def test_the_ways_in_which_people_write_are_read(kind):
    assert {text: " ".join(parse_tiles(text, "R8")) for text in READ[kind]} == READ[kind]


@pytest.mark.parametrize("cause", REFUSED)
def test_what_could_mean_two_things_is_refused_in_both_languages(cause):
    for text in REFUSED[cause]:
        with pytest.raises(TileError, match=cause) as refusal:
            parse_tiles(text, "R8")
        english, turkish = map(refusal.value.worded, ("en", "tr"))
        assert english == str(refusal.value)
        assert re.search(r"\b(yaz|ayır)\b", turkish), turkish


def test_a_k_is_judged_by_all_that_one_person_typed():
    grammar.check_together(["R1 K2", "siyah 3"])
    with pytest.raises(TileError, match="'K8' is ambiguous: beside 'siyah'"):
        grammar.check_together(["kırmızı 1 siyah 3", "K8"])


def test_a_hand_in_any_accepted_style_reads_back_as_itself():
    rng = random.Random(0)
    for _ in range(1_500):
        hand = random_hand(rng)
        pieces, separator = written(hand, rng)
        assert list(parse_tiles(separator.join(pieces), "R8")) == hand, separator.join(pieces)
        assert list(parse_tiles(pieces, "R8")) == hand, pieces


NOISE = [
    *"!?#%&@_~^<>{}\\/+=:;|'\"()[]\n\t\u200b\u00ad\u0301²½",
    *(" x2 ", " (2) ", " (drawn) ", " taş ", " green ", " 0 ", " 14 ", " - ", ". "),
]


def test_with_noise_put_in_a_hand_reads_the_same_or_is_refused():
    rng, outcomes = random.Random(1), {"same": 0, "refused": 0}
    for _ in range(3_000):
        hand = random_hand(rng)
        pieces, separator = written(hand, rng)
        text = separator.join(pieces)
        # A mark that parts 1 from 3 in 13, or sahte from okey, spells other tiles.
        whole = [found.span() for found in re.finditer(r"(?i)\d+|sahte\sokey", text)]
        places = [at for at in range(len(text) + 1) if not any(a < at < b for a, b in whole)]
        at = rng.choice(places)
        noisy = text[:at] + rng.choice(NOISE) + text[at:]
        try:
            tiles = parse_tiles(noisy, "R8")
        except TileError:
            outcomes["refused"] += 1
        else:
            outcomes["same"] += 1
            assert list(tiles) == hand, noisy
    assert min(outcomes.values()) > 500
