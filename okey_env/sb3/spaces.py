"""Tells from a model's spaces which game it plays, and which observation it reads."""

from typing import Any

from gymnasium import spaces

from okey_env.engine.rules.ruleset import Ruleset
from okey_env.games import RULESETS
from okey_env.util.errors import short_repr

CHANGED_OBSERVATIONS = (
    "its observations pass through VecNormalize or another wrapper that changes them. "
    "Okey's already lie between 0 and 1: leave the wrapper out, or use norm_obs=False"
)


def identify(observation_space: Any, action_space: Any) -> tuple[Ruleset, str]:
    """Return the game and the observation's name, or raise `ValueError` with the cause."""
    for ruleset in RULESETS.values():
        if action_space == spaces.Discrete(ruleset.actions):
            return ruleset, _observation_name(ruleset, observation_space)
    raise ValueError(f"its actions are {short_repr(action_space)}, which are not those of Okey")


def _observation_name(ruleset: Ruleset, space: Any) -> str:
    for name, width in ruleset.observations.items():
        if isinstance(space, spaces.Box) and space.shape == (width,):
            if (space.low != 0).any() or (space.high != 1).any():
                raise ValueError(CHANGED_OBSERVATIONS)
            return name
    known = ", ".join(f"{name!r} has {width}" for name, width in ruleset.observations.items())
    raise ValueError(
        f"its observations are {short_repr(space)}, but those of {ruleset.name} Okey are flat rows "
        f"of numbers ({known}): leave out any wrapper that stacks or reshapes them"
    )
