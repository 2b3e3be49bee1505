"""The deal of the day."""

from datetime import date, timedelta
from itertools import combinations
from types import SimpleNamespace

import pytest

from okey_env import make_agent, okey101
from okey_env.records import positions
from okey_env.rules.variant import Variant
from play.daily import daily_session, streak
from play.screens.daily import DailyPage

DAY = date(2027, 2, 28)


@pytest.fixture
def calendar(monkeypatch):
    calendar = SimpleNamespace(day=DAY)
    monkeypatch.setattr("play.daily.today", lambda: calendar.day)
    return calendar


def test_the_deal_follows_from_the_date_and_the_game():
    days = [(DAY, "classic"), (DAY, "101"), (DAY + timedelta(1), "classic")]
    assert [daily_session(*day).game.seed for day in days] == [
        619040622269,
        1098751030417,
        8977759807,
    ]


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
    assert player.game.deal == daily_session(DAY, game_name).game.deal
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
    monkeypatch.setattr("play.daily.rivals_hand", lambda *_: rivals)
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
