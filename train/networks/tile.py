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
from agents.networks.network import NEVER
from okey_env import Views
from okey_env.classic.constants import ACTIONS, MAX_RACK_SIZE
from okey_env.engine.tiles import KINDS
from okey_env.util.arrays import Array
from train.networks.actor import Actor, mlp


def split_decisions(decisions: Tensor) -> tuple[Tensor, Tensor]:
    """Return the features of the rack's tiles, as (batch, 15, TILE_WIDTH), and of the situation."""
    tiles = decisions[:, :SITUATION_START].reshape(-1, MAX_RACK_SIZE, TILE_WIDTH)
    return tiles, decisions[:, SITUATION_START:KINDS_START]


class TileActor(Actor):
    """One small network scores every held tile, whatever its face. The forecaster stays frozen."""

    network = "tile"
    observations = ("analysis",)
    default_width = 48
    first_bias = "tile.0.bias"

    def __init__(
        self, game_name: str, observation: str, width: int, tensors: Mapping[str, Array]
    ) -> None:
        super().__init__(game_name, observation, DECISION_WIDTH)
        self.forecaster = Forecaster(tensors)
        self.tile = mlp(TILE_WIDTH, width)
        self.situation = mlp(SITUATION_WIDTH, width)
        self.mix = mlp(width, width)
        self.discard = mlp(width, 1)
        self.move = mlp(2 * width + SITUATION_WIDTH, 2 * width, ACTIONS - KINDS)

    def prepare(self, observations: Array, views: Views) -> Array:
        return self.forecaster.describe(observations)

    def forward(self, decisions: Tensor) -> Tensor:
        tiles, situation = split_decisions(decisions)
        embeddings = self._embed_tiles(tiles, situation)
        discard_logits = self.discard(embeddings).view(-1, MAX_RACK_SIZE)
        embeddings = embeddings.unflatten(0, (-1, MAX_RACK_SIZE))

        # Drawing, taking and declaring are judged by the likely discard and the tile on offer.
        is_offered = tiles[..., IS_OFFERED]
        cannot_be_thrown = 1 - tiles[..., HELD] + is_offered
        masked_logits = discard_logits.detach() + NEVER * cannot_be_thrown
        # Along so short a last dimension, softmax would be six times slower.
        discard_chances = masked_logits.T.softmax(dim=0).T
        discard_and_offer = torch.stack([discard_chances, is_offered], dim=1) @ embeddings
        move_logits = self.move(torch.cat([discard_and_offer.flatten(1), situation], dim=1))

        # The rows that pad a rack write to a spare last column, which is then dropped.
        kinds = decisions[:, KINDS_START:DECISION_WIDTH].long()
        by_kind = discard_logits.new_zeros(len(tiles), KINDS + 1).scatter(1, kinds, discard_logits)
        return torch.cat([by_kind[:, :KINDS], move_logits], dim=1)

    def _embed_tiles(self, tiles: Tensor, situation: Tensor) -> Tensor:
        """Return what the network makes of each tile in its situation, as (batch * 15, width)."""
        # The embeddings are large, so they get few passes: the tile layer's bias is added to the
        # small tensor of situations instead, and the ReLUs work in place.
        shared = self.situation(situation) + self.tile.get_parameter("0.bias")
        hidden = linear(tiles.contiguous(), self.tile.get_parameter("0.weight"))
        hidden = hidden.add_(shared[:, None]).relu_()
        embeddings: Tensor = self.mix(hidden.flatten(0, 1)).relu_()
        return embeddings

    def tensors(self) -> dict[str, Array]:
        return super().tensors() | self.forecaster.tensors
