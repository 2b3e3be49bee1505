"""Matches in the window."""

import pytest
from window_driver import FINISHES, MELDS, SCATTERED, dealt

from okey_env import Game, Match


def test_a_match_takes_its_options_from_the_dialog(sit):
    player = sit()
    player.push("new_game", "less", "less", "show_indicator:off", "coloured_okey:on", "start_match")
    match = player.session.match
    assert (match.scores, match.show_indicator, match.coloured_okey) == ((18,) * 4, False, True)
    assert "Match, hand 1" in player.text()


def test_a_match_is_played_to_its_end_across_restarts(sit, tmp_path):
    player = sit(tmp_path)
    player.sit_at(Match(seed=1, start=5))
    hands = 0
    while True:
        assert player.session.seat == -hands % 4
        player.play_out()
        hands += 1
        player.wait(3)  # The scores count down.
        scores = player.session.match.scores
        assert {str(score).replace("-", "−") for score in scores} <= player.lines()
        if min(scores) <= 0:
            break
        player.close()
        player = sit(tmp_path)
        assert f"Scores after hand {hands}" in player.text()
        assert player.session.match.scores == scores
        player.push("next_hand")
    assert hands > 1
    assert "The match is over" in player.text()
    assert len(list((tmp_path / "records").iterdir())) == hands
    assert not (tmp_path / "save.json").exists()


def test_a_shown_indicator_is_announced_and_can_end_the_match(sit):
    player = sit()
    player.sit_at(Match(start=2, game=dealt(SCATTERED.replace("R7", "R8"))))
    assert "Showed the indicator: You" in player.text()
    player.sit_at(Match(start=1, game=dealt(SCATTERED.replace("R7", "R8"))))
    player.wait(2)
    assert "The match is over" in player.text()
    player.push("study", "luck")
    assert "The match ended before this hand was played out." in player.lines()
    player.push("all_tiles", "replay", "back", "back")
    player.push("match_result")
    assert "You win the match!" in player.text()
    player.push("new_match")
    assert not player.session.over


def test_the_scoreboard_says_who_showed_the_indicator(sit):
    player = sit()
    player.sit_at(Match(game=dealt(f"{MELDS} R8")))
    player.play_out()
    assert {"Finished with melds · 2 points", "−3", "Showed the indicator"} <= set(
        player.text().splitlines()
    )


def test_a_new_game_warns_of_a_match_whose_hand_has_not_begun(sit):
    player = sit()
    player.sit_at(Match(seed=1))
    player.push("new_game")
    assert "ends the one on the table" not in player.text()
    player.push("close")
    player.play_out()
    player.keys("return", "n")
    assert player.game.moves == ()
    assert "ends the one on the table" in player.text()


def test_the_deals_number_is_not_said_to_give_another_seats_rack(sit):
    player = sit()
    player.sit_at(Match(seed=1))
    for _ in range(2):
        player.play_out()
        player.push("study", "all_tiles")
        assert f"Deal no. {player.game.seed}" in player.lines()
        player.push("back", "next_hand")


def test_a_coloured_okey_doubles_the_finish(sit):
    player = sit()
    game = dealt(FINISHES["okey"])
    player.sit_at(Match(show_indicator=False, coloured_okey=True, game=game))
    player.play_out()
    assert "Finished with the okey · 8 points" in player.text()
    assert player.session.match.scores == (20, 12, 12, 12)


def test_practice_leaves_the_match_as_it_was(sit, tmp_path):
    player = sit(tmp_path)
    player.sit_at(Match(show_indicator=False, game=Game(deal=dealt(FINISHES["melds"]).deal)))
    player.play_out()
    saved = (tmp_path / "save.json").read_bytes()
    player.push("study", "all_tiles", "same_deal")
    player.play_out()
    assert (tmp_path / "save.json").read_bytes() == saved
    player.push("back_to_match")
    assert player.session.match.scores == (20, 18, 18, 18)


def test_a_practice_hand_can_be_left_at_any_time(sit):
    player = sit()
    player.sit_at(Match(show_indicator=False, game=Game(deal=dealt(FINISHES["melds"]).deal)))
    player.play_out()
    player.push("study", "all_tiles", "same_deal")
    player.push("to_match")
    assert player.session.match.scores == (20, 18, 18, 18)


@pytest.mark.parametrize(("chair", "losers"), [(1, "Your side"), (2, "The other side")])
def test_a_shown_indicator_names_the_side_that_loses(sit, chair, losers):
    deal = dealt(SCATTERED.replace("R7 ", "").replace("R4", "R8"), seat=chair).deal
    player = sit()
    player.sit_at(Match(partners=True, game=Game(deal=deal, partners=True)))
    player.throw(player.rack[0])
    while player.session.chair_to_move < chair:
        player.wait(0.7)
    assert f"{losers} loses" in player.table.status()
