"""Observations and the critic's state: their named slices, and how to encode them yourself.

The slices here are classic Okey's. `okey_env.okey101` has those of 101.
"""

import numpy as np

from okey_env.core.classic.observe import HISTORY_SLICES
from okey_env.core.jit import Array
from okey_env.errors import brief
from okey_env.rules.rulesets import CLASSIC, RULESETS
from okey_env.rules.view import BaseView, Views

__all__ = ["HISTORY_SLICES", "OBSERVATION_VERSION", "SLICES", "STATE_SLICES", "WIDTHS", "observe"]

OBSERVATION_VERSION = 1
SLICES = CLASSIC.slices  # The `tiles` observation is the start of `analysis`.
STATE_SLICES = CLASSIC.state_slices
WIDTHS = CLASSIC.observations


def observe(views: BaseView | Views, observation: str = "tiles") -> Array:
    """The environment's observation of a view, or one row for each view of a batch."""
    if not isinstance(views, BaseView | Views):
        raise TypeError(f"expected a View or Views, not {brief(views)}")
    ruleset = RULESETS[views.rules]
    rows = np.empty((len(views.packed), ruleset.width_of(observation)), np.float32)
    ruleset.loops.encode(ruleset.loops.lookups(), views.packed, rows)
    return rows if isinstance(views, Views) else rows[0]
