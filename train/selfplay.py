"""Train a network by self-play: PPO over all four seats' moves, each with its own reward.

examples:
  python train/selfplay.py --out runs/quick
  python train/selfplay.py --game 101 --rule opening=81 --out runs/quick101
  python train/selfplay.py --network mine:Network --start runs/copy --out runs/mine
  python train/selfplay.py --pool-share 0.3 --opponents hard --out runs/mixed
"""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, ClassVar, Self

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from okey_env import make_agent
from okey_env.selfplay import SelfPlayEnv
from train.common.evaluation import Evaluator, default_reward
from train.common.flags import BatchSize, Count, Deals, Fraction, Preset, Range, Reward, Tables
from train.common.pool import OpponentPool
from train.common.rollouts import Collector, Experience, Moves, Positions, RolloutSettings
from train.common.run import Run
from train.common.run_args import ActorArgs, OtherDefaults, check_rollout_size
from train.common.script import run_command, run_training, set_up_torch
from train.common.start import first_actor
from train.networks.actor import Actor, imitation_loss, masked_log_probs
from train.networks.critic import make_critic


@dataclass(frozen=True)
class Args(ActorArgs):
    """This script's flags. `ActorArgs` has --out, --game, --network and the like."""

    script = "train.selfplay"
    other_defaults: ClassVar[OtherDefaults] = {
        "--game 101": {"steps": 2_400_000, "tables": 256, "eval_deals": 400},
        # With less entropy it soon opens whenever it can, and never finds that holding back pays.
        "--network turn": {
            "entropy": 0.35,
            "shaping": 0.0,
            "gae_lambda": 0.85,
            "tables": 512,
            "rollout": 16,
            "learning_rate": 5e-3,
        },
        # A trained network needs no shaping, and long strides would undo what it knows.
        "--start": {"learning_rate": 3e-4, "shaping": 0.0},
        "--game 101 --start": {"learning_rate": 1e-5, "entropy": 0.0},
    }

    steps: Count = 4_000_000
    preset: Preset = ""
    """a name for the defaults, which take a few minutes"""
    reward: Reward = ""
    """what a hand pays; by default the game's own"""
    shaping: Annotated[float, Range(0, 100)] = 0.1
    """the weight of potential-based reward shaping"""
    tables: Tables = 1024
    """parallel environments"""
    rollout: Annotated[int, Range(8, 4096)] = 32
    """steps at each table between updates"""
    epochs: Annotated[int, Range(1, 100)] = 1
    """PPO epochs over each rollout"""
    batch_size: BatchSize = 1024
    """the minibatch size"""
    learning_rate: Fraction = 3e-3
    """Adam's learning rate, annealed linearly to 0"""
    entropy: Annotated[float, Range(0, 10)] = 0.02
    """the entropy coefficient, annealed linearly to 0"""
    gamma: Fraction = 1.0
    """the discount factor"""
    gae_lambda: Fraction = 0.92
    """GAE lambda"""
    clip: Annotated[float, Range(0, 10)] = 0.2
    """PPO's clip range"""
    pool_share: Fraction = 0.0
    """the chance that another seat goes to the opponent pool"""
    pool: Annotated[int, Range(0, 1000)] = 8
    """how many of the latest checkpoints are in the pool"""
    opponents: tuple[str, ...] = ()
    """the other agents in the pool"""
    teacher: str = ""
    """an agent to kickstart from, by a cross-entropy loss on its actions"""
    teaching: Annotated[float, Range(0.01, 100)] = 0.5
    """the fraction of the run over which that loss is annealed to 0"""
    eval_against: str = "hard"
    """the agent that checkpoints are evaluated against"""
    eval_deals: Deals = 2000
    """validation deals, each played from every seat"""

    def check(self) -> None:
        super().check()
        check_rollout_size(self.tables, self.rollout)
        if self.opponents and not self.pool_share:
            raise ValueError("--opponents join the pool: give --pool-share too, such as 0.5")
        if self.pool_share and not (self.pool or self.opponents):
            raise ValueError("the pool is empty: give --opponents, or a --pool above 0")

    def with_game_defaults(self) -> Self:
        reward = self.reward or default_reward(self.game)
        return replace(super().with_game_defaults(), reward=reward)


MAX_GRAD_NORM = 0.5
SURE_PROBABILITY = 0.999  # A move made with a higher probability has next to no gradient.


def rows_to_learn_from(args: Args, moves: Moves, has_teacher: bool) -> Tensor:
    """Return the rows of the moves that the policy's update will use."""
    if moves.aux_targets.numel() > 0:  # An auxiliary head learns from every position.
        limit = math.inf
    elif has_teacher:  # A teacher may disagree with a sure move, unless there was no choice.
        limit = math.log(1)
    else:
        limit = math.log(SURE_PROBABILITY)
    is_used = moves.log_probs[:, 0] < limit
    is_used[: count_minibatches(args, moves)] = True  # No minibatch may be empty.
    return is_used.nonzero()[:, 0]


def count_minibatches(args: Args, moves: Moves) -> int:
    return max(1, len(moves.actions) // args.batch_size)


def minibatches(args: Args, rollout: Experience, move_rows: Tensor) -> Iterator[Experience]:
    """Yield some of a rollout's moves and all its positions, shuffled anew for each epoch."""
    count = count_minibatches(args, rollout.moves)
    advantages = rollout.advantages
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    position_rows = torch.arange(len(rollout.positions.inputs), device=move_rows.device)

    def shuffle_and_split(rows: Tensor) -> Sequence[Tensor]:
        return rows[torch.randperm(len(rows), device=rows.device)].tensor_split(count)

    for _ in range(args.epochs):
        parts = zip(shuffle_and_split(move_rows), shuffle_and_split(position_rows), strict=True)
        for some_moves, some_positions in parts:
            yield Experience(
                Moves(*(column.index_select(0, some_moves) for column in rollout.moves)),
                advantages.index_select(0, some_moves),
                Positions(*(part.index_select(0, some_positions) for part in rollout.positions)),
            )


def ppo_terms(
    args: Args, actor: Actor, critic: nn.Module, batch: Experience, used_share: float
) -> dict[str, Tensor]:
    """Return the parts of the loss, and the diagnostics.

    The batch stands for a rollout of whose moves only `used_share` are used. Scaling a mean by that
    share counts each skipped move as 0.
    """
    moves, advantages, positions = batch
    logits, aux_logits = actor.forward_with_aux(moves.inputs)
    log_probs = masked_log_probs(logits, moves.illegal)
    log_ratio = log_probs.gather(1, moves.actions) - moves.log_probs
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - args.clip, 1 + args.clip)
    # Advantages average 0, so subtracting them changes nothing but to make a skipped move's gain 0.
    gains = torch.minimum(ratio * advantages, clipped * advantages) - advantages
    aux_targets = moves.aux_targets.float()
    aux_sum = binary_cross_entropy_with_logits(aux_logits, aux_targets, reduction="sum")
    return {
        "policy_loss": -gains.mean() * used_share,
        "value_loss": (critic(positions.inputs) - positions.returns).square().mean(),
        "entropy": -(log_probs.softmax(dim=1) * log_probs).sum(dim=1).mean() * used_share,
        "teacher_loss": imitation_loss(log_probs, moves.teacher_actions) * used_share,
        "aux_loss": aux_sum / max(1, aux_logits.numel()),
        "approx_kl": (ratio - 1 - log_ratio).detach().mean() * used_share,
        "clip_fraction": (ratio != clipped).float().mean() * used_share,
    }


def has_gaps_in_memory(parameter: Tensor) -> bool:
    """Return whether a parameter is a strided slice of a larger tensor."""
    return parameter.stride() != torch.empty_like(parameter).stride()


def make_collector(args: Args, actor: Actor, device: torch.device) -> Collector:
    teacher = make_agent(args.teacher, args.game) if args.teacher else None
    pool = OpponentPool(args.variant, args.tables, args.pool_share, args.opponents, args.pool)
    envs = SelfPlayEnv(
        args.tables,
        observation=actor.observation,
        reward=args.reward,
        shaping=args.shaping,
        threads=args.threads,
        strict=True,
        **args.variant.keywords,
    )
    settings = RolloutSettings(args.rollout, args.gamma, args.gae_lambda)
    return Collector(settings, envs, actor, pool, teacher, device)


class Learner:
    """Holds the networks, their optimiser and their games, and makes PPO's updates."""

    def __init__(self, args: Args) -> None:
        self.args = args
        device = set_up_torch(args)
        self.actor = first_actor(args)
        self.collector = make_collector(args, self.actor, device)
        critic_width = self.collector.prepared.critic_inputs.shape[1]
        self.critic = make_critic(critic_width, self.actor.afterstate_width)
        self.networks = nn.ModuleDict({"actor": self.actor, "critic": self.critic}).to(device)
        # Fused Adam is faster, but takes each parameter for one unbroken stretch of memory.
        may_fuse = not any(map(has_gaps_in_memory, self.networks.parameters()))
        self.optimizer = torch.optim.Adam(self.networks.parameters(), eps=1e-7, fused=may_fuse)

    def update(self, remaining: float) -> tuple[int, dict[str, float]]:
        """Collect a rollout and learn from it. Return the number of its moves, and its metrics."""
        args = self.args
        self.optimizer.param_groups[0]["lr"] = args.learning_rate * remaining
        progress = 1 - remaining
        coefficients = {
            "policy_loss": 1.0,
            "value_loss": 1.0,
            "aux_loss": 1.0,
            "teacher_loss": max(0.0, 1 - progress / args.teaching) if args.teacher else 0.0,
            "entropy": -args.entropy * remaining,
        }

        self.actor.set_ppo_mode()
        rollout = self.collector.rollout(self.critic, asks_teacher=coefficients["teacher_loss"] > 0)
        move_count = len(rollout.moves.actions)
        metrics = self._learn_from(rollout, coefficients)
        if self.actor.keeps_statistics:
            sample = torch.randperm(move_count)[: args.batch_size]
            self.actor.update_statistics(rollout.moves.inputs[sample])

        errors = rollout.positions.returns - rollout.positions.values
        metrics["explained_variance"] = 1 - (errors.var() / rollout.positions.returns.var()).item()
        if not args.teacher:
            del metrics["teacher_loss"]
        by_tag = {f"train/{name}": value for name, value in metrics.items()}
        return move_count, by_tag | self.collector.hands.metrics()

    def _learn_from(self, rollout: Experience, coefficients: dict[str, float]) -> dict[str, float]:
        """Take a gradient step for each minibatch, and return the mean of each of PPO's terms."""
        has_teacher = coefficients["teacher_loss"] > 0
        move_rows = rows_to_learn_from(self.args, rollout.moves, has_teacher)
        used_share = len(move_rows) / len(rollout.moves.actions)

        history = []  # The terms stay tensors until the end, since reading one would stall a GPU.
        for batch in minibatches(self.args, rollout, move_rows):
            terms = ppo_terms(self.args, self.actor, self.critic, batch, used_share)
            losses = [terms[name] * weight for name, weight in coefficients.items() if weight != 0]
            self.optimizer.zero_grad()
            torch.stack(losses).sum().backward()
            nn.utils.clip_grad_norm_(self.actor.parameters(), MAX_GRAD_NORM)
            nn.utils.clip_grad_norm_(self.critic.parameters(), MAX_GRAD_NORM)
            self.optimizer.step()
            history.append(torch.stack(list(terms.values())).detach())
        return dict(zip(terms, torch.stack(history).mean(dim=0).tolist(), strict=True))


def train(args: Args) -> None:
    learner = Learner(args)
    pool = learner.collector.pool
    evaluate = Evaluator(args.variant, args.eval_against, args.eval_deals)
    run = Run(args, learner.networks, learner.optimizer, learner.actor.freeze, evaluate)
    with run.open():
        pool.load_latest(run.checkpoints())
        learner.collector.reset(run.deal_seed)
        while run.remaining:
            steps, metrics = learner.update(run.remaining)
            made_checkpoint = run.advance(steps, metrics)
            if made_checkpoint:
                pool.load_latest(run.checkpoints())


def main(argv: Sequence[str]) -> None:
    run_training(train, Args.parse(argv))


if __name__ == "__main__":
    run_command(main)
