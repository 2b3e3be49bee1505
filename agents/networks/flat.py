"""The `mlp` network, which knows nothing of tiles."""

from agents.networks.network import ACTIVATIONS, MLP, Network, NetworkSpec
from okey_env.engine.rules.variant import GAME_NAMES
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array


class FlatNetwork(Network):
    """A multi-layer perceptron on the whole observation: Stable-Baselines3's `MlpPolicy`."""

    games = GAME_NAMES
    observations = ("tiles", "analysis", "history")
    activations = tuple(ACTIVATIONS)

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        ruleset = get_ruleset(self.game)
        self._layers = MLP(
            spec.tensors,
            "layers",
            inputs=ruleset.observations[self.observation],
            outputs=ruleset.actions,
            activation=spec.activation,
        )

    def scores(self, inputs: Array) -> Array:
        return self._layers(inputs)
