"""Observations and the critic's state: their named slices, and how to encode them yourself."""

from collections.abc import Sequence

import numpy as np
from gymnasium.spaces import Box

from okey_env.core.classic.observe import ANALYSIS_SLICES, ANALYSIS_WIDTH, TILES_WIDTH, encode_all
from okey_env.core.classic.state import STATE_SLICES, STATE_WIDTH, encode_states
from okey_env.core.jit import Array
from okey_env.core.solver.lookup import lookups
from okey_env.errors import brief
from okey_env.rules.classic.view import View, Views

__all__ = ["OBSERVATION_VERSION", "SLICES", "STATE_SLICES", "observe"]

OBSERVATION_VERSION = 1
SLICES = ANALYSIS_SLICES  # The `tiles` observation is the start of `analysis`.
WIDTHS: dict[str, int] = {"tiles": TILES_WIDTH, "analysis": ANALYSIS_WIDTH}


def width_of(observation: str) -> int:
    if not isinstance(observation, str) or observation not in WIDTHS:
        known = " or ".join(map(repr, WIDTHS))
        raise ValueError(f"observation must be {known}, not {brief(observation)}")
    return WIDTHS[observation]


def unit_box(*shape: int) -> Box:
    """Values from 0 to 1. The bounds are shared, or a big batch would hold megabytes of them."""
    box = Box(0.0, 1.0, shape[-1:], np.float32)
    box._shape = shape
    for bound in ("low", "high", "bounded_below", "bounded_above"):
        if len(shape) > 1:
            setattr(box, bound, np.broadcast_to(getattr(box, bound), shape))
    return box


def observe(views: View | Views, observation: str = "tiles") -> Array:
    """The environment's observation of a view, or one row for each view of a batch."""
    if not isinstance(views, View | Views):
        raise TypeError(f"expected a View or Views, not {brief(views)}")
    rows = np.empty((len(views.packed), width_of(observation)), np.float32)
    encode_all(lookups(), views.packed, rows)
    return rows[0] if isinstance(views, View) else rows


def full_states(tables: Array, seats: Sequence[int] | Array) -> Array:
    states = np.zeros((len(tables), STATE_WIDTH), np.float32)
    encode_states(lookups(), tables, np.array(seats, np.int64), states)
    return states
