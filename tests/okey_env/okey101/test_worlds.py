"""Views and observations hide what they must, and sampled worlds are whole hands."""

import warnings
from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from window_101 import LOOSE, OPENING, second_turn, staged

from okey_env import Views, make_agent
from okey_env.games import get_ruleset
from okey_env.observation import observe
from okey_env.okey101 import ACTION_ROWS, ACTIONS, Game, Games, best_opening

RULES = get_ruleset("101")


def positions(seed):
    game, rng = Game(seed, rising=seed % 2 == 1), np.random.default_rng(seed)
    agent = make_agent("hard" if seed % 3 else "random", game="101")
    while game.outcome is None:
        yield game
        game.play(agent.choose(game.view(), rng))


def test_a_sampled_world_fits_the_view_has_a_move_and_replays():
    seen = Counter()
    for seed in range(9):
        for number, game in enumerate(positions(seed)):
            view = game.view(number % 4)
            world = Games.sample(view, 1, number)[0]
            assert world.view(view.seat) == view
            assert world.legal_actions
            if number % 3 == 0 and not view.laying:
                assert Game.from_data(world.to_data()).view() == world.view()
            seen["bound"] += view.seat != view.to_move and bool(view.owed or view.laying)
            seen["known okey"] += any(view.okey in tiles for tiles in view.taken)
    assert min(seen.values()) > 0


@pytest.mark.parametrize("opening", [51, 201])
def test_a_world_lets_another_seat_finish_the_opening_that_it_has_begun(opening):
    high = "K10 K11 K12, B11 B12 B13, Y11 Y12 Y13, R11 R12 R13, R10 Y10 B10, Y11 Y12 Y13"
    game = staged(high, opening=opening)
    game.play(ACTION_ROWS["run_of_3"][10])
    assert game.view().laying
    assert Games.sample(game.view(1), 5, 0).action_mask.any(axis=1).all()


def test_unseen_tiles_are_spread_evenly():
    view = second_turn().view()
    tile = next(tile for tile, copies in view.unseen.items() if copies == 1)
    held = Games.sample(view, 4000, 0).views(3).hand[:, view.discard_action(tile)]
    assert held.mean() == pytest.approx(view.rack_sizes[3] / sum(view.unseen.values()), abs=0.02)


@pytest.mark.parametrize("observation", RULES.observations)
def test_observations_do_not_depend_on_hidden_tiles(observation):
    for game in positions(1):
        worlds = Games.sample(game.view(), 3, 0)
        assert worlds[0].deal != game.deal
        rows = worlds.observe(observation)
        assert (rows == Games.of([game]).observe(observation)).all()
        assert 0 <= rows.min() <= rows.max() <= 1


def test_what_an_observation_says():
    view = second_turn().view()
    row = observe(Views.of([view]), "analysis")[0]

    def tiles(name, index=0):
        return {
            view.tile_of(k) for k in row[RULES.slices[name]].reshape(-1, 53)[index].nonzero()[0]
        }

    assert tiles("hand") == set(view.hand)
    assert tiles("piles", 3) == {"B10"}
    assert tiles("fitting", 3) == {"B7"}
    assert tiles("costly") == {"B5", "B10", "B7", "K8", "K13", "B8", "K3", "K1"}
    assert tiles("on_table") == {tile for meld in view.melds for tile in meld.printed}
    assert list(row[RULES.slices["opened_melds"]]) == [0, 0, 0, 1]
    assert row[RULES.slices["best_value"]] * 202 == pytest.approx(102 + 19 + 9)
    gain = row[RULES.slices["draw_gain"]][view.discard_action("Y13")]
    assert gain * 50 == pytest.approx(13)


def test_the_gain_of_every_draw_is_the_solver_s():
    for seed in range(30):
        view = Game(seed).view(1)
        gains = observe(Views.of([view]), "analysis")[0, RULES.slices["draw_gain"]]
        value = best_opening(view.hand, view.indicator).value
        for tile in filter(view.unseen.get, view.unseen):
            gain = best_opening([*view.hand, tile], view.indicator).value - value
            assert gains[view.discard_action(tile)] * 50 == pytest.approx(min(gain, 50)), tile


def test_a_masked_action_scores_404_against_nothing():
    env = gym.make("okey_env:Okey101-v0")
    _, info = env.reset(seed=0)
    _, reward, terminated, _, _ = env.step(int(info["action_mask"].argmin()))
    assert (reward, terminated) == (-4, True)
    assert env.action_space.n == ACTIONS


def test_shaping_pays_for_opening():
    deal = staged(f"{OPENING} {LOOSE}").deal
    env = gym.make("okey_env:Okey101-v0", shaping=1.0, deals=lambda rng: deal, seat=0).unwrapped
    env.reset(seed=0)
    actions = Game(deal=deal).actions_for("lay R11 R12 R13, Y10 Y11 Y12, Y11 B11 K11")
    assert sum(env.step(action)[1] for action in actions) > 0.3


@pytest.mark.parametrize("observation", RULES.observations)
def test_gymnasium_s_checker_passes(observation):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        env = gym.make("okey_env:Okey101-v0", observation=observation).unwrapped
        check_env(env, skip_render_check=True)


def test_pettingzoo_s_checker_passes():
    api_test = pytest.importorskip("pettingzoo.test").api_test
    from okey_env import aec

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        api_test(aec.env(game="101"), num_cycles=100)


def test_stable_baselines_checker_passes():
    checker = pytest.importorskip("stable_baselines3.common.env_checker")
    checker.check_env(gym.make("okey_env:Okey101-v0").unwrapped)
