"""Train a network by self-play: PPO over all four seats' moves, each with its own reward.

examples:
  python train/selfplay.py --preset quick --out runs/quick
  python train/selfplay.py --game 101 --preset quick --out runs/quick101
  python train/selfplay.py --network mine:Network --out runs/mine
  python train/selfplay.py --pool-share 0.3 --opponents hard --out runs/mixed
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.runs.command import launch

    launch("train.selfplay")

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from agents.trained.network import NEVER
from okey_env.constants import SEATS, Array
from okey_env.runtime.agent import ask
from okey_env.selfplay import SelfPlayEnv
from train.networks.actor import Actor
from train.networks.critic import Critic
from train.runs.command import option
from train.runs.folder import Run
from train.runs.pool import LEARNER, Pool
from train.runs.settings import Judge, LearnerArgs, Presets, carry_out

LONGEST_GRADIENT = 0.5
MOST_POSITIONS = 2**22  # In a rollout, which then takes 8 GB or more.


@dataclass(frozen=True)
class Args(LearnerArgs):
    tables: int = option(1024, "hands played at once", least=2, most=65_536)
    rollout: int = option(32, "moves at each table between updates", least=8, most=4096)
    shaping: float = option(0.1, "weight of the bonus for getting nearer to a finish", most=100)
    gae_lambda: float = option(0.9, "how far an advantage looks past the critic, a move", most=1)
    clip: float = option(0.2, "how far an update may change a move's chance", most=10)
    pool_share: float = option(0.0, "how often another seat goes to the pool instead", most=1)
    pool: int = option(8, "how many of the latest checkpoints are in the pool", most=1000)
    opponents: tuple[str, ...] = option((), "the agents in the pool")
    teacher: str = option("", "an agent whose moves are also copied, less and less")
    teaching: float = option(0.5, "the part of the run after which it has left", 0.01, 100)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tables * self.rollout > MOST_POSITIONS:
            raise ValueError(f"--tables times --rollout must be at most {MOST_POSITIONS:,}")
        if self.opponents and not self.pool_share:
            raise ValueError("--opponents join the pool: give --pool-share too, such as 0.5")
        if self.pool_share and not (self.pool or self.opponents):
            raise ValueError("the pool is empty: give --opponents, or a --pool above 0")


PRESETS: Presets = {
    "quick": {
        "classic": {
            "steps": 4_000_000,
            "checkpoint_every": 2_000_000,
            "eval_deals": 4000,
            "learning_rate": 3e-3,
            "entropy": 0.02,
            "gae_lambda": 0.92,
        },
        "101": {
            "steps": 600_000,
            "checkpoint_every": 150_000,
            "eval_against": "normal",
            "eval_deals": 250,
            "learning_rate": 1e-2,
            "width": 16,
            "tables": 256,
            "batch_size": 256,
            "shaping": 0,
            "teacher": "hard",
            "teaching": 2,
        },
    }
}


class Decisions(NamedTuple):
    """The learner's moves in a rollout, one to a row."""

    inputs: Tensor
    illegal: Tensor
    actions: Tensor
    log_chances: Tensor
    taught: Tensor  # The teacher's actions.
    answers: Tensor  # To the actor's guesses about hidden tiles, if it makes any.


class Positions(NamedTuple):
    """Every position in a rollout as the critic saw it, and what each place then got."""

    inputs: Tensor
    returns: Tensor


class Tables:
    """The environment, and the moves made in it."""

    def __init__(self, args: Args, actor: Actor, critic: Critic, device: torch.device) -> None:
        self.args, self.actor, self.critic, self.device = args, actor, critic, device
        self.teacher = args.agent(args.teacher) if args.teacher else None
        self.pool = Pool(args, args.opponents, args.pool_share, args.pool)
        self.envs = SelfPlayEnv(
            args.tables,
            game=args.game,
            observation=actor.observation,
            reward=args.reward,
            shaping=args.shaping,
            partners=args.partners,
            threads=args.threads,
            strict=True,
        )

    def deal(self, seed: int) -> None:
        self.observations, self.info = self.envs.reset(seed=seed)
        self.rng = np.random.default_rng(seed)
        self.pool.seat(np.ones(self.args.tables, bool), self.rng)

    def tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def decide(self, mine: Array, states: Array, teaching: bool) -> Decisions:
        inputs = self.tensor(self.actor.prepare(self.observations[mine]))
        illegal = self.tensor(self.info["action_mask"][mine] == 0)
        policy = self.actor(inputs).masked_fill(illegal, NEVER).log_softmax(1)
        chosen = taught = policy.softmax(1).multinomial(1)
        if self.teacher and teaching:
            taught = self.tensor(ask(self.teacher, self.envs.views()[mine], self.rng)[:, None])
        answers = self.tensor(self.actor.answers(states)[mine])
        return Decisions(inputs, illegal, chosen, policy.gather(1, chosen), taught, answers)

    @torch.no_grad()
    def play(self, teaching: bool) -> tuple[Decisions, Tensor, Positions]:
        """A rollout: the learner's moves, their advantages, and all positions."""
        decisions: list[Decisions] = []
        positions: list[Array] = []
        steps: list[tuple[Array, ...]] = []
        while len(steps) < self.args.rollout or len(decisions) < 2:
            seats, masks, states = self.info["seat"], self.info["action_mask"], self.envs.state()
            positions.append(self.critic.prepare(self.observations, masks, states))
            movers, actions = self.pool.movers(seats), np.zeros(len(seats), np.int64)
            if (mine := movers == LEARNER).any():
                decisions.append(self.decide(mine, states, teaching))
                actions[mine] = decisions[-1].actions[:, 0].cpu().numpy()
            if not mine.all():
                self.pool.play(movers, self.envs.views(), actions, self.rng)
            self.observations, rewards, terminated, truncated, self.info = self.envs.step(actions)
            ended = terminated | truncated  # A truncated hand is drawn: nothing follows it.
            self.pool.seat(ended, self.rng)
            steps.append((seats, mine, rewards, ended))

        masks, states = self.info["action_mask"], self.envs.state()
        positions.append(self.critic.prepare(self.observations, masks, states))
        seen = self.tensor(np.stack(positions))
        values = self.critic(seen).cpu().numpy()
        seats, mine, rewards, ended = map(np.stack, zip(*steps, strict=True))
        gains = advantages(self.args, values, np.vstack([seats, self.info["seat"]]), rewards, ended)
        return (
            Decisions(*map(torch.cat, zip(*decisions, strict=True))),
            self.tensor(gains[mine, :1]),
            Positions(seen[:-1].flatten(0, 1), self.tensor(values[:-1] + gains).flatten(0, 1)),
        )


def advantages(args: Args, values: Array, seats: Array, rewards: Array, ended: Array) -> Array:
    """Generalised advantage estimation, for four seats side by side. Arrays are (move, table, …).

    Rewards are by seat. Values and the result are by place, counted on from each move's mover.
    Values and seats have one row more, for the position after the last move.
    """
    four = np.arange(SEATS)
    by_seat = np.take_along_axis(values, (four - seats[..., None]) % SEATS, 2)
    discounts = args.gamma * ~ended[..., None]
    gains = rewards + discounts * by_seat[1:] - by_seat[:-1]
    for move in reversed(range(len(gains) - 1)):
        gains[move] += args.gae_lambda * discounts[move] * gains[move + 1]
    return np.take_along_axis(gains, (four + seats[:-1, :, None]) % SEATS, 2).astype(np.float32)


def batches(
    args: Args, moves: Decisions, gains: Tensor, positions: Positions
) -> Iterator[tuple[Decisions, Tensor, Positions]]:
    """Shuffled parts of a rollout, with the advantages normalised."""
    gains, count = (
        (gains - gains.mean()) / (gains.std() + 1e-8),
        max(1, len(gains) // args.batch_size),
    )

    def shuffled(*columns: Tensor) -> Iterator[list[Tensor]]:
        for rows in torch.randperm(len(columns[0]), device=gains.device).tensor_split(count):
            yield [column.index_select(0, rows) for column in columns]

    for _ in range(args.epochs):
        for (*some, gain), seen in zip(shuffled(*moves, gains), shuffled(*positions), strict=True):
            yield Decisions(*some), gain, Positions(*seen)


def losses(
    args: Args, actor: Actor, critic: Critic, moves: Decisions, gains: Tensor, positions: Positions
) -> dict[str, Tensor]:
    logits, guesses = actor.guessing(moves.inputs)
    policy = logits.masked_fill(moves.illegal, NEVER).log_softmax(1)
    misses = binary_cross_entropy_with_logits(guesses, moves.answers.float(), reduction="sum")
    ratio = (policy.gather(1, moves.actions) - moves.log_chances).exp()
    clipped = ratio.clamp(1 - args.clip, 1 + args.clip)
    return {
        "policy": -torch.minimum(ratio * gains, clipped * gains).mean(),
        "value": (critic(positions.inputs) - positions.returns).square().mean(),
        "entropy": -(policy.softmax(1) * policy).sum(1).mean(),
        "teacher": -policy.gather(1, moves.taught).mean(),
        "guesses": misses / max(1, guesses.numel()),
    }


def train(args: Args) -> None:
    device = args.set_up_torch()
    actor, critic, judge = args.first_actor(), Critic(args.game), Judge(args)
    networks = torch.nn.ModuleDict({"actor": actor, "critic": critic}).to(device)
    optimizer = torch.optim.Adam(networks.parameters(), eps=1e-7, fused=True)
    tables = Tables(args, actor, critic, device)

    with Run(args, networks, optimizer).open() as run:
        if run.reach(run.step):
            run.checkpoint(stored := actor.stored(), judge(stored))
        tables.pool.remember(run.checkpoints())
        tables.deal(run.deal_seed)
        while run.remaining:
            teaching = max(0.0, 1 - (1 - run.remaining) / args.teaching) if args.teacher else 0.0
            weights = {"entropy": -args.entropy * run.remaining, "teacher": teaching}
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining

            networks.eval()
            moves, gains, positions = tables.play(teaching > 0)

            networks.train()
            for batch in batches(args, moves, gains, positions):
                found = losses(args, actor, critic, *batch)
                weighted = [weights.get(name, 1) * loss for name, loss in found.items()]
                optimizer.zero_grad()
                torch.stack(weighted).sum().backward()
                for network in (actor, critic):
                    torch.nn.utils.clip_grad_norm_(network.parameters(), LONGEST_GRADIENT)
                optimizer.step()

            checkpoint_due = run.reach(run.step + len(gains))
            run.log({f"train/{name}": loss.item() for name, loss in found.items()}, run.step)
            if checkpoint_due:
                run.checkpoint(stored := actor.stored(), judge(stored))
                tables.pool.remember(run.checkpoints())


def main(argv: Sequence[str]) -> None:
    carry_out(train, Args, argv, PRESETS)
