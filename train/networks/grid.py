"""The torch twin of `agents.networks.grid`, with an auxiliary head that predicts hidden tiles.

The grid's cells are held as (number, colour, batch, channel). The names of the layers are those in
stored weights.
"""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from agents.networks.grid import ABOVE, BELOW, CELL_KINDS, KIND_CELLS, plan_of
from okey_env import Views
from okey_env.engine.tiles import KINDS
from okey_env.engine.turns import SEATS
from okey_env.util.arrays import Array
from train.networks.actor import Actor, mlp
from train.networks.privileged import Hidden, privileged_class

WIDTH_PER_BLOCK = 16
MIN_BLOCKS = 2


class Block(nn.Module):
    """A residual block that mixes a face with its run neighbours, its number and the whole grid."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.run = mlp(3 * width, width)
        self.out = mlp(width, width)
        self.column = mlp(width, width)
        self.whole = mlp(width, width)

    def forward(self, cells: Tensor, below: Tensor, above: Tensor) -> Tensor:
        """`below` and `above` give, for each number, the index of its neighbour in a run."""
        column_means = cells.mean(dim=1, keepdim=True)
        runs = torch.cat([cells.index_select(0, below), cells, cells.index_select(0, above)], dim=3)
        mixed = self.run(runs) + (self.column(column_means) + self.whole(column_means.mean(dim=0)))
        changes: Tensor = self.out(mixed.relu_())
        return cells + changes


class GridActor(Actor):
    """Lays the observation over 13 numbers by 4 colours, and treats the colours alike."""

    network = "grid"
    observations = ("analysis", "tiles")
    default_width = 16
    first_bias = "planes.0.bias"

    below: Tensor
    above: Tensor
    cell_kinds: Tensor
    kind_cells: Tensor
    melds: Tensor

    def __init__(
        self, game_name: str, observation: str, width: int, tensors: Mapping[str, Array]
    ) -> None:
        plan = plan_of(game_name, observation)
        super().__init__(game_name, observation, len(plan.columns))
        self.plan = plan
        self._predicted_slices = privileged_class(game_name).predicted_slices
        # Each slice is predicted for each other player, and one more target is the stock.
        targets_per_kind = len(self._predicted_slices) * (SEATS - 1) + 1
        block_count = max(MIN_BLOCKS, width // WIDTH_PER_BLOCK)

        self.planes = mlp(plan.planes, width)
        self.facts = mlp(plan.facts, width)
        self.numbers = nn.Parameter(torch.zeros(len(CELL_KINDS), width))
        self.blocks = nn.ModuleList(Block(width) for _ in range(block_count))
        self.by_kind = mlp(width, plan.rows + 1)
        self.guesses = mlp(width, targets_per_kind)
        self.moves = mlp(2 * width + plan.facts, width, plan.moves)

        constants = {
            "below": BELOW,
            "above": ABOVE,
            "cell_kinds": CELL_KINDS,
            "kind_cells": KIND_CELLS,
            "melds": plan.melds,
        }
        for name, array in constants.items():  # Buffers follow the network to its device.
            self.register_buffer(name, torch.tensor(array), persistent=False)

    def prepare(self, observations: Array, views: Views) -> Array:
        return self.plan.inputs(observations)

    def forward(self, inputs: Tensor) -> Tensor:
        return self._logits(inputs, self._embed_kinds(inputs))

    def forward_with_aux(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        embeddings = self._embed_kinds(inputs)
        return self._logits(inputs, embeddings), _as_rows_of_kinds(self.guesses(embeddings))

    def aux_targets(self, hidden: Hidden) -> Array:
        # Each slice begins with the mover's own tiles, which are no secret.
        of_others = [hidden.part(name)[:, KINDS:] for name in self._predicted_slices]
        return np.concatenate([*of_others, hidden.part("in_stock")], axis=1) > 0

    def _embed_kinds(self, inputs: Tensor) -> Tensor:
        """Return what the blocks make of each kind of tile, as (kind, batch, width)."""
        planes, facts = inputs.tensor_split([self.plan.planes * KINDS], dim=1)
        planes_by_kind = planes.unflatten(1, (self.plan.planes, KINDS)).permute(2, 0, 1)
        planes_by_cell = planes_by_kind[self.cell_kinds].contiguous()
        cells = self.planes(planes_by_cell) + (self.facts(facts) + self.numbers[:, None, None])
        cells = cells.relu_()
        for block in self.blocks:
            cells = block(cells, self.below, self.above)
        embeddings: Tensor = cells.flatten(0, 1).index_select(0, self.kind_cells)
        return embeddings

    def _logits(self, inputs: Tensor, embeddings: Tensor) -> Tensor:
        by_kind = _as_rows_of_kinds(self.by_kind(embeddings))
        discards, table_moves, worth_laying = by_kind.tensor_split([KINDS, -KINDS], dim=1)

        is_offered = inputs[:, self.plan.offered].T[..., None]
        offered = (embeddings * is_offered).sum(dim=0)
        facts = inputs[:, self.plan.planes * KINDS :]
        moves = self.moves(torch.cat([offered, embeddings.mean(dim=0), facts], dim=1))

        # A meld is judged by all its faces, which may lie farther apart than the blocks reach.
        return torch.cat([discards, moves, table_moves], dim=1).addmm(worth_laying, self.melds)


def _as_rows_of_kinds(outputs: Tensor) -> Tensor:
    """Turn (kind, batch, row) into (batch, row * kind), the order of the actions and the state."""
    return outputs.permute(1, 2, 0).flatten(1)
