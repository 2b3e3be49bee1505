"""Clone the behaviour of an agent or of recorded hands, as a warm start for PPO.

examples:
  python train/imitate.py --teacher hard --out runs/copy
  python train/imitate.py --records hands.jsonl --player expert --out runs/recorded
  python train/selfplay.py --start runs/copy --out runs/tuned
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, ClassVar

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

import numpy as np
import torch
from torch import Tensor

from okey_env import make_agent
from okey_env.engine.runtime.agent import make_opponents
from okey_env.engine.runtime.games import MAX_GAMES
from okey_env.util.arrays import Array
from train.common.demonstrations import Demonstrations, RecordedMoves, demonstrations_of, make_envs
from train.common.evaluation import Evaluator
from train.common.flags import Deals, Fraction, Range, Tables
from train.common.recent_hands import RecentHands
from train.common.run import Run
from train.common.run_args import ActorArgs, OtherDefaults
from train.common.script import run_command, run_training, set_up_torch
from train.common.start import first_actor
from train.networks.actor import Actor, imitation_loss, masked_log_probs
from train.teacher import PlayingOn


@dataclass(frozen=True)
class Args(ActorArgs):
    """This script's flags. `ActorArgs` has --out, --game, --network and the like."""

    script = "train.imitate"
    exclusive_flags = (*ActorArgs.exclusive_flags, ("records", "play_on"), ("records", "teacher"))
    other_defaults: ClassVar[OtherDefaults] = {
        "--game 101": {"eval_deals": 400},
        "--game 101 --start": {"learning_rate": 1e-5},  # Long strides would undo what it knows.
    }

    teacher: str = "hard"
    """the agent to clone"""
    play_on: bool = False
    """have the teacher play on for an okey finish when it is likely"""
    opponents: tuple[str, ...] = ("hard",)
    """the teacher's opponents: one agent or three"""
    records: tuple[str, ...] = ()
    """record files to clone instead"""
    player: str = ""
    """clone only this player's recorded moves"""
    tables: Tables = 512
    """parallel environments"""
    batch_size: Annotated[int, Range(1, 2**20)] = 256
    """the minibatch size"""
    learning_rate: Fraction = 4e-3
    """Adam's learning rate, annealed linearly to 0"""
    eval_against: str = "hard"
    """the agent that checkpoints are evaluated against"""
    eval_deals: Deals = 2000
    """validation deals, each played from every seat"""

    def check(self) -> None:
        super().check()
        if self.play_on and self.game != "classic":
            raise ValueError("--play-on is a rule of classic Okey")
        if self.player and not self.records:
            raise ValueError("--player picks moves from --records; to copy an agent, use --teacher")

    def inputs(self) -> list[str]:
        return [*super().inputs(), *self.records]


def load_demonstrations(
    args: Args, observation: str, hands: RecentHands
) -> Callable[[int], Iterator[Demonstrations]]:
    """Load the records or the teacher, and return a function from a seed to endless batches."""
    if args.records:
        recorded = RecordedMoves(args.records, args.player, args.game)
        return partial(recorded.minibatches, args.batch_size, observation=observation)
    teacher = make_agent(args.teacher, args.game)
    if args.play_on:
        teacher = PlayingOn(teacher)
    opponents = make_opponents(args.opponents, args.game)
    # One step of the environments must fill at least a minibatch.
    env_count = min(max(args.tables, args.batch_size), MAX_GAMES)
    envs = make_envs(env_count, args.variant, opponents, observation)
    return partial(demonstrations_of, teacher, envs, hands)


def cloning_loss(actor: Actor, batch: Demonstrations, rows: Array, device: torch.device) -> Tensor:
    """Return the cross-entropy of the demonstrated actions, among the legal ones, in some rows."""
    inputs = torch.as_tensor(
        actor.prepare(batch.observations[rows], batch.views[rows]), device=device
    )
    illegal = torch.as_tensor(batch.masks[rows] == 0, device=device)
    actions = torch.as_tensor(batch.actions[rows, None], device=device)
    return imitation_loss(masked_log_probs(actor(inputs), illegal), actions)


def train(args: Args) -> None:
    device = set_up_torch(args)
    actor = first_actor(args).to(device)
    optimizer = torch.optim.Adam(actor.parameters())
    evaluate = Evaluator(args.variant, args.eval_against, args.eval_deals)
    hands = RecentHands()
    demonstrations_from = load_demonstrations(args, actor.observation, hands)

    run = Run(args, actor, optimizer, actor.freeze, evaluate)
    with run.open():
        demonstrations = demonstrations_from(run.deal_seed)
        while run.remaining:
            batch = next(demonstrations)
            size = len(batch.actions)
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for rows in np.array_split(np.arange(size), max(1, size // args.batch_size)):
                loss = cloning_loss(actor, batch, rows, device)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            run.advance(size, {"train/loss": loss.item()} | hands.metrics())


def main(argv: Sequence[str]) -> None:
    run_training(train, Args.parse(argv))


if __name__ == "__main__":
    run_command(main)
