"""Classic Okey, as the engine sees it."""

from okey_env.classic.constants import MAX_POINTS
from okey_env.classic.kernels import full_state, observe
from okey_env.classic.match import Match
from okey_env.engine.rules.ruleset import Ruleset
from okey_env.engine.turns import SEATS

CLASSIC = Ruleset(
    Match,
    observations={
        "tiles": observe.TILES_WIDTH,
        "analysis": observe.ANALYSIS_WIDTH,
        "history": observe.HISTORY_WIDTH,
    },
    slices=observe.ANALYSIS_SLICES,
    state_slices=full_state.STATE_SLICES,
    action_rows={},
    reward="win",
    points_per_reward=1,
    payoff_range=(-MAX_POINTS / (SEATS - 1), MAX_POINTS),
)
