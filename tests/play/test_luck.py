"""Luck: in one hand, and in the statistics."""

import re
from random import Random

import pytest
from window_driver import FINISHES, dealt

from agents.luck import timeline
from okey_env import Games
from okey_env.records import Record, write_records
from play.games import begin
from play.storage import results
from play.storage.luck import HandLuck, estimate, over_time


def played(game_name, count):
    games = Games(count, seed=0, game=game_name)
    games.play_out("normal", 0)
    return [games[number] for number in range(count)]


def luck_of(game, seat):
    line = timeline(game)
    return line.deal_luck[seat] + sum(draw.luck[seat] for draw in line.draws)


@pytest.mark.parametrize(("game_name", "scale", "seat"), [("classic", 100, 0), ("101", 1, 3)])
def test_the_page_tells_the_players_own_luck_and_the_draw_that_mattered_most(
    sit, game_name, scale, seat
):
    [game], player = played(game_name, 1), sit(flags=f"--game {game_name}")
    player.app.start(lambda: player.table.host.seat(begin(game, ("normal",) * 3, seat)))
    player.wait(2)
    player.push("luck")
    text = player.text().replace("−", "-")
    assert f" by {round(scale * luck_of(game, seat)):+} p" in text
    largest = max((draw.luck[seat] for draw in timeline(game).draws), key=abs)
    assert re.search(rf"Your \w+ {re.escape(f'{round(scale * largest):+}')}\n", text)


def test_a_hand_with_no_draw_has_only_its_deal(sit):
    player = sit(game=dealt(FINISHES["melds"]))
    player.play_out()
    player.push("luck")
    assert "The tiles were on your side." in player.text()
    assert "drew" not in player.text()


def test_every_stored_hand_is_judged_once(sit, tmp_path, monkeypatch):
    (tmp_path / "records").mkdir()
    games, judged, judge = played("101", 12), [], results.judge
    for number, game in enumerate(games):
        record = Record(game, ("easy", "human", "easy", "easy"))
        write_records(tmp_path / "records" / f"{number}.json", [record])
    monkeypatch.setattr(results, "judge", lambda *hand: judged.append(hand) or judge(*hand))
    leads = [sum(game.outcome.scores) / 3 - 4 * game.outcome.scores[1] / 3 for game in games]
    adjusted = sum(lead - luck_of(game, 1) for lead, game in zip(leads, games, strict=True)) / 12
    player = sit(tmp_path, flags="--game 101")
    player.push("statistics")
    for _ in range(2):
        player.push("skill")
        found = player.app.screen.rows["easy"]
        assert (found.hands, len(judged)) == (12, 12)
        assert (found.plain, found.adjusted) == pytest.approx((sum(leads) / 12, adjusted), abs=0.01)
        assert f"{round(adjusted)} ± {round(found.margin)}" in player.text().replace("−", "-")
        player.push("back")
        player.wait()


def test_the_interval_holds_the_truth_nineteen_times_in_twenty():
    chance = Random(0)

    def hand():
        luck = chance.gauss(0, 100)
        return HandLuck(5 + luck + chance.gauss(0, 60), luck)

    found = [estimate([hand() for _ in range(10)]) for _ in range(1000)]
    assert 930 <= sum(abs(each.adjusted - 5) <= each.margin for each in found) <= 970
    assert estimate([hand() for _ in range(9)]).margin is None
    assert [period.hands for period in over_time([hand() for _ in range(35)])] == [11, 12, 12]
