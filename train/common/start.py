"""A run's first weights: random ones, or those that `--start` names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from torch import Tensor

from agents.networks.paired import one_of_pair
from agents.trained import Weights, expert_path, read_weights
from okey_env.util.commands.terminal import shell_quote
from train.common.config import read_config
from train.common.folder import OWN_AGENT, TRAINER, RunFolder
from train.common.run_args import ActorArgs, RunArgs
from train.common.trainer_state import load_weights, read_trainer
from train.networks.actor import Actor
from train.networks.factory import actor_from, make_actor
from train.networks.own import OwnActor

# Each script nests the user's network differently in the module that it trains.
_OWN_TENSOR = re.compile(r"(?:mlp_extractor\.)?(?:actor\.)?own\.(?P<name>.*)", re.DOTALL)


def first_actor(args: ActorArgs) -> Actor:
    """Return the network that `--network`, `--width`, `--observation` and `--start` ask for."""
    if not args.folder.has_own_network:
        return first_built_in_actor(args, args.network, args.width, args.observation)
    actor = OwnActor(args.network, args.game)
    will_be_restored = args.resume and args.folder.trainer.exists()
    if args.start and not will_be_restored:
        with starting_from(args.start):
            load_weights(actor.own, _read_own_start(args.start, args.game))
    return actor


def first_built_in_actor(
    args: RunArgs, network: str, width: int = 0, observation: str = ""
) -> Actor:
    """Return the start's network, or without a start a random one as described."""
    start = start_of(args)
    if not start:
        return make_actor(network, width, args.game, observation)
    with starting_from(start):
        weights = read_start(start, args.game, args.partners)
        if network not in ("", weights.network) and not args.resume:
            raise ValueError(f"its network is {weights.network}, not {network}")
        return actor_from(weights)


def start_of(args: RunArgs) -> str:
    """Return where a built-in network's shape and weights come from, or "" for random ones.

    A resumed run has its own files, unless it was stopped before its first checkpoint.
    """
    if args.resume:
        for path in (args.folder.agent, *args.folder.all_checkpoints()):
            if path.exists():
                return str(path)
    return args.start


@contextmanager
def starting_from(start: str) -> Iterator[None]:
    """Name the start in any `ValueError` that the block raises."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"cannot start from {start}: {error}") from None


def read_start(start: str, game_name: str, partners: bool = False) -> Weights:
    """Return a built-in network's weights, from `expert`, a weights file or a run folder.

    Of a file with a pair of networks, `partners` picks one.
    """
    path = expert_path(game_name) if start == "expert" else Path(start)
    if path.is_dir():
        folder = RunFolder.of_stored_run(path)
        if folder.has_own_network:
            network = read_config(path).settings["network"]
            raise ValueError(f"it needs --network {network}, as it was trained")
        if not folder.agent.exists():
            raise ValueError("the run has no checkpoint yet")
        path = folder.agent
    weights = read_weights(path)
    _check_game(weights.game, game_name)
    return one_of_pair(weights, partners)


def _read_own_start(start: str, game_name: str) -> dict[str, Tensor]:
    """Return the weights of the user's own network.

    A run folder, or its agent, gives the kept checkpoint. The trainer's file gives the latest.
    """
    folder = _own_run_named_by(start)
    if folder is None:
        raise ValueError(f"its network is {read_start(start, game_name).network}, and not your own")
    _check_game(read_config(folder.path).variant.game, game_name)

    state = read_trainer(folder.trainer)
    wants_latest = Path(start).match(TRAINER)
    if not wants_latest and state.history.kept_step != state.history.step:
        kept = folder.torch_weights(state.history.kept_step)
        if not kept.exists():
            raise ValueError(
                "the run has its kept checkpoint only as an .onnx file, which cannot be trained. "
                f"Its last checkpoint is --start {shell_quote(folder.trainer)}"
            )
        state = read_trainer(kept)

    weights = {}
    for key, tensor in state.weights.items():
        if match := _OWN_TENSOR.fullmatch(key):
            weights[match["name"]] = tensor
    return weights


def _own_run_named_by(start: str) -> RunFolder | None:
    """Return the run of an own network that a start names, by its folder, agent or trainer."""
    path = Path(start)
    if path.match(TRAINER):
        path = path.parent.parent
    elif path.name == OWN_AGENT:
        path = path.parent
    if start == "expert" or not (path / OWN_AGENT).exists():
        return None
    folder = RunFolder.of_stored_run(path)
    return folder if folder.has_own_network else None


def _check_game(trained_for: str, game_name: str) -> None:
    if trained_for != game_name:
        raise ValueError(f"it was trained for --game {trained_for}, not {game_name}")
