"""Turns a torch module into an ONNX file, by either of torch's two exporters."""

import io
import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from agents.networks.onnx_file import OnnxFile, agree, probe_observations

Exporter = Callable[[nn.Module, Tensor], Any]  # It returns an `onnx.ModelProto`.

_STDOUT = 1  # The file descriptor.


def checked_file(
    module: nn.Module, exporter: Exporter, game_name: str, observation: str, rounding: float = 1e-4
) -> OnnxFile:
    """Return a module's file, or raise an error if the file gives other logits than the module."""
    import onnx

    probe = probe_observations(game_name, observation)
    device = next(module.parameters(), torch.empty(0)).device
    # Each call gets a copy, since a module may change its input in place.
    with torch.no_grad():
        expected = module(torch.tensor(probe, device=device)).cpu().numpy()
    with warnings.catch_warnings(action="ignore"):  # The result is checked instead.
        model = exporter(module, torch.tensor(probe, device=device))
    onnx.helper.set_model_props(model, {"game": game_name, "observation": observation})
    for node in model.graph.node:
        del node.metadata_props[:]  # They hold stack traces, with this computer's paths.

    file = OnnxFile(model.SerializeToString(), game_name)
    if not agree(file.build().scores(probe), expected, rounding):
        raise ValueError("the file gives other logits, as after an `if` on a tensor")
    return file


def export_by_tracing(module: nn.Module, examples: Tensor, any_batch_size: bool = True) -> Any:
    """Use TorchScript's exporter, which takes a fraction of a second but lacks some operators."""
    import onnx

    file: Any = io.BytesIO()
    batch_axes = {"observations": {0: "batch"}, "logits": {0: "batch"}}
    # On failure torch prints the whole graph from C++, and its switch for that has no effect.
    with _stdout_discarded():
        torch.onnx.export(
            module,
            (examples[:2] if any_batch_size else examples[:1],),
            file,
            input_names=["observations"],
            output_names=["logits"],
            dynamic_axes=batch_axes if any_batch_size else None,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def export_by_dynamo(module: nn.Module, examples: Tensor) -> Any:
    """Use the exporter of `torch.export`, which takes seconds but knows more operators."""
    for name in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    program = torch.onnx.export(
        module,
        (examples[:2],),
        output_names=["logits"],
        dynamic_shapes=({0: "batch"},),
        dynamo=True,
        verbose=False,
    )
    assert program is not None
    return program.model_proto


@contextmanager
def _stdout_discarded() -> Iterator[None]:
    """Discard what the block prints, also from compiled code, which `redirect_stdout` misses."""
    sys.stdout.flush()
    original = os.dup(_STDOUT)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDOUT)
        yield
    finally:
        os.dup2(original, _STDOUT)
        os.close(original)
