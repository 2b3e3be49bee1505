"""Behavioural cloning. Its flags are in `args/imitate.py`."""

import sys
from collections.abc import Sequence
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.args.launch import launch

    launch("imitate")

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from agents.trained.network import NEVER
from okey_env import make_agent
from okey_env.runtime.agent import make_opponents
from okey_env.vector import MOST_TABLES
from train.args.imitate import Args
from train.runs.demonstrations import RecordedMoves, demonstrations_of, make_envs
from train.runs.evaluation import Evaluator
from train.runs.folder import Run
from train.runs.script import run_script, set_up_torch
from train.runs.start import first_actor
from train.teacher import PlayingOn


def train(args: Args) -> None:
    device, game = set_up_torch(args), args.variant.game
    teacher, opponents = make_agent(args.teacher, game), make_opponents(args.opponents, game)
    teacher = PlayingOn(teacher) if args.play_on else teacher
    actor = first_actor(args, args.network, args.width).to(device)
    optimizer = torch.optim.Adam(actor.parameters())
    evaluate = Evaluator(args.variant, args.eval_against, args.eval_deals)
    if args.records:
        recorded = RecordedMoves(args.records, args.player, game)
    else:
        tables = min(max(args.tables, args.batch_size), MOST_TABLES)
        envs = make_envs(tables, args.variant, opponents, actor.observation)

    with Run(args, actor, optimizer, actor.stored, evaluate).open() as run:
        if args.records:
            demonstrations = recorded.minibatches(args.batch_size, run.deal_seed, actor.observation)
        else:
            demonstrations = demonstrations_of(teacher, envs, run.deal_seed)
        while run.remaining:
            observations, masks, actions = next(demonstrations)
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for rows in np.array_split(
                np.arange(len(actions)), max(1, len(actions) // args.batch_size)
            ):
                batch = actor.prepare(observations[rows]), masks[rows] == 0, actions[rows]
                inputs, illegal, labels = (torch.as_tensor(part, device=device) for part in batch)
                loss = cross_entropy(actor(inputs).masked_fill(illegal, NEVER), labels)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            run.advance(len(actions), {"train/loss": loss.item()})


def main(argv: Sequence[str]) -> None:
    run_script(train, Args.parse(argv))
