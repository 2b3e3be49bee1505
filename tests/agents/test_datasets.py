import gc
import json
import signal
import tracemalloc
from itertools import islice
from pathlib import Path

import benchmark_bots as bots
import numpy as np
import pytest

from agents.commands import exit_status
from agents.datasets import batches
from agents.record import record
from okey_env import Game, Games
from okey_env.deal import SEED_RANGES
from okey_env.env import OkeyEnv
from okey_env.files import FormatError
from okey_env.records import read_records, write_records

SAMPLE = Path(__file__).parents[1] / "samples" / "hands-v1.jsonl"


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
    "flags", ["", "--partners", "--game 101", "--game 101 --rising --rule add_limit=1"]
)
def test_batches_hold_what_replaying_their_actions_shows(tmp_path, flags):
    path = recorded(tmp_path / "hands", f"hard normal random hard --hands 8 {flags}")
    found = list(batches(path, 50, observation="history", reward="points"))
    assert {len(batch.actions) for batch in found[:-1]} == {50}
    rows = zip(*(np.concatenate(column) for column in zip(*found, strict=True)), strict=True)
    for number, (played, _) in enumerate(read_records(path)):
        games, payoffs = Games.of([played.as_dealt()]), Games.of([played]).payoffs("points")[0]
        while not games.over[0]:
            observation, mask, action, paid, seat, hand = next(rows)
            assert (observation == games.observe("history")[0]).all()
            assert (mask == games.action_mask[0]).all()
            assert (seat, hand, paid) == (games.seat[0], number, pytest.approx(payoffs[seat]))
            games.play([action])
        assert games[0].transcript == played.transcript
    assert next(rows, None) is None


def test_one_players_moves_can_be_picked(tmp_path):
    path = recorded(tmp_path / "hands", "hard normal hard easy --hands 3")
    assert set(next(batches(path, player="hard")).seats) == {0, 2}


def test_a_player_who_is_in_no_hand_is_refused(tmp_path):
    with pytest.raises(ValueError, match="named 'nobody'"):
        list(batches(recorded(tmp_path / "hands", "hard --hands 1"), player="nobody"))


def test_memory_does_not_grow_with_the_records(tmp_path):
    path, held = recorded(tmp_path / "hands", "normal --hands 10"), []
    for copies in (1, 2, 12):  # The first pass also loads compiled code.
        tracemalloc.start()
        stream = batches([path] * copies, 64)
        assert len(list(map(len, islice(stream, 5 * copies)))) == 5 * copies
        gc.collect()  # It also empties Python's lists of spare tuples.
        held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
    assert held[2] < 1.1 * held[1]


def test_unfinished_hands_and_mixed_games_are_not_passed_off(tmp_path):
    begun = Game(0)
    begun.play(begun.legal_actions[0])
    write_records(tmp_path / "begun", [begun])
    with pytest.warns(UserWarning, match="unfinished hands have no return"):
        assert not list(batches(tmp_path / "begun"))
    paths = [
        recorded(tmp_path / game, f"hard --hands 1 --game {game}") for game in ("classic", "101")
    ]
    with pytest.raises(FormatError, match="holds a hand of 101 Okey, not classic"):
        list(batches(paths))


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


@pytest.mark.parametrize("game", ["classic", "101"])
def test_states_are_the_movers_own_in_an_environment(tmp_path, game):
    env, expected = OkeyEnv(game=game, opponents="easy", seat=2), []
    (_, info), over = env.reset(seed=1), False
    while not over:
        expected.append(env.state())
        _, _, over, _, info = env.step(np.flatnonzero(info["action_mask"])[0])
    write_records(tmp_path / "hands", [env._table.games[0]])
    [batch], [plain] = batches(tmp_path / "hands", states=True), batches(tmp_path / "hands")
    assert np.array_equal(batch.states[batch.seats == 2], expected)
    assert len(plain) == 6
    assert all(map(np.array_equal, plain, batch))


@pytest.fixture
def stopped(monkeypatch, capsys):
    """Records in batches of 10 with a bot that sends a signal, or fails, at some point."""
    monkeypatch.setattr("agents.record._BATCH_SIZE", 10)

    def stopped(path, how, batch, hands_in_play=10):
        monkeypatch.setattr(bots, "stopping", bots.Stopping(how, batch, hands_in_play), False)
        status = exit_status(lambda: recorded(path, "benchmark_bots:stopping --overwrite"))
        return status, capsys.readouterr().err

    return stopped


@pytest.mark.parametrize(
    ("how", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (None, 2)]
)
def test_a_stopped_run_keeps_its_hands_and_says_where(tmp_path, stopped, how, status):
    code, said = stopped(tmp_path / "hands", how, batch=3)
    assert code == status
    assert f"The 20 hands that were over are in {tmp_path / 'hands'}" in said
    whole = recorded(tmp_path / "whole", "easy --hands 20")
    assert [r.game.to_data() for r in read_records(tmp_path / "hands")] == [
        r.game.to_data() for r in read_records(whole)
    ]


def test_a_slow_bots_batch_is_kept_as_far_as_it_is_over(tmp_path, stopped, monkeypatch):
    monkeypatch.setattr("agents.record._WORTH_KEEPING_SECONDS", 0)
    stopped(tmp_path / "hands", signal.SIGINT, batch=1, hands_in_play=3)
    outcomes = [hand.game.outcome for hand in read_records(tmp_path / "hands")]
    assert 7 <= len(outcomes) < 10
    assert all(outcomes)


@pytest.mark.parametrize(("batch", "files"), [(1, 1), (2, 2)])
def test_a_stopped_run_leaves_an_older_file_whole(tmp_path, stopped, batch, files):
    (path := tmp_path / "hands.jsonl").write_bytes(SAMPLE.read_bytes())
    _, said = stopped(path, signal.SIGINT, batch)
    assert (path.read_bytes(), len(list(tmp_path.iterdir()))) == (SAMPLE.read_bytes(), files)
    if files == 2:
        assert len(list(read_records(said.split(" are in ")[1].strip()))) == 10
