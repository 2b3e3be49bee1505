"""`TrainedAgent`: a network that plays."""

import warnings
from collections.abc import Callable

import numpy as np

from agents.networks.network import Network
from okey_env import Agent, Views
from okey_env.engine.jit import kernel
from okey_env.engine.runtime.agent import checked_player
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr

_MIN_LEGAL_SCORE = np.float32(-1e38)
_ILLEGAL_SCORE = np.float32(-np.inf)


class TrainedAgent(Agent):
    """Plays the legal move that its network scores highest."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.game = network.game

    def act(self, views: Views, rng: np.random.Generator) -> Array:
        actions: Array = self.logits(views).argmax(1)
        return actions

    def logits(self, views: Views) -> Array:
        """Return (batch, actions): the score of each legal action, and -inf for the others."""
        if not isinstance(views, Views):
            raise TypeError(f"expected a batch, as Views.of([view]) makes, not {short_repr(views)}")
        checked_player(self, views.game_name)
        network = self._network
        masks = views.action_mask
        logits = np.empty(masks.shape, np.float32)
        has_nan = False
        for start in range(0, len(views), network.batch_size):
            rows = slice(start, start + network.batch_size)
            batch = Views(views.packed[rows], views.view_class)  # No copy, unlike views[rows].
            with np.errstate(all="ignore"):  # Even weights that overflow must give a legal move.
                logits[rows] = network.scores(network.inputs(batch))
            has_nan |= _apply_masks(logits[rows], masks[rows])
        if has_nan:
            message = f"agent {self.name} gives NaN scores, so it plays blind: did it diverge?"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        return logits

    @property
    def values(self) -> Callable[[Views], Array] | None:
        """The network's value function, or None if it has none.

        The function says what the hand will pay each mover who has a choice to make.
        """
        return getattr(self._network, "values", None)


@kernel
def _apply_masks(scores: Array, masks: Array) -> bool:
    """Make every legal action beat the others, in place. Return whether any score was NaN."""
    nan_count = 0
    for row in range(len(scores)):
        for action in range(scores.shape[1]):
            score = scores[row, action]
            nan_count += score != score
            score = score if score > _MIN_LEGAL_SCORE else _MIN_LEGAL_SCORE  # Also replaces NaN.
            scores[row, action] = score if masks[row, action] else _ILLEGAL_SCORE
    return nan_count > 0
