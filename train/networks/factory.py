"""Makes the network that `--network` names, or the one that a weights file holds."""

from collections.abc import Callable, Mapping
from typing import cast

import torch

from agents.trained.weights import Weights, network_class
from okey_env.constants import Array
from okey_env.errors import brief
from train.networks.actor import Actor
from train.networks.flat import FlatActor
from train.networks.grid import GridActor
from train.networks.tile import TileActor
from train.networks.turn import ValueNetwork

ACTORS: dict[str, type[Actor]] = {kind.network: kind for kind in (TileActor, GridActor, FlatActor)}


def make_actor(network: str, width: int = 0, game: str = "classic") -> Actor:
    """A built-in network with random weights."""
    known = [name for name in ACTORS if game in network_class(name).games]
    if network not in known:
        raise ValueError(
            f"--network must be {', '.join(known)} or module:Class, not {brief(network)}"
        )
    return _made(network, game, width or ACTORS[network].default_width, {})


def actor_from(weights: Weights) -> Actor:
    if weights.network == ValueNetwork.network:
        raise ValueError(
            f"its network is {weights.network}, which only train/compare.py trains. "
            "To copy its play into another network, give it as --teacher"
        )
    width = len(weights.tensors[ACTORS[weights.network].first_bias])
    actor = _made(weights.network, weights.game, width, weights.tensors)
    if _form(actor.weights()) != _form(weights):
        raise ValueError("these scripts did not make its network")
    actor.load_state_dict(
        {name: torch.tensor(weights.tensors[name]) for name in actor.state_dict()}
    )
    return actor


def _made(network: str, game: str, width: int, tensors: Mapping[str, Array]) -> Actor:
    return cast(Callable[..., Actor], ACTORS[network])(game, width, tensors)


def _form(weights: Weights) -> object:
    return weights.activation, {name: array.shape for name, array in weights.tensors.items()}
