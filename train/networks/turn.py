"""The torch twin of `agents.okey101.expert.network`."""

from itertools import count, takewhile

import torch
from torch import Tensor, nn

from agents.okey101.expert.features import WIDTH
from agents.okey101.expert.network import POINTS, TurnNetwork, lookahead_for
from agents.trained.weights import Weights
from okey_env.constants import Array
from train.networks.actor import arrays_of, mlp

__all__ = ["POINTS", "ValueNetwork"]

HIDDEN = (96, 48)


class ValueNetwork(nn.Module):
    """From an option's features, its return by the end of the hand, in units of `POINTS`."""

    network = "turn"

    def __init__(self, hidden: tuple[int, ...] = HIDDEN, width: int = WIDTH) -> None:
        super().__init__()
        self.width, self.lookahead = width, lookahead_for(width)
        self.layers = mlp(width, *hidden, 1)

    @classmethod
    def of(cls, weights: Weights) -> "ValueNetwork":
        if weights.network != cls.network:
            raise ValueError(f"its network is {weights.network}, which train/selfplay.py trains")
        tensors = weights.tensors
        names = (f"layers.{2 * layer}.bias" for layer in count())
        widths = [len(tensors[name]) for name in takewhile(tensors.__contains__, names)]
        network = cls(tuple(widths[:-1]), tensors["layers.0.weight"].shape[1])
        network.load_state_dict(
            {name: torch.tensor(tensors[name]) for name in network.state_dict()}
        )
        return network

    def forward(self, features: Tensor) -> Tensor:
        values: Tensor = self.layers(features[..., : self.width])[..., 0]
        return values

    @torch.no_grad()
    def points(self, features: Array) -> Array:
        inputs = torch.as_tensor(features, device=next(self.parameters()).device)
        points: Array = POINTS * self(inputs).cpu().numpy()
        return points

    def stored(self) -> Weights:
        return Weights(self.network, arrays_of(self), game=TurnNetwork.games[0])
