import copy
import hashlib
import pickle
import sys
from random import Random

import gymnasium as gym
import numpy as np
import pytest
from plain_players import views_of_hands

pytest.importorskip("onnxruntime")
pytest.importorskip("onnx")

import onnx
from onnx import helper, numpy_helper

from agents.benchmark import benchmark
from okey_env import Games, make_agent
from okey_env.games import get_ruleset
from okey_env.observation import observe
from okey_env.util.files.formats import FormatError

WIDTHS = get_ruleset("classic").observations


def linear(path, inputs=WIDTHS["tiles"], actions=56, batch="batch", kind="float32", **metadata):
    """Writes a one-layer model, and returns its weights."""
    weights = np.random.default_rng(0).normal(size=(inputs, actions)).astype(kind)
    element = helper.np_dtype_to_tensor_dtype(weights.dtype)
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["seen", "weights"], ["logits"])],
        "linear",
        [helper.make_tensor_value_info("seen", element, [batch, inputs])],
        [helper.make_tensor_value_info("logits", element, [batch, actions])],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 18)])
    helper.set_model_props(model, metadata)
    onnx.save(model, path)
    return weights


@pytest.mark.parametrize("game", ["classic", "101"])
@pytest.mark.parametrize("observation", ["tiles", "analysis", "history"])
@pytest.mark.parametrize("batch", ["batch", 1])
def test_it_plays_the_best_legal_logit(tmp_path, game, observation, batch):
    rules, views = get_ruleset(game), Games(20, seed=0, game=game).views()
    weights = linear(tmp_path / "a.onnx", rules.observations[observation], rules.actions, batch)
    agent = make_agent(tmp_path / "a.onnx", game)
    expected = np.where(views.action_mask, observe(views, observation) @ weights, -np.inf)
    np.testing.assert_allclose(agent.logits(views), expected, atol=1e-3)
    assert agent.act(views, None).tolist() == expected.argmax(1).tolist()
    assert agent.act(views[:0], None).shape == (0,)


@pytest.mark.parametrize(
    "last",
    [
        helper.make_node("Softmax", ["raw"], ["logits"], axis=0),
        helper.make_node("CumSum", ["raw", "zero"], ["logits"]),
        helper.make_node("Squeeze", ["raw"], ["logits"]),
    ],
    ids=lambda node: node.op_type,
)
def test_no_move_depends_on_the_other_tables(tmp_path, last):
    linear(tmp_path / "a.onnx")
    model, views = onnx.load(tmp_path / "a.onnx"), Games(9, seed=0).views()
    model.graph.node[0].output[0] = "raw"
    model.graph.node.append(last)
    model.graph.initializer.append(numpy_helper.from_array(np.array(0), "zero"))
    onnx.save(model, tmp_path / "a.onnx")
    agent = make_agent(tmp_path / "a.onnx")
    alone = np.concatenate([agent.logits(views[row : row + 1]) for row in range(9)])
    np.testing.assert_allclose(agent.logits(views), alone, atol=1e-4)


def test_it_sits_wherever_an_agent_does(tmp_path):
    path, views = tmp_path / "ağ.onnx", views_of_hands(1)
    linear(path, observation="tiles", game="classic")
    result = benchmark(path, "random", deals=3)
    assert result.challenger_weights_sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    agent, env = make_agent(path), gym.make("okey_env:Okey-v0", opponents=path, seat=3)
    path.unlink()
    assert (
        pickle.loads(pickle.dumps(agent)).act(views, None).tolist()
        == agent.act(views, None).tolist()
    )
    assert (copy.deepcopy(env).reset(seed=1)[0] == env.reset(seed=1)[0]).all()


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"inputs": 100}, f"it takes 100 numbers, but .* tiles with {WIDTHS['tiles']}"),
        ({"observation": "analysis"}, "names the observation 'analysis', but"),
        ({"observation": "pixels"}, "names the observation 'pixels', but"),
        ({"actions": 55}, r"a logit for each of the 56 actions, .* shape \(2, 55\)"),
        ({"batch": 8}, "(?s)fails on a batch.*export it with a batch size that may vary"),
        ({"kind": "float64"}, "one float32 batch of observations, but .*double"),
        ({"game": "101"}, "made for --game '101', not classic"),
    ],
)
def test_a_model_that_does_not_fit_is_told_what_would(tmp_path, model, cause):
    linear(tmp_path / "a.onnx", **model)
    with pytest.raises(FormatError, match=cause):
        make_agent(tmp_path / "a.onnx")


@pytest.mark.parametrize("in_a_node", [False, True])
def test_no_other_file_is_read(tmp_path, monkeypatch, in_a_node):
    monkeypatch.chdir(tmp_path)
    linear("a.onnx")
    model = onnx.load("a.onnx")
    if in_a_node:
        constant = helper.make_node(
            "Constant", [], ["weights"], value=model.graph.initializer.pop()
        )
        model.graph.node.insert(0, constant)
    onnx.save(model, "a.onnx", save_as_external_data=True, location="more", convert_attribute=True)
    assert (tmp_path / "more").stat().st_size > 1000
    with pytest.raises(FormatError, match="export it again with external_data=False"):
        make_agent("a.onnx")


def test_a_damaged_file_is_refused_or_plays_legal_moves(tmp_path):
    path, chance, views, refused = tmp_path / "a.onnx", Random(0), views_of_hands(1), 0
    linear(path)
    whole = path.read_bytes()
    for at in (chance.randrange(-120, 120) for _ in range(150)):
        path.write_bytes(whole[:at] + chance.choice([b"", chance.randbytes(1) + whole[at:][1:]]))
        try:
            chosen = make_agent(path).act(views, None)
        except FormatError:
            refused += 1
        else:
            assert views.action_mask[np.arange(len(views)), chosen].all()
    assert refused > 75


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch):
    linear(tmp_path / "a.onnx")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(FormatError, match=r'pip install -e "\.\[onnx\]"'):
        make_agent(tmp_path / "a.onnx")
