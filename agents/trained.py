"""Loads trained networks as agents, from weights files and .onnx files, without torch or pickle."""

from pathlib import Path

import numpy as np

from agents.games import GAME_PARTS
from agents.networks.agent import TrainedAgent
from agents.networks.flat import FlatNetwork
from agents.networks.grid import GridNetwork
from agents.networks.network import Network, NetworkSpec
from agents.networks.onnx_file import OnnxFile, is_onnx
from agents.networks.paired import build_network
from agents.networks.weights_file import (
    looks_like_safetensors,
    parse_weights,
    reading_network_file,
    write_weights,
)
from okey_env.games import get_ruleset
from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError
from okey_env.util.files.writing import PathLike

NETWORKS: dict[str, type[Network]] = {
    **{name: kind for parts in GAME_PARTS.values() for name, kind in parts.networks.items()},
    "grid": GridNetwork,
    "mlp": FlatNetwork,
}


class Weights(NetworkSpec):
    """What a weights file holds, for any kind of network."""

    def build(self) -> Network:
        """Return the network, or raise `FormatError` if the tensors do not make one."""
        kind = network_class(self.network)
        _require_among("game", self.game, kind.games)
        _require_among("observation", self.observation, kind.observations)
        _require_among("activation", self.activation, kind.activations)
        for name, tensor in self.tensors.items():
            if tensor.dtype != np.float32 or not tensor.size or not np.isfinite(tensor).all():
                raise FormatError(f"tensor {short_repr(name)} must hold finite float32 numbers")
        return build_network(self, kind)

    def save(self, path: PathLike) -> None:
        self.build()  # Never write a file that cannot be loaded.
        write_weights(path, self)


def network_class(name: str) -> type[Network]:
    """Return the kind of network that a weights file names, or raise `FormatError`."""
    _require_among("network", name, tuple(NETWORKS))
    return NETWORKS[name]


def read_weights(path: PathLike) -> Weights:
    """Return checked weights, or raise a `FormatError` that names the file and the cause."""
    with reading_network_file(path) as content:
        weights = _weights_in(content, path)
        weights.build()
    return weights


def load(path: PathLike, game: str = "classic") -> TrainedAgent:
    """Return the agent in a weights file or an .onnx file, or raise `FormatError`."""
    with reading_network_file(path) as content:
        return from_bytes(content, game, path)


def from_bytes(content: bytes, game: str = "classic", path: PathLike = "") -> TrainedAgent:
    """Return the agent in a file's content. The path only helps to word a refusal."""
    game_name = get_ruleset(game).name
    is_named_onnx = Path(path).suffix.lower() == ".onnx"
    if is_onnx(content) or (is_named_onnx and not looks_like_safetensors(content)):
        return TrainedAgent(OnnxFile(content, game_name).build())
    agent = TrainedAgent(_weights_in(content, path).build())
    if agent.game != game_name:
        raise FormatError(f"it was trained for --game {agent.game}, not {game_name}")
    return agent


def expert_path(game: str = "classic") -> Path:
    """Return the weights file of a game's `expert`."""
    return GAME_PARTS[get_ruleset(game).name].expert_weights


def expert(game: str = "classic") -> TrainedAgent:
    """Return a new `expert` for a game."""
    return load(expert_path(game), game)


def _weights_in(content: bytes, path: PathLike) -> Weights:
    return Weights(**vars(parse_weights(content, path)))


def _require_among(what: str, value: str, known: tuple[str, ...]) -> None:
    if value not in known:
        raise FormatError(f"its {what} is {short_repr(value)}, not {' or '.join(known)}")
