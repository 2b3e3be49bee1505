"""The one place to study a hand: after it, from the score sheet, and from the statistics."""

import json

import pytest
from window_driver import draw_and_throw

from okey_env import Games, Match
from okey_env.records import Record, write_records

pytestmark = pytest.mark.usefixtures("short_reviews")


def names(player):
    return [button.name for button in player.app.screen.buttons()]


def studied(player):
    session = player.app.screen.content.session
    return session.game.transcript, session.seat


def test_a_result_has_one_button_to_study_and_the_table_none_for_the_language(sit):
    player = sit(seed=5)
    assert "Türkçe" not in player.lines()
    player.play_out(draw_and_throw)
    assert names(player) == ["new_hand", "study", "close"]
    player.push("study", "all_tiles")
    assert "--seed" not in player.text()


def test_earlier_hands_of_a_match_open_from_the_result_and_from_the_sheet(sit):
    player, hands = sit(), []
    player.sit_at(Match(seed=1))
    for _ in range(3):
        player.play_out(draw_and_throw)
        hands.append((player.game.transcript, player.session.seat))
        player.push("study")
        for hand in reversed(hands):
            assert studied(player) == hand
            player.keys("up")
        player.push("back", "next_hand")
    player.keys("y", "up")
    player.push("study")
    assert studied(player) == hands[1]
    player.keys("escape", "down", "down")
    assert "study" not in names(player)  # That hand's tiles are still a secret.


def store(home, game_name, players):
    games = Games(2, seed=0, game=game_name)
    games.play_out("normal", 0)
    (home / "records").mkdir()
    for number in range(2):
        path = home / "records" / f"2026010{number + 1}-120000.json"
        write_records(path, [Record(games[number], players)])
    return games[0], games[1]


@pytest.mark.parametrize("game_name", ["classic", "101"])
def test_a_stored_hand_is_studied_and_practised_while_the_game_waits(sit, tmp_path, game_name):
    first, last = store(tmp_path, game_name, ("sys:exit", "human", "easy", "hard"))
    player = sit(tmp_path)
    player.throw(player.session.hand[0])
    own_moves = player.session.moves
    player.push("statistics", f"game_{game_name}", "study_past")
    player.wait()
    assert studied(player) == (last.transcript, 1)
    player.push("earlier", "all_tiles", "same_deal")
    assert (player.game.deal, player.session.practice) == (first.deal, True)
    assert player.session.opponents == ("easy", "hard", "expert")  # A record never names code.
    player.close()
    player = sit(tmp_path, flags="--game classic")
    if game_name == "classic":
        player.push("to_match")
    assert player.session.moves[: len(own_moves)] == own_moves


def test_a_record_that_cannot_be_replayed_says_so_and_the_others_open(sit, tmp_path):
    first, _ = store(tmp_path, "classic", ("human", "easy", "easy", "easy"))
    path = tmp_path / "records" / "20260102-120000.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"moves": ["declare"]}))
    player = sit(tmp_path)
    player.push("statistics", "study_past")
    assert "record cannot be read" in player.text()
    player.push("earlier")
    assert studied(player) == (first.transcript, 0)
