"""The soak passes on the engine as it is, and each of its checks can fail."""

import numpy as np
import pytest
import referee
import referee101

pytest.importorskip("resource")

from benchmarks import soak
from okey_env import Games, Views
from okey_env.engine.rules.variant import OPTIONS, Variant

SMALL = ["--hands", "3", "--agents", "normal", "--referee", "1", "--memory", "100000"]


def test_a_short_soak_finds_no_fault(capsys, monkeypatch):
    monkeypatch.setattr(soak, "BATCH", 2)
    assert soak.main(SMALL) == 0
    assert "2 won, 1 drawn at the 200th discard" in capsys.readouterr().out


def test_a_short_soak_of_101_finds_no_fault(capsys, monkeypatch):
    monkeypatch.setattr(soak, "BATCH", 2)
    assert soak.main([*SMALL, "--game", "101"]) == 0
    assert "The referee agreed on 3 hands" in capsys.readouterr().out


def test_the_soak_mixes_every_option():
    rng = np.random.default_rng(0)
    mixtures = [Variant("101", **soak.mixed_options("101", rng)) for _ in range(30)]
    assert {name for variant in mixtures for name in variant.options} == OPTIONS.keys()


def lose_a_tile(games, *arguments, play=Games.play_out):
    play(games, *arguments)
    games.packed["racks"][0, 0, 0] &= games.packed["racks"][0, 0, 0] - 1


@pytest.mark.parametrize(
    ("owner", "name", "broken", "cause"),
    [
        (Games, "play_out", lose_a_tile, "106 tiles are not all accounted for"),
        (Views, "hand", Views.unseen, "a rack has the wrong size"),
        (referee, "points", lambda *_: 3, "another outcome for seed 0"),
        (referee, "is_finished", lambda *_: True, "other legal moves at move 0"),
        (soak, "peak_megabytes", lambda: 1e6, "memory passed"),
    ],
)
def test_a_planted_fault_is_found(owner, name, broken, cause, monkeypatch, capsys):
    monkeypatch.setattr(owner, name, broken)
    assert soak.main(SMALL) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("owner", "name", "broken", "cause"),
    [
        (Games, "play_out", lose_a_tile, "106 tiles are not all accounted for"),
        (referee101.PlainGame101, "score", lambda *_: 3, "another outcome for seed 0"),
        (referee101.PlainGame101, "minimum", lambda *_: 999, "other legal moves at move"),
    ],
)
def test_a_planted_fault_in_101_is_found(owner, name, broken, cause, monkeypatch, capsys):
    monkeypatch.setattr(owner, name, broken)
    assert soak.main([*SMALL, "--game", "101"]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "arguments", [["--hands", "0"], ["--referee", "nan"], ["--agents", "nobody"], ["--seed", "-1"]]
)
def test_a_bad_argument_is_explained(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        soak.main(arguments)
    assert "error: " in capsys.readouterr().err
