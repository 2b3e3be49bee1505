"""The same deals and moves through `Game` and every front end give the same episodes."""

from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import gymnasium as gym
import numpy as np
import pytest
from plain_players import moody

from okey_env import DRAW, Deal, Game, Views, analyse
from okey_env.observation import SLICES, STATE_SLICES, observe

SEED, TABLES, STEPS = 0, 6, 210
STOCK = SLICES["stock_size"].start
OPTIONS = {
    "plain": {"seat": 0, "observation": "tiles", "reward": "win", "shaping": 0.0},
    "rich": {"seat": "random", "observation": "analysis", "reward": "points", "shaping": 0.25},
}
every_option = pytest.mark.parametrize("name", OPTIONS)


class Step(NamedTuple):
    """What a move leads to. An episode's first has no move."""

    action: int | None
    observation: np.ndarray
    mask: np.ndarray
    reward: float = 0.0
    terminated: bool = False
    truncated: bool = False
    won: bool = False

    @property
    def ended(self):
        return self.terminated or self.truncated

    def check(self, observation, mask, reward=0.0, terminated=False, truncated=False):
        assert (observation.dtype, mask.dtype) == (np.float32, np.int8)
        assert observation.tobytes() == self.observation.tobytes()
        assert mask.tobytes() == self.mask.tobytes()
        assert abs(reward - self.reward) < 1e-6
        assert (terminated, truncated) == (self.terminated, self.truncated)


def deals_and_seats(seed, seat):
    """A seed's run of deals, read from the opener's state before anybody has moved."""
    opener, seated = gym.make("Okey-v0").unwrapped, gym.make("Okey-v0", seat=seat)
    while True:
        opener.reset(seed=seed)
        where = seated.reset(seed=seed)[0][SLICES["seat"]].argmax()
        view, state, seed = opener.view(), opener.state(), None
        names = np.array([view.tile_of(kind) for kind in range(53)])
        racks = (2 * state[STATE_SLICES["racks"]]).astype(int).reshape(4, 53)
        stock = np.rint(53 * state[STATE_SLICES["stock_order"]]).astype(int) - 1
        hands = [names.repeat(rack).tolist() for rack in racks]
        yield Deal(view.indicator, hands, names[stock].tolist()), int(where)


def episode_by_game(deal, seat, options):
    game, steps, before, action = Game(deal=deal), [], None, None
    while True:
        while not game.outcome and game.seat != seat:
            game.play(moody(game.view()))
        view, outcome = game.view(seat), game.outcome
        shown = observe(view, options["observation"])
        if outcome:
            payoff = {None: 0, seat: 1}.get(outcome.winner, -1 / 3)
            payoff *= outcome.points if options["reward"] == "points" else 1
            ending = not outcome.truncated, outcome.truncated, outcome.winner == seat
            only_draw = np.eye(56, dtype=np.int8)[DRAW]
            return [*steps, Step(action, shown, only_draw, payoff - before, *ending)]
        potential = options["shaping"] and -options["shaping"] * distance_of(view)
        reward = 0.0 if before is None else potential - before
        steps.append(Step(action, shown, Views.of([view]).action_mask[0], reward))
        before, action = potential, moody(view)
        game.play(action)


def distance_of(view):
    return analyse(view.hand, view.indicator).distance


@cache
def expected(name, table):
    """A table's episodes, enough for STEPS moves and the start of the episode after them."""
    options, episodes = OPTIONS[name], []
    for deal, seat in deals_and_seats(SEED + table, options["seat"]):
        if sum(len(episode) - 1 for episode in episodes) > STEPS:
            break
        episodes.append(episode_by_game(deal, seat, options))
    return episodes


@every_option
def test_the_compared_moves_meet_every_ending(name):
    steps = chain(*(list(chain(*expected(name, table)))[:STEPS] for table in range(TABLES)))
    endings = {
        "truncated" if step.truncated else "won" if step.won else step.observation[STOCK] > 0
        for step in steps
        if step.ended
    }
    assert endings == {"truncated", "won", True, False}  # Lost, and the stock ran out.


def test_a_seeds_first_deal_is_the_games():
    deal, _ = next(deals_and_seats(7, 0))
    dealt = Game(seed=7).deal
    assert list(map(sorted, deal.hands)) == list(map(sorted, dealt.hands))
    assert (deal.indicator, deal.stock) == (dealt.indicator, dealt.stock)


@every_option
def test_the_single_environment(name):
    env = gym.make("okey_env:Okey-v0", opponents=moody, **OPTIONS[name])
    for table in range(TABLES):
        for number, (first, *steps) in enumerate(expected(name, table)):
            observation, info = env.reset(seed=None if number else SEED + table)
            first.check(observation, info["action_mask"])
            for step in steps:
                observation, *result, info = env.step(step.action)
                step.check(observation, info["action_mask"], *result)
                step.check(observation, env.get_wrapper_attr("action_masks")(), *result)
                assert info.get("is_success") is (step.won if step.ended else None)


@every_option
@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_a_vector_environment_with_next_step_autoreset(name, mode):
    envs = gym.make_vec("okey_env:Okey-v0", TABLES, mode, opponents=moody, **OPTIONS[name])
    rows = zip(*(chain(*expected(name, table)) for table in range(TABLES)), strict=False)
    observations, info = envs.reset(seed=SEED)
    for table, first in enumerate(next(rows)):
        first.check(observations[table], info["action_mask"][table])
    for steps in rows:
        # The step that deals again ignores its action, masked or not.
        observations, *results, info = envs.step(np.array([step.action or 0 for step in steps]))
        for table, step in enumerate(steps):
            result = (column[table] for column in results)
            step.check(observations[table], info["action_mask"][table], *result)
            if step.ended:
                assert info["is_success"][table] == step.won
        ended = [step.ended for step in steps]
        assert list(info.get("_is_success", [False] * TABLES)) == ended


def same_step_rows(name):
    """The first steps; then for each move, the step and what is shown after any new deal."""

    def moves(episodes):
        steps = list(chain(*episodes))
        for step, following in pairwise(steps):
            if step.action is not None:
                new = {"observation": following.observation, "mask": following.mask}
                yield step, step._replace(**new) if step.ended else step

    tables = [expected(name, table) for table in range(TABLES)]
    return [episodes[0][0] for episodes in tables], zip(*map(moves, tables), strict=False)


@every_option
def test_the_vector_environment_with_same_step_autoreset(name):
    envs = gym.make_vec(
        "okey_env:Okey-v0", TABLES, opponents=moody, autoreset_mode="SameStep", **OPTIONS[name]
    )
    firsts, rows = same_step_rows(name)
    observations, info = envs.reset(seed=SEED)
    for table, first in enumerate(firsts):
        first.check(observations[table], info["action_mask"][table])
    for row in rows:
        observations, *results, info = envs.step(np.array([step.action for step, _ in row]))
        assert np.array_equal(envs.action_masks(), info["action_mask"])
        for table, (step, shown) in enumerate(row):
            result = (column[table] for column in results)
            shown.check(observations[table], info["action_mask"][table], *result)
            if step.ended:
                assert np.array_equal(info["final_obs"][table], step.observation)
                assert info["final_info"]["is_success"][table] == step.won
        assert list(info.get("_final_obs", [False] * TABLES)) == [step.ended for step, _ in row]


@every_option
def test_the_stable_baselines_environment(name):
    pytest.importorskip("stable_baselines3")
    from okey_env.sb3 import OkeyVecEnv

    envs = OkeyVecEnv(TABLES, opponents=moody, **OPTIONS[name])
    firsts, rows = same_step_rows(name)
    envs.seed(SEED)
    for first, *shown in zip(firsts, envs.reset(), envs.action_masks(), strict=True):
        first.check(*shown)
    for row in rows:
        observations, rewards, dones, infos = envs.step(np.array([step.action for step, _ in row]))
        masks = envs.env_method("action_masks")
        for table, (step, shown) in enumerate(row):
            info = infos[table]
            truncated = info.get("TimeLimit.truncated", False)
            ending = dones[table] and not truncated, truncated
            shown.check(observations[table], masks[table], rewards[table], *ending)
            assert ("terminal_observation" in info) is step.ended
            if step.ended:
                assert np.array_equal(info["terminal_observation"], step.observation)
                assert info["is_success"] is step.won


@every_option
def test_the_pettingzoo_environment(name):
    pytest.importorskip("pettingzoo")
    from okey_env import aec

    env = aec.env(**{key: value for key, value in OPTIONS[name].items() if key != "seat"})
    for table in range(TABLES):
        for number, episode in enumerate(expected(name, table)[:3]):
            env.reset(seed=None if number else SEED + table)
            learner = f"player_{episode[0].observation[SLICES['seat']].argmax()}"
            steps = iter(episode)
            for player in env.agent_iter():
                seen, reward, terminated, truncated, _ = env.last()
                over = terminated or truncated
                if player == learner:
                    step = next(steps)
                    if over:  # PettingZoo has no need of a last action on offer.
                        step = step._replace(mask=np.zeros(56, np.int8))
                    step.check(*seen.values(), reward, terminated, truncated)
                env.step(None if over else moody(env.unwrapped.view(player)))
            assert next(steps, None) is None
