"""Each test runs on CartPole too, so that what it asks of ours is what Gymnasium's own does."""

import copy
import multiprocessing
import pickle
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from plain_players import winning_deal

from okey_env import DECLARE, Outcome
from okey_env.selfplay import SelfPlayEnv

MAKERS = {
    "CartPole": lambda: gym.make("CartPole-v1"),
    "CartPoles": lambda: gym.make_vec("CartPole-v1", 3),
    "Okey": lambda: gym.make("Okey-v0"),
    "Okeys": lambda: gym.make_vec("Okey-v0", 3),
    "self-play": lambda: SelfPlayEnv(3),
}
every_env = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")


def start(env, **arguments):
    return env.reset(**arguments)[0].tobytes()


def first_legal(envs, info):
    return info["action_mask"].argmax(-1) if "action_mask" in info else np.zeros(envs.num_envs, int)


def in_a_fork(work):
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(work()), daemon=True)
    child.start()
    try:
        assert ours.poll(60), "the child hangs"
        return ours.recv()
    finally:
        child.kill()


@every_env
def test_copies_differ_until_the_first_reset_and_agree_after_it(make):
    env = make()
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    assert len({start(each) for each in copies}) == 3
    assert start(copy.deepcopy(env)) == start(env)


@needs_fork
@every_env
def test_forks_of_an_unseeded_environment_differ(make):
    make().reset()
    env = make()
    assert in_a_fork(lambda: start(env)) != start(env)


@every_env
def test_the_seed_of_an_unseeded_run_repeats_it(make):
    env = make()
    run = [start(env), start(env)]
    assert [start(env, seed=env.np_random_seed), start(env)] == run
    assert run[0] != run[1]


@every_env
def test_an_assigned_generator_decides_the_start(make):
    env, runs = make(), []
    start(env, seed=0)
    for seed in (7, 8, 7):
        env.np_random = np.random.default_rng(seed)
        runs.append((start(env), start(env)))
    assert runs[0] == runs[2] != runs[1]
    assert runs[0][0] != runs[0][1]


@every_env
def test_closing_is_harmless_at_any_time(make):
    make().close()
    env = make()
    first = start(env, seed=0)
    env.close()
    env.close()
    assert start(env, seed=0) == first


@pytest.mark.parametrize("name", ["CartPole-v1", "Okey-v0"])
def test_rendering_with_no_mode_warns(name):
    env = gym.make(name).unwrapped
    env.reset()
    with pytest.warns(UserWarning, match="render"):
        assert env.render() is None


def test_metadata_written_for_one_environment_stays_with_it():
    gym.make_vec("Okey-v0", 2, vectorization_mode="sync").metadata["render_fps"] = 60
    assert gym.make("Okey-v0").metadata == {
        "render_modes": ["ansi", "rgb_array", "human"],
        "render_fps": 4,
    }
    same_step = gym.make_vec("Okey-v0", 2, autoreset_mode="SameStep")
    assert same_step.autoreset_mode is AutoresetMode.SAME_STEP
    assert gym.make_vec("Okey-v0", 2).metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP


@needs_fork
def test_a_batch_that_has_used_threads_works_in_a_fork():
    envs = gym.make_vec("Okey-v0", 600, threads=2, opponents="random")
    _, info = envs.reset(seed=0)

    def step_and_close():
        observations = envs.step(first_legal(envs, info))[0]
        envs.close()
        return observations.sum()

    assert in_a_fork(step_and_close) == step_and_close()


@pytest.mark.parametrize("name", ["CartPole-v1", "Okey-v0"])
def test_a_batch_takes_a_limit_on_steps(name):
    envs = gym.make_vec(name, 2, max_episode_steps=3)
    (_, info), truncations = envs.reset(seed=0), []
    for _ in range(7):
        *_, truncated, info = envs.step(first_legal(envs, info))
        truncations.append(truncated.all())
    assert np.flatnonzero(truncations).tolist() == [2, 6]


def plain(value):
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return value.tolist() if isinstance(value, np.ndarray) else value


def lowest(view):
    return view.legal_actions[-1] if DECLARE in view.legal_actions else view.legal_actions[0]


@pytest.mark.parametrize("limit", [None, 9])
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_a_batch_gives_what_single_environments_in_gymnasiums_own_batch_give(mode, limit):
    options = {"opponents": lowest, "seat": "random", "shaping": 0.1, "max_episode_steps": limit}
    ours = gym.make_vec("Okey-v0", 3, autoreset_mode=mode, **options)
    theirs = gym.vector.SyncVectorEnv(
        [lambda: gym.make("Okey-v0", **options)] * 3, autoreset_mode=mode
    )
    runs = []
    for batch in (ours, theirs):
        envs, run = gym.wrappers.vector.DictInfoToList(batch), []
        _, infos = envs.reset(seed=3)
        run.append(sorted(copy.deepcopy(batch).step(np.full(3, DECLARE))[4].get("final_info", ())))
        masks = [info["action_mask"] for info in infos]
        for step in range(70):
            actions = np.argmax(masks, 1)
            actions[0] = 55 if step == 5 else actions[0]  # Masked.
            *arrays, infos = envs.step(actions)
            run.append([*map(plain, arrays), *map(plain, infos)])
            masks, ended = [info["action_mask"] for info in infos], arrays[2] | arrays[3]
            if mode is AutoresetMode.DISABLED and ended.any():
                observations, infos = envs.reset(options={"reset_mask": ended})
                run.append(plain(observations))
                for row in np.flatnonzero(ended):
                    masks[row] = infos[row]["action_mask"]
        runs.append(run)
    assert runs[0] == runs[1]
    assert ("Outcome" in repr(runs[0])) is (limit is None)


def test_without_automatic_resets_an_ended_table_must_be_reset():
    envs = gym.make_vec("Okey-v0", 2, autoreset_mode="Disabled")
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": np.array([True, False])})
    _, info = envs.reset(options={"deal": [None, winning_deal()]})
    envs.step([info["action_mask"][0].argmax(), DECLARE])
    with pytest.raises(ResetNeeded, match="table 1"):
        envs.step([0, 0])
    for wrong in ([True, False], np.ones(2), np.ones(3, bool)):
        with pytest.raises(ValueError, match="'reset_mask' must be"):
            envs.reset(options={"reset_mask": wrong})


def test_outcomes_pass_through_the_torch_wrappers():
    torch = pytest.importorskip("torch")
    pytest.importorskip("array_api_compat")
    deals = {"deals": lambda rng: winning_deal()}
    env = gym.wrappers.NumpyToTorch(gym.make("Okey-v0", **deals))
    envs = gym.wrappers.vector.NumpyToTorch(gym.make_vec("Okey-v0", 2, **deals))
    env.reset(), envs.reset()
    assert env.step(torch.tensor(DECLARE))[4]["outcome"] == Outcome(0, points=2)
    assert envs.step(torch.tensor([DECLARE] * 2))[4]["outcome"][1].winner == 0


def test_the_sb3_batch_gives_what_dummy_vec_env_gives():
    vec_env = pytest.importorskip("stable_baselines3.common.vec_env")
    from okey_env.sb3 import OkeyVecEnv

    runs = []
    singles = [lambda: gym.make("Okey-v0", opponents=lowest)] * 2
    for envs in (OkeyVecEnv(2, opponents=lowest), vec_env.DummyVecEnv(singles)):
        envs.seed(3)
        run = [plain(envs.reset())]
        for _ in range(60):
            *arrays, infos = envs.step(np.argmax(envs.env_method("action_masks"), 1))
            # At an ending our mask is the new deal's, like the observation beside it.
            infos = [info | {"action_mask": None} for info in infos]
            run.append([*map(plain, (*arrays, *infos, *envs.reset_infos))])
        runs.append(run)
    assert runs[0] == runs[1]
    assert "Outcome" in repr(runs[0])


def test_nothing_that_a_user_sets_reaches_the_core_unchecked():
    with pytest.raises(ValueError, match="shaping must be"):
        gym.make("Okey-v0", shaping=1e308)
    envs = gym.make_vec("Okey-v0", 600)
    with pytest.raises(AttributeError):
        envs.num_envs = 2
    envs.observation_space = envs.single_observation_space = envs.action_space = None
    envs.metadata["autoreset_mode"] = None
    assert envs.reset(seed=0)[0].shape == (600, 590)
    envs.render_mode = "film"
    with pytest.raises(ValueError, match="render_mode must be"):
        envs.render()
