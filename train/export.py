"""From a MaskablePPO to a weights file. The command's flags are in `args/export.py`."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.args.launch import launch

    launch("export", needs=())

import numpy as np

from agents.commands import check_outputs, claim
from agents.trained.network import ACTIVATIONS
from agents.trained.weights import OWN_WAY, Weights
from okey_env.constants import Array
from okey_env.errors import brief
from okey_env.files import FormatError, PathLike
from okey_env.rules.rulesets import RULESETS, Ruleset
from train.args.export import parse
from train.networks.model_zip import Policy, read_policy

_STOCK_POLICY = "sb3_contrib.common.maskable.policies"
_HIDDEN, _LAST = "mlp_extractor.policy_net.", "action_net."
_CHANGED = (
    "it saw observations through VecNormalize or another wrapper that changes them, so it would "
    f"play other moves. Make that change the network's first layer, and then {OWN_WAY}"
)
_CRITIC = ("mlp_extractor.value_net.", "value_net.")


def export(model: Any, path: PathLike) -> None:
    """Write the weights of a MaskablePPO in memory, or of the zip file that it was saved to."""
    if isinstance(model, str | Path):
        check_outputs([path], [model])
        try:
            _weights(read_policy(Path(model))).save(path)
        except FormatError as error:
            raise FormatError(f"cannot export {model}: {error}") from None
        return
    policy, wrapper = (
        getattr(model.policy, "_orig_mod", model.policy),
        model.get_vec_normalize_env(),
    )
    if getattr(wrapper, "norm_obs", False):
        raise FormatError(_CHANGED)
    tensors = {name: tensor.cpu().numpy() for name, tensor in policy.state_dict().items()}
    classes = (
        type(policy).__module__,
        str(policy.activation_fn),
        str(policy.features_extractor_class),
    )
    normalised = wrapper is None and model._last_original_obs is not None  # It has been loaded.
    _weights(Policy(*classes, tensors, model._last_obs, normalised)).save(path)


def _weights(policy: Policy) -> Weights:
    if policy.module != _STOCK_POLICY or not policy.extractor.endswith(".FlattenExtractor'>"):
        raise FormatError(f"only MaskablePPO's stock MlpPolicy can be exported: {OWN_WAY}")
    activation = policy.activation.rpartition(".")[2].removesuffix("'>").lower()
    if activation not in ACTIVATIONS:
        raise FormatError(
            f"the activation must be ReLU or Tanh, not {brief(activation)}: {OWN_WAY}"
        )
    # torch.compile wraps a module, or any part of one, as `_orig_mod`.
    layers = _actor_layers({k.replace("_orig_mod.", ""): v for k, v in policy.tensors.items()})
    inputs = layers["layers.0.weight"].shape[-1] if "layers.0.weight" in layers else 0
    for ruleset in RULESETS.values():
        for observation, width in ruleset.observations.items():
            if inputs == width:
                if not _saw_plain_observations(policy, ruleset, width):
                    raise FormatError(_CHANGED)
                return Weights("mlp", layers, observation, activation, ruleset.name)
    raise FormatError(f"its network takes {inputs} inputs, which is no Okey observation's size")


def _saw_plain_observations(policy: Policy, ruleset: Ruleset, width: int) -> bool:
    """A model does not list its wrappers, but it keeps the last observations that they made."""
    if policy.last_seen is None or policy.last_seen.size % width:
        return policy.last_seen is None and not policy.normalised
    seen = policy.last_seen.reshape(-1, width)
    return bool(
        ((seen >= 0) & (seen <= 1)).all()
        and np.isin(seen[:, ruleset.slices["hand"]], (0, 0.5, 1)).all()
        and (seen[:, ruleset.slices["indicator"]].sum(1) == 1).all()
    )


def _actor_layers(tensors: Mapping[str, Array]) -> dict[str, Array]:
    last = sum(name.startswith(_HIDDEN) for name in tensors)  # Two tensors, two places a layer.
    layers = {}
    for name, tensor in tensors.items():
        if name.startswith((_HIDDEN, _LAST)):
            layers[name.replace(_HIDDEN, "layers.").replace(_LAST, f"layers.{last}.")] = tensor
        elif not name.startswith(_CRITIC):
            raise FormatError(f"the stock MlpPolicy has no {brief(name)}")
    return layers


def main(argv: Sequence[str]) -> None:
    args = parse(argv)
    with claim([args.weights], [args.model]):
        if args.weights.exists() and not args.overwrite:
            raise ValueError(f"{args.weights} exists: pass --overwrite to replace it")
        export(args.model, args.weights)
    print(f"Wrote {args.weights}")
