"""The weights file: safetensors, with a JSON header that says what the numbers are for."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from agents.networks.network import NetworkSpec
from agents.networks.onnx_file import is_onnx
from okey_env.observation import OBSERVATION_VERSION
from okey_env.util.arrays import Array
from okey_env.util.commands.terminal import shell_quote
from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError, field, versioned
from okey_env.util.files.writing import PathLike, write_atomically

FORMAT = "okey-weights"
VERSION = 1
MAX_FILE_BYTES = 256 * 2**20
MAX_HEADER_CHARS = 2000
OWN_NETWORK_ADVICE = (
    "write the network as an .onnx file, with torch.onnx.export(..., external_data=False), "
    "or name a bot that loads it as module:attribute; see docs/training.md"
)

_LENGTH_BYTES = 8  # A safetensors file starts with the length of its JSON, and then that JSON.
_ZIP_START = b"PK\x03\x04"
_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def write_weights(path: PathLike, spec: NetworkSpec) -> None:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "network": spec.network,
        "activation": spec.activation,
        "observation": spec.observation,
        "observation_version": OBSERVATION_VERSION,
        "checksum": checksum(spec.tensors),
    }
    if spec.game != "classic":  # The default is left out, so that the same weights hash the same.
        header["game"] = spec.game
    # One entry, since safetensors orders several at random and the file's hash would vary.
    metadata = {"okey": json.dumps(header)}
    tensors = {name: np.ascontiguousarray(tensor) for name, tensor in spec.tensors.items()}
    write_atomically(path, safetensors.numpy.save(tensors, metadata))


def checksum(tensors: Mapping[str, Array]) -> int:
    """Return the CRC-32 of each tensor's name and bytes, in the order of the names."""
    crc = 0
    for name in sorted(tensors):
        crc = zlib.crc32(name.encode() + tensors[name].tobytes(), crc)
    return crc


@contextmanager
def reading_network_file(path: PathLike) -> Iterator[bytes]:
    """Give a file's content, and add the file's name to any fault that the block finds in it."""
    file = Path(path)
    try:
        size = file.stat().st_size
        if not file.is_file():
            raise FormatError(
                "it is not a file; a run folder keeps its weights in agent.safetensors or .onnx"
            )
        if size > MAX_FILE_BYTES:
            raise FormatError(f"it is larger than {MAX_FILE_BYTES // 2**20} MB")
        yield file.read_bytes()
    except (FormatError, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise FormatError(f"cannot load weights from {path}: {cause}") from None


def looks_like_safetensors(content: bytes) -> bool:
    return content[_LENGTH_BYTES:].startswith(b"{")


def parse_weights(content: bytes, path: PathLike) -> NetworkSpec:
    """Return what a weights file holds, or raise `FormatError`. The path only words a refusal."""
    try:
        stored_tensors = safetensors.deserialize(content)
    except safetensors.SafetensorError as error:
        advice = _advice_for_other_file(content, path)
        raise FormatError(advice or f"it is damaged, or no safetensors file ({error})") from None
    header = versioned(_header(content), FORMAT, newest=VERSION)
    observation_version = field(header, "observation_version", int)
    if observation_version != OBSERVATION_VERSION:
        raise FormatError(
            f"it was trained on observation version {observation_version}, "
            f"not {OBSERVATION_VERSION}"
        )
    tensors = {name: _as_array(name, stored) for name, stored in stored_tensors}
    spec = NetworkSpec(
        network=field(header, "network", str),
        tensors=tensors,
        observation=field(header, "observation", str),
        activation=field(header, "activation", str),
        game=field(header, "game", str, optional=True) or "classic",
    )
    # Other programs may leave the checksum out.
    if field(header, "checksum", int, optional=True) not in (None, checksum(tensors)):
        raise FormatError("it is damaged: its numbers do not match their checksum")
    return spec


def _as_array(name: str, stored: Mapping[str, Any]) -> Array:
    if stored["dtype"] != "F32" or len(stored["shape"]) > 2 or not stored["data"]:
        raise FormatError(f"tensor {short_repr(name)} must be a float32 vector or matrix")
    return np.frombuffer(stored["data"], "<f4").reshape(stored["shape"])


def _advice_for_other_file(content: bytes, path: PathLike) -> str | None:
    """Say what to do with the other kinds of file in which people keep networks."""
    if content.startswith(_ZIP_START) and b"policy.pth" in content:
        command = shell_quote("python", "-m", "train.export", path, "agent.safetensors")
        return f"it is a Stable-Baselines3 model: convert it with {command}"
    if content.startswith((_ZIP_START, *_PICKLE_STARTS)) and not looks_like_safetensors(content):
        return (
            "it is a torch checkpoint, pickle or archive, and those are never opened: "
            + OWN_NETWORK_ADVICE
        )
    if is_onnx(content):
        return "it is an .onnx file, which can play but cannot be trained further"
    return None


def _header(content: bytes) -> object:
    """Return our entry in the file's metadata.

    The safetensors library reads metadata only from a path, which it cannot open in every locale.
    """
    length = int.from_bytes(content[:_LENGTH_BYTES], "little")
    try:
        text = json.loads(content[_LENGTH_BYTES : _LENGTH_BYTES + length])["__metadata__"]["okey"]
        return json.loads(text[:MAX_HEADER_CHARS])
    except (KeyError, TypeError, ValueError, RecursionError):
        raise FormatError(
            f"it has no Okey header that names its network: {OWN_NETWORK_ADVICE}"
        ) from None
