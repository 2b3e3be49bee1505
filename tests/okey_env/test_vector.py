import copy
import pickle
import threading

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from plain_players import drawer, taker, winning_deal

from okey_env import DECLARE, DRAW, AgentError, Game, IllegalMoveError, make_agent, sample_game
from okey_env.engine.runtime.batch import BLOCK_SIZE
from okey_env.engine.runtime.games import MAX_GAMES
from okey_env.observation import observe

both_modes = pytest.mark.parametrize("mode", ["NextStep", "SameStep"])


def make(tables, **options):
    return gym.make_vec("okey_env:Okey-v0", tables, **options)


def sensible(envs):
    """`normal`'s moves. It has none where an episode is over, and there DRAW is on offer."""
    views = envs.unwrapped.views()
    running = np.flatnonzero(views.action_mask.any(axis=1))
    actions = np.full(len(views), DRAW)
    moving = type(views).of([views[row] for row in running])
    actions[running] = make_agent("normal").act(moving, np.random.default_rng(0))
    return actions


def run(envs, steps):
    """Each step's results as bytes, playing every table's highest action."""
    trace = []
    for _ in range(steps):
        *results, info = envs.step(55 - envs.action_masks()[:, ::-1].argmax(axis=1))
        finals = [final for final in info.get("final_obs", ()) if final is not None]
        trace.append(hash(b"".join(a.tobytes() for a in (*results, info["action_mask"], *finals))))
    return trace


@both_modes
def test_spaces_types_and_the_declared_mode(mode):
    envs = make(3, autoreset_mode=mode, observation="analysis")
    assert envs.metadata["autoreset_mode"] is AutoresetMode(mode)
    assert make(3).metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    single = gym.make("Okey-v0", observation="analysis")
    assert envs.single_observation_space == single.observation_space
    assert envs.observation_space == gym.vector.utils.batch_space(single.observation_space, 3)
    assert envs.action_space == gym.vector.utils.batch_space(single.action_space, 3)
    assert envs.observation_space.sample() in envs.observation_space
    _, info = envs.reset(seed=1)
    observations, *results, _ = envs.step(envs.action_space.sample(tuple(info["action_mask"])))
    assert observations in envs.observation_space
    assert [result.dtype for result in results] == [np.float64, bool, bool]


@both_modes
def test_results_do_not_depend_on_the_thread_count(mode):
    def trace(threads):
        envs = make(2 * BLOCK_SIZE + 7, seat="random", autoreset_mode=mode, threads=threads)
        envs.reset(seed=9)
        steps = run(envs, 24)
        envs.close()
        return steps

    threads_before = threading.active_count()
    assert trace(1) == trace(2) == trace(8)
    assert threading.active_count() == threads_before


def test_table_i_opens_with_the_deal_of_seed_plus_i():
    envs = make(BLOCK_SIZE + 2)
    envs.reset(seed=40)
    assert list(envs.views()) == [Game(seed=40 + i).view() for i in range(BLOCK_SIZE + 2)]
    envs = make(3)
    envs.reset(seed=[9, None, 4], options={"deal": [None, winning_deal(), None]})
    games = [Game(seed=9), Game(deal=winning_deal()), Game(seed=4)]
    assert list(envs.views()) == [game.view() for game in games]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_hand_keeps_every_game(duplicate):
    envs = make(BLOCK_SIZE + 1, opponents="easy", threads=2)
    envs.reset(seed=1)
    run(envs, 5)
    twin = duplicate(envs)
    assert run(twin, 20) == run(envs, 20)
    envs.close()
    twin.close()


@both_modes
def test_a_hand_that_ends_before_the_first_move_is_an_episode_of_one_draw(mode):
    envs = make(2, seat=1, autoreset_mode=mode)
    _, info = envs.reset(seed=1, options={"deal": [winning_deal(), None]})
    assert info["action_mask"].sum(axis=1).tolist() == [1, 2]
    _, rewards, terminated, _, info = envs.step([DRAW, DRAW])
    assert (rewards.tolist(), terminated.tolist()) == ([-1 / 3, 0], [True, False])
    assert "illegal_action" not in info.get("final_info", info)


@both_modes
def test_such_a_hand_is_not_skipped_when_autoreset_deals_it(mode):
    tables = 20_000  # About one deal in 5,000 is won by then.
    envs = make(tables, seat=3, opponents="hard", autoreset_mode=mode)
    envs.reset(seed=0)
    for _ in range(2 if mode == "NextStep" else 1):
        *_, info = envs.step(np.full(tables, DECLARE))
    over = info["action_mask"].sum(axis=1) == 1
    assert over.any()
    _, rewards, terminated, _, _ = envs.step(np.full(tables, DRAW))
    assert np.array_equal(terminated, over)
    assert np.array_equal(rewards, over * (-1 / 3))


@both_modes
def test_a_masked_action_loses_at_its_own_table_only(mode, caplog):
    envs = make(2, autoreset_mode=mode)
    envs.reset(options={"deal": winning_deal()})
    _, rewards, terminated, _, info = envs.step([DRAW, DECLARE])
    ending = info.get("final_info", info)
    assert (rewards.tolist(), terminated.tolist()) == ([-1 / 3, 1], [True, True])
    assert ending["illegal_action"].tolist() == [True, False]
    assert ending["is_success"].tolist() == [False, True]
    assert len(caplog.messages) == 1


@both_modes
def test_gymnasiums_vector_wrappers_count_the_episodes(mode):
    envs = DictInfoToList(RecordEpisodeStatistics(make(4, autoreset_mode=mode)))
    envs.reset(seed=2)
    returns = []
    for _ in range(60):
        _, rewards, terminated, _, infos = envs.step(sensible(envs))
        returns += [
            (infos[row]["episode"]["r"], rewards[row]) for row in np.flatnonzero(terminated)
        ]
    assert len(returns) > 8
    assert all(counted == last for counted, last in returns)


def test_opponents_are_swapped_in_mid_hand_at_every_table():
    envs = make(BLOCK_SIZE + 1, opponents=drawer)
    envs.reset(seed=1)
    run(envs, 2)
    assert not envs.views().taken[:, :3].any()
    with pytest.raises(ValueError, match="unknown agent"):
        envs.set_opponents([taker, "nobody", taker])
    envs.set_opponents([taker, drawer, taker])
    envs.step(envs.action_masks().argmax(axis=1))
    assert (envs.views().taken[:, 4:7] == [True, False, True]).all()


def test_views_and_states_are_the_single_environments():
    envs = make(3, seat="random", opponents=drawer, observation="analysis")
    observations, info = envs.reset(seed=5)
    assert set(info) == {"action_mask", "_action_mask"}
    assert np.array_equal(observe(envs.views(), "analysis"), observations)
    assert len(make_agent("hard").act(envs.views(), np.random.default_rng(0))) == 3
    for table, view in enumerate(envs.views()):
        env = gym.make("Okey-v0", seat="random", opponents=drawer).unwrapped
        env.reset(seed=5 + table)
        assert env.view() == view == sample_game(view).view()
        assert np.array_equal(env.state(), envs.state()[table])


def test_nothing_returned_is_reused():
    envs = make(2, autoreset_mode="SameStep")
    envs.reset(seed=1)
    kept = envs.step([DRAW, DRAW])
    before = pickle.dumps(kept)
    run(envs, 30)
    envs.step([DECLARE, DECLARE])
    assert pickle.dumps(kept) == before


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("num_envs", [0, -1, MAX_GAMES + 1, 10**30, 2.0, "4", None, True]),
        ("threads", [0, 257, 1.5]),
        ("autoreset_mode", ["same", None]),
        ("seat", [4]),
    ],
)
def test_a_bad_option_is_refused_by_name(name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"{name} must be"):
            gym.make_vec("Okey-v0", **{"num_envs": 2, name: value})


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([DECLARE], r"shape \(2,\)"),
        ([DECLARE] * 3, r"shape \(2,\)"),
        ([[DECLARE], [DECLARE]], r"shape \(2,\)"),
        ([DECLARE, [1, 2]], r"shape \(2,\)"),
        (DECLARE, r"shape \(2,\)"),
        (None, "must be integers"),
        ([55.0, 55.0], "not float64"),
        ([True, True], "not bool"),
        (["55", "55"], "must be integers"),
        ([DECLARE, 2**70], "must be integers"),
        ([DECLARE, -1], "at table 1, -1 is not an action"),
        ([DECLARE, 56], "at table 1, 56 is not an action"),
        (np.array([DECLARE, 2**64 - 1], np.uint64), "at table 1"),
        ([DECLARE, DRAW], "at table 1, seat 0 cannot draw"),
    ],
)
def test_refused_actions_move_nothing(actions, cause):
    envs = make(2, strict=True)
    envs.reset(options={"deal": winning_deal()})
    with pytest.raises(IllegalMoveError, match=cause):
        envs.step(actions)
    assert envs.step(np.full(4, DECLARE, np.uint8)[::2])[1].tolist() == [1, 1]
    assert not envs.step([0, 0])[2].any()  # Tables that are dealt again take any action.


def test_a_strict_refusal_at_the_last_table_stops_the_first():
    envs = make(BLOCK_SIZE + 1, strict=True)
    envs.reset(seed=1)
    before, actions = envs.state(), envs.action_masks().argmax(axis=1)
    actions[-1] = DRAW
    with pytest.raises(IllegalMoveError, match=f"at table {BLOCK_SIZE},"):
        envs.step(actions)
    assert np.array_equal(envs.state(), before)


@pytest.mark.parametrize("seed", [-1, 1.5, "ab", [1], [1, -1], [1, "2"], np.array(1.0)])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(ValueError, match="seed must be"):
        make(2).reset(seed=seed)


def test_an_opponent_that_fails_on_another_thread_is_reported_and_a_reset_is_needed():
    last = Game(seed=BLOCK_SIZE).view(1).hand
    envs = make(BLOCK_SIZE + 1, opponents=lambda v: 99 if v.hand == last else drawer(v), threads=2)
    with pytest.raises(ResetNeeded):
        envs.step(np.zeros(BLOCK_SIZE + 1, int))
    _, info = envs.reset(seed=0)
    with pytest.raises(AgentError) as caught:
        envs.step(info["action_mask"].argmax(axis=1))
    assert caught.value.game.seed == BLOCK_SIZE
    with pytest.raises(ResetNeeded):
        envs.step(info["action_mask"].argmax(axis=1))
    envs.set_opponents("easy")
    envs.reset()
    assert len(set(run(envs, 3))) == 3
    envs.close()


@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array"])
def test_each_table_has_its_own_frame(render_mode):
    envs, env = make(2, render_mode=render_mode), gym.make("Okey-v0", render_mode=render_mode)
    envs.reset(seed=1)
    for table, frame in zip(range(2), envs.render(), strict=True):
        env.reset(seed=1 + table)
        assert np.array_equal(frame, env.render())
