"""A hand-written player that is stronger than `hard`, for `expert` to start from."""

import numpy as np

from okey_env import DECLARE, DRAW, TAKE, Agent, Views, make_agent
from okey_env.core.jit import Array
from okey_env.core.observe import FARTHEST
from okey_env.core.table import MOST_DISCARDS
from okey_env.core.tiles import OKEY, TILES
from okey_env.observation import SLICES, observe

# By distance: how many times more useful tiles make a take worth the draw that it gives up.
WIDENING = np.array([np.inf, 1.3, 1.6, *[np.inf] * FARTHEST])
DISCARDS_PER_WAIT = 2.0  # The later it is, the wider the wait must be to play on.


class Teacher(Agent):
    """Plays as `hard`, but takes tiles that widen its wait, and plays on for an okey finish."""

    def __init__(self) -> None:
        self._hard = make_agent("hard")

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions, observations = self._hard.act(views, rng), observe(views, "analysis")
        seen = {
            name: observations[:, part.start if part.stop == part.start + 1 else part]
            for name, part in SLICES.items()
        }
        distance = np.rint(FARTHEST * seen["distance"]).astype(int)
        wider = seen["take_useful_count"] / seen["useful_count"].clip(min=1e-3)
        actions[(actions == DRAW) & (wider >= WIDENING[distance])] = TAKE

        waits, frees_okey = TILES * seen["discard_useful_count"], seen["discard_keeps"][:, OKEY]
        promising = waits.max(1) * DISCARDS_PER_WAIT > MOST_DISCARDS * seen["discards_made"]
        plays_on = (actions == DECLARE) & promising
        actions[plays_on] = waits.argmax(1)[plays_on]
        actions[(actions == TAKE) & (distance == 0) & (frees_okey == 0)] = DRAW
        return actions
