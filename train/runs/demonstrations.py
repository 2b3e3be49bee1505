"""Decisions to learn from: an agent's as it plays, or those in recorded hands."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from agents.datasets import decisions, records_in
from okey_env import Agent, Views
from okey_env.constants import Array
from okey_env.observation import observe
from okey_env.rules.packed import joined
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Variant
from okey_env.runtime.agent import ask
from okey_env.vector import OkeyVectorEnv

MOST_RECORDED_BYTES = 1_700_000_000  # About five million moves of classic Okey.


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
    agent: Agent, tables: OkeyVectorEnv, seed: int, with_states: bool = False
) -> Iterator[Transitions]:
    (observations, info), rng = tables.reset(seed=seed), np.random.default_rng(seed)
    while True:
        masks, states = info["action_mask"], tables.state() if with_states else np.zeros(0)
        # Where an opponent finished before the agent's first turn, one move alone is on offer.
        choosing, actions = masks.sum(1) > 1, masks.argmax(1)
        actions[choosing] = ask(agent, tables.views()[choosing], rng)
        next_observations, _, terminated, truncated, info = tables.step(actions)
        yield Transitions(
            observations, masks, actions, states, next_observations, terminated | truncated
        )
        observations = next_observations


def demonstrations_of(agent: Agent, tables: OkeyVectorEnv, seed: int) -> Iterator[Demonstrations]:
    return (Demonstrations(*step[:3]) for step in transitions_of(agent, tables, seed))


class RecordedMoves:
    """The moves in record files, by everyone or by one player. Held in memory, to be shuffled."""

    def __init__(self, paths: Sequence[str], player: str, game: str) -> None:
        hands, actions, size = [], [], 0
        for record in records_in(paths, game):
            if made := list(decisions(record, player)):
                hands.append(Views.of([view for view, _ in made]).packed)
                actions += [action for _, action in made]
                if (size := size + hands[-1].nbytes) > MOST_RECORDED_BYTES:
                    raise ValueError(
                        f"the records hold more than the {len(actions):,} moves that fit"
                    )
        if not actions:
            raise ValueError("the records hold no moves" + (f" by {player!r}" if player else ""))
        self._views = Views(joined(hands, hands[0].dtype), get_ruleset(game).view_class)
        self._actions = np.array(actions)

    def minibatches(self, size: int, seed: int, observation: str) -> Iterator[Demonstrations]:
        rng = np.random.default_rng(seed)
        while True:
            rows = rng.integers(len(self._actions), size=size)
            views = self._views[rows]
            yield Demonstrations(
                observe(views, observation), views.action_mask, self._actions[rows]
            )
