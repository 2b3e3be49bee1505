"""House rules at the window: choosing them, playing under them, and being told of them."""

import json
import shutil
from pathlib import Path

import pytest
from window_101 import LOOSE, OKEY, OPENING, arrange, board_melds, meld_boxes, second_turn, staged

from okey_env.engine.rules.variant import HOUSE_RULES, Variant
from okey_env.okey101 import Match
from okey_env.records import read_record
from okey_env.util.words import LANGUAGES
from play.assets.wording import Words
from play.storage.statistics import read_statistics

SAMPLES = Path(__file__).parents[1] / "samples"
RULES = {"opening": 81, "unopened": 303, "feeding_fine": True, "swaps": "any", "add_limit": 2}
CLICKS = "opening:-10 opening:-10 unopened:+100 unopened:+1 feeding_fine:True swaps:any"
CLICKS += " add_limit:+1 add_limit:+1"
FLAGS = "--game 101 " + " ".join(f"--rule {name}={value}" for name, value in RULES.items())


def versions(home):
    files = [*home.glob("*.json"), *home.glob("*/*.json")]
    return {
        (data["format"], data["version"]) for data in (json.loads(f.read_text()) for f in files)
    }


def test_a_match_is_chosen_played_saved_and_counted_under_house_rules(sit, tmp_path):
    player, variant = sit(tmp_path), Variant("101", **RULES)
    player.push("new_game", "game:101", "hands:3", "less", "house_rules", *CLICKS.split())
    player.push("back", "start_match")
    assert {"Hand 1 of 2 · house rules", "0 / 5"} <= player.lines()
    assert any(line.endswith(" / 81") for line in player.lines())
    player.play_out()
    assert versions(tmp_path) == {("okey-settings", 2), ("okey-save", 2), ("okey-hand", 2)}
    player.close()
    player = sit(tmp_path)
    player.push("next_hand")
    player.play_out()
    assert ("okey-match-result", 2) in versions(tmp_path)
    assert [read_record(path).game.variant for path in tmp_path.glob("records/*")] == [variant] * 2
    tally = read_statistics(tmp_path).tally("101", False, variant)
    assert (tally.matches, sum(tally.scores)) == (1, player.session.match.scores[0])
    assert not read_statistics(tmp_path).tally("101", False, Variant("101")).hands
    player.push("study", "replay")
    assert "house rules" in player.text()
    player.push("back", "back", "match_result", "new_match")
    assert player.game.variant == variant


def test_the_rules_are_remembered_within_their_limits_until_they_are_reset(sit, tmp_path):
    player = sit(tmp_path)
    player.push("new_game", "game:101", "house_rules", *["opening:-10"] * 6, "add_limit:-1")
    player.push("back", "game:classic", "start_hand")
    assert player.game.variant == Variant()
    player.close()
    player = sit(tmp_path, flags="--game 101")
    assert player.game.variant == Variant("101", opening=51)
    player.push("new_game")
    assert {"Opening: 51", "Open with 51 points, then lay down the rest."} <= player.lines()
    player.push("house_rules", "usual_rules", "back", "start_match")
    assert player.game.variant == Variant("101")
    assert versions(tmp_path) == {("okey-settings", 2), ("okey-save", 2)}


def test_a_rule_flag_continues_only_a_save_that_has_its_value(sit, tmp_path):
    first = sit(tmp_path, flags=FLAGS)
    first.close()
    for rule, continues in (("opening=81", True), ("opening=101", False)):
        player = sit(tmp_path, flags=f"--game 101 --rule {rule}")
        assert (player.game.deal == first.game.deal) == continues
        player.close()
    assert player.game.variant == Variant("101")


def test_the_samples_with_house_rules_still_load(sit, tmp_path):
    (tmp_path / "matches").mkdir()
    shutil.copy(SAMPLES / "save101-v2.json", tmp_path / "save101.json")
    shutil.copy(SAMPLES / "settings-v2.json", tmp_path / "settings.json")
    shutil.copy(SAMPLES / "match-result-v2.json", tmp_path / "matches")
    player, variant = sit(tmp_path), Variant("101", **RULES)
    assert player.game.variant == player.app.settings.variant("101") == variant
    assert (len(player.session.scoreboard), player.app.notice) == (2, None)
    assert read_statistics(tmp_path).tally("101", False, variant).matches == 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_house_rule_has_its_words(language):
    lines = Words(language).lines
    for name, rule in HOUSE_RULES.items():
        choices = [value for value in rule.values if isinstance(value, str)]
        assert {f"rule_{name}", *(f"rule_{name}_{each}" for each in ("about", *choices))} <= {
            *lines
        }


def test_the_help_and_the_deal_tell_the_rules_in_force(sit):
    player = sit(flags=FLAGS, seed=1)
    player.push("how_to_play", "help_opening")
    for told in ("worth 81 or more", "at most 2 at each end", "any group, or a pair", "fined 10"):
        assert told in player.text()
    player.push("help_points")
    assert player.lines() & {"202", "303"} == {"303"}
    player.push("this_table")
    assert {"Taking an okey: Any meld", "Feeding fine: On"} <= player.lines()
    player.push("back")


def test_the_feeding_fine_is_shown_told_taken_back_and_written_down(sit):
    player = sit()
    player.sit_at(Match(game=second_turn("Y13", feeding_fine=True), feeding_fine=True))
    told = "You opened with that discard: Captain gets a feeding fine of 130."
    player.keys("t", "s", "o")
    assert {told, "+130"} <= player.lines()
    player.keys("u")
    assert not {told, "+130"} & player.lines()
    player.keys("o")
    player.throw("R2")
    player.keys("y")
    assert {"Feeding fine +130", "Feeding fine: On"} <= player.lines()


def opened_beside(sit, theirs, **rules):
    """The player has opened, and so has the one on their left."""
    moves = ["K7", "draw", "Y6", "draw", "Y7", "draw", f"lay {theirs}", "B10", "draw"]
    racks = f"{OPENING} {LOOSE}", "Y6", "Y7", f"{theirs} B10"
    return sit(game=staged(*racks, stock="R1 R1 Y2 K6", moves=[*moves, f"lay {OPENING}"], **rules))


THREE = "R5 Y5 *B5, K9 K10 K11 K12, R8 Y8 K8, B11 B12 B13"
PAIRED = "B5 *B5, R3 R3, Y4 Y4, B6 B6, K8 K8"


@pytest.mark.parametrize(("theirs", "after"), [(THREE, "R5 Y5 B5"), (PAIRED, "B5 B5")])
def test_under_any_swaps_a_drag_wins_the_okey_of_a_pair_or_a_group_of_three(sit, theirs, after):
    player = opened_beside(sit, theirs, swaps="any")
    box = meld_boxes(player.session.view)[0]
    player.drag(player.at("B5"), (box.x + 8, box.centre[1]))
    assert (board_melds(player)[0], OKEY in player.rack) == (after, True)


def test_a_tile_that_could_swap_is_added_by_a_drop_past_the_end(sit):
    player = opened_beside(sit, THREE, swaps="any")
    box = meld_boxes(player.session.view)[0]
    player.drag(player.at("B5"), (box.right + 12, box.centre[1]))
    assert (len(player.session.view.melds[0]), OKEY in player.rack) == (4, False)


@pytest.mark.parametrize(("swaps", "why"), [("full", "only a run or a group"), ("none", "no okey")])
def test_a_swap_that_the_table_forbids_is_refused_by_its_rule(sit, swaps, why):
    player = opened_beside(sit, PAIRED, swaps=swaps)
    player.drag(player.at("B5"), meld_boxes(player.session.view)[0].centre)
    assert why in player.table.status()


def test_the_adding_limit_is_kept_and_told(sit):
    player = opened_beside(sit, THREE, add_limit=1)
    player.push("add_all")
    assert board_melds(player)[4] == "R10 R11 R12 R13"
    player.drag(player.at("R9"), meld_boxes(player.session.view)[4].centre)
    assert "takes at most 1 of your tiles" in player.table.status()


def test_an_elden_finish_needs_no_minimum(sit):
    melds = "R1 R2 R3, Y1 Y2 Y3, B1 B2 B3, R4 Y4 B4, R1 R2 R3, Y1 Y2 Y3, K2 K3 K4"
    player = sit(game=staged(f"{melds} Y9"))
    arrange(player, melds)
    assert "51 / 101" in player.lines()
    assert "need no minimum" in player.table.status()
    assert player.button("open_melds").enabled
    player.push("open_melds")
    player.throw("Y9")
    assert player.game.outcome.elden
