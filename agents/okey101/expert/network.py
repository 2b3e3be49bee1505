"""The `turn` network: it scores each option, and an action is worth the best one that it begins."""

from collections.abc import Callable

import numpy as np

from agents.networks.network import MLP, NEVER, Network, NetworkSpec
from agents.okey101.expert.features import NARROW_WIDTH, WIDTH, WIDTH_WITHOUT_HABITS
from agents.okey101.expert.options import FULL, NARROW, WIDE, Options, list_options
from okey_env import Games, Views
from okey_env.okey101 import ACTIONS, Game
from okey_env.okey101.ruleset import OKEY_101
from okey_env.util.arrays import Array

# A file with this tensor was trained as a policy. Its outputs rank options, but are not points.
POLICY_MARK = "is_policy"
POINTS = 50  # The unit of the network's output, which is half the usual spread of a hand's result.
_POINTS_PER_LOGIT = 2  # The network errs by about so many points between close options.

# The lookahead that a network was trained with, by its number of inputs.
LOOKAHEADS = {NARROW_WIDTH: NARROW, WIDTH_WITHOUT_HABITS: WIDE, WIDTH: FULL}


class TurnNetwork(Network):
    """An MLP that estimates the points that an option brings by the end of the hand."""

    games = (Game.game_name,)
    batch_size = 128

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        # Weights that are missing or of any other shape are left for `MLP` to refuse.
        input_shape = np.shape(spec.tensors.get("layers.0.weight", ()))[1:]
        is_earlier = input_shape in ((NARROW_WIDTH,), (WIDTH_WITHOUT_HABITS,))
        self._width = input_shape[0] if is_earlier else WIDTH
        self._lookahead = LOOKAHEADS[self._width]
        self._layers = MLP(spec.tensors, "layers", self._width, 1)
        self._is_policy = POLICY_MARK in spec.tensors

    def inputs(self, views: Views) -> Array:
        return views.packed

    def scores(self, inputs: Array) -> Array:
        """Return a logit for each view and action, or NEVER for an action that begins no option."""
        options = list_options(inputs, self._lookahead, shortened=True)
        first_actions = options.sequences[:, 0]
        scores = np.full(len(inputs) * ACTIONS, NEVER, np.float32)
        flat_indices = ACTIONS * options.view_rows + first_actions
        np.maximum.at(scores, flat_indices, self._points(options) / _POINTS_PER_LOGIT)
        return scores.reshape(-1, ACTIONS)

    @property
    def values(self) -> Callable[[Views], Array] | None:
        return None if self._is_policy else self._values

    def _values(self, views: Views) -> Array:
        """Return the payoff that each mover, which must have a choice, may expect from the hand."""
        points_to_come = np.full(len(views), NEVER, np.float32)
        for start in range(0, len(views), self.batch_size):
            options = list_options(views.packed[start : start + self.batch_size], self._lookahead)
            np.maximum.at(points_to_come, start + options.view_rows, self._points(options))
        games = Games.around(OKEY_101, Game.rehearsal_states(views.packed))
        settled = games.payoffs_so_far("points")[np.arange(len(views)), views.seat]
        values: Array = settled + points_to_come / OKEY_101.points_per_reward
        return values

    def _points(self, options: Options) -> Array:
        return POINTS * self._layers(options.features[:, : self._width])[:, 0]
