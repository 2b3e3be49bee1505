"""The torch twin of `agents.networks.flat`."""

from collections.abc import Mapping

from torch import Tensor

from okey_env.games import get_ruleset
from okey_env.util.arrays import Array
from train.networks.actor import Actor, mlp


class FlatActor(Actor):
    """The baseline: two hidden layers on the whole observation."""

    network = "mlp"
    observations = ("tiles", "analysis", "history")
    default_width = 256
    first_bias = "layers.0.bias"

    def __init__(
        self, game_name: str, observation: str, width: int, tensors: Mapping[str, Array]
    ) -> None:
        ruleset = get_ruleset(game_name)
        super().__init__(game_name, observation, ruleset.observations[observation])
        self.layers = mlp(self.input_width, width, width, ruleset.actions)

    def forward(self, observations: Tensor) -> Tensor:
        logits: Tensor = self.layers(observations)
        return logits
