"""The networks, in torch. `agents.trained.networks` runs the same layers in NumPy."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from agents.trained import EXPERT_WEIGHTS
from agents.trained.choices import (
    DECISION_WIDTH,
    HELD,
    IS_OFFERED,
    KINDS_START,
    SITUATION_START,
    SITUATION_WIDTH,
    TILE_WIDTH,
)
from agents.trained.networks import NEVER, Forecaster
from agents.trained.weights import Weights, read_weights
from okey_env.observation import WIDTHS
from okey_env.terms import ACTIONS, KINDS, MOST_HELD, Array


def stack(*widths: int) -> nn.Sequential:
    layers = [m for sizes in pairwise(widths) for m in (nn.Linear(*sizes), nn.ReLU(inplace=True))]
    return nn.Sequential(*layers[:-1])


def arrays_of(module: nn.Module, prefix: str = "") -> dict[str, Array]:
    return {prefix + name: tensor.numpy().copy() for name, tensor in module.state_dict().items()}


def split_decisions(decisions: Tensor) -> tuple[Tensor, Tensor]:
    """The tiles as (batch, 15, TILE_WIDTH), and the situation."""
    tiles = decisions[:, :SITUATION_START].reshape(-1, MOST_HELD, TILE_WIDTH)
    return tiles, decisions[:, SITUATION_START:KINDS_START]


class TileActor(nn.Module):
    """One small network scores every held tile, whatever its face. The forecaster stays frozen."""

    observation, inputs = "analysis", DECISION_WIDTH

    def __init__(self, width: int, tensors: Mapping[str, Array]) -> None:
        super().__init__()
        self.forecaster = Forecaster(tensors)
        self.tile, self.situation = stack(TILE_WIDTH, width), stack(SITUATION_WIDTH, width)
        self.mix, self.discard = stack(width, width), stack(width, 1)
        self.move = stack(2 * width + SITUATION_WIDTH, 2 * width, ACTIONS - KINDS)

    def prepare(self, observations: Array) -> Array:
        """The part with nothing to learn: done once for each observation, outside torch."""
        return self.forecaster.describe(observations)

    def forward(self, decisions: Tensor) -> Tensor:
        tiles, situation = split_decisions(decisions)
        codes = self.tile(tiles) + self.situation(situation)[:, None]
        codes = self.mix(codes.relu_()).relu()
        discards, offered = self.discard(codes)[..., 0], tiles[..., IS_OFFERED]
        likely = (discards.detach() + NEVER * (1 - tiles[..., HELD] + offered)).softmax(1)
        both = (torch.stack([likely, offered], 1) @ codes).flatten(1)
        kinds = decisions[:, KINDS_START:DECISION_WIDTH].long()
        by_kind = discards.new_zeros(len(codes), KINDS + 1).scatter(1, kinds, discards)
        return torch.cat([by_kind[:, :KINDS], self.move(torch.cat([both, situation], 1))], 1)

    def weights(self) -> Weights:
        return Weights("tile", arrays_of(self) | self.forecaster.tensors)


class FlatActor(nn.Module):
    """The baseline: two hidden layers on the raw counts of the `tiles` observation."""

    observation, inputs = "tiles", WIDTHS["tiles"]

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = stack(self.inputs, width, width, ACTIONS)

    def prepare(self, observations: Array) -> Array:
        return observations

    def forward(self, observations: Tensor) -> Tensor:
        scores: Tensor = self.layers(observations[:, : self.inputs])
        return scores

    def weights(self) -> Weights:
        return Weights("mlp", arrays_of(self), self.observation)


Actor = TileActor | FlatActor
DEFAULT_WIDTHS = {"tile": 48, "mlp": 256}


def make_actor(network: str, width: int = 0, start: str = "") -> Actor:
    """A random network, or the one in the `start` file, whose kind and width then count."""
    tensors: Mapping[str, Array] = {}
    if start:
        weights = read_weights(EXPERT_WEIGHTS if start == "expert" else start)
        network, tensors = weights.network, weights.tensors
        width = len(tensors["tile.0.bias" if network == "tile" else "layers.0.bias"])
    width = width or DEFAULT_WIDTHS[network]
    actor = TileActor(width, tensors) if network == "tile" else FlatActor(width)
    if start:
        own = actor.weights()
        if _form(own) != _form(weights):
            raise ValueError(f"cannot go on from {start}: these scripts did not make its network")
        actor.load_state_dict({name: torch.tensor(tensors[name]) for name in actor.state_dict()})
    return actor


def _form(weights: Weights) -> object:
    return weights.activation, {name: np.shape(array) for name, array in weights.tensors.items()}
