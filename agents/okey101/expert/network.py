"""The `turn` network: it scores each option, and an action is worth the best one that it begins."""

import numpy as np

from agents.trained.network import NEVER, Blueprint, Network, Stack
from okey_env import Views
from okey_env.constants import Array
from okey_env.rules.rulesets import get_ruleset

POINTS = 50  # The unit of its output: half the usual spread of a hand's result.
_POINTS_A_LOGIT = 2  # About how far it errs between close options.


class TurnNetwork(Network):
    """Its layers estimate the points that an option brings by the end of the hand."""

    games = ("101",)

    def __init__(self, blueprint: Blueprint) -> None:
        # Here, so that a classic player does not wait for 101 to be imported.
        from agents.okey101.expert import features, options

        super().__init__(blueprint)
        self._list_options = options.list_options
        self._layers = Stack(blueprint.tensors, "layers", features.WIDTH, 1)

    def inputs(self, views: Views) -> Array:
        return views.packed

    def scores(self, inputs: Array) -> Array:
        scores = np.full((len(inputs), get_ruleset(self.game).actions), NEVER, np.float32)
        options = self._list_options(inputs)
        values = POINTS / _POINTS_A_LOGIT * self._layers(options.features)[:, 0]
        np.maximum.at(scores, (options.owners, options.lines[:, 0]), values)
        return scores
