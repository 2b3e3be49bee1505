"""The `mlp` network, which knows nothing of tiles."""

from agents.trained.network import ACTIVATIONS, Blueprint, Network, Stack
from okey_env.rules.rulesets import ruleset
from okey_env.terms import Array


class FlatNetwork(Network):
    """A multi-layer perceptron on the whole observation: Stable-Baselines3's `MlpPolicy`."""

    games = ("classic", "101")
    observations = ("tiles", "analysis", "history")
    activations = tuple(ACTIVATIONS)

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        rules = ruleset(self.game)
        widths = rules.observations[self.observation], rules.actions
        self._layers = Stack(blueprint.tensors, "layers", *widths, blueprint.activation)

    def scores(self, inputs: Array) -> Array:
        return self._layers(inputs)
