import numpy as np
import pytest

pytest.importorskip("torch")

from agents.trained import expert_path, load
from okey_env import Games, Views
from train import pair
from train.common.start import read_start
from train.networks.factory import make_actor


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / f"{name}.safetensors" for name in ("alone", "partner", "both")]
    for path in paths[:2]:
        make_actor("tile", 8).weights().save(path)
    return paths


def test_each_view_of_a_batch_is_scored_by_the_network_for_its_game(files):
    pair.main([*map(str, files)])
    alone, partner, both = map(load, files)
    single, paired = (Games(3, 0, partners=partners).views() for partners in (False, True))
    expected = np.vstack([alone.logits(single), partner.logits(paired)])
    np.testing.assert_allclose(both.logits(Views.of([*single, *paired])), expected, atol=1e-5)
    assert np.array_equal(both.logits(paired), partner.logits(paired))
    assert not np.array_equal(both.logits(paired), alone.logits(paired))


def test_a_start_is_the_network_that_suits_the_runs_rules(files):
    pair.main([*map(str, files)])
    for partners, path in zip((False, True), files, strict=False):
        start, expected = (read_start(str(each), "classic", partners) for each in (files[2], path))
        assert start.tensors.keys() == expected.tensors.keys()
        assert all(
            np.array_equal(start.tensors[key], expected.tensors[key]) for key in start.tensors
        )


def test_networks_that_do_not_match_and_an_existing_file_are_refused(files):
    make_actor("mlp", 8).weights().save(files[1])
    with pytest.raises(ValueError, match="the same network, not tile and mlp"):
        pair.main([*map(str, files)])
    with pytest.raises(ValueError, match="trained for --game 101, not classic"):
        pair.main(["expert", str(expert_path("101")), str(files[2])])
    assert not files[2].exists()
    with pytest.raises(ValueError, match="exists: pass --overwrite"):
        pair.main(["expert", "expert", str(files[0])])
