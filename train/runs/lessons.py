"""Decisions to learn from: an agent's as it plays, or those in recorded hands."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from okey_env import DRAW, Agent, View, Views
from okey_env.observation import observe
from okey_env.records import positions, read_records
from okey_env.running.agent import ask
from okey_env.terms import Array
from okey_env.vector import OkeyVectorEnv

MOST_RECORDED_MOVES = 5_000_000  # About 1.7 GB.


class Lesson(NamedTuple):
    observations: Array
    masks: Array
    actions: Array


class Turn(NamedTuple):
    """One step at every table."""

    observations: Array
    masks: Array
    actions: Array
    states: Array
    following: Array
    ended: Array


def turns_of(
    agent: Agent,
    opponents: Sequence[Agent],
    tables: int,
    seed: int,
    observation: str,
    with_states: bool = False,
) -> Iterator[Turn]:
    env = OkeyVectorEnv(
        tables, opponents, "random", observation, strict=True, autoreset_mode="SameStep"
    )
    (observations, info), rng = env.reset(seed=seed), np.random.default_rng(seed)
    while True:
        masks, states = info["action_mask"], env.state() if with_states else np.zeros(0)
        # One move alone is on offer where an opponent finished before the agent's first turn.
        choosing, actions = masks.sum(1) > 1, np.full(tables, DRAW)
        actions[choosing] = ask(agent, env.views()[choosing], rng)
        following, _, terminated, truncated, info = env.step(actions)
        yield Turn(observations, masks, actions, states, following, terminated | truncated)
        observations = following


def agent_lessons(
    agent: Agent, opponents: Sequence[Agent], tables: int, seed: int, observation: str
) -> Iterator[Lesson]:
    return (Lesson(*turn[:3]) for turn in turns_of(agent, opponents, tables, seed, observation))


class Recorded:
    """The moves in record files, by everyone or by one named player."""

    def __init__(self, paths: Sequence[str], player: str = "") -> None:
        hands, actions = [], []
        for path in paths:
            for game, players in read_records(path):
                views = []
                for position, action in zip(positions(game), game.moves, strict=False):
                    if not player or (players and players[position.seat] == player):
                        views.append(position.view())
                        actions.append(action)
                hands.append(Views.of(views).packed)
                if len(actions) > MOST_RECORDED_MOVES:
                    raise ValueError(f"the records hold more than {MOST_RECORDED_MOVES:,} moves")
        if not actions:
            raise ValueError("the records hold no moves" + (f" by {player!r}" if player else ""))
        self.packed, self._actions = np.concatenate(hands), np.array(actions)

    def lessons(self, size: int, seed: int, observation: str) -> Iterator[Lesson]:
        rng = np.random.default_rng(seed)
        while True:
            rows = rng.integers(len(self._actions), size=size)
            views = Views(self.packed[rows], View)
            yield Lesson(observe(views, observation), views.action_mask, self._actions[rows])
