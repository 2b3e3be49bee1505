"""A researcher's own network, which `--network module:Class` names. It is stored as ONNX."""

import copy
import logging
import warnings
from importlib.util import find_spec
from pkgutil import resolve_name

import torch
from torch import Tensor, nn

from agents.commands import install_command
from agents.trained.onnx_file import OnnxFile
from okey_env.errors import brief, described
from okey_env.rules.rulesets import get_ruleset
from train.networks.actor import Actor

_NEEDED = ("onnx", "onnxscript", "onnxruntime")


class OwnActor(Actor):
    """`Class(inputs, actions)` turns a batch of observations into logits.

    Its class attribute `observation` says which it reads; without one, that is "tiles".
    """

    def __init__(self, spec: str, game: str) -> None:
        if missing := [name for name in _NEEDED if not find_spec(name)]:
            raise ValueError(
                f"a network of your own needs {', '.join(missing)}: run {install_command('train')}"
            )
        kind, ruleset = _network_class(spec), get_ruleset(game)
        observation = getattr(kind, "observation", "tiles")
        if observation not in tuple(ruleset.observations):
            known = " or ".join(map(repr, ruleset.observations))
            raise ValueError(f"{spec}.observation must be {known}, not {brief(observation)}")
        super().__init__(game, observation, ruleset.observations[observation])
        self.spec, wanted = spec, (2, ruleset.actions)
        try:
            self.own = kind(self.inputs, ruleset.actions)
            found = self.eval()(torch.zeros(2, self.inputs)).shape
        except Exception as error:
            raise ValueError(
                f"{spec} must be made as Class(inputs, actions), and called with a batch of "
                f"{self.inputs} inputs, but it raised {described(error)}"
            ) from error
        if found != wanted:
            raise ValueError(f"{spec} must return logits of shape {wanted}, not {tuple(found)}")
        if not any(weight.requires_grad for weight in self.parameters()):
            raise ValueError(f"{spec} has no weights to train")
        self.train()

    def forward(self, observations: Tensor) -> Tensor:
        logits: Tensor = self.own(observations)
        return logits[0] if isinstance(logits, tuple) else logits

    def stored(self) -> OnnxFile:
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        try:
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                program = torch.onnx.export(
                    copy.deepcopy(self).cpu().eval(),
                    (torch.zeros(2, self.inputs),),
                    output_names=["logits"],
                    dynamic_shapes=({0: "batch"},),
                    dynamo=True,
                    verbose=False,
                )
        except Exception as error:
            cause = described(error.__cause__ or error)
            raise ValueError(f"{self.spec} cannot be exported as ONNX: {cause}") from error
        assert program is not None
        program.model.metadata_props.update(game=self.game, observation=self.observation)
        for node in program.model.graph.all_nodes():
            node.metadata_props.clear()  # Stack traces, with the paths of this computer.
        file = OnnxFile(program.model_proto.SerializeToString(), self.game)
        file.build()
        return file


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
