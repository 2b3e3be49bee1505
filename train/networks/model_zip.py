"""Reads the policy in a Stable-Baselines3 zip, without running any code that the zip holds.

The zip's member `data` is JSON, which describes each pickled object in text beside the pickle. Its
member `policy.pth` is the policy's `state_dict`, as `torch.save` wrote it.
"""

import base64
import io
import json
import pickletools
import warnings
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from agents.networks.weights_file import MAX_FILE_BYTES, OWN_NETWORK_ADVICE
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError

_NOT_A_MODEL = "it is not a model as MaskablePPO.save writes one"
_TOO_LARGE = f"it holds more than {MAX_FILE_BYTES // 2**20} MB"


class Policy(NamedTuple):
    """What exporting needs to know of a model."""

    module: str  # The module in which the policy's class is defined.
    activation: str  # The name of a class, such as "ReLU".
    extractor: str  # The name of the features extractor's class.
    tensors: Mapping[str, Tensor]
    last_observations: Array | None  # The last that the model saw in training, if it kept them.
    was_normalised: bool  # Whether VecNormalize may have changed the observations.


def read_policy(path: Path) -> Policy:
    """Return the policy in a saved model, or raise `FormatError` with the cause."""
    with path.open("rb") as file:
        try:
            return _policy_in(zipfile.ZipFile(file))
        except FormatError:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            cause = f"it is damaged, or no zip file ({short_repr(str(error))})"
            raise FormatError(
                f"{cause}. If it is not MaskablePPO's, {OWN_NETWORK_ADVICE}"
            ) from None
        except (LookupError, AttributeError, TypeError, ValueError):
            raise FormatError(_NOT_A_MODEL) from None


def _policy_in(archive: zipfile.ZipFile) -> Policy:
    if "policy.pth" not in archive.namelist():
        raise FormatError(f"{_NOT_A_MODEL}: {OWN_NETWORK_ADVICE}")
    data = json.loads(_read_member(archive, "data"))
    options = data["policy_kwargs"]
    last_observations = data.get("_last_obs")
    return Policy(
        module=str(data["policy_class"]["__module__"]),
        activation=_class_name(options.get("activation_fn", "Tanh")),
        extractor=_class_name(options.get("features_extractor_class", "FlattenExtractor")),
        tensors=_load_state_dict(_read_member(archive, "policy.pth")),
        last_observations=None if last_observations is None else _floats_in(last_observations),
        was_normalised=data.get("_last_original_obs") is not None,
    )


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MAX_FILE_BYTES:
        raise FormatError(_TOO_LARGE)
    return archive.read(name)


def _class_name(description: str) -> str:
    """Return `ReLU` for `<class 'torch.nn.modules.activation.ReLU'>`."""
    return description.rpartition(".")[2].removesuffix("'>")


def _load_state_dict(content: bytes) -> dict[str, Tensor]:
    # The content is a zip in its turn, which torch would unpack whatever its size.
    members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    if sum(member.file_size for member in members) > MAX_FILE_BYTES:
        raise FormatError(_TOO_LARGE)
    try:
        # Before torch 2.10, a crafted pickle could corrupt memory even with `weights_only`.
        with warnings.catch_warnings(action="ignore"):
            loaded = torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
    except Exception:  # A damaged pickle can raise almost anything.
        raise FormatError("its weights are damaged, or are more than tensors") from None
    # A tensor can repeat one stored number any number of times.
    if sum(tensor.nbytes for tensor in loaded.values()) > MAX_FILE_BYTES:
        raise FormatError(_TOO_LARGE)
    if not all(isinstance(name, str) for name in loaded):
        raise FormatError(_NOT_A_MODEL)
    return dict(loaded)


def _floats_in(pickled_array: dict[str, Any]) -> Array:
    """Return the numbers of a pickled float32 array, which are the pickle's longest bytes.

    Torch does not load NumPy's pickles, and `genops` lists a pickle's parts without running it.
    """
    parts = pickletools.genops(base64.b64decode(pickled_array[":serialized:"]))
    buffers = [argument for _, argument, _ in parts if isinstance(argument, bytes | bytearray)]
    return np.frombuffer(max(buffers, key=len), "<f4")
