"""A researcher's own network, which `--network module:Class` names. It is stored as ONNX."""

from functools import partial
from importlib.util import find_spec
from pkgutil import resolve_name

import torch
from torch import Tensor, nn

from agents.networks.onnx_file import OnnxFile, agree, probe_observations
from okey_env.games import get_ruleset
from okey_env.util.commands.terminal import install_command
from okey_env.util.errors import describe_exception, short_repr
from train.networks.actor import Actor
from train.networks.onnx_export import Exporter, checked_file, export_by_dynamo, export_by_tracing

_ONNX_PACKAGES = ("onnx", "onnxscript", "onnxruntime")
_GPU_ROUNDING = 1e-2  # cuDNN multiplies in TF32.


class OwnActor(Actor):
    """Wraps the user's class, after checking that it keeps the contract in docs/training.md.

    The class is made as `Class(inputs, actions)`, and turns a batch of observations into logits.
    Its attribute `observation` says which observation it reads, and by default that is "tiles".
    """

    def __init__(self, spec: str, game_name: str) -> None:
        missing = [name for name in _ONNX_PACKAGES if not find_spec(name)]
        if missing:
            raise ValueError(
                f"a network of your own needs {', '.join(missing)}: run {install_command('train')}"
            )
        own_class = _import_network_class(spec)
        ruleset = get_ruleset(game_name)
        observation = getattr(own_class, "observation", "tiles")
        if not isinstance(observation, str) or observation not in ruleset.observations:
            known = " or ".join(map(repr, ruleset.observations))
            raise ValueError(f"{spec}.observation must be {known}, not {short_repr(observation)}")
        super().__init__(game_name, observation, ruleset.observations[observation])
        self.spec = spec

        # Without gradients, a transformer would take a path that treats padding differently.
        torch.backends.mha.set_fastpath_enabled(False)
        try:
            self.own = own_class(self.input_width, ruleset.actions)
            self.eval()
            breach = self._breach_in_training(ruleset.actions) or self._breach_in_play()
        except Exception as error:
            raise ValueError(
                f"{spec} must be made as Class(inputs, actions), and called with a batch of any "
                f"size of {self.input_width} inputs, but it raised {describe_exception(error)}"
            ) from error
        if breach:
            raise ValueError(f"{spec} {breach}")
        self.train()

        self._is_recurrent = any(isinstance(module, nn.RNNBase) for module in self.modules())
        self._exporters: list[Exporter] = [export_by_tracing]
        if not self._is_recurrent:  # Dynamo unrolls a sequence, which takes minutes.
            self._exporters.append(export_by_dynamo)
        self._exporters.append(partial(export_by_tracing, any_batch_size=False))

    def forward(self, observations: Tensor) -> Tensor:
        output = self.own(observations)
        logits: Tensor = output[0] if isinstance(output, tuple | list) else output
        if logits.dim() == 1:  # A bare `squeeze()` has removed a batch of one.
            logits = logits[None]
        return logits.float()

    @property
    def keeps_statistics(self) -> bool:
        return next(self.buffers(), None) is not None

    @torch.no_grad()
    def update_statistics(self, inputs: Tensor) -> None:
        self.train()
        self(inputs)
        self.set_ppo_mode()

    def freeze(self) -> OnnxFile:
        """Return the file of the first exporter whose file gives the network's own logits."""
        was_training = self.training
        self.eval()
        failures = []
        try:
            for index, exporter in enumerate(self._exporters):
                try:
                    file = checked_file(self, exporter, self.game, self.observation, _GPU_ROUNDING)
                except Exception as error:  # The exporters' errors share no other base.
                    failures.append(describe_exception(error.__cause__ or error))
                else:
                    del self._exporters[:index]  # They would fail at every checkpoint.
                    return file
        finally:
            self.train(was_training)
        message = f"{self.spec} cannot be exported as ONNX: {failures[0]}"
        if self._is_recurrent:
            message += ". If it packs its sequences, run over the padded ones"
        raise ValueError(message)

    def _example_observations(self) -> Tensor:
        """Return a fresh copy of a few positions, since a network may change its input in place."""
        device = next(self.parameters(), torch.empty(0)).device
        return torch.tensor(probe_observations(self.game, self.observation), device=device)

    def _breach_in_training(self, actions: int) -> str | None:
        """Return why the network cannot be trained and saved, or None if it can."""
        shape = tuple(self(self._example_observations()[:2]).shape)
        if shape != (2, actions):
            return f"must return logits of shape {(2, actions)}, not {shape}"
        logits = self(self._example_observations())
        if not logits.requires_grad:
            return "has no weights to train"
        if not logits.isfinite().all():
            return "must return finite logits: the trainer masks the illegal actions"
        logits.sum().backward()
        if any(weight.grad is not None and weight.grad.is_sparse for weight in self.parameters()):
            return "has sparse gradients, which Adam cannot use: leave out sparse=True"
        self.zero_grad()
        if not all(isinstance(value, Tensor) for value in self.state_dict().values()):
            return "must have only tensors in its state_dict, since nothing is pickled"
        return None

    def _breach_in_play(self) -> str | None:
        """Return what a row's logits depend on besides that row, or None if on nothing."""
        with_gradients = self(self._example_observations()).detach().numpy()
        with torch.no_grad():
            again = self(self._example_observations()).numpy()
            rows = self._example_observations().split(1)
            one_by_one = torch.cat([self(row) for row in rows]).numpy()
        if not agree(again, with_gradients):
            return (
                "gives other logits for the same observations, even in eval mode: keep no state "
                "between calls, and give functional dropout training=self.training"
            )
        if not agree(one_by_one, with_gradients):
            return (
                "lets a row's logits depend on the other rows of its batch: a recurrent or "
                "attention layer needs batch_first=True, and inputs of (batch, steps, features)"
            )
        return None


def _import_network_class(spec: str) -> type[nn.Module]:
    advice = "name a class in mine.py as mine:Class, from that file's folder"
    # `resolve_name` would also import `mine.Class`, but a stored run's code is known by its colon.
    if ":" not in spec:
        raise ValueError(f"unknown network {short_repr(spec)}: {advice}")
    try:
        found = resolve_name(spec)
    except (Exception, SystemExit) as error:
        raise ValueError(
            f"cannot load the network {short_repr(spec)} ({describe_exception(error)}): {advice}"
        ) from error
    if not (isinstance(found, type) and issubclass(found, nn.Module)):
        raise ValueError(f"the network {spec} must be a subclass of torch.nn.Module")
    return found
