"""The torch twin of `agents.classic.expert.network`."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn.functional import linear

from agents.classic.expert.choices import (
    DECISION_WIDTH,
    HELD,
    IS_OFFERED,
    KINDS_START,
    SITUATION_START,
    SITUATION_WIDTH,
    TILE_WIDTH,
)
from agents.classic.expert.network import Forecaster
from agents.trained.network import NEVER
from okey_env.constants import KINDS, Array
from okey_env.rules.classic.constants import ACTIONS, MOST_HELD
from train.networks.actor import Actor, mlp


def split_decisions(decisions: Tensor) -> tuple[Tensor, Tensor]:
    """The tiles as (batch, 15, TILE_WIDTH), and the situation."""
    tiles = decisions[:, :SITUATION_START].reshape(-1, MOST_HELD, TILE_WIDTH)
    return tiles, decisions[:, SITUATION_START:KINDS_START]


class TileActor(Actor):
    """One small network scores every held tile, whatever its face. The forecaster stays frozen."""

    network, default_width, first_bias = "tile", 48, "tile.0.bias"

    def __init__(self, game_name: str, width: int, tensors: Mapping[str, Array]) -> None:
        super().__init__(game_name, "analysis", DECISION_WIDTH)
        self.forecaster = Forecaster(tensors)
        self.tile, self.situation = mlp(TILE_WIDTH, width), mlp(SITUATION_WIDTH, width)
        self.mix, self.discard = mlp(width, width), mlp(width, 1)
        self.move = mlp(2 * width + SITUATION_WIDTH, 2 * width, ACTIONS - KINDS)

    def prepare(self, observations: Array) -> Array:
        return self.forecaster.describe(observations)

    def forward(self, decisions: Tensor) -> Tensor:
        tiles, situation = split_decisions(decisions)
        # The codes are large, so they take as few passes as can be: one bias, and ReLU in place.
        shared = self.situation(situation) + self.tile.get_parameter("0.bias")
        codes = linear(tiles.contiguous(), self.tile.get_parameter("0.weight"))
        codes = self.mix(codes.add_(shared[:, None]).relu_().flatten(0, 1)).relu_()
        discards, offered = self.discard(codes).view(-1, MOST_HELD), tiles[..., IS_OFFERED]
        codes = codes.unflatten(0, (-1, MOST_HELD))
        likely = discards.detach() + NEVER * (1 - tiles[..., HELD] + offered)
        likely = likely.T.softmax(0).T  # Along so short a row, softmax is six times slower.
        both = (torch.stack([likely, offered], 1) @ codes).flatten(1)
        kinds = decisions[:, KINDS_START:DECISION_WIDTH].long()
        by_kind = discards.new_zeros(len(codes), KINDS + 1).scatter(1, kinds, discards)
        return torch.cat([by_kind[:, :KINDS], self.move(torch.cat([both, situation], 1))], 1)

    def tensors(self) -> dict[str, Array]:
        return super().tensors() | self.forecaster.tensors
