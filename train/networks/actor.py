"""What the scripts need of a network that plays."""

from collections.abc import Mapping
from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from agents.networks.network import NEVER, Stored
from agents.trained import Weights
from okey_env import Views
from okey_env.util.arrays import Array
from train.networks.privileged import Hidden


def mlp(*widths: int) -> nn.Sequential:
    """Return linear layers from the first width to the last, with a ReLU between each two."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        if layers:
            layers.append(nn.ReLU(inplace=True))
        layers.append(nn.Linear(inputs, outputs))
    return nn.Sequential(*layers)


def arrays_of(module: nn.Module, prefix: str = "") -> dict[str, Array]:
    """Return a copy of a module's state as NumPy arrays, with a prefix before each name."""
    state = module.state_dict()
    return {prefix + name: tensor.cpu().numpy().copy() for name, tensor in state.items()}


def masked_log_probs(logits: Tensor, illegal: Tensor) -> Tensor:
    return torch.where(illegal, NEVER, logits).log_softmax(dim=1)


def sample_actions(log_probs: Tensor) -> Tensor:
    """Return an action for each row, by inverting the cumulative distribution.

    `torch.multinomial` is slower, since it draws a random number for every action.
    """
    cumulative = log_probs.softmax(dim=1).cumsum(dim=1)
    total = cumulative[:, -1:]
    # The threshold is never 0, which would choose a first action that is illegal.
    threshold = total * (1 - torch.rand_like(total))
    last_action = cumulative.shape[1] - 1
    return torch.searchsorted(cumulative, threshold).clamp(max=last_action)  # NaN sorts past it.


def imitation_loss(log_probs: Tensor, actions: Tensor) -> Tensor:
    """Return the mean cross-entropy of a column of actions.

    An action that the network can never choose counts as 0, since nothing can be learnt from it.
    For `turn`, that is an action which begins none of its options.
    """
    chosen = log_probs.gather(1, actions)
    is_impossible = chosen < NEVER / 2
    return -chosen.masked_fill(is_impossible, 0).mean()


class Sampled(NamedTuple):
    """An action for each row of a batch. Every part has two dimensions."""

    actions: Tensor
    log_probs: Tensor
    afterstates: Array  # Features of where the action leads, or zeros if the actor has none.


class Actor(nn.Module):
    """A policy network. `forward` turns what `prepare` returns into a logit for each action.

    A built-in actor is made as `Class(game, observation, width, tensors)`, where the tensors are
    those of the file that it will go on from, if any. Its layers are named as in its NumPy twin.
    """

    network: ClassVar[str]  # The twin's name in `agents.trained.NETWORKS`.
    observations: ClassVar[tuple[str, ...]]  # Those that it can be made for. The default is first.
    default_width: ClassVar[int]
    first_bias: ClassVar[str]  # The name of the tensor whose length is the width.
    afterstate_width: ClassVar[int] = 0

    def __init__(self, game_name: str, observation: str, input_width: int) -> None:
        super().__init__()
        self.game = game_name
        self.observation = observation
        self.input_width = input_width  # The length of a row that `prepare` returns.

    def prepare(self, observations: Array, views: Views) -> Array:
        """Return the network's inputs. This step learns nothing, so it runs once, outside torch."""
        return observations

    def sample(self, inputs: Tensor, illegal: Tensor) -> Sampled:
        """Draw a legal action for each row."""
        log_probs = masked_log_probs(self(inputs), illegal)
        actions = sample_actions(log_probs)
        return Sampled(
            actions, log_probs.gather(1, actions), np.zeros((len(inputs), 0), np.float32)
        )

    def forward_with_aux(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Return the actions' logits, and one for each of `aux_targets`. Most actors have none."""
        return self(inputs), torch.zeros(len(inputs), 0, device=inputs.device)

    def aux_targets(self, hidden: Hidden) -> Array:
        """Return the hidden facts, each true or false, that an auxiliary head learns to predict."""
        return np.zeros((len(hidden.block.packed), 0), bool)

    def set_ppo_mode(self) -> None:
        """Turn off dropout and batch statistics, or PPO's ratios would be off before any step."""
        self.eval()
        for module in self.modules():
            if isinstance(module, nn.RNNBase):  # cuDNN gives their gradients in training mode only.
                module.train()
                module.dropout = 0.0

    @property
    def keeps_statistics(self) -> bool:
        """Whether the network has layers, such as batch norm, that need `update_statistics`."""
        return False

    def update_statistics(self, inputs: Tensor) -> None:
        """Let batch norm, spectral norm and the like catch up between two updates."""

    def tensors(self) -> dict[str, Array]:
        """Return all that the weights file holds."""
        return arrays_of(self)

    def load_tensors(self, tensors: Mapping[str, Array]) -> None:
        """Take over the tensors of a weights file."""
        self.load_state_dict({name: torch.tensor(tensors[name]) for name in self.state_dict()})

    def weights(self) -> Weights:
        return Weights(self.network, self.tensors(), self.observation, game=self.game)

    def freeze(self) -> Stored:
        """Return a copy that no longer learns, to save or to seat."""
        return self.weights()
