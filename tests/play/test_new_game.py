"""New Game, and moving between the two games."""

import json

import pytest
from window_driver import slot

from okey_env import Match
from play.storage.settings import MIXED_LEVELS


def test_a_first_game_seats_rule_based_and_trained_opponents(sit, tmp_path):
    (tmp_path / "settings.json").write_text('{"format": "okey-settings", "version": 1}')
    assert sit(tmp_path).session.opponents == ("normal", "expert", "hard")


def test_a_match_from_four_against_a_level_takes_four_clicks(sit):
    player = sit()
    player.push("new_game", "starting_score:4", "level:hard", "start_match")
    assert (player.session.match.start, player.session.opponents) == (4, ("hard",) * 3)


def test_each_opponent_has_a_level_and_the_choices_are_remembered(sit, tmp_path):
    player = sit(tmp_path)
    player.push("new_game", "level:easy", "opponent:3", "opponent:3", "partners:partners")
    player.push("start_hand")
    assert (player.session.opponents, player.game.partners) == (("easy", "easy", "hard"), True)
    player.close()
    settings = sit(tmp_path).app.settings
    assert (settings.opponents, settings.options) == (("easy", "easy", "hard"), {"partners": True})


def test_closing_the_dialog_leaves_the_game_and_its_next_hand_as_they_were(sit):
    player = sit(seed=1)
    player.push("new_game", "level:mixed", "partners:partners", "game:101", "close")
    assert player.app.settings.opponents == MIXED_LEVELS
    player.play_out()
    player.keys("return")
    assert (player.session.game_name, player.game.partners) == ("classic", False)
    assert (player.session.opponents, player.game.transcript) == (("normal",) * 3, ())


def test_a_match_of_101_takes_its_options_from_the_dialog(sit):
    player = sit()
    player.push("new_game", "game:101", "hands:3", "more", "rising:on", "partners:partners")
    player.push("start_match")
    match = player.session.match
    assert (match.game_name, match.length, match.rising, match.partners) == ("101", 4, True, True)
    assert player.screen == "TableScreen"
    player.push("new_game", "game:classic", "start_hand")
    assert (player.session.game_name, player.game.options) == ("classic", {"partners": True})


@pytest.mark.parametrize("answer", ["return", "space", "escape"])
def test_new_game_and_enter_do_not_replace_a_match(sit, tmp_path, answer):
    player = sit(tmp_path)
    player.sit_at(Match(seed=1))
    saved = (tmp_path / "save.json").read_bytes()
    player.keys("n", "return")
    assert (player.screen, player.app.focus) == ("ReplaceDialog", "keep_playing")
    player.keys(answer, "escape")
    assert (player.screen, (tmp_path / "save.json").read_bytes()) == ("TableScreen", saved)
    player.keys("n", "return", "tab", "return")
    assert json.loads((tmp_path / "save.json").read_text())["match"]["seed"] is None


def test_a_match_that_was_only_offered_is_replaced_without_a_question(sit):
    player = sit(flags="--game 101")
    player.push("new_game", "hands:3", "start_match")
    assert (player.screen, player.session.match.length) == ("TableScreen", 3)


def test_each_game_keeps_its_own_save(sit, tmp_path):
    player = sit(tmp_path, seed=1)
    player.to_second_turn()
    classic, saved = player.game.transcript, (tmp_path / "save.json").read_bytes()
    player.push("new_game", "game:101", "start_match")
    player.drag(slot(0), slot(27))
    deal, rack = player.game.deal, player.rack
    assert (tmp_path / "save.json").read_bytes() == saved
    player.close()
    player = sit(tmp_path)  # A plain start returns to the game played last.
    assert (player.game.deal, player.rack) == (deal, rack)
    player.push("new_game", "game:classic", "start_hand")
    assert "Replace your saved game?" in player.text()
    player.push("keep_playing", "continue_other")
    assert player.game.transcript == classic
    player.close()
    assert sit(tmp_path, flags="--game 101").game.deal == deal


def test_a_hand_that_was_never_touched_leaves_no_save_behind(sit, tmp_path):
    player = sit(tmp_path)
    player.push("new_game", "game:101", "start_match")
    assert [path.name for path in tmp_path.glob("save*")] == ["save101.json"]


def test_flags_continue_only_a_save_that_has_their_rules(sit, tmp_path):
    plain = sit(tmp_path, flags="--game 101")
    plain.close()
    teams = sit(tmp_path, flags="--game 101 --partners")
    teams.drag(slot(0), slot(27))
    teams.close()
    assert teams.app.settings.options["partners"]
    assert (teams.game.partners, plain.game.partners) == (True, False)
    assert sit(tmp_path, flags="--game 101 --partners").game.deal == teams.game.deal
    assert sit(tmp_path, flags="--game 101").game.deal == plain.game.deal
