"""Makes the network that `--network` or `--start` names."""

from collections.abc import Callable, Mapping
from typing import cast

import torch

from agents.trained import expert_path
from agents.trained.weights import NETWORKS, Weights, read_weights
from okey_env.constants import Array
from okey_env.errors import brief
from train.networks.actor import Actor
from train.networks.flat import FlatActor
from train.networks.grid import GridActor
from train.networks.own import OwnActor
from train.networks.tile import TileActor

ACTORS: dict[str, type[Actor]] = {kind.network: kind for kind in (TileActor, GridActor, FlatActor)}


def make_actor(network: str, width: int = 0, start: str = "", game: str = "classic") -> Actor:
    """A random network, or the one in the `start` file, whose kind and width then count."""
    if start:
        return _going_on_from(start, game)
    if not network.isidentifier():
        return OwnActor(network, game)
    known = [name for name in ACTORS if game in NETWORKS[name].games]
    if network not in known:
        raise ValueError(
            f"--network must be {', '.join(known)} or module:Class, not {brief(network)}"
        )
    return _made(network, game, width or ACTORS[network].usual_width, {})


def _made(network: str, game: str, width: int, tensors: Mapping[str, Array]) -> Actor:
    return cast(Callable[..., Actor], ACTORS[network])(game, width, tensors)


def _going_on_from(start: str, game: str) -> Actor:
    weights = read_weights(expert_path(game) if start == "expert" else start)
    if weights.game != game:
        raise ValueError(f"{start} was trained for --game {weights.game}, not {game}")
    if weights.network in ACTORS:
        width = len(weights.tensors[ACTORS[weights.network].first_bias])
        actor = _made(weights.network, game, width, weights.tensors)
        if _form(actor.weights()) == _form(weights):
            actor.load_state_dict({k: torch.tensor(weights.tensors[k]) for k in actor.state_dict()})
            return actor
    raise ValueError(f"cannot go on from {start}: these scripts did not make its network")


def _form(weights: Weights) -> object:
    return weights.activation, {name: array.shape for name, array in weights.tensors.items()}
