import gc
import json
import subprocess
import sys
import tracemalloc
from itertools import islice

import numpy as np
import pytest

from agents.datasets import batches
from agents.record import record
from okey_env import Game, Games
from okey_env.deal import SEED_RANGES
from okey_env.files import FormatError
from okey_env.records import read_records, write_records


def recorded(path, flags):
    record([*flags.split(), "--out", str(path)])
    return path


def test_every_recorded_hand_has_a_training_deal_of_its_own(tmp_path):
    files = [recorded(tmp_path / f"{seed}", f"hard --hands 1100 --seed {seed}") for seed in (0, 1)]
    hands = [json.loads(line) for path in files for line in path.read_text("ascii").splitlines()]
    assert len({json.dumps(hand["deal"]) for hand in hands}) == 2200
    assert all(hand["seed"] in SEED_RANGES["training"] and hand["outcome"] for hand in hands)


@pytest.mark.parametrize("flags", ["", "--partners", "--game 101", "--game 101 --rising"])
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
        ("mine --overwrite", "an input of this command"),
    ],
)
def test_a_refusal_keeps_the_file(tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").write_bytes(b"mine")
    with pytest.raises(ValueError, match=cause):
        recorded("mine", flags)
    assert (tmp_path / "mine").read_bytes() == b"mine"


def test_the_command_words_a_failure_in_one_line(tmp_path):
    command = [sys.executable, "-m", "agents.record", "hrad", "--out", tmp_path / "hands"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith("error: unknown agent 'hrad'")
    assert not list(tmp_path.iterdir())
