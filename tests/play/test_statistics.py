"""Statistics: what counts, and that the page stays quick."""

import json
import os
import threading
from datetime import date, datetime
from pathlib import Path

import pytest
from window_driver import FINISHES, MELDS, dealt, draw_and_throw

from okey_env import DECLARE, Game, Match, okey101, records
from play.storage import results_index, statistics
from play.storage.statistics import read_statistics

SAMPLES = Path(__file__).parents[1] / "samples"


def won(kind="melds", **options):
    game = Game(deal=dealt(FINISHES[kind]).deal, **options)
    game.play(DECLARE)
    return game


def store(home, name, game, players=("human", "easy", "easy", "easy")):
    (home / "records").mkdir(exist_ok=True)
    records.write_records(home / "records" / f"{name}.json", [records.Record(game, players)])
    return home / "records" / f"{name}.json"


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
    player.push("study", "all_tiles", "same_deal")
    player.play_out()  # Practice does not count.
    (tmp_path / "records" / "torn.json").write_text("{")
    player.push("close", "statistics")
    found = player.app.screen.statistics.tally("classic", False)
    assert found.hands == {"easy": 2, "hard": 1, "other": 1}
    assert +found.wins == {"easy": 2, "other": 1}
    assert found.finishes == {"melds": 1, "okey": 1, "pairs": 1}
    assert (found.streak, found.best_streak) == (1, 2)
    assert "records/torn.json (line 1: the file ends in the middle" in player.text()
    assert "2 of 2 · 100%" in player.text()
    player.keys("l")
    assert "records/torn.json (1. satır" in player.text()


def test_a_finished_match_counts_once_and_an_abandoned_one_never(sit, tmp_path):
    player = sit(tmp_path)
    for start, game in ((2, dealt(FINISHES["melds"])), (2, dealt(MELDS, seat=1)), (20, won())):
        player.sit_at(Match(start=start, show_indicator=False, game=game))
        player.play_out()
        player.table.host.save()
    found = read_statistics(tmp_path).tally("classic", False)
    assert (found.matches, found.matches_won, found.hands.total()) == (2, 1, 3)


def test_a_partners_finish_is_a_win_at_the_level_of_the_two_opponents(tmp_path):
    store(tmp_path, 1, won(partners=True), ("expert", "hard", "human", "hard"))
    store(tmp_path, 2, won(partners=True), ("hard", "human", "hard", "easy"))
    store(tmp_path, 3, won(), ("hard", "hard", "human", "hard"))
    tally = read_statistics(tmp_path).tally
    assert (tally("classic", True).hands, tally("classic", True).wins) == (
        {"hard": 2},
        {"hard": 1},
    )
    assert (tally("classic", False).hands, +tally("classic", False).wins) == ({"hard": 1}, {})


def test_hands_of_101_have_a_tally_and_a_mean_score_of_their_own(sit, tmp_path):
    games = okey101.Games(6, seed=0)
    games.play_out("normal", 0)
    outcomes = [games[i].outcome for i in range(6)]
    for i in range(6):
        store(tmp_path, i, games[i], ("easy", "human", "easy", "easy"))
    player = sit(tmp_path)
    player.push("statistics", "game_101")
    tally = player.app.screen.statistics.tally
    assert tally("101", False).wins.total() == sum(outcome.winner == 1 for outcome in outcomes)
    assert str(round(sum(outcome.scores[1] for outcome in outcomes) / 6)) in player.text().split()
    assert not tally("classic", False).hands


def test_records_are_not_replayed_and_are_opened_only_once(tmp_path, monkeypatch):
    for number in range(5):
        store(tmp_path, number, won())
    opened, read = [], results_index.read_hand_result
    monkeypatch.delattr(records, "read_record")
    monkeypatch.setattr(
        results_index, "read_hand_result", lambda *file: opened.append(file) or read(*file)
    )
    assert read_statistics(tmp_path) == read_statistics(tmp_path)
    assert len(opened) == 5
    store(tmp_path, 2, won("pairs_okey"), ("human", "hard", "hard", "hard"))
    (tmp_path / "records" / "4.json").unlink()
    assert read_statistics(tmp_path).tally("classic", False).hands == {"easy": 3, "hard": 1}
    assert len(opened) == 6


@pytest.mark.parametrize(
    "damage", [lambda index: index[:-9], lambda index: index[::-1], bytes.lower]
)
def test_a_damaged_index_changes_nothing(tmp_path, damage):
    store(tmp_path, 1, won())
    before, index = read_statistics(tmp_path), tmp_path / results_index.INDEX_FILE
    index.write_bytes(damage(index.read_bytes()))
    assert read_statistics(tmp_path) == before


def counted(home):
    found = read_statistics(home)
    return [
        result._replace(index_key="", finished_at=0) for result in found.results
    ], found.unreadable


def test_a_record_that_was_edited_or_has_no_outcome_counts_the_same(tmp_path):
    path = store(tmp_path, 1, won("okey"))
    before, data = counted(tmp_path), json.loads(path.read_text())
    path.write_text(json.dumps([data], indent=2), "utf-16")
    assert counted(tmp_path) == before
    del data["outcome"]
    path.write_text(json.dumps(data))
    assert counted(tmp_path) == before


def test_records_as_the_first_release_wrote_them_still_count(tmp_path):
    (tmp_path / "records").mkdir()
    for number, line in enumerate((SAMPLES / "hands-v1.jsonl").read_text("utf-8").splitlines()):
        hand = json.loads(line) | {"players": ["human", "hard", "hard", "hard"]}
        (tmp_path / "records" / f"{number}.json").write_text(json.dumps(hand))
    found = read_statistics(tmp_path).tally("classic", False)
    assert (found.hands, found.finishes) == ({"hard": 3}, {"pairs_okey": 1, "drawn": 1})


def test_the_sample_result_of_a_match_still_counts(tmp_path):
    (tmp_path / "matches").mkdir()
    (tmp_path / "matches" / "1.json").write_bytes((SAMPLES / "match-result-v1.json").read_bytes())
    found = read_statistics(tmp_path).tally("101", True)
    assert (found.matches, found.matches_won) == (1, 1)


def test_opening_the_page_again_starts_no_second_count(sit, tmp_path, monkeypatch):
    player, released, counts = sit(tmp_path), threading.Event(), []

    def slowly(home):
        counts.append(released.wait(30))
        return read_statistics(home)

    monkeypatch.setattr(statistics, "read_statistics", slowly)
    player.keys("f3", "escape", "f3", "escape", "f3")
    assert "Thinking…" in player.text()
    released.set()
    player.wait()
    assert counts == [True]
    assert "Hands played" in player.text()


def test_hands_count_in_the_order_in_which_they_ended(sit, tmp_path, monkeypatch):
    monkeypatch.setattr("play.modes.daily.today", lambda: date(2999, 1, 1))
    player = sit(tmp_path, game=dealt(FINISHES["melds"]))
    player.sit_at(Match(show_indicator=False, game=player.game))  # A match waits for the player.
    player.keys("n", "d")
    player.play_out(draw_and_throw)
    player.push("daily_compare", "back_to_match")
    player.play_out()
    assert player.session.won
    for seconds, path in enumerate(sorted(tmp_path.glob("records/*"))):
        os.utime(path, (seconds, seconds))  # A copy of the folder may have any times.
    tally = read_statistics(tmp_path).tally("classic", False)
    assert (tally.hands.total(), tally.streak) == (2, 1)


@pytest.mark.parametrize(
    ("daily_lost_at", "hand_won_at", "streak"),
    [
        ("2026-12-31T12:10Z", "2026-12-31T12:20Z", 1),
        ("2026-12-31T12:20Z", "2026-12-31T12:10Z", 0),
        ("2027-01-01T00:10Z", "2026-12-31T12:10Z", 0),
        ("2027-06-01T00:01Z", "2027-06-01T00:00Z", 1),  # The folder was copied in June.
    ],
)
def test_records_that_state_no_time_are_put_in_order_too(
    tmp_path, daily_lost_at, hand_won_at, streak
):
    lost = store(tmp_path, "20261231-daily-classic", won(), ("hard", "human", "hard", "hard"))
    hand = store(tmp_path, "20261231-120000-000000-abcd", won())
    for path, text in ((lost, daily_lost_at), (hand, hand_won_at)):
        seconds = datetime.fromisoformat(text).timestamp()
        os.utime(path, (seconds, seconds))
    for _ in ("from the files", "from the index"):
        assert read_statistics(tmp_path).tally("classic", False).streak == streak


def test_a_single_loss_or_win_is_not_rounded_away(sit, tmp_path):
    store(tmp_path, "lost", won(), ("easy", "human", "easy", "easy"))
    win = store(tmp_path, 0, won())
    for number in range(1, 300):
        win.with_stem(str(number)).write_bytes(win.read_bytes())
    player = sit(tmp_path)
    player.push("statistics")
    assert "300 of 301 · 99%" in player.lines()
