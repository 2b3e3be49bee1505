import re
from dataclasses import replace
from typing import get_args

import pytest
from staged_hands import ELEVEN, opening, throw

from agents.classic.findings import ClassicHint, Kind, Reason
from agents.grounds import Ground
from agents.okey101.findings import Hint101
from agents.okey101.findings import Kind as Kind101
from agents.prospects import Prospect
from agents.review import Mistake, review
from agents.wording import say_cost, say_hint, say_mistake
from agents.words import Words
from okey_env import Game
from okey_env.engine.rules.notation import FACE_NAMES, parse_tiles
from okey_env.util.words import LANGUAGES

THROW_101 = Hint101(27, "discard_on", "B2", "R9", Prospect("B2", 2, (), 0))
THROW = ClassicHint(27, "discard", "B2", "R9", Prospect("B2", 2, ("K1",), 14))


def test_a_hint_reads_as_a_player_would_say_it():
    grounds = Ground("lone", "B2"), Ground("keeps_wait", "B2", "K10", wanted=("K8", "K9"))
    throw = replace(THROW, grounds=grounds)
    assert say_hint(throw) == (
        "Throw blue 2: nothing on your rack goes with it. "
        "Throwing black 10 would end your wait for black 8 or 9."
    )
    assert say_hint(throw, "tr") == (
        "Mavi 2'yi at: ıstakanda ona uyan taş yok. "
        "Siyah 10'u atarsan artık siyah 8 ya da 9 bekleyemezsin."
    )


@pytest.mark.parametrize(("distance", "tiles"), [(1, "1 tile"), (2, "2 tiles")])
def test_english_counts_agree(distance, tiles):
    text = say_hint(replace(THROW, grounds=(Ground("distance", number=distance),)))
    assert text.endswith(f"{tiles} from finishing.")


@pytest.mark.parametrize(
    ("tiles", "text"),
    [
        ("K8 K9", "black 8 or 9"),
        ("B8 K8", "blue or black 8"),
        ("B8 K8 K9", "blue 8, black 8 or black 9"),
        ("R8 R9", "red 8 or the okey"),
        ("K1 K2 K3 K4", "a tile such as black 1 or 2"),
    ],
)
def test_a_wait_names_a_shared_colour_or_number_once(tiles, text):
    assert Words("en").one_of(tiles.split(), "R9") == text


def test_a_turkish_object_takes_the_ending_of_its_number():
    words = Words("tr")
    assert " ".join(words.as_object(f"K{number}")[6:] for number in range(1, 14)) == (
        "1'i 2'yi 3'ü 4'ü 5'i 6'yı 7'yi 8'i 9'u 10'u 11'i 12'yi 13'ü"
    )
    assert (words.as_object("R9", "R9"), words.as_object("J")) == ("okeyi", "sahte okeyi")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_tiles_name_can_be_typed_back(language):
    tiles = (*FACE_NAMES, "J")
    assert parse_tiles(", ".join(Words(language).tile(tile, "R9") for tile in tiles), "R8") == tiles


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_reason_and_finish_has_its_own_sentence(language):
    # A take that brings the hand closer differs from a plain take by its grounds.
    hints = [replace(THROW, reason=reason) for reason in get_args(Reason)]
    hints[get_args(Reason).index("take")] = replace(
        THROW, reason="take", grounds=(Ground("no_nearer", "B2"),)
    )
    for pairs, okey_finish in [(True, False), (False, True), (True, True)]:
        hints.append(replace(THROW, reason="declare", pairs=pairs, okey_finish=okey_finish))
    assert len({say_hint(hint, language) for hint in hints}) == len(hints)


def test_a_mistake_names_the_better_move_and_the_tiles_it_keeps():
    game = throw(opening(f"{ELEVEN} K6 K7 K10 K12"), "K6")
    [mistake] = review(game, second_opinion="hard").mistakes
    assert say_mistake(mistake) == (
        "Throwing black 6 left 4 tiles that could help. "
        "Throwing black 12 would have left 6, keeping black 5 and black 8 useful."
    )
    assert say_mistake(mistake, "tr") == (
        "Siyah 6'yı atınca işine yarayan 4 taş kaldı. "
        "Siyah 12'yi atsaydın 6 taş kalırdı; siyah 5 ve siyah 8 işine yarardı."
    )


def made_up(kind, better=THROW, cost=0.124, game=None):
    left = Prospect("K1", 3, (), 9)
    return Mistake(kind, 0, 1, 39, "K1", left, better, ("K2",), cost, 0.036, 0.41, game or Game(1))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_of_mistake_has_its_own_whole_sentences(language):
    found = [made_up(kind) for kind in get_args(Kind) if kind != "lesser_finish"]
    found += [made_up(kind, THROW_101) for kind in get_args(Kind101)]
    found.append(made_up("lesser_finish", replace(THROW, reason="take_to_finish")))
    found.append(made_up("missed_finish", replace(THROW, reason="declare")))
    found.append(made_up("missed_take", replace(THROW, reason="take_wider")))
    texts = {say_mistake(mistake, language) for mistake in found}
    assert len(texts) == len(found)
    assert not [text for text in texts if re.search(r"  | [.,;]|None|(^|\. )[a-zçğıöşü]", text)]


def test_a_cost_comes_with_its_margin():
    assert say_cost(made_up("narrower")) == "Chance of winning: 41% → 29% (±4)"
    paired = made_up("narrower", game=Game(1, partners=True))
    assert say_cost(paired, "tr") == "Takımının şansı: %41 → %29 (±4)"
    assert say_cost(made_up("missed_finish", cost=0.001)) == "Chance of winning: under 1% lost"


def test_both_languages_have_the_same_lines():
    english, turkish = (Words(language).lines for language in LANGUAGES)
    assert turkish.keys() - english.keys() == {f"object_{number}" for number in range(1, 14)}
    assert english.keys() <= turkish.keys()


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="'en' or 'tr', not 'de'"):
        say_hint(THROW, "de")


def test_rounding_does_not_make_a_cost_look_like_noise():
    slight = replace(made_up("narrower"), chance=0.46, cost=0.024, margin=0.016)
    assert say_cost(slight, "tr") == "Kazanma şansın: %46,0 → %43,6 (±1,6)"


def test_a_turkish_sentence_that_starts_with_an_i_keeps_its_dot():
    assert Words("tr").capitalised("iki taş kaldı. ıstakana bak") == "İki taş kaldı. Istakana bak"
    assert Words("en").capitalised("it helps. it fits") == "It helps. It fits"
