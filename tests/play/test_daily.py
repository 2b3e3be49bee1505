"""The deal of the day."""

from datetime import date, timedelta
from itertools import combinations
from types import SimpleNamespace

import pytest

from okey_env import make_agent, okey101
from okey_env.engine.rules.variant import Variant
from okey_env.records import positions
from play.modes.daily import new_session, saved_session, streak
from play.session.bots import Bots
from play.storage.folder import Folder
from play.ui.screens.daily import DailyPage

DAY = date(2027, 2, 28)


@pytest.fixture
def calendar(monkeypatch):
    calendar = SimpleNamespace(day=DAY)
    monkeypatch.setattr("play.modes.daily.today", lambda: calendar.day)
    return calendar


def test_a_day_before_2027_keeps_the_deal_that_it_had():
    days = [(date(2026, 12, 31), "classic"), (date(2026, 12, 31), "101")]
    assert [new_session(*day).game.seed for day in days] == [218046452182, 1048994033933]


@pytest.mark.parametrize(("game_name", "seed"), [("classic", 286925414435), ("101", 276006751206)])
def test_from_2027_strong_play_wins_the_days_deal_and_weaker_play_does_not(game_name, seed):
    winners, bots = [], Bots()
    for level in ("hard", "normal"):
        game = new_session(date(2027, 1, 1), game_name).game
        assert game.seed == seed  # Everyone, in every release, must get this deal.
        while game.outcome is None:
            game.play(bots.choose("hard" if game.seat else level, game.view()))
        winners.append(game.outcome.winner)
    assert winners[0] == 0 != winners[1]


@pytest.mark.parametrize(("ago", "length"), [((0, 1, 2, 4), 3), ((1, 2), 2), ((2, 3), 0), ((), 0)])
def test_a_streak_lasts_until_a_whole_day_is_missed(ago, length):
    assert streak({DAY - timedelta(days) for days in ago}, DAY) == length


@pytest.mark.parametrize("game_name", ["classic", "101"])
def test_it_is_played_aside_survives_a_restart_and_is_compared(sit, tmp_path, calendar, game_name):
    player = sit(tmp_path, flags=f"--game {game_name} --partners")
    player.throw(player.session.hand[0])
    own = player.session.moves, player.rack
    player.push("new_game", "daily")
    assert (player.game.variant, player.session.opponents) == (Variant(game_name), ("hard",) * 3)
    assert player.game.deal == new_session(DAY, game_name).game.deal
    player.throw(player.session.hand[0])
    player.close()
    player = sit(tmp_path)
    player.push("new_game", "daily", "to_match", "new_game", "daily")
    assert ("Deal of the day" in player.lines(), bool(player.session.moves)) == (True, True)
    player.play_out()
    player.push("daily_compare")
    rivals, expert = player.app.screen.rivals, make_agent("expert", game_name)
    first = next(positions(rivals))
    first.play(expert.choose(first.view()))
    assert (rivals.deal, rivals.view(0).seat) == (player.game.deal, 0)
    assert first.transcript == rivals.transcript[: len(first.transcript)]
    assert "Streak: 1 day" in player.lines()
    assert "Expert did" in player.text()
    player.push("daily_watch", "last")
    assert player.app.screen.playback.outcome == rivals.outcome
    player.push("back", "back_to_match")
    assert (player.session.moves, player.rack) == own
    player.push("new_game", "daily")
    assert player.screen == "DailyPage"  # Not a second try.


def test_in_101_the_verdict_goes_by_the_scores_that_the_page_shows(sit, monkeypatch):
    games = okey101.Games(12, seed=0)
    games.play_out(["random", "hard", "hard", "hard"], 0)
    hands = [games[number] for number in range(len(games))]
    own, rivals = next(
        (one, other)
        for one, other in combinations(hands, 2)
        if one.outcome.scores[0] == other.outcome.scores[0]
        and sum(one.outcome.scores) != sum(other.outcome.scores)
    )
    monkeypatch.setattr("play.modes.daily.play_as_rival", lambda *_: rivals)
    player = sit(flags="--game 101")
    player.app.open(DailyPage(player.app, player.table.host, own, DAY))
    player.wait()
    assert "You did as well as Expert did in your seat." in player.lines()


def test_the_next_day_calls_and_either_game_keeps_the_streak(sit, tmp_path, calendar):
    player = sit(tmp_path)
    player.keys("n", "d")
    player.play_out()
    player.push("daily_compare", "new_hand")
    assert (player.session.day, player.session.opponents) == (None, ("normal",) * 3)
    player.close()
    calendar.day += timedelta(1)
    player = sit(tmp_path)
    assert player.table.status() == "Today's deal is waiting in New Game. Your streak: 1."
    player.push("new_game", "game:101", "daily")
    player.play_out()
    player.push("daily_compare")
    assert "Streak: 2 days" in player.lines()


@pytest.fixture
def begun(sit, tmp_path, calendar):
    """A player who has thrown one tile in the classic deal of the day."""
    player = sit(tmp_path)
    player.keys("n", "d")
    player.throw(player.session.hand[0])
    player.let_bots_play()
    return player


def test_a_deal_finished_a_day_late_points_to_todays_deal(begun, calendar):
    calendar.day += timedelta(1)
    begun.play_out()
    begun.push("daily_compare")
    assert "Today's deal is waiting" in begun.text()
    begun.keys("return")
    assert begun.session.day == calendar.day
    begun.play_out()
    begun.push("daily_compare")
    assert ("Streak: 2 days" in begun.lines(), "tomorrow's deal" in begun.text()) == (True, True)
    calendar.day += timedelta(1)
    begun.wait()
    assert "Today's deal is waiting" in begun.text()


def test_a_streak_that_has_lapsed_is_not_shown_as_running(begun, calendar):
    calendar.day += timedelta(5)
    begun.play_out()
    begun.push("daily_compare")
    assert "Streak: 0 days" in begun.lines()


@pytest.mark.parametrize("meanwhile", [(), ("new_game", "start_hand")], ids=["stayed", "left"])
def test_yesterdays_deal_is_given_up_only_when_the_player_says_so(begun, calendar, meanwhile):
    moves = begun.session.moves
    begun.push(*meanwhile)
    calendar.day += timedelta(1)
    begun.keys("n", "d")
    assert "Finish your earlier deal first?" in begun.lines()
    begun.keys("return")
    assert (begun.session.day, begun.session.moves) == (DAY, moves)
    begun.push("new_game", "daily", "replace_game")
    assert (begun.session.day, begun.session.moves) == (calendar.day, ())


def test_a_deal_finished_in_another_start_counts_once(sit, tmp_path, begun):
    begun.close()
    other = sit(tmp_path, opponents=("expert",) * 3)
    other.keys("n", "d")
    assert other.session.moves == begun.session.moves
    other.play_out()
    other.close()
    [record] = tmp_path.glob("records/*")
    finished = record.read_bytes()
    plain = sit(tmp_path)
    assert plain.session.day is None
    plain.keys("n", "d")
    assert (plain.screen, record.read_bytes()) == ("DailyPage", finished)


def test_a_deal_played_on_in_another_start_resumes_where_that_left_it(sit, tmp_path, begun):
    begun.close()
    other = sit(tmp_path, seed=3)
    other.keys("n", "d", "d")
    other.close()
    assert sit(tmp_path).session.moves == other.session.moves == (*begun.session.moves, "draw")


def test_only_one_window_at_a_time_plays_the_deal(sit, tmp_path, begun):
    second = sit(tmp_path)
    second.keys("escape", "n", "d")
    assert second.session.day is None
    assert "being played in another window" in second.text()
    moves = begun.session.moves
    begun.push("new_game", "start_hand")
    second.keys("escape", "n", "d")
    assert (second.session.day, second.session.moves) == (DAY, moves)


def test_a_finished_deal_on_one_table_leaves_the_next_days_in_another_window(
    sit, tmp_path, begun, calendar
):
    begun.play_out()
    begun.keys("escape")
    calendar.day += timedelta(1)
    second = sit(tmp_path, seed=3)
    second.keys("n", "d")
    second.throw(second.session.hand[0])
    begun.keys("p", "s")
    assert saved_session(Folder(tmp_path), "classic").moves == second.session.moves
