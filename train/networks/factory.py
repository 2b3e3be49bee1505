"""Makes the built-in network that `--network` names, or the one that a weights file holds."""

from collections.abc import Callable, Mapping
from typing import cast

from agents.okey101.expert.network import POLICY_MARK
from agents.trained import Weights, network_class
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr
from train.networks.actor import Actor
from train.networks.flat import FlatActor
from train.networks.grid import GridActor
from train.networks.tile import TileActor
from train.networks.turn import TurnActor

ACTORS: dict[str, type[Actor]] = {
    kind.network: kind for kind in (TileActor, TurnActor, GridActor, FlatActor)
}


def make_actor(network: str, width: int = 0, game: str = "classic", observation: str = "") -> Actor:
    """Return a built-in network with random weights. Its width and observation have defaults."""
    known = [name for name in ACTORS if game in network_class(name).games]
    if network not in known:
        raise ValueError(
            f"--network must be {', '.join(known)} or module:Class, not {short_repr(network)}"
        )
    kind = ACTORS[network]
    observation = observation or kind.observations[0]
    if observation not in kind.observations:
        readable = " or ".join(kind.observations)
        raise ValueError(f"--observation must be {readable} for {network}, not {observation}")
    return _constructor_of(kind)(game, observation, width or kind.default_width, {})


def actor_from(weights: Weights) -> Actor:
    """Return a built-in network that goes on from stored weights."""
    kind = ACTORS[weights.network]
    width = len(weights.tensors[kind.first_bias])
    actor = _constructor_of(kind)(weights.game, weights.observation, width, weights.tensors)
    if _architecture(actor.weights()) != _architecture(weights):
        raise ValueError("these scripts did not make its network")
    actor.load_tensors(weights.tensors)
    return actor


def _constructor_of(kind: type[Actor]) -> Callable[[str, str, int, Mapping[str, Array]], Actor]:
    """Return the class, typed with the signature that the built-in actors share."""
    return cast(Callable[..., Actor], kind)


def _architecture(weights: Weights) -> tuple[str, dict[str, tuple[int, ...]]]:
    """Return the activation and the shape of each tensor that holds weights."""
    shapes = {name: array.shape for name, array in weights.tensors.items() if name != POLICY_MARK}
    return weights.activation, shapes
