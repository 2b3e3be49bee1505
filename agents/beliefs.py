"""Beliefs about the hidden tiles: worlds in which the other racks look as played racks do.

A *world* is a determinization, a whole hand that fits a view. The belief is a log-linear model of
each rack, given its seat's moves. `train/beliefs.py` fits weights for each built-in level.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load

from agents.common.rack_sampler import resample_racks
from agents.common.random_bot import RandomAgent
from agents.games import GAME_PARTS
from okey_env import Games, Views, make_agent
from okey_env.engine.rules.packed import bag_counts
from okey_env.engine.rules.view import BaseView, checked_view
from okey_env.engine.runtime.agent import LEVELS, AgentSpec, AgentSpecs, one_for_each_seat
from okey_env.engine.runtime.games import SeedLike
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array

ASSUMED_LEVEL = "expert"  # An agent that is none of the levels is taken to play like this one.


def sample_worlds(
    view: BaseView, count: int, rng: SeedLike = None, players: AgentSpecs = "hard"
) -> Games:
    """Return hands that fit the view, with the racks that the other seats' moves make likely.

    `players` says who made those moves: one agent for all seats, or four by seat.
    """
    game_name = checked_view(view).game_name
    levels = [_level_of(spec, game_name) for spec in one_for_each_seat(players, SEATS)]
    rng = np.random.default_rng(rng)
    racks = Games.sample(view, count, rng).packed["racks"].copy()
    weights = _weights_by_seat(game_name, levels)
    resample_racks(GAME_PARTS[game_name].beliefs, Views.of([view]), racks, weights, rng)
    return Games.sample(view, count, rng, racks=bag_counts(racks))


def _level_of(spec: AgentSpec, game_name: str) -> str:
    """Return the built-in level whose belief weights stand for an agent."""
    if isinstance(spec, str) and spec in LEVELS:
        return spec
    agent_class = type(make_agent(spec, game_name))
    for level, bot_class in {"random": RandomAgent, **GAME_PARTS[game_name].bots}.items():
        if agent_class is bot_class:
            return level
    return ASSUMED_LEVEL


def _weights_by_seat(game_name: str, levels: Sequence[str]) -> Array:
    by_level = _weights_by_level(game_name)
    return np.stack([by_level[level] for level in levels])


@cache
def _weights_by_level(game_name: str) -> dict[str, Array]:
    return load(GAME_PARTS[game_name].beliefs.WEIGHTS.read_bytes())
