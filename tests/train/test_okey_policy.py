import pickle

import gymnasium as gym
import numpy as np
import pytest

pytest.importorskip("sb3_contrib")

import torch
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from agents.benchmark import benchmark
from okey_env import Games, make_agent
from okey_env.observation import observe
from okey_env.okey101 import ACTION_ROWS, Game
from okey_env.sb3 import ModelAgent, OkeyPolicy, OkeyVecEnv
from okey_env.sb3.features import Features101
from okey_env.util.files.formats import FormatError
from train.export import export, main

both_games = pytest.mark.parametrize("game", ["classic", "101"])


def tables(game="classic", observation="analysis"):
    return OkeyVecEnv(4, game=game, observation=observation)


def briefly_trained(game, policy=OkeyPolicy, env=None):
    return MaskablePPO(policy, env or tables(game), n_steps=32, n_epochs=2, seed=0).learn(128)


def positions(game):
    games, hard, rng = (
        Games(6, seed=1, game=game),
        make_agent("hard", game),
        np.random.default_rng(0),
    )
    seen = []
    for _ in range(20):
        games = games[~games.over]
        seen += list(games)
        games.play(hard.act(games.views(), rng))
    return Games.of(seen).views()


def predicted(model, views, change=lambda seen: seen):
    seen = change(observe(views, "analysis"))
    return model.predict(seen, action_masks=views.action_mask, deterministic=True)[0]


def agreement(agent, views, actions):
    """Tiles with equal features tie, and rounding may then pick either."""
    return (agent.act(views, np.random.default_rng(0)) == actions).mean()


@both_games
def test_a_model_plays_alike_saved_loaded_as_an_agent_and_exported(game, tmp_path):
    model, views = briefly_trained(game), positions(game)
    expected = predicted(model, views)
    model.save(tmp_path / "model.zip")
    model.policy.save(tmp_path / "policy")
    export(model, tmp_path / "live.onnx")
    main([str(tmp_path / "model.zip"), str(tmp_path / "stored.onnx")])
    loaded = MaskablePPO.load(tmp_path / "model.zip")
    assert predicted(loaded, views).tolist() == expected.tolist()
    assert predicted(OkeyPolicy.load(tmp_path / "policy"), views).tolist() == expected.tolist()
    agents = [ModelAgent(model), pickle.loads(pickle.dumps(ModelAgent(loaded)))]
    agents += [make_agent(tmp_path / name, game) for name in ("live.onnx", "stored.onnx")]
    assert min(agreement(agent, views, expected) for agent in agents) > 0.95
    assert benchmark(agents[0], "random", game=game, deals=2).deals == 2
    with pytest.raises(FormatError, match=r"ends in \.onnx"):
        export(model, tmp_path / "mine.safetensors")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: gym.make("okey_env:Okey-v0"), "observation='analysis'"),
        (lambda: tables("101", "history"), "'history' observation lacks"),
        (lambda: VecFrameStack(tables(), 2), "stacks or reshapes"),
        (lambda: VecNormalize(tables()), "VecNormalize"),
        (lambda: gym.make("CartPole-v1"), "not those of Okey"),
    ],
)
def test_what_the_policy_cannot_read_is_refused_with_the_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        briefly_trained("classic", env=make())


def test_an_option_that_would_be_ignored_is_refused():
    with pytest.raises(TypeError, match="no option 'net_arch'"):
        MaskablePPO(OkeyPolicy, tables(), policy_kwargs={"net_arch": [8]})


def test_each_lay_is_scored_by_the_faces_that_it_lays():
    faces, checked = Features101().meld_faces, set()
    for seed in range(40):
        view = Game(seed, opening=51).view()
        for action in view.legal_actions:
            if ACTION_ROWS["run_of_3"].start <= action < ACTION_ROWS["pair"].start:
                game = Game(seed, opening=51)
                game.play(action)
                laid = {
                    "RYBK".index(f[0]) * 13 + int(f[1:]) - 1 for f in game.view().melds[0].faces
                }
                column = action - ACTION_ROWS["run_of_3"].start
                assert set(faces[:, column].nonzero().flatten().tolist()) == laid
                checked.add(column // 53)
    assert checked == set(range(5))


@pytest.mark.parametrize("algorithm", [PPO, A2C, DQN, QRDQN])
@pytest.mark.parametrize(("game", "observation"), [("classic", "tiles"), ("101", "history")])
def test_a_model_without_masks_plays_its_best_legal_action(algorithm, game, observation, tmp_path):
    buffer = {"buffer_size": 8} if algorithm in (DQN, QRDQN) else {}
    options = {"net_arch": [8]} | ({"n_quantiles": 2} if algorithm is QRDQN else {})
    model = algorithm(
        "MlpPolicy", tables(game, observation), policy_kwargs=options, seed=0, **buffer
    )
    agent, views = ModelAgent(model), positions(game)
    seen = observe(views, observation)
    with torch.no_grad():
        scores = agent.network(torch.from_numpy(seen)).numpy()
    unmasked = model.predict(seen, deterministic=True)[0]
    assert scores[np.arange(len(seen)), unmasked] == pytest.approx(scores.max(1), abs=1e-6)
    best_legal = np.where(views.action_mask, scores, -np.inf).argmax(1)
    export(model, tmp_path / "any.onnx")
    assert agreement(agent, views, best_legal) == 1
    assert agreement(make_agent(tmp_path / "any.onnx", game), views, best_legal) > 0.95


def test_a_model_behind_vecnormalize_keeps_its_statistics_or_is_refused(tmp_path):
    env, views = VecNormalize(tables()), positions("classic")
    model = briefly_trained("classic", "MlpPolicy", env)
    assert agreement(ModelAgent(model), views, predicted(model, views, env.normalize_obs)) > 0.95
    model.save(tmp_path / "model.zip")
    with pytest.raises(ValueError, match=r"VecNormalize\.load"):
        ModelAgent(MaskablePPO.load(tmp_path / "model.zip"))


def test_a_recurrent_model_is_refused():
    with pytest.raises(ValueError, match="recurrent"):
        ModelAgent(RecurrentPPO("MlpLstmPolicy", tables(), policy_kwargs={"lstm_hidden_size": 4}))


@pytest.mark.slow
def test_it_learns_to_finish_hands_without_shaping():
    model = MaskablePPO(OkeyPolicy, OkeyVecEnv(32, observation="analysis"), n_steps=64, seed=0)
    before = benchmark(ModelAgent(model), "easy", deals=100).win_rate
    after = benchmark(ModelAgent(model.learn(40_000)), "easy", deals=100).win_rate
    assert before < 0.02
    assert after > 0.15
