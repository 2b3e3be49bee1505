"""A run's first weights: random ones, or those that `--start` names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from torch import Tensor, nn

from agents.commands import pasteable
from agents.trained import expert_path
from agents.trained.weights import Weights, read_weights
from train.args.common import RunArgs
from train.args.config import AGENT, CHECKPOINTS, OWN_AGENT, TRAINER, agent_in, read_config
from train.networks.actor import Actor
from train.networks.factory import actor_from, make_actor
from train.networks.own import OwnActor
from train.runs.trainer_state import best_step, mismatch, read_trainer, state_path

_OWN_TENSOR = re.compile(r"(?:mlp_extractor\.)?(?:actor\.)?own\.(.*)", re.S)  # In any script.


@contextmanager
def starting_from(start: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"cannot start from {start}: {error}") from None


def read_start(start: str, game_name: str) -> Weights:
    """A built-in network: `expert`, a weights file, or a run's best checkpoint."""
    path = expert_path(game_name) if start == "expert" else Path(start)
    if path.is_dir():
        _, _, settings = read_config(path)
        if (path := agent_in(path)).name == OWN_AGENT:
            raise ValueError(f"it needs --network {settings.get('network')}, as it was trained")
        if not path.exists():
            raise ValueError("the run has no checkpoint yet")
    weights = read_weights(path)
    if weights.game != game_name:
        raise ValueError(f"it was trained for --game {weights.game}, not {game_name}")
    return weights


def first_weights(args: RunArgs) -> tuple[str, Weights | None]:
    """Where a built-in network's shape and weights come from, if not from chance.

    A resumed run has its own files, unless it was stopped before its first checkpoint.
    """
    folder = Path(args.out)
    own = [*folder.glob(AGENT), *folder.glob(f"{CHECKPOINTS}/step_*.safetensors")]
    start = str(own[0]) if own and args.resume else args.start
    with starting_from(start):
        return start, read_start(start, args.variant.game) if start else None


def first_actor(args: RunArgs, network: str, width: int) -> Actor:
    game = args.variant.game
    if network and not network.isidentifier():
        actor = OwnActor(network, game)
        if args.start and not (args.resume and Path(args.out, TRAINER).exists()):
            with starting_from(args.start):
                load_weights(actor.own, _own_weights(args.start, game))
        return actor
    start, weights = first_weights(args)
    if weights is None:
        return make_actor(network, width, game)
    with starting_from(start):
        if network not in ("", weights.network) and not args.resume:
            raise ValueError(f"its network is {weights.network}, not {network}")
        return actor_from(weights)


def load_weights(module: nn.Module, weights: dict[str, Tensor]) -> None:
    if difference := mismatch(weights, module):
        raise ValueError(f"it holds another network: {difference}")
    module.load_state_dict(weights)


def _own_weights(start: str, game_name: str) -> dict[str, Tensor]:
    """From a run folder or its agent, the best checkpoint's; from its trainer's file, the last."""
    path = Path(start)
    wants_last = path.match(TRAINER)
    folder = path.parent.parent if wants_last else path.parent if path.name == OWN_AGENT else path
    if start == "expert" or not (folder / OWN_AGENT).exists():
        raise ValueError(f"its network is {read_start(start, game_name).network}, and not your own")
    if (trained_for := read_config(folder).variant.game) != game_name:
        raise ValueError(f"it was trained for --game {trained_for}, not {game_name}")
    weights, scores = read_trainer(folder / TRAINER)
    if not wants_last and (best := best_step(scores)) != max(scores):
        if not state_path(folder, best).exists():
            raise ValueError(
                "the run has its best checkpoint only as an .onnx file, which cannot be trained. "
                f"Its last checkpoint is --start {pasteable(folder / TRAINER)}"
            )
        weights, _ = read_trainer(state_path(folder, best))
    return {found[1]: weights[key] for key in weights if (found := _OWN_TENSOR.fullmatch(key))}
