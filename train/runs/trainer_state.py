"""A module, its optimiser and its scores in one safetensors file, so that nothing is unpickled."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from agents.trained.weights import checksum
from okey_env.errors import described
from okey_env.files import FormatError, field, versioned, write_atomically
from train.args.config import CHECKPOINTS
from train.runs.evaluation import Score

FORMAT, VERSION = "okey-trainer", 1
_MODULE = "module/"


def state_path(folder: Path, step: int | str) -> Path:
    """Where a run whose agent is an .onnx file keeps the torch weights of its best checkpoint."""
    return folder / CHECKPOINTS / f"best_{step}.safetensors"


def save_trainer(
    path: Path,
    module: nn.Module,
    optimizer: torch.optim.Optimizer | None,
    scores: Mapping[int, Score],
) -> None:
    tensors = {_MODULE + name: tensor for name, tensor in module.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items() if optimizer else ():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    tensors = {key: tensor.detach().cpu().contiguous().clone() for key, tensor in tensors.items()}
    header = {"format": FORMAT, "version": VERSION, "checksum": _crc(tensors), "scores": scores}
    tensors["header"] = torch.tensor(list(json.dumps(header).encode()), dtype=torch.uint8)
    write_atomically(path, safetensors.torch.save(tensors))


def load_trainer(
    path: Path, module: nn.Module, optimizer: torch.optim.Optimizer
) -> dict[int, Score]:
    """Restore the module and the optimiser. Returns the scores by step."""
    with _reading(path) as (tensors, scores):
        weights = _module_in(tensors)
        if difference := mismatch(weights, module):
            raise FormatError(f"it holds another network than this run's: {difference}")
        moments: dict[int, dict[str, Any]] = {}
        for key, tensor in tensors.items():
            if not key.startswith(_MODULE):
                _, index, name = key.split("/")
                moments.setdefault(int(index), {})[name] = tensor.clone()
        module.load_state_dict(weights)
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        return scores


def read_trainer(path: Path) -> tuple[dict[str, Tensor], dict[int, Score]]:
    """The module's weights, and the scores by step."""
    with _reading(path) as (tensors, scores):
        return _module_in(tensors), scores


def best_step(scores: Mapping[int, Score]) -> int:
    """Of equals the latest, or a run that has yet to win a hand would publish its start."""
    return max(scores, key=lambda step: (scores[step].value, step))


def mismatch(weights: Mapping[str, Any], module: nn.Module) -> str:
    """The first way in which stored weights do not fit a module, or "" if they do."""
    stored, wanted = (
        {name: f"of shape {tuple(tensor.shape)}" for name, tensor in state.items()}
        for state in (weights, module.state_dict())
    )
    for name in (*wanted, *stored):
        if (there := stored.get(name, "absent")) != (here := wanted.get(name, "absent")):
            return f"{name} is {there} in the file, and {here} in the network"
    return ""


@contextmanager
def _reading(path: Path) -> Iterator[tuple[dict[str, Tensor], dict[int, Score]]]:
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


def _module_in(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {key.removeprefix(_MODULE): tensors[key] for key in tensors if key.startswith(_MODULE)}


def _crc(tensors: Mapping[str, Tensor]) -> int:
    # As bytes, since NumPy lacks some of torch's types.
    return checksum({name: t.flatten().view(torch.uint8).numpy() for name, t in tensors.items()})
