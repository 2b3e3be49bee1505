"""Gymnasium's conventions for spaces, seeds and infos, as every front end keeps them."""

from contextlib import suppress
from functools import cache
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import DependencyNotInstalled
from gymnasium.spaces import Box
from gymnasium.vector import VectorEnv

from okey_env.deal import MAX_SEED
from okey_env.engine.rules.game import BaseOutcome

_ASSIGNED = -1  # Gymnasium's `np_random_seed` once `np_random` has been assigned.


class Outcomes(np.ndarray[Any, Any]):
    """A batch's outcomes: an array of objects, with a type that array wrappers can let through."""


def unit_box(*shape: int) -> Box:
    """Return a space of values from 0 to 1.

    The rows of a batch share their bounds, since a big batch would hold megabytes of them.
    """
    box = Box(0.0, 1.0, shape[-1:], np.float32)
    if len(shape) > 1:
        box._shape = shape
        for bound in ("low", "high", "bounded_below", "bounded_above"):
            setattr(box, bound, np.broadcast_to(getattr(box, bound), shape))
    return box


def own_seed(env: gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any], seeded: bool) -> int | None:
    """Return the seed for a reset that was given none, or None to go on with the present deals.

    Nothing is drawn before the first reset, so that copies of a new environment differ.
    """
    if env.np_random_seed == _ASSIGNED:
        return int(env.np_random.integers(MAX_SEED))
    return None if seeded else env.np_random_seed


@cache
def let_outcomes_through() -> None:
    """Tell Gymnasium's array wrappers, such as `NumpyToTorch`, to leave our outcomes as they are.

    They convert everything in an info, and would raise on a type that they do not know.
    """
    with suppress(ImportError, DependencyNotInstalled):  # Without their extra, nobody uses them.
        from gymnasium.wrappers.array_conversion import array_conversion

        for kind in (BaseOutcome, Outcomes):
            array_conversion.register(kind, lambda outcome, *_, **__: outcome)
