import pickle
import subprocess
import sys
import zipfile
from pathlib import Path
from random import Random

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from plain_players import views_of_hands
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecEnvWrapper, VecNormalize

from okey_env import make_agent
from okey_env.observation import observe
from okey_env.sb3 import OkeyVecEnv
from okey_env.util.files.formats import FormatError
from train.export import export, main


def model_with(observation="tiles", algorithm=MaskablePPO, **policy):
    tables = OkeyVecEnv(4, observation=observation)
    return algorithm("MlpPolicy", tables, n_steps=16, seed=0, policy_kwargs=policy)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.zip"
    model_with(net_arch=[4]).save(path)
    return path


@pytest.mark.parametrize(
    ("observation", "policy"),
    [
        ("tiles", {}),
        ("analysis", {"activation_fn": torch.nn.ReLU, "net_arch": {"pi": [32, 24, 8], "vf": [4]}}),
        ("tiles", {"net_arch": [], "share_features_extractor": False}),
    ],
)
def test_an_exported_model_chooses_as_it_does_in_torch(tmp_path, observation, policy):
    model, views = model_with(observation, **policy).learn(64), views_of_hands(3)
    model.save(tmp_path / "model.zip")
    export(model, tmp_path / "live")
    main([str(tmp_path / "model.zip"), str(tmp_path / "stored")])
    assert (tmp_path / "live").read_bytes() == (tmp_path / "stored").read_bytes()
    seen, masks = observe(views, observation), views.action_mask
    expected, _ = model.predict(seen, action_masks=masks, deterministic=True)
    chosen = make_agent(tmp_path / "stored").act(views, np.random.default_rng(0))
    assert chosen.tolist() == expected.tolist()


@pytest.mark.parametrize("part", ["policy", "mlp_extractor"])
def test_a_compiled_model_exports_as_the_plain_one(tmp_path, part):
    model = model_with()
    export(model, tmp_path / "plain")
    owner = model if part == "policy" else model.policy
    setattr(owner, part, torch.compile(getattr(owner, part), backend="eager"))
    model.save(tmp_path / "model.zip")
    for source in (model, tmp_path / "model.zip"):
        export(source, tmp_path / "compiled", overwrite=True)
        assert (tmp_path / "compiled").read_bytes() == (tmp_path / "plain").read_bytes()


class Doubling(FlattenExtractor):
    def forward(self, observations):
        return 2 * observations


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"activation_fn": torch.nn.ELU}, "ReLU or Tanh, not 'elu'"),
        ({"features_extractor_class": Doubling}, "stock MlpPolicy"),
        ({"algorithm": PPO}, "stock MlpPolicy"),
    ],
)
def test_a_model_that_would_play_differently_is_refused(tmp_path, options, cause):
    model = model_with(**options)
    model.save(tmp_path / "model.zip")
    for source in (model, tmp_path / "model.zip"):
        with pytest.raises(FormatError, match=cause):
            export(source, tmp_path / "agent")
    assert not (tmp_path / "agent").exists()


class Halving(VecEnvWrapper):
    def reset(self):
        return self.venv.reset() / 2

    def step_wait(self):
        observations, *rest = self.venv.step_wait()
        return observations / 2, *rest


@pytest.mark.parametrize("wrapper", [VecNormalize, Halving])
def test_a_model_that_saw_changed_observations_is_refused(tmp_path, wrapper):
    model = MaskablePPO("MlpPolicy", wrapper(OkeyVecEnv(2)), n_steps=32).learn(64)
    model.save(tmp_path / "model.zip")
    for source in (model, tmp_path / "model.zip", MaskablePPO.load(tmp_path / "model.zip")):
        with pytest.raises(FormatError, match="VecNormalize or another wrapper"):
            export(source, tmp_path / "agent")


@pytest.mark.parametrize("game", ["classic", "101"])
def test_normalised_rewards_do_no_harm(tmp_path, game):
    tables = VecNormalize(OkeyVecEnv(2, game=game), norm_obs=False)
    MaskablePPO("MlpPolicy", tables, n_steps=32).learn(64).save(tmp_path / "model.zip")
    export(tmp_path / "model.zip", tmp_path / "agent")
    assert make_agent(tmp_path / "agent", game).game == game


def test_each_file_that_is_no_agent_is_told_the_way_that_works(saved, tmp_path):
    with pytest.raises(FormatError, match=r"python -m train.export .*model.zip"):
        make_agent(saved)
    for zipped in (True, False):
        weights = torch.nn.Linear(2, 2).state_dict()
        torch.save(weights, tmp_path / "mine.pt", _use_new_zipfile_serialization=zipped)
        for use in (make_agent, lambda path: export(path, tmp_path / "agent")):
            with pytest.raises(FormatError, match=r"torch\.onnx\.export") as refusal:
                use(tmp_path / "mine.pt")
            assert "train.export" not in str(refusal.value)


def test_a_model_is_never_replaced_by_its_export(saved):
    before = saved.read_bytes()
    with pytest.raises(ValueError, match="an input of this command"):
        main([str(saved), str(saved), "--overwrite"])
    with pytest.raises(ValueError, match="an input of this command"):
        export(saved, saved)
    assert saved.read_bytes() == before


class Trap:
    def __init__(self, mark):
        self.mark = mark

    def __reduce__(self):
        return Path.touch, (self.mark,)


def with_index(saved, folder, change):
    """The saved model, with the pickled index of its tensors changed."""
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(folder / "model.zip", "w") as target:
        with (
            zipfile.ZipFile(source.open("policy.pth")) as old,
            zipfile.ZipFile(folder / "policy.pth", "w") as new,
        ):
            for name in old.namelist():
                new.writestr(name, (change if name.endswith(".pkl") else bytes)(old.read(name)))
        target.writestr("data", source.read("data"))
        target.write(folder / "policy.pth", "policy.pth")
    return folder / "model.zip"


def test_code_in_a_model_never_runs(saved, tmp_path):
    model = with_index(saved, tmp_path, lambda _: pickle.dumps(Trap(tmp_path / "mark"), 2))
    with pytest.raises(FormatError, match="cannot export"):
        export(model, tmp_path / "agent")
    assert not (tmp_path / "mark").exists()


def test_a_damaged_model_is_refused_or_makes_a_legal_player(saved, tmp_path):
    chance, views, refused = Random(0), views_of_hands(1), 0

    def damage(content):
        at = chance.randrange(len(content))
        return content[:at] + chance.choice([b"", chance.randbytes(1) + content[at + 1 :]])

    for attempt in range(300):
        model = with_index(saved, tmp_path, damage)
        if attempt % 3 == 0:
            model.write_bytes(damage(saved.read_bytes()))
        try:
            export(model, tmp_path / "agent", overwrite=True)
        except FormatError:
            refused += 1
        else:
            assert make_agent(tmp_path / "agent").choose(views[0]) in views[0].legal_actions
    assert refused > 150


def test_the_command_keeps_an_existing_file(saved, tmp_path):
    (tmp_path / "agent").write_text("mine")
    command = [sys.executable, "train/export.py", saved, tmp_path / "agent"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 2
    assert done.stderr == f"error: {tmp_path / 'agent'} exists: pass --overwrite to replace it\n"
    assert (tmp_path / "agent").read_text() == "mine"


def test_exporting_again_keeps_the_earlier_files(saved, tmp_path):
    path = tmp_path / "mine.safetensors"
    export(saved, path)
    versions = [path.read_bytes()]
    for number, width in enumerate((5, 6), start=1):
        with pytest.warns(UserWarning, match=f"kept as .*mine.old-{number}.safetensors"):
            export(model_with(net_arch=[width]), path)
        versions.append(path.read_bytes())
    assert [file.read_bytes() for file in sorted(tmp_path.iterdir())] == versions
    assert len(set(versions)) == 3
    main([str(saved), str(path), "--overwrite"])
    assert (path.read_bytes(), len(list(tmp_path.iterdir()))) == (versions[0], 3)


def test_a_transposed_weight_is_exported_as_it_reads(tmp_path):
    model = model_with()
    export(model, tmp_path / "plain")
    layer = model.policy.action_net
    layer.weight.data = layer.weight.data.T.contiguous().T
    model.save(tmp_path / "model.zip")
    export(tmp_path / "model.zip", tmp_path / "transposed")
    assert (tmp_path / "transposed").read_bytes() == (tmp_path / "plain").read_bytes()


def test_a_small_file_that_stands_for_huge_tensors_is_refused(saved, tmp_path):
    torch.save({"action_net.weight": torch.zeros(1).expand(10**5, 10**5)}, tmp_path / "policy.pth")
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(tmp_path / "model.zip", "w") as target:
        target.writestr("data", source.read("data"))
        target.write(tmp_path / "policy.pth", "policy.pth")
    with pytest.raises(FormatError, match="more than 256 MB"):
        export(tmp_path / "model.zip", tmp_path / "agent")
