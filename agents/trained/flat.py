"""The `mlp` network, which knows nothing of tiles."""

from agents.trained.network import ACTIVATIONS, Blueprint, Network, Stack
from okey_env.observation import WIDTHS
from okey_env.terms import ACTIONS, Array


class FlatNetwork(Network):
    """A multi-layer perceptron on the whole observation: Stable-Baselines3's `MlpPolicy`."""

    observations = ("tiles", "analysis", "history")
    activations = tuple(ACTIVATIONS)

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        inputs = WIDTHS[self.observation]
        self._layers = Stack(blueprint.tensors, "layers", inputs, ACTIONS, blueprint.activation)

    def scores(self, inputs: Array) -> Array:
        return self._layers(inputs)
