"""The weights file: safetensors, with a JSON header that says what the numbers are for."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import cast

import numpy as np
import safetensors
import safetensors.numpy

from agents.commands import pasteable
from agents.trained.network import Blueprint, Network
from agents.trained.onnx_file import is_onnx
from okey_env.constants import Array
from okey_env.errors import brief
from okey_env.files import FormatError, PathLike, field, versioned, write_atomically
from okey_env.observation import OBSERVATION_VERSION

FORMAT, VERSION = "okey-weights", 1
LARGEST_FILE = 256 * 2**20
LONGEST_HEADER = 2000
OWN_WAY = (
    "write the network as an .onnx file, with torch.onnx.export(..., external_data=False), "
    "or name a bot that loads it as module:attribute; see docs/training.md"
)
_ZIP, _PICKLES = b"PK\x03\x04", (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
NETWORKS = {  # Named, not imported: two of them belong to one game each.
    "tile": "agents.classic.expert.network:TileNetwork",
    "grid": "agents.trained.grid:GridNetwork",
    "mlp": "agents.trained.flat:FlatNetwork",
    "turn": "agents.okey101.expert.network:TurnNetwork",
}


def network_class(name: str) -> type[Network]:
    _require_among("network", name, tuple(NETWORKS))
    return cast(type[Network], resolve_name(NETWORKS[name]))


class Weights(Blueprint):
    """What a weights file holds."""

    def build(self) -> Network:
        """The network, or a `FormatError` if the tensors do not make one."""
        kind = network_class(self.network)
        _require_among("game", self.game, kind.games)
        _require_among("observation", self.observation, kind.observations)
        _require_among("activation", self.activation, kind.activations)
        for name, tensor in self.tensors.items():
            if tensor.dtype != np.float32 or not tensor.size or not np.isfinite(tensor).all():
                raise FormatError(f"tensor {brief(name)} must hold finite float32 numbers")
        return kind(self)

    def save(self, path: PathLike) -> None:
        self.build()
        header = {
            "format": FORMAT,
            "version": VERSION,
            "network": self.network,
            "activation": self.activation,
            "observation": self.observation,
            "observation_version": OBSERVATION_VERSION,
            "checksum": checksum(self.tensors),
        }
        if self.game != Blueprint.game:  # Left out, so that a classic file keeps its hash.
            header["game"] = self.game
        # One entry, since safetensors orders several at random and the file's hash would vary.
        metadata = {"okey": json.dumps(header)}
        tensors = {name: np.ascontiguousarray(tensor) for name, tensor in self.tensors.items()}
        write_atomically(path, safetensors.numpy.save(tensors, metadata))


def checksum(tensors: Mapping[str, Array]) -> int:
    """The CRC-32 of each tensor's name and bytes, in the order of the names."""
    crc = 0
    for name in sorted(tensors):
        crc = zlib.crc32(name.encode() + tensors[name].tobytes(), crc)
    return crc


@contextmanager
def loading(path: PathLike) -> Iterator[bytes]:
    """A network's file. A fault that the block finds in it is reported with the file's name."""
    file = Path(path)
    try:
        size = file.stat().st_size
        if not file.is_file():
            raise FormatError(
                "it is not a file; a run folder keeps its weights in agent.safetensors or .onnx"
            )
        if size > LARGEST_FILE:
            raise FormatError(f"it is larger than {LARGEST_FILE // 2**20} MB")
        yield file.read_bytes()
    except (FormatError, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise FormatError(f"cannot load weights from {path}: {cause}") from None


def read_weights(path: PathLike) -> Weights:
    """Checked weights, or a `FormatError` that names the file and the cause."""
    with loading(path) as content:
        weights = weights_in(content, path)
        weights.build()
    return weights


def weights_in(content: bytes, path: PathLike) -> Weights:
    try:
        found = safetensors.deserialize(content)
    except safetensors.SafetensorError as error:
        raise FormatError(
            _what_else(content, path) or f"it is damaged, or no safetensors file ({error})"
        ) from None
    header = versioned(_header(content), FORMAT, newest=VERSION)
    if (version := field(header, "observation_version", int)) != OBSERVATION_VERSION:
        raise FormatError(
            f"it was trained on observation version {version}, not {OBSERVATION_VERSION}"
        )
    tensors = {}
    for name, tensor in found:
        if tensor["dtype"] != "F32" or len(tensor["shape"]) > 2 or not tensor["data"]:
            raise FormatError(f"tensor {brief(name)} must be a float32 vector or matrix")
        tensors[name] = np.frombuffer(tensor["data"], "<f4").reshape(tensor["shape"])
    network, observation = field(header, "network", str), field(header, "observation", str)
    game = field(header, "game", str, optional=True) or Blueprint.game
    weights = Weights(network, tensors, observation, field(header, "activation", str), game)
    # Other programs may leave the checksum out.
    if field(header, "checksum", int, optional=True) not in (None, checksum(tensors)):
        raise FormatError("it is damaged: its numbers do not match their checksum")
    return weights


def _what_else(content: bytes, path: PathLike) -> str | None:
    """For the other files in which people keep networks, the way that works."""
    if content.startswith(_ZIP) and b"policy.pth" in content:
        command = pasteable("python", "-m", "train.export", path, "agent.safetensors")
        return f"it is a Stable-Baselines3 model: convert it with {command}"
    if content.startswith((_ZIP, *_PICKLES)) and content[8:9] != b"{":
        return f"it is a torch checkpoint, pickle or archive, and those are never opened: {OWN_WAY}"
    if is_onnx(content):
        return "it is an .onnx file, which can play but cannot be trained further"
    return None


def _header(content: bytes) -> object:
    # safetensors reads metadata from a path only, which it cannot open in every locale.
    length = int.from_bytes(content[:8], "little")
    try:
        text = json.loads(content[8 : 8 + length])["__metadata__"]["okey"]
        return json.loads(text[:LONGEST_HEADER])
    except (KeyError, TypeError, ValueError, RecursionError):
        raise FormatError(f"it has no Okey header that names its network: {OWN_WAY}") from None


def _require_among(what: str, value: str, known: tuple[str, ...]) -> None:
    if value not in known:
        raise FormatError(f"its {what} is {brief(value)}, not {' or '.join(known)}")
