"""How the latest hands of a training went, for its logs."""

import math
import statistics
from collections import deque

import numpy as np

from okey_env.util.arrays import Array

HANDS_KEPT = 1000


class RecentHands:
    """Keeps the learner's return in each of the latest hands, and whether its side finished."""

    def __init__(self) -> None:
        self._returns: deque[float] = deque(maxlen=HANDS_KEPT)
        self._finishes: deque[bool] = deque(maxlen=HANDS_KEPT)
        self._rewards_so_far: Array | float = 0.0  # In each environment's present hand.

    def add_hands(self, returns: Array, finished: Array) -> None:
        self._returns.extend(returns.tolist())
        self._finishes.extend(finished.tolist())

    def add_step(self, rewards: Array, dones: Array, finished: Array) -> None:
        """Follow one step of a batch of environments. Each array has an entry for every one."""
        totals = self._rewards_so_far + rewards
        self.add_hands(totals[dones], finished[dones])
        self._rewards_so_far = np.where(dones, 0.0, totals)

    def metrics(self) -> dict[str, float]:
        """Return the means by their tags in the logs. They are NaN until a hand has ended."""
        return {
            "rollout/episode_return": _mean(self._returns),
            "rollout/finish_rate": _mean(self._finishes),
        }


def _mean(values: deque[float] | deque[bool]) -> float:
    return statistics.fmean(values) if values else math.nan
