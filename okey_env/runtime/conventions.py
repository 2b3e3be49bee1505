"""Gymnasium's conventions for spaces, seeds and infos, as every front end keeps them."""

from contextlib import suppress
from functools import cache
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import DependencyNotInstalled
from gymnasium.spaces import Box
from gymnasium.vector import VectorEnv

from okey_env.rules.deal import HIGHEST_SEED
from okey_env.rules.game import BaseOutcome

_ASSIGNED = -1  # Gymnasium's `np_random_seed` once `np_random` has been assigned.


class Outcomes(np.ndarray[Any, Any]):
    """A batch's outcomes: an array of objects, with a type that array wrappers can let through."""


def unit_box(*shape: int) -> Box:
    """Values from 0 to 1. The bounds are shared, or a big batch would hold megabytes of them."""
    box = Box(0.0, 1.0, shape[-1:], np.float32)
    box._shape = shape
    for bound in ("low", "high", "bounded_below", "bounded_above"):
        if len(shape) > 1:
            setattr(box, bound, np.broadcast_to(getattr(box, bound), shape))
    return box


def own_seed(env: gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any], seeded: bool) -> int | None:
    """The seed for a reset that was given none, or None to go on with the present deals.

    Nothing is drawn before the first reset, so that copies of a new environment differ.
    """
    if env.np_random_seed == _ASSIGNED:
        return int(env.np_random.integers(HIGHEST_SEED))
    return None if seeded else env.np_random_seed


@cache
def let_outcomes_through() -> None:
    """`NumpyToTorch` and its kin convert all of an info, and raise on an unknown type."""
    with suppress(ImportError, DependencyNotInstalled):  # Without their extra, nobody uses them.
        from gymnasium.wrappers.array_conversion import array_conversion

        for kind in (BaseOutcome, Outcomes):
            array_conversion.register(kind, lambda outcome, *_, **__: outcome)
