"""Okey's side of the speed benchmarks. Each function returns a job that says how much it did."""

import itertools
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import gymnasium as gym
import numpy as np

from okey_env import Game, Games, Views, make_agent
from okey_env.classic.kernels.solver.lookup import lookups
from okey_env.classic.kernels.solver.survey import distances
from okey_env.engine.jit import kernel
from okey_env.selfplay import SelfPlayEnv
from okey_env.util.arrays import Array
from okey_env.vector import OkeyVectorEnv

Job = Callable[[], int]


def single_steps(observation: str = "tiles") -> Job:
    env = gym.make("okey_env:Okey-v0", opponents="normal", observation=observation)
    env.reset(seed=0)
    choose = random.Random(0).choice

    def play_a_hand() -> int:
        (_, info), steps, over = env.reset(), 0, False
        while not over:
            _, _, terminated, truncated, info = env.step(choose(info["action_mask"].nonzero()[0]))
            steps, over = steps + 1, terminated or truncated
        return steps

    return play_a_hand


def batched_steps(tables: int, opponents: str, **options: Any) -> Job:
    env = OkeyVectorEnv(tables, opponents, **options)
    masks, rng = env.reset(seed=0)[1]["action_mask"], np.random.default_rng(0)
    actions, dealing = np.zeros(tables, np.int64), 0

    def step_once() -> int:
        nonlocal masks, dealing
        _pick_legal(masks, rng.random(tables), actions)
        _, _, terminated, truncated, info = env.step(actions)
        moved = tables - dealing  # A step that only deals again is no learner's step.
        masks, dealing = info["action_mask"], int(np.count_nonzero(terminated | truncated))
        return moved

    return step_once


def self_play_steps(tables: int, game: str = "classic") -> Job:
    env = SelfPlayEnv(tables, game=game)
    masks, rng = env.reset(seed=0)[1]["action_mask"], np.random.default_rng(0)
    actions = np.zeros(tables, np.int64)

    def step_once() -> int:
        nonlocal masks
        _pick_legal(masks, rng.random(tables), actions)
        masks = env.step(actions)[4]["action_mask"]
        return tables

    return step_once


def training_decisions() -> Job:
    """Whole updates of the classic quick preset: a rollout, and PPO on it."""
    from train.selfplay import Args, Learner  # It needs the train extra.

    learner = Learner(Args.parse(["--preset", "quick", "--device", "cpu", "--out", "unused"]))
    return lambda: learner.update(remaining=1.0)[0]


def expert_hands(hands: int, game: str) -> Job:
    """Four `expert` play whole hands."""
    expert = make_agent("expert", game)
    seeds = itertools.count()
    Games(4, 0, game=game).play_out(expert)  # So that no round loads a kernel.

    def play() -> int:
        Games(hands, next(seeds), game=game).play_out(expert)
        return hands

    return play


def games_moves(count: int, game: str = "classic") -> Job:
    games, rng = Games(count, seed=0, game=game), np.random.default_rng(0)
    actions = np.zeros(count, np.int64)

    def move_once() -> int:
        _pick_legal(games.action_mask, rng.random(count), actions)
        games.play(actions)
        return count

    return move_once


def rollouts(count: int) -> Job:
    """Worlds sampled from a view 16 moves into a hand, each played out by four `hard` bots."""
    hard, rng, games = make_agent("hard"), np.random.default_rng(0), Games(32, seed=0)
    for _ in range(16):
        games = games[~games.over]
        games.play(hard.act(games.views(), rng))
    views = itertools.cycle(games[~games.over].views())

    def roll_out() -> int:
        worlds = Games.sample(next(views), count, rng)
        worlds.play_out(hard, rng)
        return len(worlds.payoffs())

    return roll_out


@kernel
def _pick_legal(masks: Array, uniforms: Array, actions: Array) -> None:
    """Choose a random legal action in each row, quickly enough not to be what is measured."""
    for row in range(len(masks)):
        legal = 0
        for action in range(masks.shape[1]):
            legal += masks[row, action]
        skipped, passed, chosen = int(uniforms[row] * legal), 0, 0
        for action in range(masks.shape[1]):
            passed += masks[row, action]
            chosen += passed <= skipped
        actions[row] = chosen


def exact_distances() -> Job:
    racks = Games.dealt(range(25_000)).packed["racks"].reshape(-1, 2).copy()
    found = np.zeros(len(racks), np.int64)

    def solve() -> int:
        distances(lookups(), racks, found)
        return len(racks)

    return solve


def hard_turns() -> Job:
    """Both decisions of a turn, on the positions of whole hands among four `hard` bots."""
    hard, rng, views = make_agent("hard"), np.random.default_rng(0), []
    for seed in range(100):
        game = Game(seed)
        while game.outcome is None:
            views.append(game.view())
            game.play(hard.choose(views[-1], rng))
    batch = Views.of(views)
    return lambda: len(hard.act(batch, rng)) // 2


def twice_at_once(make_job: Callable[[], Job]) -> Job:
    """Two jobs that share nothing show what a second core is worth on this machine."""
    here, there, pool = make_job(), make_job(), ThreadPoolExecutor(1)

    def run_both() -> int:
        other = pool.submit(there)
        return here() + other.result()

    return run_both


def clones() -> Job:
    game = Game(seed=0)
    for _ in range(20):
        game.play(game.legal_actions[0])
    return lambda: sum(game.clone() is not game for _ in range(100))
