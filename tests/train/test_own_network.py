"""A researcher's own network, in every script."""

import json
import shlex
import shutil
import sys

import numpy as np
import pytest
from shell_words import quoted

pytest.importorskip("torch")

import torch

from agents.trained import load
from okey_env import Games
from train import best_response, imitate, ppo, selfplay
from train.common.evaluation import Evaluator, Score
from train.common.trainer_state import History, load_trainer, read_trainer, save_trainer
from train.networks.own import OwnActor

TINY = "--tables 8 --batch-size 64 --steps 64 --checkpoint-every 64 --eval-deals 2"


def scoring(monkeypatch, rates):
    """Give the checkpoints these win rates, each known to within a point."""
    scores = (Score("wins", rate, rate - 0.01, rate + 0.01) for rate in rates)
    monkeypatch.setattr(Evaluator, "__call__", lambda *_: next(scores))


def tiny(folder, more="", script=selfplay):
    rollout = [] if script is imitate else ["--rollout", "8"]
    script.main([*TINY.split(), *rollout, *shlex.split(more), "--out", str(folder)])


NETWORKS = """
import torch
from torch import nn

from okey_env import okey101

class Narrow(nn.Linear):
    def __init__(self, inputs, actions):
        super().__init__(inputs, 5)

class Bare(nn.Module):
    def __init__(self):
        super().__init__()

class Blind(nn.Linear):
    observation = "pixels"

class Wary(nn.Sequential):
    observation = "history"

    def __init__(self, inputs, actions):
        layers = nn.Linear(inputs, 4), nn.BatchNorm1d(4), nn.Dropout(), nn.Linear(4, actions)
        super().__init__(*layers)

class Wild(nn.Linear):
    def __init__(self, inputs, actions):
        super().__init__(inputs, actions)
        self.bias.register_hook(lambda gradient: gradient / 0)

class Recurrent(nn.Module):
    # It keeps an activation, and `len` fixes the batch size in a trace.
    observation = "history"

    def __init__(self, inputs, actions):
        super().__init__()
        self.embedding, self.out = nn.Embedding(54, 4), nn.Linear(4, actions)
        self.gru = nn.GRU(4, 4, 2, batch_first=True, dropout=0.5)

    def forward(self, seen):
        tiles = (53 * seen[:, okey101.HISTORY_SLICES["order_tiles"]]).round().long()
        self.kept = self.gru(self.embedding(tiles), torch.zeros(2, len(seen), 4))[1][-1]
        return self.out(self.kept)

class Normed(nn.Sequential):
    def __init__(self, inputs, actions):
        first = nn.utils.spectral_norm(nn.Linear(inputs, 4))
        super().__init__(first, nn.BatchNorm1d(4), nn.Dropout(), nn.Linear(4, actions))
        self.register_buffer("a/b", torch.ones(2, dtype=torch.bfloat16))

class Rms(nn.Sequential):
    observation = "history"

    def __init__(self, inputs, actions):
        super().__init__(nn.RMSNorm(inputs), nn.Linear(inputs, actions))

class Across(nn.LSTM):
    pass

class Noisy(nn.Linear):
    def forward(self, seen):
        return super().forward(nn.functional.dropout(seen))

class Plain(nn.Linear):
    pass

class Unusual(nn.Module):
    # Its parameters are channels-last, transposed, tied, frozen and a scalar.
    def __init__(self, inputs, actions):
        super().__init__()
        self.frozen = nn.Linear(inputs, 32).requires_grad_(False)
        self.convolution = nn.Conv2d(2, 4, 3).to(memory_format=torch.channels_last)
        self.first, self.second = nn.Linear(16, 16), nn.Linear(16, 16)
        self.second.weight = self.first.weight
        self.out = nn.Parameter(torch.randn(actions, 16).T)
        self.scale = nn.Parameter(torch.tensor(0.5))

    def forward(self, seen):
        hidden = self.convolution(self.frozen(seen).view(-1, 2, 4, 4)).flatten(1)
        return self.scale * self.second(self.first(hidden).tanh()) @ self.out

class Sliced(nn.Linear):
    def __init__(self, inputs, actions):
        super().__init__(inputs, actions)
        self.weight = nn.Parameter(torch.zeros(actions, 2 * inputs)[:, ::2])

def function(inputs, actions):
    pass
"""


@pytest.fixture
def own_networks(tmp_path, monkeypatch):
    for extra in ("onnxscript", "onnxruntime"):
        pytest.importorskip(extra)
    (tmp_path / "own.py").write_text(NETWORKS, "ascii")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("own", None)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("own:Narrow", r"must return logits of shape \(2, 56\), not \(2, 5\)"),
        ("own:Bare", r"must be made as Class\(inputs, actions\)"),
        ("own:Blind", "observation must be 'tiles' or"),
        ("own:Across", "depend on the other rows of its batch"),
        ("own:Noisy", "gives other logits for the same observations"),
        ("own:function", "must be a subclass of torch.nn.Module"),
        ("own:Absent", "cannot load the network 'own:Absent'"),
        ("own.py", "name a class in mine.py as mine:Class"),
    ],
)
def test_a_network_that_does_not_fit_is_told_why(tmp_path, own_networks, spec, cause):
    with pytest.raises(ValueError, match=cause):
        tiny(tmp_path / "run", f"--network {spec}")
    assert not (tmp_path / "run").exists()


def test_weights_that_overflow_end_the_run_and_are_not_saved(tmp_path, own_networks):
    with pytest.raises(ValueError, match="overflowed by step 64"):
        tiny(tmp_path, "--network own:Wild")
    assert [path.name for path in tmp_path.glob("*/step_*")] == ["step_0000000000.onnx"]


@pytest.mark.parametrize("name", ["Wary", "Recurrent", "Rms"])
def test_an_own_network_plays_as_it_does_in_torch(tmp_path, own_networks, capfd, name):
    actor, games = OwnActor(f"own:{name}", "101"), Games(5, seed=0, game="101")
    actor.freeze().save(tmp_path / "agent.onnx")
    expected = actor.eval()(torch.tensor(games.observe("history"))).detach().numpy()
    logits, legal = (
        load(tmp_path / "agent.onnx", "101").logits(games.views()),
        games.action_mask > 0,
    )
    np.testing.assert_allclose(logits[legal], expected[legal], atol=1e-5)
    assert b"own.py" not in (tmp_path / "agent.onnx").read_bytes()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("script", [selfplay, ppo])
@pytest.mark.parametrize("flags", ["own:Normed", "own:Recurrent --game 101"])
def test_an_update_sees_what_the_rollout_saw(tmp_path, own_networks, monkeypatch, script, flags):
    monkeypatch.setattr(Evaluator, "__call__", lambda *_: Score("wins", 0, 0, 1))
    tiny(tmp_path, f"--network {flags} --steps 128 --checkpoint-every 128", script)
    _, *rows = map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines())
    assert [row["approx_kl"] for row in rows] == pytest.approx([0, 0], abs=1e-7)  # One minibatch.
    weights = read_trainer(tmp_path / "checkpoints" / "trainer.safetensors").weights
    assert all(weights[name] == 2 for name in weights if name.endswith("batches_tracked"))


def checkpoints(folder):
    views = Games(3, seed=0).views()
    return [load(path).logits(views).tolist() for path in sorted(folder.glob("*/step_*"))]


def test_each_script_starts_from_the_best_checkpoint_of_another(
    tmp_path, own_networks, monkeypatch
):
    scoring(monkeypatch, [0.1, 0.3, 0.2] * 4)
    start = ""
    best = None
    for script in (imitate, selfplay, ppo, best_response):
        folder, more = tmp_path / script.__name__, ""
        if script is best_response:
            attacked = quoted(tmp_path / ppo.__name__ / "agent.onnx")
            more = f"--against {attacked} --test-deals 2 --tables 32"
        tiny(folder, f"--network own:Normed --steps 128 {start} {more}", script)
        first, second, third = checkpoints(folder)
        assert first != second != third
        assert best in (None, first)
        best, start = second, f"--start {quoted(folder)}"


@pytest.fixture
def own_run(tmp_path, own_networks, monkeypatch):
    scoring(monkeypatch, [0.3, *[0.2] * 9])
    tiny(tmp_path / "own", "--network own:Normed")
    return tmp_path / "own"


def test_a_start_that_does_not_fit_is_refused_with_the_cause(own_run, tmp_path):
    for flags, cause in [
        (quoted(own_run), "it needs --network own:Normed"),
        (f"{quoted(own_run)} --network own:Plain", "another network: weight is absent in the file"),
        (
            f"{quoted(own_run)} --network own:Normed --game 101",
            "trained for --game classic, not 101",
        ),
        ("expert --network own:Normed", "its network is tile, and not your own"),
        (f"{quoted(tmp_path)} --network own:Normed", "there is no run in"),
    ]:
        with pytest.raises(ValueError, match=f"cannot start from .*{cause}"):
            tiny(tmp_path / "next", f"--start {flags}")
    assert not (tmp_path / "next").exists()


def test_an_older_run_offers_its_last_checkpoint(own_run, tmp_path):
    (best,) = own_run.glob("checkpoints/best_*")
    best.unlink()
    with pytest.raises(ValueError, match="Its last checkpoint is --start") as refusal:
        tiny(tmp_path / "next", f"--network own:Normed --start {quoted(own_run)}")
    tiny(tmp_path / "next", "--network own:Normed " + str(refusal.value).partition("point is")[2])
    assert checkpoints(tmp_path / "next")[0] == checkpoints(own_run)[-1]


def test_resuming_restores_the_weights_and_the_optimiser_and_needs_no_start(own_run, tmp_path):
    folder = tmp_path / "next"
    tiny(folder, f"--network own:Normed --start {quoted(own_run)}")
    shutil.rmtree(own_run)
    saved = (folder / "checkpoints" / "trainer.safetensors").read_bytes()
    learner = selfplay.Learner(
        selfplay.Args.parse(["--out", str(folder), "--resume", "--network", "own:Normed"])
    )
    history = load_trainer(
        folder / "checkpoints" / "trainer.safetensors", learner.networks, learner.optimizer
    )
    save_trainer(tmp_path / "again", learner.networks, learner.optimizer, history)
    assert (tmp_path / "again").read_bytes() == saved


def learner_of(network):
    return selfplay.Learner(
        selfplay.Args.parse(["--out", "x", "--tables", "2", "--network", network])
    )


def take_a_step(learner, seed):
    """Step on gradients that the seed alone decides, and return the weights."""
    torch.manual_seed(seed)
    learner.optimizer.zero_grad()
    for parameter in learner.networks.parameters():
        if parameter.requires_grad:
            (parameter * torch.randn(parameter.shape)).sum().backward()
    learner.optimizer.step()
    return {name: tensor.clone() for name, tensor in learner.networks.state_dict().items()}


HISTORY = History(0, {0: Score("wins", 0, 0, 1)}, 0)


@pytest.mark.parametrize("network", ["own:Unusual", "own:Sliced"])
def test_a_resumed_optimiser_takes_the_step_that_it_would_have(tmp_path, own_networks, network):
    going_on, resumed = learner_of(network), learner_of(network)
    take_a_step(going_on, seed=1)
    save_trainer(tmp_path / "trainer", going_on.networks, going_on.optimizer, HISTORY)
    load_trainer(tmp_path / "trainer", resumed.networks, resumed.optimizer)
    torch.testing.assert_close(take_a_step(resumed, 2), take_a_step(going_on, 2), rtol=0, atol=0)


def test_a_parameter_that_is_a_slice_follows_its_own_gradient(own_networks):
    learner = learner_of("own:Sliced")
    take_a_step(learner, seed=1)
    weight = learner.actor.own.weight
    assert torch.equal(weight.sign(), -weight.grad.sign())


def test_moments_stay_with_their_weights_when_a_network_lists_them_in_another_order(tmp_path):
    def made(names):
        module = torch.nn.ModuleDict([(name, torch.nn.Linear(2, 2)) for name in names])
        return module, torch.optim.Adam(module.parameters())

    module, optimizer = made("ab")
    (module["a"].weight.sum() - module["b"].weight.sum()).backward()
    optimizer.step()
    save_trainer(tmp_path / "trainer", module, optimizer, HISTORY)
    module, optimizer = made("ba")
    load_trainer(tmp_path / "trainer", module, optimizer)
    first, second = (optimizer.state[module[name].weight]["exp_avg"] for name in "ab")
    assert (first > 0).all()
    assert (second < 0).all()


@pytest.mark.parametrize("script", [selfplay, ppo, imitate])
def test_unusual_parameters_train_and_resume(tmp_path, own_networks, script):
    tiny(tmp_path / "run", "--network own:Unusual", script)
    tiny(tmp_path / "run", "--network own:Unusual --resume --steps 128", script)
    first, second, third = checkpoints(tmp_path / "run")
    assert first != second != third


def test_only_the_runs_own_torch_weights_are_tidied_away(own_run):
    mine = own_run / "checkpoints" / "best_so_far.safetensors"
    mine.write_text("mine")
    tiny(own_run, "--network own:Normed --resume --steps 128")
    tiny(own_run, "--overwrite")
    assert list(own_run.glob("checkpoints/best_*")) == [mine]
    assert not list(own_run.rglob("*.onnx"))


def test_overwriting_keeps_an_onnx_file_that_the_old_run_did_not_write(tmp_path, own_networks):
    tiny(tmp_path)
    (tmp_path / "agent.onnx").write_text("mine")
    with pytest.raises(ValueError, match=r"agent\.onnx is not part of a run"):
        tiny(tmp_path, "--overwrite --network own:Plain")
    assert (tmp_path / "agent.onnx").read_text() == "mine"
    assert (tmp_path / "agent.safetensors").exists()
