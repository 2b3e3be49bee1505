"""The deal, the review, and statistics."""

import threading
from collections import Counter

import pytest
from window_driver import FINISHES, MELDS, dealt, draw_and_throw

from agents.advice import advise
from agents.review import review
from agents.wording import say_mistake
from okey_env import DRAW, Game
from play.paint.canvas import Canvas
from play.table.motion import BLANK


@pytest.fixture
def loser(sit, tmp_path):
    player = sit(tmp_path, seed=5)
    player.play_out(draw_and_throw)
    return player


def tiles_painted(player, monkeypatch):
    faces = []
    with monkeypatch.context() as patch:
        patch.setattr(Canvas, "tile", lambda _, face, pose: faces.append(face))
        player.labels()
    return [player.sitting.view.okey if face == BLANK else face for face in faces]


def test_all_tiles_shows_every_rack_the_stock_and_the_number(loser, monkeypatch):
    loser.push("all_tiles")
    assert "Deal no. 5" in loser.text()
    for tab, game in (("at_the_end", loser.game), ("as_dealt", Game(5))):
        loser.push(tab)
        faces, view = tiles_painted(loser, monkeypatch), game.view()
        racks = [tile for seat in range(4) for tile in game.view(seat).hand]
        assert Counter(faces) == Counter([*racks, view.indicator, view.okey, *game.stock])
        assert tuple(faces[-len(game.stock) :]) == game.stock


def test_the_deals_number_is_secret_until_the_end(sit):
    player = sit(seed=987654)
    assert "987654" not in player.text()
    player.play_out()
    assert "Deal no. 987654" in player.text()


def test_the_same_deal_plays_out_the_same_again(loser):
    moves = loser.game.moves
    loser.push("same_deal")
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
    moves, mistakes = loser.game.moves, review(loser.game).mistakes
    loser.push("review")
    assert len(mistakes) == 3
    for mistake in mistakes:
        assert say_mistake(mistake, "en") in loser.text()
    loser.push("from_here:2")
    assert loser.game.moves == moves[: mistakes[1].move]
    assert "Practice hand" in loser.text()
    loser.check_table()
    loser.play(mistakes[1].better.action)
    assert loser.game.moves[-1] == mistakes[1].better.action


def test_the_review_points_out_a_missed_bitti(sit):
    player = sit(game=dealt(FINISHES["melds"]))
    player.play_out(draw_and_throw)
    player.push("review")
    assert "You could have declared Bitti" in player.text()


def test_a_faultless_hand_gets_a_clean_review(sit):
    player = sit(game=dealt(FINISHES["okey"]))
    player.play_out()
    player.push("review")
    assert "No mistakes found" in player.text()


def test_the_window_works_while_the_review_thinks(loser, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr("play.screens.review.review", lambda *_: released.wait(30))
    loser.click(loser.button("review").box.centre)
    assert "Thinking…" in loser.text()
    loser.keys("escape")
    assert loser.screen == "ResultDialog"
    released.set()


def test_statistics_count_levels_finishes_and_streaks(sit, tmp_path):
    easy, hard, mixed = ("easy",) * 3, ("hard",) * 3, ("easy", "hard", "hard")
    for game, opponents in (
        (dealt(FINISHES["melds"]), easy),
        (dealt(FINISHES["okey"]), easy),
        (dealt(MELDS, seat=1), hard),
        (dealt(FINISHES["pairs"]), mixed),
    ):
        player = sit(tmp_path, game=game, opponents=opponents)
        player.play_out()
    player.push("same_deal")
    player.play_out()  # Practice does not count.
    (tmp_path / "records" / "torn.json").write_text("{")
    player.push("close", "statistics")
    found = player.app.screen.statistics
    assert found.hands == {"easy": 2, "hard": 1, "other": 1}
    assert +found.wins == {"easy": 2, "other": 1}
    assert found.finishes == {"melds": 1, "okey": 1, "pairs": 1}
    assert (found.streak, found.best_streak, len(found.unreadable)) == (1, 2, 1)
    assert "records/torn.json, line 1: the file ends in the middle" in player.text()
    assert "2 of 2 · 100%" in player.text()
