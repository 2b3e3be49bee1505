"""Turn a saved MaskablePPO into a file that can take a seat.

A model with OkeyPolicy becomes an .onnx file, and one with the stock MlpPolicy a weights file. No
code in the zip is run, so this is safe on a model that somebody sent. The model must have seen
Okey's own observations: one trained under VecNormalize or on stacked frames is refused.

examples:
  python train/export.py model.zip agent.onnx
  python -m agents.benchmark agent.onnx hard
"""

import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

import numpy as np
import torch
import tyro
from gymnasium.spaces import Discrete
from torch import Tensor, nn

from agents.networks.network import ACTIVATIONS, Stored
from agents.networks.onnx_file import OnnxFile
from agents.networks.weights_file import OWN_NETWORK_ADVICE
from agents.trained import Weights
from okey_env.engine.rules.ruleset import Ruleset
from okey_env.engine.runtime.conventions import unit_box
from okey_env.games import RULESETS
from okey_env.sb3.model_agent import ScoreNetwork, score_network
from okey_env.sb3.policy import OkeyPolicy
from okey_env.util.arrays import Array
from okey_env.util.commands.outputs import check_outputs, claim
from okey_env.util.errors import describe_exception, short_repr
from okey_env.util.files.formats import FormatError
from okey_env.util.files.writing import PathLike, keep_numbered_copy
from train.common.flags import parse_flags
from train.common.script import check_may_write, run_command
from train.networks.model_zip import Policy, read_policy
from train.networks.onnx_export import checked_file, export_by_dynamo, export_by_tracing


@dataclass(frozen=True)
class Args:
    model: Annotated[tyro.conf.Positional[Path], tyro.conf.arg(metavar="MODEL")]
    """the zip that MaskablePPO.save wrote"""
    weights: Annotated[tyro.conf.Positional[Path], tyro.conf.arg(metavar="WEIGHTS")]
    """the file to write"""
    overwrite: bool = False
    """replace that file if it exists"""


_STOCK_POLICY_MODULE = "sb3_contrib.common.maskable.policies"
# The names of a stock policy's tensors begin with these.
_HIDDEN_LAYERS = "mlp_extractor.policy_net."
_OUTPUT_LAYER = "action_net."
_CRITIC_LAYERS = ("mlp_extractor.value_net.", "value_net.")
_CHANGED_OBSERVATIONS = (
    "it saw observations through VecNormalize or another wrapper that changes them, so it would "
    f"play other moves. Make that change the network's first layer, and then {OWN_NETWORK_ADVICE}"
)


def export(model: Any, path: PathLike, *, overwrite: bool = False) -> None:
    """Write a model in memory, or the zip file that it was saved to, as a file that can play.

    A path that ends in .onnx takes any model in memory that `ModelAgent` does. Any other path
    gets a weights file, which can hold only the stock MlpPolicy.

    Unless `overwrite` is set, a file that is already at the path is kept under a numbered name,
    with a warning. Refusing instead would lose a model that exists only in memory.
    """
    as_onnx = Path(path).suffix.lower() == ".onnx"
    stored: Stored
    if isinstance(model, str | Path):
        check_outputs([path], [model])
        try:
            stored = _from_saved(read_policy(Path(model)), as_onnx)
        except FormatError as error:
            raise FormatError(f"cannot export {model}: {error}") from None
    elif as_onnx:
        stored = _onnx_of(score_network(model))
    else:
        stored = _weights_of(_policy_of(model))
    if Path(path).is_file() and not overwrite:
        backup = keep_numbered_copy(Path(path))
        warnings.warn(f"{path} existed, and is kept as {backup}", stacklevel=2)
    stored.save(path)


def _from_saved(policy: Policy, as_onnx: bool) -> Stored:
    """Rebuild one of the two policies that need no code from the zip."""
    if policy.module == OkeyPolicy.__module__ and as_onnx:
        return _onnx_of(ScoreNetwork(_okey_policy_with(policy.tensors), nn.Identity()))
    return _weights_of(policy)


def _okey_policy_with(tensors: Mapping[str, Tensor]) -> OkeyPolicy:
    """Return the `OkeyPolicy` of whichever game these tensors fit."""
    tensors = {name.replace("_orig_mod.", ""): tensor for name, tensor in tensors.items()}
    for ruleset in RULESETS.values():
        observations = unit_box(ruleset.observations["analysis"])
        policy = OkeyPolicy(observations, Discrete(ruleset.actions), lambda _: 0.0)
        with suppress(RuntimeError):
            policy.load_state_dict(tensors)
            return policy
    raise FormatError("its tensors do not fit this release's OkeyPolicy")


def _onnx_of(network: Any) -> OnnxFile:
    """Return a network as ONNX, by the first exporter whose file gives the network's own scores."""
    for exporter in (export_by_tracing, export_by_dynamo):
        try:
            return checked_file(network, exporter, network.game, network.observation)
        except Exception as error:  # The exporters' errors share no other base.
            cause = describe_exception(error)
    raise FormatError(f"its policy cannot be exported as ONNX: {cause}")


def _policy_of(model: Any) -> Policy:
    """Return the policy of a model in memory."""
    policy = getattr(model.policy, "_orig_mod", model.policy)  # torch.compile wraps a module so.
    normaliser = model.get_vec_normalize_env()
    if normaliser is not None and normaliser.norm_obs:
        raise FormatError(_CHANGED_OBSERVATIONS)
    return Policy(
        module=type(policy).__module__,
        activation=getattr(policy.activation_fn, "__name__", str(policy.activation_fn)),
        extractor=policy.features_extractor_class.__name__,
        tensors=policy.state_dict(),
        last_observations=model._last_obs,
        # A loaded model has lost its wrapper, but still has the observations from inside it.
        was_normalised=normaliser is None and model._last_original_obs is not None,
    )


def _weights_of(policy: Policy) -> Weights:
    """Return the policy as an `mlp`, or raise `FormatError` if an `mlp` would play differently."""
    if policy.module == OkeyPolicy.__module__:
        raise FormatError("an OkeyPolicy is exported as ONNX: give a name that ends in .onnx")
    if policy.module != _STOCK_POLICY_MODULE or policy.extractor != "FlattenExtractor":
        raise FormatError(
            "only MaskablePPO's stock MlpPolicy can be exported in this way: load the model, "
            "and call train.export.export(model, 'agent.onnx')"
        )
    activation = policy.activation.lower()
    if activation not in ACTIVATIONS:
        raise FormatError(
            f"the activation must be ReLU or Tanh, not {short_repr(activation)}: "
            + OWN_NETWORK_ADVICE
        )
    layers = _actor_layers(policy.tensors)
    input_width = layers["layers.0.weight"].shape[-1] if "layers.0.weight" in layers else 0
    ruleset, observation = _observation_of_width(input_width)
    if not _saw_plain_observations(policy, ruleset, input_width):
        raise FormatError(_CHANGED_OBSERVATIONS)
    weights = Weights("mlp", layers, observation, activation, ruleset.name)
    weights.build()  # This checks that the layers fit together.
    return weights


def _actor_layers(tensors: Mapping[str, Tensor]) -> dict[str, Array]:
    """Return the actor's tensors, under the names that they have in a weights file."""
    # torch.compile may have wrapped any part of the policy.
    tensors = {name.replace("_orig_mod.", ""): tensor for name, tensor in tensors.items()}
    # A hidden layer has two tensors, and with its activation takes two numbers in the sequence.
    output_number = sum(name.startswith(_HIDDEN_LAYERS) for name in tensors)
    layers = {}
    for name, tensor in tensors.items():
        if name.startswith(_CRITIC_LAYERS):
            continue
        if name.startswith(_HIDDEN_LAYERS):
            new_name = name.replace(_HIDDEN_LAYERS, "layers.")
        elif name.startswith(_OUTPUT_LAYER):
            new_name = name.replace(_OUTPUT_LAYER, f"layers.{output_number}.")
        else:
            raise FormatError(f"the stock MlpPolicy has no {short_repr(name)}")
        is_plain = tensor.dtype == torch.float32 and tensor.layout == torch.strided
        if not is_plain or tensor.is_meta or tensor.dim() not in (1, 2):
            raise FormatError(f"{short_repr(name)} is not a plain float32 vector or matrix")
        layers[new_name] = tensor.numpy(force=True)
    return layers


def _observation_of_width(width: int) -> tuple[Ruleset, str]:
    """Return the game and the name of the observation that has so many numbers."""
    for ruleset in RULESETS.values():
        for observation, observation_width in ruleset.observations.items():
            if observation_width == width:
                return ruleset, observation
    raise FormatError(f"its network takes {width} inputs, which is no Okey observation's size")


def _saw_plain_observations(policy: Policy, ruleset: Ruleset, width: int) -> bool:
    """Return whether the model's last observations look like Okey's own.

    A model does not list its wrappers, but it keeps the last observations that they made.
    """
    if policy.last_observations is None:
        return not policy.was_normalised
    if policy.last_observations.size % width != 0:
        return False
    observations = policy.last_observations.reshape(-1, width)
    are_in_range = ((observations >= 0) & (observations <= 1)).all()
    counts_are_halves = np.isin(observations[:, ruleset.slices["hand"]], (0, 0.5, 1)).all()
    have_one_indicator = (observations[:, ruleset.slices["indicator"]].sum(axis=1) == 1).all()
    return bool(are_in_range and counts_are_halves and have_one_indicator)


def main(argv: Sequence[str]) -> None:
    args = parse_flags(Args, argv, "train.export")
    if args.weights.is_dir():
        raise ValueError(f"{args.weights} is a folder: name a file, such as agent.safetensors")
    with claim([args.weights], [args.model]):
        check_may_write(args.weights, args.overwrite)
        export(args.model, args.weights, overwrite=True)
    print(f"Wrote {args.weights}")


if __name__ == "__main__":
    run_command(main)
