"""Observations and the critic's state: their named slices, and how to encode them yourself.

The slices here are classic Okey's. `okey_env.okey101` has those of 101.
"""

import numpy as np

from okey_env.classic.kernels import observe as classic_observations
from okey_env.classic.ruleset import CLASSIC
from okey_env.engine.rules.view import BaseView, Views
from okey_env.games import RULESETS
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr

OBSERVATION_VERSION = 1
SLICES = CLASSIC.slices  # The `tiles` observation is the start of `analysis`.
HISTORY_SLICES = classic_observations.HISTORY_SLICES
STATE_SLICES = CLASSIC.state_slices


def observe(views: BaseView | Views, observation: str = "tiles") -> Array:
    """Return the environment's observation of a view, or one row for each view of a batch."""
    if not isinstance(views, BaseView | Views):
        raise TypeError(f"expected a View or Views, not {short_repr(views)}")
    ruleset = RULESETS[views.game_name]
    rows = np.empty((len(views.packed), ruleset.width_of(observation)), np.float32)
    ruleset.loops.encode(ruleset.loops.lookups(), views.packed, rows)
    return rows if isinstance(views, Views) else rows[0]
