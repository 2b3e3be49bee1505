"""A researcher's own network, which `--network module:Class` names. It is stored as ONNX."""

import io
import logging
import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor, nn

from agents.commands import install_command
from agents.trained.onnx_file import OnnxFile, agree, probe_observations
from okey_env.errors import brief, described
from okey_env.rules.rulesets import get_ruleset
from train.networks.actor import Actor

Exporter = Callable[[nn.Module, Tensor], Any]  # It gives an ONNX model.

_NEEDED = ("onnx", "onnxscript", "onnxruntime")
_GPU_ROUNDING = 1e-2  # cuDNN multiplies in TF32.


class OwnActor(Actor):
    """`Class(inputs, actions)` turns a batch of observations into logits.

    Its class attribute `observation` says which it reads; without one, that is "tiles".
    """

    def __init__(self, spec: str, game_name: str) -> None:
        if missing := [name for name in _NEEDED if not find_spec(name)]:
            raise ValueError(
                f"a network of your own needs {', '.join(missing)}: run {install_command('train')}"
            )
        kind, ruleset = _network_class(spec), get_ruleset(game_name)
        observation = getattr(kind, "observation", "tiles")
        if observation not in tuple(ruleset.observations):
            known = " or ".join(map(repr, ruleset.observations))
            raise ValueError(f"{spec}.observation must be {known}, not {brief(observation)}")
        super().__init__(game_name, observation, ruleset.observations[observation])
        self.spec = spec
        self._exporters: list[Exporter] = [_traced, _captured, partial(_traced, batched=False)]
        # Without gradients, a transformer would take a path that treats padding differently.
        torch.backends.mha.set_fastpath_enabled(False)
        try:
            self.own = kind(self.inputs, ruleset.actions)
            broken = self._broken_rule(ruleset.actions)
        except Exception as error:
            raise ValueError(
                f"{spec} must be made as Class(inputs, actions), and called with a batch of any "
                f"size of {self.inputs} inputs, but it raised {described(error)}"
            ) from error
        if broken:
            raise ValueError(f"{spec} {broken}")
        self._is_recurrent = any(isinstance(module, nn.RNNBase) for module in self.modules())
        if self._is_recurrent:
            self._exporters.remove(_captured)  # It unrolls a sequence, which takes minutes.
        self.train()

    def _broken_rule(self, actions: int) -> str:
        self.eval()
        if (found := self(self._probe()[:2]).shape) != (2, actions):
            return f"must return logits of shape {(2, actions)}, not {tuple(found)}"
        if not (logits := self(self._probe())).requires_grad:
            return "has no weights to train"
        together = logits.detach().numpy()
        if not logits.isfinite().all():
            return "must return finite logits: the trainer masks the illegal actions"
        logits.sum().backward()
        if any(weight.grad is not None and weight.grad.is_sparse for weight in self.parameters()):
            return "has sparse gradients, which Adam cannot use: leave out sparse=True"
        self.zero_grad()
        if not all(isinstance(value, Tensor) for value in self.state_dict().values()):
            return "must have only tensors in its state_dict, since nothing is pickled"
        with torch.no_grad():
            again = self(self._probe()).numpy()
            alone = torch.cat([self(row) for row in self._probe().split(1)]).numpy()
        if not agree(again, together):
            return (
                "gives other logits for the same observations, even in eval mode: keep no state "
                "between calls, and give functional dropout training=self.training"
            )
        if not agree(alone, together):
            return (
                "lets a row's logits depend on the other rows of its batch: a recurrent or "
                "attention layer needs batch_first=True, and inputs of (batch, steps, features)"
            )
        return ""

    def _probe(self) -> Tensor:
        device = next(self.parameters(), torch.empty(0)).device
        return torch.tensor(probe_observations(self.game, self.observation), device=device)

    def forward(self, observations: Tensor) -> Tensor:
        output = self.own(observations)
        logits: Tensor = output[0] if isinstance(output, tuple | list) else output
        return (logits if logits.dim() > 1 else logits[None]).float()  # After a bare `squeeze()`.

    @torch.no_grad()
    def update_statistics(self, inputs: Tensor) -> None:
        if any(True for _ in self.buffers()):
            self.train()(inputs)
            self.on_policy()

    def stored(self) -> OnnxFile:
        """By the first exporter whose file gives the network's own logits."""
        was_training, probe = self.training, self._probe()
        failures: list[str] = []
        try:
            with torch.no_grad():
                expected = self.eval()(probe).cpu().numpy()
            for exporter in self._exporters:
                try:
                    file = self._exported(exporter, probe)
                    if agree(file.build().scores(probe.cpu().numpy()), expected, _GPU_ROUNDING):
                        self._exporters = self._exporters[len(failures) :]
                        return file
                    failures.append("the file gives other logits, as after an `if` on a tensor")
                except Exception as error:
                    failures.append(described(error.__cause__ or error))
        finally:
            self.train(was_training)
        hint = ". If it packs its sequences, run over the padded ones" * self._is_recurrent
        raise ValueError(f"{self.spec} cannot be exported as ONNX: {failures[0]}{hint}")

    def _exported(self, exporter: Exporter, probe: Tensor) -> OnnxFile:
        import onnx

        with warnings.catch_warnings(action="ignore"):  # The result is checked instead.
            model = exporter(self, probe)
        onnx.helper.set_model_props(model, {"game": self.game, "observation": self.observation})
        for node in model.graph.node:
            del node.metadata_props[:]  # Stack traces, with the paths of this computer.
        return OnnxFile(model.SerializeToString(), self.game)


def _traced(module: nn.Module, probe: Tensor, batched: bool = True) -> Any:
    """TorchScript's exporter takes a fraction of a second, but lacks some operators."""
    import onnx

    file: Any = io.BytesIO()
    axes = {"observations": {0: "batch"}, "logits": {0: "batch"}}
    # Torch prints the whole graph when it fails, and its switch for that has no effect.
    with patch("torch._C._jit_onnx_log", create=True):
        torch.onnx.export(
            module,
            (probe[:2] if batched else probe[:1],),
            file,
            input_names=["observations"],
            output_names=["logits"],
            dynamic_axes=axes if batched else None,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _captured(module: nn.Module, probe: Tensor) -> Any:
    for name in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    program = torch.onnx.export(
        module,
        (probe[:2],),
        output_names=["logits"],
        dynamic_shapes=({0: "batch"},),
        dynamo=True,
        verbose=False,
    )
    assert program is not None
    return program.model_proto


def _network_class(spec: str) -> type[nn.Module]:
    advice = "name a class in mine.py as mine:Class, from that file's folder"
    if ":" not in spec:  # A run's stored settings are checked for code by this mark.
        raise ValueError(f"unknown network {brief(spec)}: {advice}")
    try:
        kind = resolve_name(spec)
    except (Exception, SystemExit) as error:
        raise ValueError(
            f"cannot load the network {brief(spec)} ({described(error)}): {advice}"
        ) from error
    if not (isinstance(kind, type) and issubclass(kind, nn.Module)):
        raise ValueError(f"the network {spec} must be a subclass of torch.nn.Module")
    return kind
