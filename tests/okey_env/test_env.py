import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from plain_players import FINISHED, SEVEN_PAIRS, drawer, steady, taker, winning_deal

from okey_env import (
    DECLARE,
    DRAW,
    AgentError,
    Deal,
    Game,
    IllegalMoveError,
    Outcome,
    analyse,
    make_agent,
)
from okey_env.observation import SLICES


def make(**options):
    return gym.make("okey_env:Okey-v0", **options).unwrapped


def finish(env, player=steady):
    """Play the episode out. Returns each step's observation, reward and ending, and the info."""
    steps = []
    while True:
        observation, reward, terminated, truncated, info = env.step(player(env.view()))
        steps.append((observation.tobytes(), reward, terminated, truncated))
        if terminated or truncated:
            return steps, info


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "analysis", "reward": "points", "shaping": 0.1, "render_mode": "ansi"},
        {"seat": "random", "opponents": ["random", "easy", "hard"]},
        {"seat": 3, "opponents": drawer},
    ],
)
def test_gymnasiums_checker_has_no_complaint(options, no_display):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(**options), skip_render_check=bool(options))


@pytest.mark.parametrize("opponents", ["random", "easy", "normal", "hard"])
def test_one_seed_reproduces_a_run_of_episodes(opponents):
    def run(env, seed):
        return [(env.reset(seed=s)[0].tobytes(), finish(env)[0]) for s in (seed, None, None)]

    env, other = (make(opponents=opponents, seat="random") for _ in range(2))
    np.random.seed(0)  # noqa: NPY002
    first = run(env, 5)
    assert first == run(env, 5) == run(other, 5) != run(other, 6)
    assert len({opening for opening, _ in first}) == 3
    assert np.random.get_state()[2] == 624  # noqa: NPY002 (nothing drew from the global state)


def test_unseeded_environments_deal_differently():
    assert len({make().reset()[0].tobytes() for _ in range(5)}) == 5


@pytest.mark.parametrize("seed", [0, 10**15, 2**63, 2**200])
def test_any_seed_that_gymnasium_allows_will_do(seed):
    assert np.array_equal(make().reset(seed=seed)[0], make().reset(seed=seed)[0])


def test_the_learner_sits_where_asked():
    def seat_after_reset(env, seed=None):
        return env.reset(seed=seed)[0][SLICES["seat"]].argmax()

    assert [seat_after_reset(make(seat=seat), 1) for seat in range(4)] == [0, 1, 2, 3]
    env = make(seat="random")
    seats = [seat_after_reset(env, None if episode else 0) for episode in range(800)]
    assert np.abs(np.bincount(seats) - 200).max() < 4 * 12.3


def test_three_opponents_sit_in_playing_order_after_the_learner():
    env = make(seat=2, opponents=[drawer, taker, drawer])
    env.reset(seed=1)
    finish(env, drawer)
    assert {seat for seat, kind, _ in env.view().history if kind == "take"} == {0}


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("render_mode", [None, "rgb_array"])
def test_a_copy_in_mid_hand_keeps_the_game_and_the_opponents_luck(duplicate, render_mode):
    env = gym.make("Okey-v0", opponents="random", shaping=0.1, render_mode=render_mode)
    env.reset(seed=3)
    for _ in range(5):
        env.step(steady(env.unwrapped.view()))
    env.unwrapped.render()
    twin = duplicate(env)
    assert finish(twin.unwrapped)[0] == finish(env.unwrapped)[0]
    assert np.array_equal(twin.reset()[0], env.reset()[0])


def test_nothing_returned_is_reused_or_read_back():
    env, twin = make(), make()
    twin.reset(seed=1)
    observation, info = env.reset(seed=1)
    for _ in range(4):
        action = steady(env.view())
        observation[:], info["action_mask"][:], env.action_masks()[:] = 9, 9, 9
        assert np.array_equal(env.action_masks(), twin.action_masks())
        old, old_info = observation, info
        observation, *_, info = env.step(action)
        assert np.array_equal(observation, twin.step(action)[0])
        assert set(old) == set(old_info["action_mask"]) == {9}


@pytest.mark.parametrize(("reward", "worth"), [("win", 1), ("points", 8)])
def test_a_win_and_a_loss_are_paid_by_the_reward_option(reward, worth):
    env = make(reward=reward)
    env.reset(options={"deal": winning_deal(f"{SEVEN_PAIRS} R9")})
    _, paid, terminated, truncated, info = env.step(DECLARE)
    assert (paid, terminated, truncated, info["is_success"]) == (worth, True, False, True)
    assert info["outcome"] == Outcome(0, pairs=True, okey_finish=True, points=8)

    env.reset(options={"deal": Deal.around(SEVEN_PAIRS, "R8", seat=1)})
    _, paid, terminated, _, info = env.step(env.view().legal_actions[0])
    assert (info["outcome"].winner, terminated, info["is_success"]) == (1, True, False)
    assert paid == pytest.approx(-1 / 3 * (4 if reward == "points" else 1))


@pytest.mark.parametrize(("player", "ending"), [(drawer, (True, False)), (taker, (False, True))])
def test_only_the_200th_discard_truncates(player, ending):
    env = make(opponents=player)
    env.reset(seed=1)
    steps, info = finish(env, player)
    assert steps[-1][1:] == (0.0, *ending)
    assert info["outcome"] == Outcome(None, truncated=ending[1])


@pytest.mark.parametrize("seed", range(4))
def test_shaping_adds_a_sum_that_the_deal_alone_fixes(seed):
    def total(shaping):
        env = make(shaping=shaping, seat=seed)
        env.reset(seed=seed)
        return sum(reward for _, reward, *_ in finish(env)[0])

    deal = Deal.from_seed(seed)
    assert total(0.5) - total(0) == pytest.approx(
        0.5 * analyse(deal.hands[seed], deal.indicator).distance
    )


@pytest.mark.parametrize("shaping", [0.0, 0.5])
@pytest.mark.parametrize("seat", [1, 2, 3])
def test_a_hand_that_ends_before_the_first_move_offers_only_draw(seat, shaping):
    env = make(seat=seat, shaping=shaping, strict=True)
    observation, info = env.reset(options={"deal": winning_deal()})
    assert observation in env.observation_space
    assert np.flatnonzero(info["action_mask"]).tolist() == [DRAW]
    with pytest.raises(IllegalMoveError, match="the hand is over"):
        env.step(0)
    _, reward, terminated, truncated, info = env.step(DRAW)
    assert (reward, terminated, truncated) == (pytest.approx(-1 / 3), True, False)
    assert info["outcome"].winner == 0
    assert "illegal_action" not in info


@pytest.mark.parametrize(("reward", "loss"), [("win", -1 / 3), ("points", -2 / 3)])
def test_a_masked_action_loses_and_masking_is_explained_once(reward, loss, caplog):
    env = make(reward=reward)
    for _ in range(2):
        env.reset(seed=1)
        _, paid, terminated, truncated, info = env.step(DRAW)
        assert (paid, terminated, truncated) == (pytest.approx(loss), True, False)
        assert (info["illegal_action"], info["is_success"]) == (True, False)
    (line,) = caplog.messages
    assert "action_mask" in line
    env.reset(seed=1)
    assert "illegal_action" not in finish(env)[1]


@pytest.mark.parametrize(
    ("strict", "action", "cause"),
    [
        (True, DRAW, "seat 0 cannot draw"),
        *((False, bad, "not an action") for bad in (-1, 56, 2**70, 1.0, "1", None, True, [1])),
    ],
)
def test_a_refused_action_moves_nothing(strict, action, cause):
    env = make(strict=strict)
    env.reset(options={"deal": winning_deal()})
    with pytest.raises(IllegalMoveError, match=cause):
        env.step(action)
    assert env.step(DECLARE)[1] == 1


def test_an_episode_must_be_running():
    env = make()
    for call in (lambda: env.step(0), env.action_masks, env.view, env.state):
        with pytest.raises(ResetNeeded):
            call()
    env.reset(seed=1)
    finish(env)
    with pytest.raises(IllegalMoveError, match="the episode is over"):
        env.step(DRAW)


def test_a_failing_opponent_is_named_and_a_reset_recovers():
    env = make(opponents=["normal", lambda view: 99, "normal"])
    env.reset(seed=1)
    with pytest.raises(AgentError, match="99 is not an action") as caught:
        env.step(env.view().legal_actions[0])
    assert (caught.value.game.seed, caught.value.game.seat) == (1, 2)
    with pytest.raises(IllegalMoveError, match="call reset"):
        env.step(DRAW)
    env.reset(options={"deal": winning_deal()})
    assert env.step(DECLARE)[1] == 1


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("seat", [-1, 4, "0", 1.0, None, True, np.arange(4)]),
        ("observation", ["pixels", None, ["tiles"]]),
        ("reward", ["score", 1, np.arange(2)]),
        ("shaping", [-0.1, float("nan"), float("inf"), "0.1", None, 10**400]),
        ("strict", ["no", None, np.arange(2)]),
        ("render_mode", ["text", "RGB"]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*render_mode")
def test_a_bad_option_is_refused_by_name(name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"{name} must be"):
            make(**{name: value})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dael": 1}, "unknown reset option 'dael'"),
        ({"deal": 7}, "must be a Deal"),
        ({"deal": [winning_deal()] * 2}, "must be a Deal"),
        (winning_deal(), "options must be a dict"),
    ],
)
def test_bad_reset_options_leave_the_episode_running(options, cause):
    env = make()
    env.reset(seed=1)
    with pytest.raises(ValueError, match=cause):
        env.reset(seed=2, options=options)
    assert env.view() == Game(seed=1).view()
    assert finish(env)[1]["outcome"]


def test_the_text_shows_the_learners_view():
    env = make(render_mode="ansi", opponents=drawer)
    env.reset(options={"deal": winning_deal()})
    env.step(1)
    lines = env.render().splitlines()
    assert lines[:2] == ["Indicator R8, okey R9, stock 45, seat 0 to move", "Pile 0: R2"]
    assert sorted(lines[-1].removeprefix("Rack 0: ").split()) == sorted(FINISHED.split())


@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array"])
def test_a_frame_follows_the_view_and_not_the_hidden_tiles(render_mode):
    env, frames = make(render_mode=render_mode), []
    for seed in (1, 2):
        env.reset(options={"deal": Deal.around(f"{FINISHED} R2", "R8", seed)})
        frames.append(env.render())
    finish(env, drawer)
    assert np.array_equal(*frames)
    assert not np.array_equal(frames[0], env.render())
    if render_mode == "rgb_array":
        assert (frames[0].dtype, frames[0].shape) == (np.uint8, (800, 1280, 3))
    env.close()


def test_human_mode_shows_every_step_unasked(no_display, monkeypatch):
    from play.render import Renderer

    shown, render = [], Renderer.render
    monkeypatch.setattr(Renderer, "render", lambda *args: shown.append(args[1]) or render(*args))
    env = make(render_mode="human")
    env.reset(seed=1)
    env.step(steady(env.view()))
    assert shown == [Game(seed=1).view(), env.view()]
    assert env.render() is None
    env.close()
    env.close()


@pytest.mark.parametrize("game", ["classic", "101"])
def test_the_text_shows_what_the_others_took_and_who_won(game):
    env = gym.make("Okey-v0", game=game, opponents="hard", render_mode="ansi").unwrapped
    hard, winners, takes = make_agent("hard", game), set(), 0
    for seed in range(12):
        _, info = env.reset(seed=seed)
        while "outcome" not in info:
            assert "wins" not in env.render()
            *_, info = env.step(hard.choose(env.view(), 0))
            for seat, tiles in enumerate(env.view().taken):
                [line] = [line for line in env.render().splitlines() if f"Seat {seat}:" in line]
                assert (f"took {' '.join(tiles)}" in line) == bool(tiles)
                takes += bool(tiles)
        winner = info["outcome"].winner
        assert ("Nobody wins" if winner is None else f"Seat {winner} wins") in env.render()
        winners.add(winner)
    assert len(winners) > 1
    assert takes or game == "101"  # There a taken tile goes straight to the board.
