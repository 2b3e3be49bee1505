"""Replays, and watching agents play."""

from window_driver import coached

from okey_env.records import Record, record_line, write_records


def test_a_replay_steps_through_every_hand_of_a_file(sit, tmp_path):
    games = [coached(seed) for seed in range(2)]
    write_records(tmp_path / "hands.jsonl", [games[0], Record(games[1], ("{x}", "hard", "", "\0"))])
    player = sit(replay=tmp_path / "hands.jsonl")
    player.keys("right", "right", "right", "left")
    assert f"Hand 1  ·  Move 2 of {len(games[0].moves)}  ·  Deal no. 0" in player.text()
    player.push("next_hand", "last")
    assert player.table.playback.tableau.view == games[1].view(0)
    assert {"{x}", "Hard"} <= set(player.text().splitlines())
    player.push("first", "play")
    for seconds in (1.3, 0.7, 0.7):  # The deal takes longer.
        player.wait(seconds)
    assert player.table.playback.move_number == 3
    player.push("quit")
    assert not player.app.running


def test_a_replay_shows_the_sound_hands_before_a_damaged_one(sit, tmp_path):
    (tmp_path / "hands.jsonl").write_text(record_line(coached(0)) + '{"format": 1}\n')
    player = sit(replay=tmp_path / "hands.jsonl")
    assert "line 2" in player.text()
    assert player.table.playback.seed == 0


def test_watching_plays_one_hand_after_another(sit):
    player = sit(watch=True, seed=3, opponents=("hard", "easy", "normal", "random"))
    assert {"Hard", "Easy", "Normal", "Random"} <= set(player.text().splitlines())
    while not player.table.playback.outcome:
        player.wait(1)
    assert " wins · " in player.text()
    player.wait(6)
    assert "Hand 2" in player.text()
