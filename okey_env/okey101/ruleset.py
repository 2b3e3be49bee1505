"""Okey 101, as the engine sees it."""

from okey_env.engine.rules.ruleset import Ruleset
from okey_env.okey101.kernels import full_state, observe
from okey_env.okey101.kernels.actions import ACTION_ROWS
from okey_env.okey101.kernels.scores import POINTS_PER_REWARD
from okey_env.okey101.match import Match

OKEY_101 = Ruleset(
    Match,
    observations={
        "tiles": observe.TILES_WIDTH,
        "analysis": observe.ANALYSIS_WIDTH,
        "history": observe.HISTORY_WIDTH,
    },
    slices=observe.ANALYSIS_SLICES,
    state_slices=full_state.STATE_SLICES,
    action_rows=ACTION_ROWS,
    reward="points",
    points_per_reward=POINTS_PER_REWARD,
    # The worst case lies within this range: `unopened=999` at a factor of 8, and a penalty for
    # every discard, against the winner's -808.
    payoff_range=(-140, 140),
)
