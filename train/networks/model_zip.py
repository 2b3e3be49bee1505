"""Reads the policy in a Stable-Baselines3 zip without unpickling, so that no code in it runs."""

import base64
import io
import json
import pickletools
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agents.trained.weights import LARGEST_FILE, OWN_WAY
from okey_env.constants import Array
from okey_env.errors import brief
from okey_env.files import FormatError

LARGEST_INDEX = 2**20


class Policy(NamedTuple):
    """Classes are given as `str` shows them, which is how the zip describes them."""

    module: str
    activation: str
    extractor: str
    tensors: dict[str, Array]
    last_seen: Array | None  # The numbers of the last observations in training, if they were kept.
    normalised: bool  # Whether VecNormalize wrapped the tables, if only for the rewards.


def read_policy(path: Path) -> Policy:
    with path.open("rb") as file:
        try:
            outer = zipfile.ZipFile(file)
            if "policy.pth" not in outer.namelist():
                raise FormatError(f"it is not a model as MaskablePPO.save writes one: {OWN_WAY}")
            data = json.loads(_member(outer, "data", LARGEST_FILE))
            options, saved = data["policy_kwargs"], _member(outer, "policy.pth", LARGEST_FILE)
            return Policy(
                str(data["policy_class"]["__module__"]),
                str(options.get("activation_fn", "<class 'torch.nn.Tanh'>")),
                str(options.get("features_extractor_class", "<class 'sb3.FlattenExtractor'>")),
                dict(_tensors(zipfile.ZipFile(io.BytesIO(saved)))),
                _numbers(data.get("_last_obs")),
                data.get("_last_original_obs") is not None,
            )
        except FormatError:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            cause = f"it is damaged, or no zip file ({brief(str(error))})"
            raise FormatError(f"{cause}. If it is not MaskablePPO's, {OWN_WAY}") from None
        except (LookupError, AttributeError, TypeError, ValueError):
            raise FormatError("it is not a model as MaskablePPO.save writes one") from None


def _numbers(pickled: dict[str, Any] | None) -> Array | None:
    """A pickled float32 array's numbers are its longest run of bytes. Opcodes are only listed."""
    if pickled is None:
        return None
    arguments = (
        found for _, found, _ in pickletools.genops(base64.b64decode(pickled[":serialized:"]))
    )
    return np.frombuffer(
        max((a for a in arguments if isinstance(a, bytes | bytearray)), key=len), "<f4"
    )


def _member(archive: zipfile.ZipFile, name: str, largest: int) -> bytes:
    if archive.getinfo(name).file_size > largest:
        raise FormatError(f"{brief(name)} in it is larger than {largest // 2**20} MB")
    return archive.read(name)


def _tensors(archive: zipfile.ZipFile) -> Iterator[tuple[str, Array]]:
    """torch.save writes each tensor's bytes to a member, and lists them in a pickled index."""
    folder, room = archive.namelist()[0].partition("/")[0], LARGEST_FILE
    for name, words in _entries(_member(archive, f"{folder}/data.pkl", LARGEST_INDEX)).items():
        _, _, storage, key, _device, _size, offset, *sizes = words
        shape, strides = sizes[: len(sizes) // 2], sizes[len(sizes) // 2 :]
        dense = len(shape) <= 2 and strides == [*shape[1:], 1]
        if storage != "torch FloatStorage" or offset or not dense:
            raise FormatError(f"{brief(name)} is not a plain float32 vector or matrix")
        content = _member(archive, f"{folder}/data/{key}", room)
        room -= len(content)
        yield name, np.frombuffer(content, "<f4").reshape(shape)


def _entries(index: bytes) -> dict[str, list[Any]]:
    """For each tensor's name, the words and numbers that follow it. Opcodes are only listed."""
    entries: dict[str, list[Any]] = {}
    remembered: dict[Any, Any] = {}
    words: list[Any] = []
    word: Any = None
    for opcode, argument, _ in pickletools.genops(index):
        if opcode.name.endswith("PUT"):
            remembered[argument] = word
            continue
        word = remembered[argument] if opcode.name.endswith("GET") else argument
        if opcode.name == "SETITEMS":  # Only layers' version numbers follow.
            break
        if opcode.name == "BINUNICODE" and "." in word:
            words = entries[word] = []
        elif word not in (None, "collections OrderedDict"):
            words.append(word)
    return entries
