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
    from train.runs.command import launch

    launch("train.imitate")

import torch
from torch.nn.functional import cross_entropy

from agents.trained.network import NEVER
from okey_env.runtime.agent import make_opponents
from train.runs.command import option
from train.runs.folder import Run
from train.runs.lessons import Recorded, agent_lessons, tables_for
from train.runs.settings import Judge, PlayerArgs, carry_out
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
        if self.play_on and self.game != "classic":
            raise ValueError("--play-on is a rule of classic Okey")
        if self.player and not self.records:
            raise ValueError("--player picks moves from --records; to copy an agent, use --teacher")


def train(args: Args) -> None:
    device = args.set_up_torch()
    teacher, opponents = args.agent(args.teacher), make_opponents(args.opponents, args.game)
    teacher = PlayingOn(teacher) if args.play_on else teacher
    recorded = Recorded(args.records, args.player, args.game) if args.records else None
    actor, judge = args.first_actor().to(device), Judge(args)
    optimizer = torch.optim.Adam(actor.parameters())

    with Run(args, actor, optimizer).open() as run:
        if recorded:
            lessons = recorded.lessons(args.batch_size, run.deal_seed, actor.observation)
        else:
            tables = tables_for(
                max(args.tables, args.batch_size),
                game=args.game,
                partners=args.partners,
                opponents=opponents,
                observation=actor.observation,
            )
            lessons = agent_lessons(teacher, tables, run.deal_seed)
        while run.remaining:
            observations, masks, actions = next(lessons)
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining
            for start in range(0, len(actions), args.batch_size):
                rows = slice(start, start + args.batch_size)
                batch = actor.prepare(observations[rows]), masks[rows] == 0, actions[rows]
                inputs, illegal, answers = (torch.as_tensor(part, device=device) for part in batch)
                loss = cross_entropy(actor(inputs).masked_fill(illegal, NEVER), answers)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            checkpoint_due = run.reach(run.step + len(actions))
            run.log({"train/loss": loss.item()}, run.step)
            if checkpoint_due:
                stored = actor.stored()
                run.checkpoint(stored, judge(stored))


def main(argv: Sequence[str]) -> None:
    carry_out(train, Args, argv)
