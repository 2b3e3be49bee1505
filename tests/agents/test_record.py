import json
import os
import shutil
import signal
from pathlib import Path

import benchmark_bots as bots
import pytest
from full_disk import room_for

from agents.record import record
from agents.trained import expert_path
from okey_env.deal import SEED_RANGES
from okey_env.records import read_records
from okey_env.util.commands.process import exit_status

SAMPLE = Path(__file__).parents[1] / "samples" / "hands-v1.jsonl"
posix = pytest.mark.skipif(os.name != "posix", reason="needs terminals and limits on files")


def recorded(path, flags):
    record([*flags.split(), "--out", str(path)])
    return path


def test_every_recorded_hand_has_a_training_deal_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("agents.record._BATCH_SIZE", 100)
    files = [recorded(tmp_path / f"{seed}", f"hard --hands 110 --seed {seed}") for seed in (0, 1)]
    hands = [json.loads(line) for path in files for line in path.read_text("ascii").splitlines()]
    assert len({json.dumps(hand["deal"]) for hand in hands}) == 220
    assert all(hand["seed"] in SEED_RANGES["training"] and hand["outcome"] for hand in hands)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("hard", "exists: pass --overwrite"),
        ("hard hard --overwrite", "give one agent or four, not 2"),
        ("hard --hands 0 --overwrite", "--hands must be a whole number"),
        ("hard --rising --overwrite", "classic Okey has no option 'rising'"),
        ("hard --game 101 --rule opening=5 --overwrite", "opening"),
        ("mine --overwrite", "an input of this command"),
    ],
)
def test_a_refusal_keeps_the_file(tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").write_bytes(content := SAMPLE.read_bytes())
    with pytest.raises(ValueError, match=cause):
        recorded("mine", flags)
    assert (tmp_path / "mine").read_bytes() == content


def test_the_command_words_a_failure_in_one_line(tmp_path, capsys):
    assert exit_status(lambda: recorded(tmp_path / "hands", "hrad")) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("error: unknown agent 'hrad'")
    assert not list(tmp_path.iterdir())


def test_only_records_are_overwritten(tmp_path):
    (tmp_path / "mybot.py").write_text("mine")
    with pytest.raises(ValueError, match="not a file of records"):
        recorded(tmp_path / "mybot.py", "hard --overwrite")
    path = recorded(recorded(tmp_path / "hands", "hard --hands 1"), "hard --hands 2 --overwrite")
    assert len(list(read_records(path))) == 2
    assert [(tmp_path / "mybot.py").read_text(), len(list(tmp_path.iterdir()))] == ["mine", 2]


def test_house_rules_are_recorded(tmp_path):
    path = recorded(tmp_path / "hands", "hard --hands 1 --game 101 --rule opening=81")
    assert next(read_records(path)).game.options == {"opening": 81}


def test_weights_tell_their_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(expert_path("101"), "w.safetensors")
    [hand] = read_records(recorded("hands", "w.safetensors --hands 1"))
    assert hand.game.game_name == "101"


def test_the_seed_repeats_a_bot_that_uses_random(tmp_path):
    first, second = (recorded(tmp_path / name, "benchmark_bots:dice --hands 2") for name in "ab")
    assert first.read_bytes() == second.read_bytes()


@pytest.fixture
def stopped(monkeypatch, capsys):
    """Records with a bot that sends a signal, or fails, in some batch."""

    def stopped(path, how, batch, hands_in_play=10):
        monkeypatch.setattr(bots, "stopping", bots.Stopping(how, batch, hands_in_play), False)
        status = exit_status(lambda: recorded(path, "benchmark_bots:stopping --overwrite"))
        return status, capsys.readouterr().err

    return stopped


@pytest.mark.parametrize(
    ("how", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (None, 2)]
)
def test_a_stopped_run_keeps_its_hands_and_says_where(tmp_path, stopped, how, status):
    code, said = stopped(tmp_path / "hands", how, batch=9)
    assert code == status
    assert f"The 8 hands that were over are in {tmp_path / 'hands'}" in said
    whole = recorded(tmp_path / "whole", "benchmark_bots:Gated --hands 8")
    assert [r.game.to_data() for r in read_records(tmp_path / "hands")] == [
        r.game.to_data() for r in read_records(whole)
    ]


def test_a_slow_bots_batch_is_kept_as_far_as_it_is_over(tmp_path, stopped):
    """The 41st batch follows 100 hands, and has 10."""
    stopped(tmp_path / "hands", signal.SIGINT, batch=41, hands_in_play=3)
    outcomes = [hand.game.outcome for hand in read_records(tmp_path / "hands")]
    assert 107 <= len(outcomes) < 110
    assert all(outcomes)


def test_a_quick_bots_batch_is_not_kept_by_its_short_hands_alone(tmp_path, stopped, monkeypatch):
    monkeypatch.setattr("agents.record._BATCH_SIZE", 10)
    monkeypatch.setattr("agents.record.LEVELS", ["benchmark_bots:stopping"])
    stopped(tmp_path / "hands", signal.SIGINT, batch=2, hands_in_play=3)
    assert len(list(read_records(tmp_path / "hands"))) == 10


@pytest.mark.parametrize(("batch", "files"), [(1, 1), (4, 2)])
def test_a_stopped_run_leaves_an_older_file_whole(tmp_path, stopped, batch, files):
    (path := tmp_path / "hands.jsonl").write_bytes(SAMPLE.read_bytes())
    _, said = stopped(path, signal.SIGINT, batch)
    assert (path.read_bytes(), len(list(tmp_path.iterdir()))) == (SAMPLE.read_bytes(), files)
    if files == 2:
        assert len(list(read_records(said.split(" are in ")[1].strip()))) == 3


@posix
@pytest.mark.parametrize(("killed", "status"), [(False, 130), (True, -9)])
def test_a_closed_terminal_or_a_kill_keeps_the_hands(tmp_path, monkeypatch, killed, status):
    monkeypatch.chdir(tmp_path)
    path, flags = Path("hands"), "benchmark_bots:dice --hands 1000000 --out hands"
    with bots.in_a_terminal("agents.record", flags) as process:
        bots.wait_for(lambda: path.exists() and path.read_bytes().count(b"\n") >= 5)
        if killed:
            process.kill()
            process.wait()
    assert process.returncode == status
    assert len(list(read_records(path))) >= 5


@posix
def test_a_full_disk_keeps_every_hand_that_fits(tmp_path):
    whole = recorded(tmp_path / "whole", "hard --hands 20").read_bytes().splitlines(keepends=True)
    fitting = b"".join(whole[:12])
    said = "cannot use .*hands.* The 12 hands that were over are in"
    with room_for(len(fitting) + 100), pytest.raises(OSError, match=said):
        recorded(tmp_path / "hands", "hard --hands 20")
    assert (tmp_path / "hands").read_bytes() == fitting
