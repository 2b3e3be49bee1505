"""The torch twin of `agents.trained.grid`. An auxiliary head predicts where the tiles are."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from agents.trained.grid import ABOVE, BELOW, CELL_KINDS, KIND_CELLS, plan_of
from okey_env.constants import KINDS, SEATS, Array
from okey_env.rules.rulesets import get_ruleset
from train.networks.actor import Actor, mlp
from train.networks.privileged import Hidden, privileged_of

WIDTH_A_BLOCK, FEWEST_BLOCKS = 16, 2


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.run, self.out = mlp(3 * width, width), mlp(width, width)
        self.column, self.whole = mlp(width, width), mlp(width, width)

    def forward(self, cells: Tensor, below: Tensor, above: Tensor) -> Tensor:
        columns = cells.mean(1, keepdim=True)
        runs = torch.cat([cells.index_select(0, below), cells, cells.index_select(0, above)], 3)
        mixed = self.run(runs) + (self.column(columns) + self.whole(columns.mean(0)))
        changes: Tensor = self.out(mixed.relu_())
        return cells + changes


class GridActor(Actor):
    network, default_width, first_bias = "grid", 64, "planes.0.bias"
    below: Tensor
    above: Tensor
    cell_kinds: Tensor
    kind_cells: Tensor
    melds: Tensor

    def __init__(self, game_name: str, width: int, tensors: Mapping[str, Array]) -> None:
        plan = plan_of(game_name)
        super().__init__(game_name, "analysis", len(plan.columns))
        self.plan, self._predicted = plan, privileged_of(game_name).predicted
        self.planes, self.facts = mlp(plan.planes, width), mlp(plan.facts, width)
        self.numbers = nn.Parameter(torch.zeros(len(CELL_KINDS), width))
        blocks = max(FEWEST_BLOCKS, width // WIDTH_A_BLOCK)
        self.blocks = nn.ModuleList(Block(width) for _ in range(blocks))
        targets = len(self._predicted) * (SEATS - 1) + 1  # For each other rack, and for the stock.
        self.by_kind, self.guesses = mlp(width, plan.rows + 1), mlp(width, targets)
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

    def prepare(self, observations: Array) -> Array:
        return self.plan.inputs(observations)

    def forward(self, inputs: Tensor) -> Tensor:
        return self._logits(inputs, self._kinds(inputs))

    def forward_with_aux(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        kinds = self._kinds(inputs)
        return self._logits(inputs, kinds), self.guesses(kinds).permute(1, 2, 0).flatten(1)

    def aux_targets(self, hidden: Hidden) -> Array:
        states, slices = hidden.states, get_ruleset(self.game).state_slices
        others = [states[:, slices[name]][:, KINDS:] for name in self._predicted]
        return np.concatenate([*others, states[:, slices["in_stock"]]], 1) > 0

    def _kinds(self, inputs: Tensor) -> Tensor:
        """(53, batch, width): what the network makes of each kind."""
        planes, facts = inputs.tensor_split([self.plan.planes * KINDS], 1)
        planes = planes.unflatten(1, (self.plan.planes, KINDS)).permute(2, 0, 1)[self.cell_kinds]
        cells = self.planes(planes.contiguous()) + (self.facts(facts) + self.numbers[:, None, None])
        cells = cells.relu_()
        for block in self.blocks:
            cells = block(cells, self.below, self.above)
        kinds: Tensor = cells.flatten(0, 1).index_select(0, self.kind_cells)
        return kinds

    def _logits(self, inputs: Tensor, kinds: Tensor) -> Tensor:
        rows = self.by_kind(kinds).permute(1, 2, 0).flatten(1)
        discards, table_moves, to_lay = rows.tensor_split([KINDS, -KINDS], 1)
        offered = (kinds * inputs[:, self.plan.offered].T[..., None]).sum(0)
        facts = inputs[:, self.plan.planes * KINDS :]
        moves = self.moves(torch.cat([offered, kinds.mean(0), facts], 1))
        return torch.cat([discards, moves, table_moves], 1).addmm(to_lay, self.melds)
