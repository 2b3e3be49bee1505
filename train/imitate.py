"""Teach a network to copy an agent or recorded hands, as a warm start for PPO.

examples:
  python train/imitate.py --teacher hard --out runs/copy
  python train/imitate.py --records hands.jsonl --player expert --out runs/recorded
  python train/ppo.py --start runs/copy/agent.safetensors --out runs/tuned
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.command import launch

    launch("train.imitate")

import torch

from agents.trained.networks import NEVER
from okey_env import make_agent
from okey_env.running.agent import make_opponents
from train.command import option, parse_flags
from train.lessons import Recorded, agent_lessons
from train.run import PlayerArgs, Run, win_rate
from train.teacher import PlayingOn


@dataclass(frozen=True)
class Args(PlayerArgs):
    teacher: str = option("hard", "the agent to copy")
    records: tuple[str, ...] = option((), "record files to copy instead")
    player: str = option("", "copy only this player's recorded moves")
    play_on: bool = option(False, "have the teacher play on for an okey finish when it is likely")
    batch_size: int = option(256, "decisions in each gradient step", least=1, most=2**20)
    learning_rate: float = option(4e-3, "Adam's step size, which falls to 0", most=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.player and not self.records:
            raise ValueError("--player picks moves from --records; to copy an agent, use --teacher")


def train(args: Args) -> None:
    torch.set_num_threads(args.threads)
    torch.manual_seed(args.seed)
    teacher, opponents = make_agent(args.teacher), make_opponents(args.opponents)
    teacher = PlayingOn(teacher) if args.play_on else teacher
    make_agent(args.eval_against)  # A bad name should fail now, not at the first checkpoint.
    recorded = Recorded(args.records, args.player) if args.records else None
    actor = args.first_actor()
    optimizer = torch.optim.Adam(actor.parameters())
    run = Run(args, actor, optimizer)
    if recorded:
        lessons = recorded.lessons(args.batch_size, run.deal_seed, actor.observation)
    else:
        tables = max(args.tables, args.batch_size)
        lessons = agent_lessons(teacher, opponents, tables, run.deal_seed, actor.observation)

    with run.showing_progress():
        while run.remaining:
            observations, masks, actions = next(lessons)
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for start in range(0, len(actions), args.batch_size):
                rows = slice(start, start + args.batch_size)
                scores = actor(torch.from_numpy(actor.prepare(observations[rows])))
                scores = scores.masked_fill(torch.from_numpy(masks[rows] == 0), NEVER)
                loss = torch.nn.functional.cross_entropy(scores, torch.from_numpy(actions[rows]))
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                run.logger.record_mean("train/loss", loss.item())
            if run.reach(run.step + len(actions)):
                weights = actor.weights()
                run.checkpoint(weights, win_rate(weights, args.eval_against, args.eval_deals))


def main(argv: Sequence[str]) -> None:
    train(Args.settled(parse_flags(Args, argv)))
