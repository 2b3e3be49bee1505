"""The centralised critic of self-play, which is told how every rack stands."""

import numpy as np
import torch
from torch import Tensor, nn

from okey_env.engine.tiles import KINDS
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array
from train.networks.actor import mlp
from train.networks.privileged import Hidden, privileged_class

_AFTERSTATE_UNITS = 48
_AFTERSTATE_CODE_WIDTH = 8


class CriticInputs:
    """Builds the critic's inputs: the privileged features, and public facts about the hand."""

    def __init__(self, game_name: str, env_count: int) -> None:
        self._privileged = privileged_class(game_name)(game_name, env_count)
        self._public_columns = whole_hand_columns(game_name)

    def __call__(self, hidden: Hidden, observations: Array, masks: Array) -> Array:
        features = self._privileged.features(hidden, observations, masks)
        parts = [features.racks, observations[:, self._public_columns], features.extras]
        return np.concatenate(parts, axis=1, dtype=np.float32)


def whole_hand_columns(game_name: str) -> list[int]:
    """Return the columns that every observation has, less those that go tile by tile."""
    ruleset = get_ruleset(game_name)
    columns: list[int] = []
    for part in ruleset.slices.values():
        is_by_tile = part.stop - part.start >= KINDS
        is_in_every_observation = part.stop <= ruleset.observations["tiles"]
        if is_in_every_observation and not is_by_tile:
            columns += range(part.start, part.stop)
    return columns


class Critic(nn.Module):
    """Estimates the return of each of the four players. Column 0 is the player to move."""

    def __init__(self, input_width: int) -> None:
        super().__init__()
        self.layers = mlp(input_width, 128, 64, SEATS)

    def forward(self, inputs: Tensor) -> Tensor:
        values: Tensor = self.layers(inputs)
        return values


class AfterstateCritic(nn.Module):
    """A critic whose inputs end with the position that each player's latest choice left it in.

    `CriticInputs` cannot tell a wide wait in 101 from a narrow one, and so misjudges a player who
    holds back. An afterstate can. One small network reads all four, and gives each player a value
    of its own and a code for the larger network.
    """

    def __init__(self, input_width: int, afterstate_width: int) -> None:
        super().__init__()
        self._split_at = input_width - SEATS * afterstate_width
        self.player = mlp(afterstate_width, _AFTERSTATE_UNITS, 1 + _AFTERSTATE_CODE_WIDTH)
        self.whole = Critic(self._split_at + SEATS * _AFTERSTATE_CODE_WIDTH)

    def forward(self, inputs: Tensor) -> Tensor:
        others, afterstates = inputs.tensor_split([self._split_at], dim=1)
        by_player = self.player(afterstates.reshape(len(inputs), SEATS, -1))
        own_values: Tensor = by_player[..., 0]
        codes = by_player[..., 1:].flatten(1)
        values: Tensor = self.whole(torch.cat([others, codes], dim=1))
        # What one player gains, the others lose.
        return values + own_values - own_values.mean(dim=1, keepdim=True)


def make_critic(input_width: int, afterstate_width: int) -> nn.Module:
    if afterstate_width == 0:
        return Critic(input_width)
    return AfterstateCritic(input_width, afterstate_width)
