"""PPO by self-play, from top to bottom. Its flags are in `args/selfplay.py`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.args.launch import launch

    launch("selfplay")

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from agents.trained.network import NEVER
from okey_env import make_agent
from okey_env.constants import SEATS, Array
from okey_env.runtime.agent import ask
from okey_env.selfplay import SelfPlayEnv
from train.args.selfplay import Args
from train.networks.actor import Actor
from train.networks.critic import Critic
from train.runs.evaluation import Evaluator
from train.runs.folder import Run
from train.runs.pool import LEARNER, OpponentPool
from train.runs.script import run_script, set_up_torch
from train.runs.start import first_actor

MAX_GRAD_NORM = 0.5


class PolicyBatch(NamedTuple):
    """The learner's moves in a rollout, one to a row."""

    inputs: Tensor
    illegal: Tensor
    actions: Tensor
    log_probs: Tensor
    teacher_actions: Tensor
    aux_targets: Tensor


class ValueBatch(NamedTuple):
    """Every position in a rollout as the critic saw it, and each place's value and return."""

    inputs: Tensor
    values: Tensor
    returns: Tensor


class Collector:
    """The environment, and the moves made in it."""

    def __init__(self, args: Args, actor: Actor, critic: Critic, device: torch.device) -> None:
        self.args, self.actor, self.critic, self.device = args, actor, critic, device
        self.teacher = make_agent(args.teacher, args.variant.game) if args.teacher else None
        self.pool = OpponentPool(args)
        self.envs = SelfPlayEnv(
            args.tables,
            observation=actor.observation,
            reward=args.reward,
            shaping=args.shaping,
            threads=args.threads,
            strict=True,
            **args.variant.keywords,
        )

    def reset(self, seed: int) -> None:
        self.observations, self.info = self.envs.reset(seed=seed)
        self.rng = np.random.default_rng(seed)
        self.pool.seat(np.ones(self.args.tables, bool), self.rng)

    def tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def act(self, mine: Array, states: Array, teaching: bool) -> PolicyBatch:
        inputs = self.tensor(self.actor.prepare(self.observations[mine]))
        illegal = self.tensor(self.info["action_mask"][mine] == 0)
        log_probs = self.actor(inputs).masked_fill(illegal, NEVER).log_softmax(1)
        actions = taught = log_probs.softmax(1).multinomial(1)
        if self.teacher and teaching:
            taught = self.tensor(ask(self.teacher, self.envs.views()[mine], self.rng)[:, None])
        targets = self.tensor(self.actor.aux_targets(states)[mine])
        return PolicyBatch(inputs, illegal, actions, log_probs.gather(1, actions), taught, targets)

    @torch.no_grad()
    def rollout(self, teaching: bool) -> tuple[PolicyBatch, Tensor, ValueBatch]:
        """The learner's moves, their advantages, and all positions."""
        moves: list[PolicyBatch] = []
        positions: list[Array] = []
        steps: list[tuple[Array, ...]] = []
        while len(steps) < self.args.rollout or len(moves) < 2:
            seats, masks, states = self.info["seat"], self.info["action_mask"], self.envs.state()
            positions.append(self.critic.prepare(self.observations, masks, states))
            movers, actions = self.pool.movers(seats), np.zeros(len(seats), np.int64)
            if (mine := movers == LEARNER).any():
                moves.append(self.act(mine, states, teaching))
                actions[mine] = moves[-1].actions[:, 0].cpu().numpy()
            if not mine.all():
                self.pool.play(movers, self.envs.views(), actions, self.rng)
            self.observations, rewards, terminated, truncated, self.info = self.envs.step(actions)
            dones = terminated | truncated  # A truncated hand is drawn: nothing follows it.
            self.pool.seat(dones, self.rng)
            steps.append((seats, mine, rewards, dones))

        masks, states = self.info["action_mask"], self.envs.state()
        positions.append(self.critic.prepare(self.observations, masks, states))
        inputs = self.tensor(np.stack(positions))
        values = self.critic(inputs)
        seats, mine, rewards, dones = map(np.stack, zip(*steps, strict=True))
        seats = np.vstack([seats, self.info["seat"]])
        advantages = gae(self.args, values.cpu().numpy(), seats, rewards, dones)
        columns = inputs[:-1], values[:-1], values[:-1] + self.tensor(advantages)
        return (
            PolicyBatch(*map(torch.cat, zip(*moves, strict=True))),
            self.tensor(advantages[mine, :1]),
            ValueBatch(*(column.flatten(0, 1) for column in columns)),
        )


def gae(args: Args, values: Array, seats: Array, rewards: Array, dones: Array) -> Array:
    """Generalised advantage estimation, for four seats side by side. Arrays are (move, table, …).

    Rewards are by seat. Values and the result are by place, counted on from each move's mover.
    Values and seats have one row more, for the position after the last move.
    """
    four = np.arange(SEATS)
    by_seat = np.take_along_axis(values, (four - seats[..., None]) % SEATS, 2)
    discounts = args.gamma * ~dones[..., None]
    advantages = rewards + discounts * by_seat[1:] - by_seat[:-1]
    for move in reversed(range(len(advantages) - 1)):
        advantages[move] += args.gae_lambda * discounts[move] * advantages[move + 1]
    by_place = np.take_along_axis(advantages, (four + seats[:-1, :, None]) % SEATS, 2)
    return by_place.astype(np.float32)


def minibatches(
    args: Args, moves: PolicyBatch, advantages: Tensor, positions: ValueBatch
) -> Iterator[tuple[PolicyBatch, Tensor, ValueBatch]]:
    """Shuffled parts of a rollout, with the advantages normalised."""
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    count = max(1, len(advantages) // args.batch_size)

    def shuffled(*columns: Tensor) -> Iterator[list[Tensor]]:
        for rows in torch.randperm(len(columns[0]), device=advantages.device).tensor_split(count):
            yield [column.index_select(0, rows) for column in columns]

    for _ in range(args.epochs):
        parts = zip(shuffled(*moves, advantages), shuffled(*positions), strict=True)
        for (*some_moves, some_advantages), some_positions in parts:
            yield PolicyBatch(*some_moves), some_advantages, ValueBatch(*some_positions)


def ppo_terms(
    args: Args,
    actor: Actor,
    critic: Critic,
    moves: PolicyBatch,
    advantages: Tensor,
    positions: ValueBatch,
) -> dict[str, Tensor]:
    """The parts of the loss, and the diagnostics."""
    logits, aux_logits = actor.forward_with_aux(moves.inputs)
    log_probs = logits.masked_fill(moves.illegal, NEVER).log_softmax(1)
    log_ratio = log_probs.gather(1, moves.actions) - moves.log_probs
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - args.clip, 1 + args.clip)
    aux = binary_cross_entropy_with_logits(aux_logits, moves.aux_targets.float(), reduction="sum")
    return {
        "policy_loss": -torch.minimum(ratio * advantages, clipped * advantages).mean(),
        "value_loss": (critic(positions.inputs) - positions.returns).square().mean(),
        "entropy": -(log_probs.softmax(1) * log_probs).sum(1).mean(),
        "teacher_loss": -log_probs.gather(1, moves.teacher_actions).mean(),
        "aux_loss": aux / max(1, aux_logits.numel()),
        "approx_kl": (ratio - 1 - log_ratio).detach().mean(),
        "clip_fraction": (ratio != clipped).float().mean(),
    }


def train(args: Args) -> None:
    device = set_up_torch(args)
    actor, critic = first_actor(args, args.network, args.width), Critic(args.variant.game)
    networks = torch.nn.ModuleDict({"actor": actor, "critic": critic}).to(device)
    optimizer = torch.optim.Adam(networks.parameters(), eps=1e-7, fused=True)
    evaluate = Evaluator(args.variant, args.eval_against, args.eval_deals)
    collector = Collector(args, actor, critic, device)

    with Run(args, networks, optimizer, actor.stored, evaluate).open() as run:
        collector.pool.remember(run.checkpoints())
        collector.reset(run.deal_seed)
        while run.remaining:
            teaching = max(0.0, 1 - (1 - run.remaining) / args.teaching) if args.teacher else 0.0
            coefficients = {
                "policy_loss": 1,
                "value_loss": 1,
                "aux_loss": 1,
                "teacher_loss": teaching,
            }
            coefficients["entropy"] = -args.entropy * run.remaining
            optimizer.param_groups[0]["lr"] = args.learning_rate * run.remaining

            networks.eval()
            moves, advantages, positions = collector.rollout(teaching > 0)

            networks.train()
            seen = []
            for batch in minibatches(args, moves, advantages, positions):
                terms = ppo_terms(args, actor, critic, *batch)
                optimizer.zero_grad()
                torch.stack(
                    [terms[k] * weight for k, weight in coefficients.items()]
                ).sum().backward()
                for network in (actor, critic):
                    torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRAD_NORM)
                optimizer.step()
                seen.append(torch.stack([*terms.values()]).detach())

            metrics = dict(zip(terms, torch.stack(seen).mean(0).tolist(), strict=True))
            unexplained = (positions.returns - positions.values).var() / positions.returns.var()
            metrics["explained_variance"] = 1 - unexplained.item()
            if run.advance(len(advantages), {f"train/{k}": value for k, value in metrics.items()}):
                collector.pool.remember(run.checkpoints())


def main(argv: Sequence[str]) -> None:
    run_script(train, Args.parse(argv))
