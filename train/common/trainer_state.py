"""All that resuming needs, in one safetensors file, so that nothing is ever unpickled.

The tensors are named `module/NAME` for the weights and `optimizer/INDEX/NAME` for Adam's moments.
The tensor `header` holds the bytes of a JSON object with the rest.
"""

import filecmp
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from torch import Tensor, nn

from agents.networks.weights_file import checksum
from okey_env.util.errors import describe_exception
from okey_env.util.files.formats import FormatError, field, versioned
from okey_env.util.files.writing import write_atomically
from train.common.evaluation import Score
from train.common.folder import RunFolder

FORMAT = "okey-trainer"
VERSION = 2


class History(NamedTuple):
    """How far a run has come."""

    step: int  # The steps trained, which may be more than at the last checkpoint.
    scores: Mapping[int, Score]  # The validation score of each checkpoint, by step.
    kept_step: int  # The step of the checkpoint that is the run's agent.


class TrainerState(NamedTuple):
    """What a trainer's file holds."""

    weights: dict[str, Tensor]
    moments: dict[int, dict[str, Tensor]]  # The optimiser's state, by the index of the parameter.
    parameter_names: list[str] | None  # By that index. Version 1 has none.
    history: History


def save_trainer(
    path: Path, module: nn.Module, optimizer: torch.optim.Optimizer | None, history: History
) -> None:
    """Write the file. The optimiser must have been made from `module.parameters()`."""
    tensors = {f"module/{name}": tensor for name, tensor in module.state_dict().items()}
    if optimizer is not None:
        for index, moments in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    # safetensors takes only contiguous tensors that share no memory, as tied weights would.
    tensors = {
        key: tensor.detach().cpu().clone(memory_format=torch.contiguous_format)
        for key, tensor in tensors.items()
    }
    header = {
        "format": FORMAT,
        "version": VERSION,
        "checksum": _checksum(tensors),
        "parameters": [name for name, _ in module.named_parameters()],
        "step": history.step,
        "scores": history.scores,
        "kept_step": history.kept_step,
    }
    tensors["header"] = torch.tensor(list(json.dumps(header).encode()), dtype=torch.uint8)
    write_atomically(path, safetensors.torch.save(tensors))


def read_trainer(path: Path) -> TrainerState:
    """Return what the file holds, whichever release wrote it, or raise `FormatError`."""
    try:
        tensors = safetensors.torch.load(path.read_bytes())
        header = versioned(json.loads(bytes(tensors.pop("header").tolist())), FORMAT, VERSION)
        if field(header, "checksum", int) != _checksum(tensors):
            raise FormatError("its numbers do not match their checksum")
        header = _upgraded(header, path)
        weights, moments = _split_tensors(tensors)
        names = field(header, "parameters", list, optional=True)
        return TrainerState(weights, moments, names, _history_in(header))
    except FormatError as error:
        raise FormatError(f"cannot read {path}: {error}") from None
    except (safetensors.SafetensorError, LookupError, RuntimeError, TypeError, ValueError) as error:
        cause = describe_exception(error)
        raise FormatError(f"cannot read {path}: it is damaged ({cause})") from None


def load_trainer(path: Path, module: nn.Module, optimizer: torch.optim.Optimizer) -> History:
    """Restore the module and its optimiser from the file, and return the run's history."""
    state = read_trainer(path)
    try:
        load_weights(module, state.weights)
        _load_moments(state, module, optimizer)
    except (AttributeError, LookupError, ValueError) as error:
        raise FormatError(f"cannot resume from {path}: {error}") from None
    return state.history


def load_weights(module: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Load stored weights, or raise `ValueError` with the first way in which they do not fit."""
    wanted = module.state_dict()
    for name in (*wanted, *weights):
        in_file = _describe_shape(weights.get(name))
        in_module = _describe_shape(wanted.get(name))
        if in_file != in_module:
            raise ValueError(
                f"it holds another network: {name} is {in_file} in the file, "
                f"and {in_module} in the network"
            )
    module.load_state_dict(weights)


def _describe_shape(tensor: Tensor | None) -> str:
    return "absent" if tensor is None else f"of shape {tuple(tensor.shape)}"


def _load_moments(state: TrainerState, module: nn.Module, optimizer: torch.optim.Optimizer) -> None:
    """Give each parameter its own moments, even if the network now lists them in another order."""
    parameters = dict(module.named_parameters())
    stored_names = state.parameter_names or list(parameters)
    index_of = {parameter: index for index, parameter in enumerate(parameters.values())}

    moments_by_index = {}
    for stored_index, moments in state.moments.items():
        parameter = module.get_parameter(stored_names[stored_index])
        moments_by_index[index_of[parameter]] = {
            name: tensor.clone() if name == "step" else _laid_out_like(parameter, tensor)
            for name, tensor in moments.items()
        }
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments_by_index})


def _laid_out_like(parameter: Tensor, moment: Tensor) -> Tensor:
    """Return a copy of a moment, whose numbers lie in memory in the order of the parameter's.

    Fused Adam pairs the two by their place in memory. The file's tensors are contiguous, but a
    parameter may be transposed or channels-last.
    """
    if moment.shape != parameter.shape:
        raise ValueError("it holds the optimiser of another network")
    return torch.empty_like(parameter).copy_(moment)


def _split_tensors(
    tensors: Mapping[str, Tensor],
) -> tuple[dict[str, Tensor], dict[int, dict[str, Tensor]]]:
    """Return the module's weights by name, and the optimiser's moments by parameter."""
    weights = {}
    moments: dict[int, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        owner, name = key.split("/", 1)
        if owner == "module":
            weights[name] = tensor
        else:
            index, moment_name = name.split("/")
            moments.setdefault(int(index), {})[moment_name] = tensor
    return weights, moments


def _history_in(header: dict[str, Any]) -> History:
    scores = _scores_in(header)
    history = History(field(header, "step", int), scores, field(header, "kept_step", int))
    if history.kept_step not in scores or history.step < max(scores):
        raise FormatError("its steps do not match its scores")
    return history


def _scores_in(header: dict[str, Any]) -> dict[int, Score]:
    scores = {int(step): Score(*row) for step, row in field(header, "scores", dict).items()}
    if not scores:
        raise FormatError("it holds no score")
    for score in scores.values():
        str(score)  # Formatting fails on a field of the wrong type.
    return scores


def _upgraded(header: dict[str, Any], path: Path) -> dict[str, Any]:
    """Return a header as the newest version would hold it.

    Version 1 was written only at checkpoints, and its run kept the highest score. Of equal scores
    the first release kept the earliest and the others the latest, so the agent's file decides.
    """
    if header["version"] == VERSION:
        return header
    scores = _scores_in(header)
    highest = max(score.value for score in scores.values())
    best_steps = [step for step, score in scores.items() if score.value == highest]
    folder = RunFolder(path.parent.parent)
    kept_step = max(best_steps)
    for step in best_steps:
        with suppress(OSError):
            if filecmp.cmp(folder.checkpoint(step), folder.agent, shallow=False):
                kept_step = step
    return header | {"step": max(scores), "kept_step": kept_step}


def _checksum(tensors: Mapping[str, Tensor]) -> int:
    # The tensors are passed as bytes, since NumPy lacks some of torch's types.
    as_bytes = {name: tensor.flatten().view(torch.uint8) for name, tensor in tensors.items()}
    return checksum({name: tensor.numpy() for name, tensor in as_bytes.items()})
