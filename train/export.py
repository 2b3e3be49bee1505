"""Turn a MaskablePPO with the stock MlpPolicy into a weights file that can take a seat.

Nothing in the zip is unpickled, so it is safe on a model that somebody sent. The model must have
seen Okey's own observations: VecNormalize and frame stacks are not exported.

examples:
  python train/export.py model.zip agent.safetensors
  python -m agents.benchmark agent.safetensors hard
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.runs.command import launch

    launch("train.export", needs=())

from agents.trained.network import ACTIVATIONS
from agents.trained.weights import Weights
from okey_env.errors import brief
from okey_env.files import FormatError, PathLike
from okey_env.observation import WIDTHS
from okey_env.terms import Array
from train.networks.model_zip import Policy, read_policy
from train.runs.command import new_parser

_STOCK_POLICY = "sb3_contrib.common.maskable.policies"
_HIDDEN, _LAST = "mlp_extractor.policy_net.", "action_net."
_CRITIC = ("mlp_extractor.value_net.", "value_net.")


def export(model: Any, path: PathLike) -> None:
    """Write the weights of a MaskablePPO in memory, or of the zip file that it was saved to."""
    if isinstance(model, str | Path):
        try:
            _weights(read_policy(Path(model))).save(path)
        except FormatError as error:
            raise FormatError(f"cannot export {model}: {error}") from None
        return
    if getattr(model.get_vec_normalize_env(), "norm_obs", False):
        raise FormatError("a model that saw observations through VecNormalize cannot be exported")
    policy = model.policy
    tensors = {name: tensor.cpu().numpy() for name, tensor in policy.state_dict().items()}
    activation, extractor = str(policy.activation_fn), str(policy.features_extractor_class)
    _weights(Policy(type(policy).__module__, activation, extractor, tensors)).save(path)


def _weights(policy: Policy) -> Weights:
    if policy.module != _STOCK_POLICY or not policy.extractor.endswith(".FlattenExtractor'>"):
        raise FormatError("only MaskablePPO's stock MlpPolicy can be exported")
    activation = policy.activation.rpartition(".")[2].removesuffix("'>").lower()
    if activation not in ACTIVATIONS:
        raise FormatError(f"the activation must be ReLU or Tanh, not {brief(activation)}")
    layers = _actor_layers(policy.tensors)
    inputs = layers["layers.0.weight"].shape[-1] if "layers.0.weight" in layers else 0
    for observation, width in WIDTHS.items():
        if inputs == width:
            return Weights("mlp", layers, observation, activation)
    raise FormatError(f"its network takes {inputs} inputs, which is no Okey observation's size")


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
    parser = new_parser(export)
    parser.add_argument("model", type=Path, help="the zip that MaskablePPO.save wrote")
    parser.add_argument("weights", type=Path, help="the file to write")
    parser.add_argument("--overwrite", action="store_true", default=False, help="if it exists")
    args = parser.parse_args(argv)
    if args.weights.is_dir():
        raise ValueError(f"{args.weights} is a folder: name a file, such as agent.safetensors")
    if args.weights.exists() and not args.overwrite:
        raise ValueError(f"{args.weights} exists: pass --overwrite to replace it")
    export(args.model, args.weights)
    print(f"Wrote {args.weights}")
