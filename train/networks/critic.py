"""The centralised critic of self-play."""

import numpy as np
from torch import Tensor, nn

from okey_env.constants import KINDS, SEATS, Array
from okey_env.rules.rulesets import get_ruleset
from train.networks.actor import mlp
from train.networks.privileged import privileged_of


class Critic(nn.Module):
    """Sees every rack, and expects a return for each place, counted on from the mover."""

    def __init__(self, game: str) -> None:
        super().__init__()
        self._privileged, ruleset = privileged_of(game), get_ruleset(game)
        self._public = [  # What any observation says of the whole hand.
            column
            for part in ruleset.slices.values()
            if part.stop - part.start < KINDS and part.stop <= ruleset.observations["tiles"]
            for column in range(part.start, part.stop)
        ]
        widths = ruleset.observations["tiles"], ruleset.actions, ruleset.state_width
        inputs = self.prepare(*(np.zeros((1, width), np.float32) for width in widths)).shape[1]
        self.layers = mlp(inputs, 128, 64, SEATS)

    def prepare(self, observations: Array, masks: Array, states: Array) -> Array:
        parts = [self._privileged.features(states), observations[:, self._public]]
        parts += self._privileged.outlook(observations, masks, states)
        return np.concatenate(parts, 1, dtype=np.float32)

    def forward(self, inputs: Tensor) -> Tensor:
        values: Tensor = self.layers(inputs)
        return values
