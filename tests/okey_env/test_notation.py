from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from referee import KINDS
from staged_hands import fuzz
from typed_hands import COLOUR_WORDS, FALSE_JOKERS, SEPARATORS

from okey_env import TileError, analyse
from okey_env.engine.rules.notation import MAX_TEXT_CHARS, parse_tiles


@pytest.mark.parametrize("colour", COLOUR_WORDS)
def test_every_name_of_a_colour_gives_the_same_tile(colour):
    for word in COLOUR_WORDS[colour]:
        for gap in ("", " ", "\u00a0", "-"):
            assert parse_tiles(f"{word}{gap}13") == (f"{colour}13",)


@pytest.mark.parametrize("text", FALSE_JOKERS)
def test_the_false_joker_has_several_names(text):
    assert parse_tiles(f"R1 {text} okey", indicator="B13") == ("R1", "J", "B1")


@pytest.mark.parametrize(
    "text", ["\ufeffR7 K1\r\n", "R7K1", "['R7', 'K1']", "Ｒ７ Ｋ１", "R07, K01.", ["red 7", "K1"]]
)
def test_pasted_text_reads_like_clean_text(text):
    assert parse_tiles(text) == ("R7", "K1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("R1 S7", "'S7' is ambiguous: S could be sarı"),
        ("joker", "ambiguous: write okey for the wild tile"),
        ("R14", "unknown tile 'R14'.*K is black"),
        ("R0", "unknown tile 'R0'"),
        ("R7.5", "'5' has no colour"),
        ("red", "'red' has no number"),
        ("green 4", "unknown tile 'green 4'"),
        ("7 kırmızı 8", "cannot tell the colour of each number in '7 kırmızı 8'"),
        ({"R1": 2}, "a dict would be read without its values"),
        (Counter(["R1", "R1"]), "a Counter would be read without"),
        (["sahte", "okey"], "one tile or two"),
        (["K7", "M5"], "your K looks like kırmızı"),
        ("okey", "no indicator is known"),
        (b"R7", "must be text"),
        (None, "must be text"),
        (["R7", 7], "7 is not a tile"),
        pytest.param("R" + "1" * 5_000, "unknown tile", id="many digits"),
        pytest.param("R1 " * MAX_TEXT_CHARS, "the limit is 10,000", id="long text"),
        pytest.param(iter(lambda: "R1", None), "more than 10,000 tiles", id="endless"),
    ],
)
def test_what_is_not_a_tile_is_named(text, cause):
    with pytest.raises(TileError, match=cause) as refusal:
        parse_tiles(text)
    assert len(str(refusal.value)) < 250


@pytest.mark.parametrize(
    ("rest", "indicator", "cause"),
    [
        ("K1 K1 K1", "R8", "3 copies of K1"),
        ("J ★ sahte okey", "R8", "3 copies of J"),
        ("okey okey R9", "R8", "3 copies of R9"),
        ("R8 R8 K1", "R8", "one of its two is the indicator"),
        ("K1 K2", "R8", "14 or 15 tiles, not 13"),
        ("K1 K2 K3", "J", "cannot be a false joker"),
        ("K1 K2 K3", "R8 R9", "must be one tile"),
    ],
)
def test_an_impossible_hand_is_explained(rest, indicator, cause):
    with pytest.raises(TileError, match=cause):
        analyse(f"B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 {rest}", indicator)


PIECES = [*SEPARATORS, *FALSE_JOKERS, *COLOUR_WORDS["R"], "okey", "S", *"-.()*:'01379\udcff"]


@fuzz
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_real_tiles_or_our_error(text):
    try:
        tiles = parse_tiles(text, indicator="R8")
    except TileError as error:
        assert (str(error) + error.worded("tr")).encode()  # noqa: PT017 (either outcome is allowed)
    else:
        assert set(tiles) <= set(KINDS)
        assert parse_tiles(" ".join(tiles)) == tiles


def test_a_set_is_read_as_the_tiles_that_it_holds():
    assert sorted(parse_tiles({"R1", "R2", "mavi 5"})) == ["B5", "R1", "R2"]
