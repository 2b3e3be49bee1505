import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
import safetensors.numpy
from plain_players import views_of_hands

from agents.benchmark import benchmark
from agents.networks.weights_file import MAX_FILE_BYTES
from agents.trained import expert_path, read_weights
from okey_env import Games, make_agent
from okey_env.util.files.formats import FormatError

SAMPLES = Path(__file__).parents[2] / "samples"
TILE = SAMPLES / "weights-tile-v1.safetensors"
MOVES = json.loads((SAMPLES / "weights-v1-moves.json").read_text())


def moves_of(agent, pinned, views):
    """A pin is null where two moves tie, since processors round differently."""
    chosen = agent.act(views, np.random.default_rng(0)).tolist()
    return [None if pin is None else move for move, pin in zip(chosen, pinned, strict=True)]


@pytest.mark.parametrize("name", MOVES)
def test_version_1_weights_keep_their_moves(name, tmp_path):
    read_weights(SAMPLES / name).save(tmp_path / "again")
    for path in (SAMPLES / name, tmp_path / "again"):
        assert moves_of(make_agent(path), MOVES[name], views_of_hands(1)) == MOVES[name]


@pytest.mark.parametrize("game", ["classic", "101"])
def test_grid_weights_keep_their_logits(game):
    games, hard = Games.dealt(range(12), game=game), make_agent("hard", game)
    for _ in range(16):
        games.play(hard.act(games.views(), np.random.default_rng(0)))
    logits = make_agent(SAMPLES / f"weights-grid-{game}-v1.safetensors", game).logits(games.views())
    pinned = json.loads((SAMPLES / "weights-grid-v1-logits.json").read_text("ascii"))[game]
    np.testing.assert_allclose(logits[games.action_mask == 1], pinned, atol=1e-3)


def test_weights_for_the_other_game_are_refused():
    with pytest.raises(FormatError, match="trained for --game classic, not 101"):
        make_agent(TILE, "101")


def test_expert_is_small_and_stronger_than_hard():
    assert expert_path().stat().st_size < 2_000_000
    assert benchmark("expert", "hard", deals=2500, split="validation").verdict == "stronger"


def rewritten(folder, header=None, tensors=None):
    with safetensors.safe_open(TILE, "np") as file:
        stored = json.loads(file.metadata()["okey"]) | {"checksum": None}
    metadata = {"okey": json.dumps(stored | (header or {}))}
    changed = safetensors.numpy.load_file(TILE) | (tensors or {})
    kept = {name: tensor for name, tensor in changed.items() if tensor is not None}
    safetensors.numpy.save_file(kept, folder / "weights", metadata)
    return folder / "weights"


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ({"version": 2}, "version 2 is newer than this Okey reads"),
        ({"observation_version": 2}, "trained on observation version 2, not 1"),
        ({"network": "lstm"}, "its network is 'lstm', not tile or turn or grid or mlp"),
        ({"network": "mlp"}, "layer layers.0 is missing"),
        ({"observation": "tiles"}, "its observation is 'tiles', not analysis"),
        ({"game": "101"}, "its game is '101', not classic"),
        ({"network": "grid"}, "layer planes.0 is missing"),
        ({"checksum": 1}, "do not match their checksum"),
        ({"activation": 1}, '"activation" must be text'),
        ({"format": "other"}, '"format": "okey-weights"'),
    ],
)
def test_a_mismatched_header_is_refused_with_its_cause(tmp_path, header, cause):
    with pytest.raises(FormatError, match=f"cannot load weights from .*weights: .*{cause}"):
        make_agent(rewritten(tmp_path, header))


@pytest.mark.parametrize(
    ("bias", "cause"),
    [
        (None, "layer discard.0 is missing"),
        (np.zeros(2, np.float32), "layer discard.0 must take"),
        (np.zeros(1, np.float64), "must be a float32 vector or matrix"),
        (np.full(1, np.nan, np.float32), "must hold finite float32 numbers"),
    ],
)
def test_a_wrong_tensor_is_refused_with_its_cause(tmp_path, bias, cause):
    with pytest.raises(FormatError, match=cause):
        make_agent(rewritten(tmp_path, tensors={"discard.0.bias": bias}))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged, or no safetensors file"),
        (TILE.read_bytes()[:-1], "damaged, or no safetensors file"),
        (b"PK\x03\x04" + bytes(99), "torch.onnx.export"),
        (safetensors.numpy.save({"a": np.ones(1, np.float32)}), "no Okey header"),
    ],
    ids=["empty", "cut", "zip", "foreign"],
)
def test_other_files_are_refused_with_their_cause(tmp_path, content, cause):
    (tmp_path / "weights").write_bytes(content)
    with pytest.raises(FormatError, match=cause):
        make_agent(tmp_path / "weights")


def test_a_folder_and_a_huge_file_are_refused(tmp_path):
    with pytest.raises(FormatError, match=r"keeps its weights in agent\.safetensors"):
        make_agent(tmp_path)
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(FormatError, match="larger than 256 MB"):
        make_agent(tmp_path / "huge")


def test_any_changed_bit_is_refused_or_changes_nothing(tmp_path):
    chance, original, views = Random(0), TILE.read_bytes(), views_of_hands(1)
    for attempt in range(1000):
        content = bytearray(original)
        content[chance.randrange(400 if attempt % 2 else len(content))] ^= 1 << chance.randrange(8)
        (tmp_path / "weights").write_bytes(content)
        try:
            agent = make_agent(tmp_path / "weights")
        except FormatError:
            continue
        assert moves_of(agent, MOVES[TILE.name], views) == MOVES[TILE.name]


def test_weights_that_overflow_still_play_legal_moves(tmp_path):
    weights = read_weights(TILE)
    huge = {name: tensor * np.float32(1e30) for name, tensor in weights.tensors.items()}
    type(weights)("tile", huge).save(tmp_path / "weights")
    views = views_of_hands(1)
    with pytest.warns(RuntimeWarning, match="NaN scores"):
        chosen = make_agent(tmp_path / "weights").act(views, None)
    assert views.action_mask[np.arange(len(views)), chosen].all()
