"""The deal and the review."""

import threading
from collections import Counter

import pytest
from window_driver import FINISHES, coached, dealt, draw_and_throw

from agents.advice import advise
from agents.review import Review
from agents.wording import say_cost, say_mistake
from okey_env import DRAW, Game, Games, okey101
from play.games import begin
from play.session.reviewer import Reviewer
from play.table.motion import BLANK, WILD
from play.ui.paint.canvas import Canvas


@pytest.fixture
def loser(sit, tmp_path):
    player = sit(tmp_path, seed=5)
    player.play_out(draw_and_throw)
    return player


def tiles_painted(player, monkeypatch):
    faces = []
    player.picture()  # A dialog paints the table beneath it only once.
    with monkeypatch.context() as patch:
        patch.setattr(Canvas, "tile", lambda _, face, pose: faces.append(face))
        player.labels()
    return [player.session.view.okey if face == BLANK else face.lstrip(WILD) for face in faces]


def test_all_tiles_shows_every_rack_the_stock_and_the_number(loser, monkeypatch):
    loser.push("study", "all_tiles")
    assert "Deal no. 5" in loser.text()
    for switch, game in (("as_dealt", Game(5)), ("at_the_end", loser.game)):
        loser.push(switch)
        faces, view = tiles_painted(loser, monkeypatch), game.view()
        racks = [tile for seat in range(4) for tile in game.view(seat).hand]
        assert Counter(faces) == Counter([*racks, view.indicator, view.okey, *game.stock])
        assert tuple(faces[-len(game.stock) :]) == game.stock


def test_the_deals_number_is_secret_until_the_end(sit):
    player = sit(seed=987654)
    assert "987654" not in player.text()
    player.play_out()
    player.push("study", "all_tiles")
    assert "Deal no. 987654" in player.text()


def test_the_same_deal_plays_out_the_same_again(loser):
    moves = loser.game.moves
    loser.push("study", "all_tiles", "same_deal")
    assert (loser.game.seed, loser.game.moves) == (5, ())
    loser.play_out(draw_and_throw)
    assert loser.game.moves == moves


def throw_what_is_needed_most(view):
    """No expert would excuse this player."""
    if view.offered:
        return DRAW
    return view.discard_action(advise(view.hand, view.indicator).discards[-1].discard)


def test_the_review_lists_the_coachs_findings_and_plays_on_from_one(sit):
    loser = sit(seed=5)
    loser.play_out(throw_what_is_needed_most)
    moves, racks = loser.game.moves, loser.session.earlier_racks
    loser.push("study")
    mistakes = loser.app.screen.content.review.mistakes
    assert len(mistakes) > 1
    for language in ("en", "tr"):
        for mistake in mistakes:
            assert {say(mistake, language) for say in (say_cost, say_mistake)} <= {
                *loser.text().splitlines()
            }
        assert [label.text for label in loser.labels() if label.clipped] == []
        loser.keys("l")
    loser.push("from_here:2")
    assert loser.game.moves == moves[: mistakes[1].move]
    assert loser.session.rack == racks[mistakes[1].move]
    assert "Practice hand" in loser.text()
    loser.check_table()
    loser.play(mistakes[1].better.action)
    assert loser.game.moves[-1] == mistakes[1].better.action


def test_the_review_points_out_a_missed_bitti(sit):
    player = sit(game=dealt(FINISHES["melds"]))
    player.play_out(draw_and_throw)
    player.push("study")
    assert "You could have declared Bitti" in player.text()


def test_a_faultless_hand_gets_a_clean_review(sit):
    player = sit(game=dealt(FINISHES["okey"]))
    player.play_out()
    player.push("study")
    assert "Well played!" in player.text()


@pytest.mark.parametrize(
    ("seat", "by_seat"),
    [(0, ["hard", "easy", "expert", "normal"]), (1, ["normal", "hard", "easy", "expert"])],
)
def test_the_review_is_told_who_sat_where(seat, by_seat, monkeypatch):
    told = []
    monkeypatch.setattr("play.session.reviewer.reviewing", lambda *_, players: told.append(players))
    games = Games(1, 0)
    games.play_out("hard")
    Reviewer(begin(games[0], ("easy", "mine.onnx", "normal"), seat))
    assert told == [by_seat]


def test_the_review_shows_its_progress_pauses_when_it_is_left_and_is_made_once(loser, monkeypatch):
    begun, released, asked = threading.Event(), threading.Event(), []

    def slowly(*_, players):
        for judged in range(9):
            asked.append(judged)
            yield Review(0, 8, (), ((3, 2),) * 4, judged, "classic")
            begun.set()
            released.wait(30)

    monkeypatch.setattr("play.session.reviewer.reviewing", slowly)
    loser.click(loser.button("study").box.centre)
    begun.wait(30)
    loser.keys("tab")
    assert "Moves judged: 0 of 8" in loser.text()
    assert "Well played!" not in loser.text()
    loser.keys("escape")
    assert loser.screen == "ResultDialog"
    released.set()
    loser.wait()
    assert asked == [0, 1]
    for _ in range(2):
        loser.push("study", "back")
    assert asked == list(range(9))


def test_all_tiles_of_101_are_on_a_rack_on_the_table_or_in_the_stock(sit, monkeypatch):
    games = okey101.Games(1, seed=0)
    games.play_out("normal", 0)
    player, view = sit(game=games[0]), games[0].view()
    player.push("study", "all_tiles")
    thrown = [tile for pile in view.piles for tile in pile]
    shown = Counter(tiles_painted(player, monkeypatch) + thrown) - Counter([view.okey])
    assert (len(shown), set(shown.values())) == (53, {2})
    assert f"Deal no. {games[0].seed}" in player.text()


def test_the_piles_page_shows_what_each_player_threw_and_took(sit, monkeypatch):
    player = sit(game=coached(3))
    player.keys("escape", "v")
    view = player.session.view
    assert any(view.taken)
    rows = zip(view.piles, view.taken, strict=True)
    assert tiles_painted(player, monkeypatch) == [t for pile, took in rows for t in pile + took]
