"""The torch twin of `agents.trained.flat`."""

from collections.abc import Mapping

from torch import Tensor

from okey_env.constants import Array
from okey_env.rules.rulesets import get_ruleset
from train.networks.actor import Actor, mlp


class FlatActor(Actor):
    """The baseline: two hidden layers on the raw counts of the `tiles` observation."""

    network, default_width, first_bias = "mlp", 256, "layers.0.bias"

    def __init__(self, game_name: str, width: int, tensors: Mapping[str, Array]) -> None:
        super().__init__(game_name, "tiles", get_ruleset(game_name).observations["tiles"])
        self.layers = mlp(self.inputs, width, width, get_ruleset(game_name).actions)

    def forward(self, observations: Tensor) -> Tensor:
        scores: Tensor = self.layers(observations)
        return scores
