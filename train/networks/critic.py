"""The centralised critic of self-play."""

import numpy as np
from torch import Tensor, nn

from okey_env.constants import KINDS, SEATS, Array
from train.networks.actor import mlp
from train.networks.privileged import Hidden, privileged_of


class CriticInputs:
    """The privileged features, and what any observation says of the whole hand."""

    def __init__(self, game_name: str, tables: int) -> None:
        self._privileged = privileged_of(game_name)(game_name, tables)
        ruleset = self._privileged.ruleset
        self._public = [
            column
            for part in ruleset.slices.values()
            if part.stop - part.start < KINDS and part.stop <= ruleset.observations["tiles"]
            for column in range(part.start, part.stop)
        ]

    def __call__(self, hidden: Hidden, observations: Array, masks: Array) -> Array:
        racks, more = self._privileged.features(hidden, observations, masks)
        return np.concatenate([racks, observations[:, self._public], more], 1, dtype=np.float32)


class Critic(nn.Module):
    """Expects a return for each place, counted on from the mover."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.layers = mlp(inputs, 128, 64, SEATS)

    def forward(self, inputs: Tensor) -> Tensor:
        values: Tensor = self.layers(inputs)
        return values
