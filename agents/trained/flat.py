"""The `mlp` network, which knows nothing of tiles."""

from agents.trained.network import ACTIVATIONS, Blueprint, Network, Stack
from okey_env.constants import Array
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import GAME_NAMES


class FlatNetwork(Network):
    """A multi-layer perceptron on the whole observation: Stable-Baselines3's `MlpPolicy`."""

    games = GAME_NAMES
    observations = ("tiles", "analysis", "history")
    activations = tuple(ACTIVATIONS)

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        ruleset = get_ruleset(self.game)
        widths = ruleset.observations[self.observation], ruleset.actions
        self._layers = Stack(blueprint.tensors, "layers", *widths, blueprint.activation)

    def scores(self, inputs: Array) -> Array:
        return self._layers(inputs)
