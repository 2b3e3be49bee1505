"""All that a run needs to go on, in one safetensors file, so that resuming unpickles nothing."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from agents.trained.weights import checksum
from okey_env.errors import described
from okey_env.files import FormatError, field, versioned, write_atomically
from train.runs.curve import Score

FORMAT, VERSION = "okey-trainer", 1


def save_trainer(
    path: Path,
    module: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    scores: Mapping[int, Score],
) -> None:
    tensors = {f"module/{name}": tensor for name, tensor in module.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    tensors = {key: tensor.detach().cpu().contiguous().clone() for key, tensor in tensors.items()}
    header = {"format": FORMAT, "version": VERSION, "checksum": _crc(tensors), "scores": scores}
    tensors["header"] = torch.tensor(list(json.dumps(header).encode()), dtype=torch.uint8)
    write_atomically(path, safetensors.torch.save(tensors))


def load_trainer(
    path: Path, module: torch.nn.Module, optimizer: torch.optim.Optimizer
) -> dict[int, Score]:
    """Restore the module and the optimiser. Returns the scores by step."""
    with _reading(path) as (tensors, scores):
        weights = {}
        moments: dict[int, dict[str, Any]] = {}
        for key, tensor in tensors.items():
            owner, *index, name = key.split("/")
            if owner == "module":
                weights[name] = tensor
            else:
                moments.setdefault(int(index[0]), {})[name] = tensor.clone()
        if _shapes(weights) != _shapes(module.state_dict()):
            raise FormatError("it holds another network than this run's")
        module.load_state_dict(weights)
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        return scores


def read_scores(path: Path) -> dict[int, Score]:
    with _reading(path) as (_, scores):
        return scores


@contextmanager
def _reading(path: Path) -> Iterator[tuple[dict[str, torch.Tensor], dict[int, Score]]]:
    """Any damage that the block meets in them is named as the file's."""
    try:
        tensors = safetensors.torch.load(path.read_bytes())
        header = versioned(json.loads(bytes(tensors.pop("header").tolist())), FORMAT, VERSION)
        if field(header, "checksum", int) != _crc(tensors):
            raise FormatError("its numbers do not match their checksum")
        scores = {int(step): Score(*row) for step, row in field(header, "scores", dict).items()}
        if not [*map(str, scores.values())]:  # Writing one out checks its types.
            raise FormatError("it holds no score")
        yield tensors, scores
    except (safetensors.SafetensorError, LookupError, RuntimeError, TypeError, ValueError) as error:
        cause = (
            str(error) if isinstance(error, FormatError) else f"it is damaged ({described(error)})"
        )
        raise FormatError(f"cannot read {path}: {cause}") from None


def _crc(tensors: Mapping[str, torch.Tensor]) -> int:
    return checksum({name: tensor.numpy() for name, tensor in tensors.items()})


def _shapes(tensors: Mapping[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}
