import numpy as np
import pytest

from agents import values
from okey_env import Games
from train.values import Positions, lambda_returns, main

pytest.importorskip("torch", reason="needs the train extra")


def test_a_target_mixes_the_next_estimate_with_the_end():
    places, zeros = np.array([[0, 1, 2, 3], [1, 2, 3, 0]]), np.zeros((2, 4))
    rounds, final = [slice(0, 1), slice(1, 2)], np.array([[1.0, 0, 0, 0]])
    positions = Positions(zeros, np.zeros(2, int), places, zeros[:, 0], zeros, rounds, final)
    targets = lambda_returns(positions, np.array([[9, 9, 9, 9], [0.4, 0, 0, 0.2]]), 0.5)
    assert targets == pytest.approx(np.array([[0.6, 0.2, 0, 0], [0, 0, 0, 1]]))


@pytest.mark.parametrize("game", ["classic", "101"])
def test_the_recipe_writes_a_network_that_the_value_runs(tmp_path, monkeypatch, game):
    out, shipped = tmp_path / "values.safetensors", values.evaluate(Games(3, 0, game=game))
    monkeypatch.setattr("train.values.TABLES", 20)
    for _ in range(2):  # The second replaces the first.
        main(["--game", game, "--hands", "40", "--epochs", "1", "--out", str(out)])
    monkeypatch.setattr(values, "weights_path", lambda _: out)
    monkeypatch.setattr(values, "_layers", values._layers.__wrapped__)
    fitted = values.evaluate(Games(3, 0, game=game))
    assert np.isfinite(fitted).all()
    assert not np.allclose(fitted, shipped)
