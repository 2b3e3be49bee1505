"""Decisions to learn from: an agent's as it plays, or those in recorded hands."""

import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from agents.datasets import decisions, records_in
from okey_env import Agent, Views
from okey_env.constants import SEATS, Array
from okey_env.observation import observe
from okey_env.rules.record_format import read_each
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Variant
from okey_env.runtime.agent import ask
from okey_env.vector import OkeyVectorEnv

MOST_RECORDED_MOVES = 5_500_000  # They take up to 2 GB.


class Demonstrations(NamedTuple):
    observations: Array
    masks: Array
    actions: Array


class Transitions(NamedTuple):
    """One step at every table."""

    observations: Array
    masks: Array
    actions: Array
    states: Array
    next_observations: Array
    dones: Array


def make_envs(
    count: int, variant: Variant, opponents: Sequence[Agent], observation: str
) -> OkeyVectorEnv:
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
    agent: Agent, envs: OkeyVectorEnv, seed: int, with_states: bool = False
) -> Iterator[Transitions]:
    (observations, info), rng = envs.reset(seed=seed), np.random.default_rng(seed)
    while True:
        masks, states = info["action_mask"], envs.state() if with_states else np.zeros(0)
        # Where an opponent finished before the agent's first turn, one move alone is on offer.
        choosing, actions = masks.sum(1) > 1, masks.argmax(1)
        actions[choosing] = ask(agent, envs.views()[choosing], rng)
        next_observations, _, terminated, truncated, info = envs.step(actions)
        yield Transitions(
            observations, masks, actions, states, next_observations, terminated | truncated
        )
        observations = next_observations


def demonstrations_of(agent: Agent, envs: OkeyVectorEnv, seed: int) -> Iterator[Demonstrations]:
    return (Demonstrations(*step[:3]) for step in transitions_of(agent, envs, seed))


class RecordedMoves:
    """The moves in record files, by everyone or by one player. Held in memory, to be shuffled."""

    def __init__(self, paths: Sequence[str], player: str, game_name: str) -> None:
        counts = (n for path in paths for n in read_each(path, partial(_moves_in, player=player)))
        if any(total > MOST_RECORDED_MOVES for total in accumulate(counts)):
            raise ValueError(
                f"the records hold more than the {MOST_RECORDED_MOVES:,} moves that fit in memory: "
                "give fewer hands, or stream them with agents.datasets.batches"
            )
        self._ruleset = get_ruleset(game_name)
        self._views: list[bytes] = []  # Compressed: a view of 101 is 2 KB, and mostly zeros.
        actions = []
        for record in records_in(paths, game_name):
            for view, action in decisions(record, player):
                self._views.append(zlib.compress(view.packed.tobytes(), 1))
                actions.append(action)
        if not actions:
            raise ValueError("the records hold no moves" + (f" by {player!r}" if player else ""))
        self._actions = np.array(actions)

    def minibatches(self, size: int, seed: int, observation: str) -> Iterator[Demonstrations]:
        rng, ruleset = np.random.default_rng(seed), self._ruleset
        while True:
            rows = rng.integers(len(self._actions), size=size)
            packed = bytearray().join(zlib.decompress(self._views[row]) for row in rows)
            views = Views(np.frombuffer(packed, ruleset.loops.api.VIEW), ruleset.view_class)
            yield Demonstrations(
                observe(views, observation), views.action_mask, self._actions[rows]
            )


def _moves_in(hand: object, player: str) -> float:
    """As written, since replaying takes minutes. A hand that is not sound is refused by that."""
    match hand:
        case {"players": list(players), "moves": str() | list()} if player:
            return _moves_in(hand, "") * players.count(player) / SEATS
        case {"moves": str(moves)} if not player:
            return len(moves.split())
        case {"moves": list(moves)} if not player:
            return len(moves)
    return 0
