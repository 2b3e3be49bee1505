import copy
import pickle
import warnings

import numpy as np
import pytest
from plain_players import FINISHED, drawer, steady, taker, winning_deal

from okey_env import DECLARE, DRAW, Deal, Game, IllegalMoveError, analyse
from okey_env.observation import observe

pytest.importorskip("pettingzoo")

import pettingzoo.test

from okey_env import aec


def finish(env, player=steady):
    """Each seat's summed rewards as `last` gives them, and each seat's ending."""
    totals, endings = [0.0] * 4, set()
    for name in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last()
        totals[int(name[-1])] += reward
        if terminated or truncated:
            endings.add((terminated, truncated))
        env.step(None if terminated or truncated else player(env.view(name)))
    return totals, endings


@pytest.mark.parametrize(
    "options", [{}, {"observation": "analysis", "reward": "points", "shaping": 0.1, "strict": True}]
)
def test_pettingzoos_own_tests_pass(options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        # Said of every masked environment that is not on PettingZoo's own list.
        warnings.filterwarnings("ignore", "Observation is not a NumPy array")
        warnings.filterwarnings("ignore", "Observation space for each agent probably")
        pettingzoo.test.api_test(aec.env(**options), num_cycles=200)
        pettingzoo.test.seed_test(lambda: aec.env(**options), num_cycles=100)


@pytest.mark.parametrize(("reward", "worth"), [("win", 1), ("points", 2)])
@pytest.mark.parametrize("shaping", [0.0, 0.5])
def test_each_seat_gets_its_own_reward(reward, worth, shaping):
    env, deal = aec.env(reward=reward, shaping=shaping), Deal.around(FINISHED, "R8", seat=2)
    env.reset(options={"deal": deal})
    totals, endings = finish(env)
    bonuses = [shaping * analyse(hand, "R8").distance for hand in deal.hands]
    assert np.subtract(totals, bonuses) / worth == pytest.approx([-1 / 3, -1 / 3, 1, -1 / 3])
    assert endings == {(True, False)}


@pytest.mark.parametrize(("player", "ending"), [(drawer, (True, False)), (taker, (False, True))])
def test_a_drawn_hand_pays_nobody(player, ending):
    env = aec.env()
    env.reset(seed=1)
    assert finish(env, player) == ([0.0] * 4, {ending})


def test_seats_that_never_moved_still_lose():
    env = aec.env()
    env.reset(options={"deal": winning_deal(), "unknown": 1})
    env.step(DECLARE)
    assert {info["outcome"].winner for info in env.infos.values()} == {0}
    assert finish(env)[0] == [1, -1 / 3, -1 / 3, -1 / 3]


def test_each_player_observes_its_own_view_and_only_the_mover_has_actions():
    env, game = aec.env(render_mode="ansi"), Game(seed=4)
    env.reset(seed=4)
    for _ in range(12):
        for seat, name in enumerate(env.agents):
            seen, view = env.observe(name), game.view(seat)
            assert np.array_equal(seen["observation"], observe(view))
            assert np.flatnonzero(seen["action_mask"]).tolist() == view.legal_actions
        assert env.state() in env.state_space
        assert env.render().endswith(f"Rack {game.seat}: {' '.join(game.view().hand)}\n")
        env.step(steady(game.view()))
        game.play(steady(game.view()))


def test_a_masked_action_costs_its_player_alone():
    env = aec.env()
    env.reset(options={"deal": winning_deal()})
    env.step(1)
    env.step(DECLARE)
    assert env.infos["player_1"] == {"illegal_action": True}
    assert finish(env) == ([0, -1 / 3, 0, 0], {(True, False)})


@pytest.mark.parametrize("action", [DRAW, 56, None, 1.0])
def test_a_refused_action_moves_nothing(action):
    env = aec.env(strict=True)
    env.reset(seed=1)
    with pytest.raises(IllegalMoveError, match="Nothing has moved"):
        env.step(action)
    assert env.view("player_0") == Game(seed=1).view()


def test_a_bad_seed_player_or_option_is_refused():
    env = aec.env()
    with pytest.raises(ValueError, match="seed must be"):
        env.reset(seed=-1)
    with pytest.raises(ValueError, match="options must be a dict"):
        env.reset(options=winning_deal())
    env.reset()
    with pytest.raises(ValueError, match="unknown player 0"):
        env.observe(0)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_hand_keeps_the_game(duplicate):
    env = aec.env(shaping=0.1)
    env.reset(seed=2)
    for _ in range(9):
        env.step(steady(env.view(env.agent_selection)))
    twin = duplicate(env)
    assert finish(twin) == finish(env)
    assert twin.view("player_0") == env.view("player_0")
