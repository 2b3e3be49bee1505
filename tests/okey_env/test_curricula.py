import gymnasium as gym
import numpy as np
import pytest
from plain_players import winning_deal

from okey_env import DECLARE, Deal, Game, analyse, okey101
from okey_env.selfplay import SelfPlayEnv


def distances(deal):
    return [analyse(hand, deal.indicator).distance for hand in deal.hands]


@pytest.mark.parametrize("distance", range(7))
def test_a_deal_lies_at_the_chosen_distance(distance):
    deals = [Deal.at_distance(distance, seed) for seed in range(20)]
    assert [distances(deal) for deal in deals] == [[distance] * 4] * 20
    assert len({Deal(deal.indicator, deal.hands, deal.stock) for deal in deals}) == 20
    assert Deal.at_distance(distance, 0) == deals[0]


def test_one_seat_may_be_chosen():
    found = np.array([distances(Deal.at_distance(1, seed, seat=2)) for seed in range(20)])
    assert (found[:, 2] == 1).all()
    assert found[:, [0, 1, 3]].mean() > 3


@pytest.mark.parametrize("distance", [-1, 7, 1.5, None])
def test_a_distance_out_of_reach_is_refused(distance):
    with pytest.raises(ValueError, match="distance must be"):
        Deal.at_distance(distance)


def finished(rng):
    return Deal.at_distance(0, rng, seat=0)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("make", [SelfPlayEnv, lambda n, **o: gym.make_vec("Okey-v0", n, **o)])
def test_the_option_deals_every_episode_also_after_automatic_resets(make, mode):
    envs, seen = make(3, deals=finished, autoreset_mode=mode, strict=True), set()
    envs.reset(seed=0)
    wins = 0
    for _ in range(8):
        observations, _, terminated, *_ = envs.step(np.full(3, DECLARE))
        wins += terminated.sum()
        seen |= {row.tobytes() for row in observations}
    assert wins == (24 if mode == "SameStep" else 12)
    assert len(seen) >= 12


def test_a_seed_repeats_the_curriculum_and_a_given_deal_overrides_it():
    env = gym.make("Okey-v0", deals=finished).unwrapped
    runs = [[env.reset(seed=seed)[0].tobytes() for seed in (5, None, None)] for _ in range(2)]
    assert runs[0] == runs[1]
    assert len(set(runs[0])) == 3
    env.reset(options={"deal": winning_deal()})
    assert env.view() == Game(deal=winning_deal()).view()


def test_101_takes_its_own_deals_only():
    env = gym.make("Okey101-v0", deals=lambda rng: okey101.Deal.from_seed(3)).unwrapped
    env.reset()
    assert env.view() == okey101.Game(3).view()
    with pytest.raises(ValueError, match="must return a Deal of 101"):
        gym.make("Okey101-v0", deals=finished).reset()
    with pytest.raises(ValueError, match="deals must be a function"):
        gym.make("Okey-v0", deals=[winning_deal()])
