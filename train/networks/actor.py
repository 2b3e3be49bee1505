"""What the scripts need of a network that plays."""

from itertools import pairwise
from typing import ClassVar

import numpy as np
from torch import Tensor, nn

from agents.trained.network import Stored
from agents.trained.weights import Weights
from okey_env.constants import Array
from train.networks.privileged import Hidden


def mlp(*widths: int) -> nn.Sequential:
    layers = [m for sizes in pairwise(widths) for m in (nn.Linear(*sizes), nn.ReLU(inplace=True))]
    return nn.Sequential(*layers[:-1])


def arrays_of(module: nn.Module, prefix: str = "") -> dict[str, Array]:
    state = module.state_dict()
    return {prefix + name: tensor.cpu().numpy().copy() for name, tensor in state.items()}


class Actor(nn.Module):
    """`forward` turns `inputs` numbers from `prepare` into a logit for each action.

    A built-in one is made as `Class(game, width, tensors)`, where the tensors are those of the file
    that it will go on from, if any. Its layers have the same names as in its NumPy twin.
    """

    network: ClassVar[str]  # The twin's name in `agents.trained.weights.NETWORKS`.
    default_width: ClassVar[int]
    first_bias: ClassVar[str]  # The tensor whose length is the width.

    def __init__(self, game_name: str, observation: str, inputs: int) -> None:
        super().__init__()
        self.game, self.observation, self.inputs = game_name, observation, inputs

    def prepare(self, observations: Array) -> Array:
        """Preprocessing with nothing to learn: done once for each observation, outside torch."""
        return observations

    def forward_with_aux(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The actions' logits, and a logit for each of `aux_targets`. Most networks have none."""
        return self(inputs), inputs[:, :0]

    def aux_targets(self, hidden: Hidden) -> Array:
        """Hidden facts, true or false, that an auxiliary head learns to predict."""
        return np.zeros((len(hidden.block.tables), 0), bool)

    def on_policy(self) -> None:
        """Turn off dropout and batch statistics, or PPO's ratios would be off before any step."""
        for module in self.eval().modules():
            if isinstance(module, nn.RNNBase):  # cuDNN gives gradients in training mode only.
                module.train().dropout = 0.0

    def update_statistics(self, inputs: Tensor) -> None:
        """Between updates, let layers such as batch norm and spectral norm catch up."""

    def tensors(self) -> dict[str, Array]:
        return arrays_of(self)

    def weights(self) -> Weights:
        return Weights(self.network, self.tensors(), self.observation, game=self.game)

    def stored(self) -> Stored:
        """A frozen copy, to save or to seat."""
        return self.weights()
