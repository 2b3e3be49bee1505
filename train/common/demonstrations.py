"""Decisions to learn from: an agent's as it plays, or those in recorded hands."""

import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from agents.datasets import decisions, records_in
from okey_env import Agent, Views
from okey_env.engine.rules.record_format import read_each
from okey_env.engine.rules.variant import Variant
from okey_env.engine.runtime.agent import ask
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.observation import observe
from okey_env.util.arrays import Array
from okey_env.vector import OkeyVectorEnv
from train.common.recent_hands import RecentHands

MAX_RECORDED_MOVES = 5_500_000  # They take up to 2 GB.


class Demonstrations(NamedTuple):
    """A batch of positions, each with its legal actions and the action that was chosen."""

    observations: Array
    views: Views
    masks: Array
    actions: Array


class Transitions(NamedTuple):
    """One step of every environment."""

    observations: Array
    views: Views
    masks: Array
    actions: Array
    states: Array  # The hidden tiles before the step, if they were asked for.
    next_observations: Array
    dones: Array


def make_envs(
    count: int, variant: Variant, opponents: Sequence[Agent], observation: str
) -> OkeyVectorEnv:
    """Return environments with the demonstrator in a random seat, which deal anew at once."""
    return OkeyVectorEnv(
        count,
        opponents=opponents,
        observation=observation,
        seat="random",
        strict=True,
        autoreset_mode="SameStep",
        **variant.keywords,
    )


def transitions_of(
    agent: Agent, envs: OkeyVectorEnv, hands: RecentHands, seed: int, with_states: bool = False
) -> Iterator[Transitions]:
    """Let an agent play in the environments without end, and yield each step.

    `hands` is told how the agent fares.
    """
    rng = np.random.default_rng(seed)
    observations, info = envs.reset(seed=seed)
    while True:
        masks = info["action_mask"]
        views = envs.views()
        states = envs.state() if with_states else np.zeros(0)
        # Where an opponent finished before the agent's first turn, only one action is on offer,
        # and there is no position to ask the agent about.
        has_choice = masks.sum(1) > 1
        actions = masks.argmax(1)
        actions[has_choice] = ask(agent, views[has_choice], rng)
        next_observations, rewards, terminated, truncated, info = envs.step(actions)
        dones = terminated | truncated
        finished = info.get("final_info", {}).get("is_success", np.zeros_like(dones))
        hands.add_step(rewards, dones, finished)
        yield Transitions(observations, views, masks, actions, states, next_observations, dones)
        observations = next_observations


def demonstrations_of(
    agent: Agent, envs: OkeyVectorEnv, hands: RecentHands, seed: int
) -> Iterator[Demonstrations]:
    """Let an agent play in the environments without end, and yield its decisions."""
    for step in transitions_of(agent, envs, hands, seed):
        yield Demonstrations(step.observations, step.views, step.masks, step.actions)


class RecordedMoves:
    """The moves in record files, by everyone or by one player, held in memory to be shuffled."""

    def __init__(self, paths: Sequence[str], player: str, game_name: str) -> None:
        _check_fits_in_memory(paths, player)
        self._ruleset = get_ruleset(game_name)
        self._compressed_views: list[bytes] = []  # A view of 101 is 2 KB, and mostly zeros.
        actions = []
        for record in records_in(paths, game_name):
            for view, action in decisions(record, player):
                self._compressed_views.append(zlib.compress(view.packed.tobytes(), level=1))
                actions.append(action)
        if not actions:
            by_whom = f" by {player!r}" if player else ""
            raise ValueError(f"the records hold no moves{by_whom}")
        self._actions = np.array(actions)

    def minibatches(self, size: int, seed: int, observation: str) -> Iterator[Demonstrations]:
        """Yield random samples of the moves, without end."""
        rng = np.random.default_rng(seed)
        ruleset = self._ruleset
        while True:
            rows = rng.integers(len(self._actions), size=size)
            packed = bytearray().join(zlib.decompress(self._compressed_views[row]) for row in rows)
            views = Views(np.frombuffer(packed, ruleset.loops.api.VIEW), ruleset.view_class)
            observations = observe(views, observation)
            yield Demonstrations(observations, views, views.action_mask, self._actions[rows])


def _check_fits_in_memory(paths: Sequence[str], player: str) -> None:
    """Refuse too many moves by counting them as written, since replaying them takes minutes."""
    total = 0.0
    for path in paths:
        for count in read_each(path, partial(_estimate_moves, player=player)):
            total += count
            if total > MAX_RECORDED_MOVES:
                raise ValueError(
                    f"the records hold more than the {MAX_RECORDED_MOVES:,} moves that fit in "
                    "memory: give fewer hands, or stream them with agents.datasets.batches"
                )


def _estimate_moves(hand: object, player: str) -> float:
    """Return about how many moves a player, or everyone, made in a hand's JSON object.

    A malformed hand counts as none here. Replaying it will refuse it with the cause.
    """
    match hand:
        case {"moves": str(text)}:
            move_count = len(text.split())
        case {"moves": list(moves)}:
            move_count = len(moves)
        case _:
            return 0
    if not player:
        return move_count
    match hand:
        case {"players": list(players)}:
            return move_count * players.count(player) / SEATS
    return 0
