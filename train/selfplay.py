"""PPO by self-play, from top to bottom. Its flags are in `args/selfplay.py`."""

import sys
from collections.abc import Iterator, Sequence
from math import inf, log
from pathlib import Path
from typing import NamedTuple

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.args.launch import launch

    launch("selfplay")

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from agents.trained.network import NEVER
from okey_env import make_agent
from okey_env.constants import SEATS, Array
from okey_env.runtime.agent import ask
from okey_env.runtime.episodes import Episodes
from okey_env.selfplay import SelfPlayEnv
from train.args.selfplay import Args
from train.networks.actor import Actor
from train.networks.critic import Critic, CriticInputs
from train.networks.privileged import Hidden
from train.runs.evaluation import Evaluator
from train.runs.folder import Run
from train.runs.pool import LEARNER, OpponentPool
from train.runs.script import run_script, set_up_torch
from train.runs.start import first_actor

MAX_GRAD_NORM = 0.5
SURE = 0.999  # A move made with a higher probability has next to no gradient.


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


class Observed(NamedTuple):
    """The tables' present positions, as the networks take them."""

    actor_inputs: Array
    critic_inputs: Array
    aux_targets: Array


class Collector:
    """The environment, and the moves made in it."""

    def __init__(self, args: Args, actor: Actor, device: torch.device) -> None:
        self.args, self.actor, self.device = args, actor, device
        self.teacher = make_agent(args.teacher, args.variant.game) if args.teacher else None
        self.pool, self.critic_inputs = (
            OpponentPool(args),
            CriticInputs(args.variant.game, args.tables),
        )
        self.envs = SelfPlayEnv(
            args.tables,
            observation=actor.observation,
            reward=args.reward,
            shaping=args.shaping,
            threads=args.threads,
            strict=True,
            **args.variant.keywords,
        )
        self.buffer: list[Tensor] = []
        self.reset(0)

    def reset(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.observe(*self.envs.reset(seed=seed), dealt=np.ones(self.args.tables, bool))

    def observe(self, observations: Array, info: dict[str, Array], dealt: Array) -> None:
        """Preprocessing runs on the environment's threads, as its steps do, so a GPU waits less."""
        self.seats, self.masks = info["seat"], info["action_mask"]
        self.pool.seat(dealt, self.rng)
        self.movers = self.pool.movers(self.seats)
        self.mine = self.movers == LEARNER

        def prepare(rows: slice, block: Episodes) -> Observed:
            hidden, seen, mine = Hidden(rows, block), observations[rows], self.mine[rows]
            return Observed(
                self.actor.prepare(seen if mine.all() else seen[mine]),
                self.critic_inputs(hidden, seen, self.masks[rows]),
                self.actor.aux_targets(hidden)[mine],
            )

        self.seen = Observed(*map(np.concatenate, zip(*self.envs.map_blocks(prepare), strict=True)))

    def tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def act(self, teaching: bool) -> PolicyBatch:
        inputs, illegal = (
            self.tensor(self.seen.actor_inputs),
            self.tensor(self.masks[self.mine] == 0),
        )
        log_probs = masked_log_probs(self.actor(inputs), illegal)
        actions = taught = sample(log_probs)
        if self.teacher and teaching:
            taught = self.tensor(ask(self.teacher, self.envs.views()[self.mine], self.rng)[:, None])
        targets = self.tensor(self.seen.aux_targets)
        return PolicyBatch(inputs, illegal, actions, log_probs.gather(1, actions), taught, targets)

    def store(self, moves: PolicyBatch, start: int) -> int:
        """Into a buffer that is made once: fresh memory is slow. Returns the next free row."""
        size, stop = self.args.tables * self.args.rollout, start + len(moves.actions)
        self.buffer = self.buffer or [column.new_empty(size, column.shape[1]) for column in moves]
        for stored, column in zip(self.buffer, moves, strict=True):
            stored[start:stop] = column
        return stop

    @torch.no_grad()
    def rollout(self, critic: Critic, teaching: bool) -> tuple[PolicyBatch, Tensor, ValueBatch]:
        """The learner's moves, their advantages, and all positions."""
        positions, count = [self.seen.critic_inputs], 0
        steps: list[tuple[Array, ...]] = []
        while len(steps) < self.args.rollout or count < 2:
            actions = np.zeros(self.args.tables, np.int64)
            moves = self.act(teaching) if self.mine.any() else None
            if not self.mine.all():  # A GPU works meanwhile: nothing has waited for it yet.
                self.pool.play(self.movers, self.envs.views(), actions, self.rng)
            if moves:
                count = self.store(moves, count)
                actions[self.mine] = moves.actions[:, 0].cpu().numpy()
                if moves.log_probs.isnan().any():
                    raise ValueError("the network's logits overflowed: lower --learning-rate")
            observations, rewards, terminated, truncated, info = self.envs.step(actions)
            dones = terminated | truncated  # A truncated hand is drawn: nothing follows it.
            steps.append((self.seats, self.mine, rewards, dones))
            self.observe(observations, info, dones)
            positions.append(self.seen.critic_inputs)

        inputs = self.tensor(np.stack(positions))
        values = torch.stack([critic(step) for step in inputs])  # Each fits the processor's cache.
        seats, mine, rewards, dones = map(np.stack, zip(*steps, strict=True))
        seats = np.vstack([seats, self.seats])
        advantages = gae(self.args, values.cpu().numpy(), seats, rewards, dones)
        columns = inputs[:-1], values[:-1], values[:-1] + self.tensor(advantages)
        return (
            PolicyBatch(*(column[:count] for column in self.buffer)),
            self.tensor(advantages[mine, :1]),
            ValueBatch(*(column.flatten(0, 1) for column in columns)),
        )


def masked_log_probs(logits: Tensor, illegal: Tensor) -> Tensor:
    return torch.where(illegal, NEVER, logits).log_softmax(1)


def sample(log_probs: Tensor) -> Tensor:
    """An action a row, by inverting the CDF. `multinomial` draws a number for every action."""
    cdf = log_probs.softmax(1).cumsum(1)
    drawn = torch.searchsorted(cdf, cdf[:, -1:] * (1 - torch.rand_like(cdf[:, -1:])))
    return drawn.clamp(max=cdf.shape[1] - 1)  # NaN would be sorted past the end.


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
    args: Args, moves: PolicyBatch, advantages: Tensor, positions: ValueBatch, skip_sure: bool
) -> Iterator[tuple[PolicyBatch, Tensor, ValueBatch, float]]:
    """Shuffled parts of a rollout, with the advantages normalised, and the share of moves kept."""
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    count = max(1, len(advantages) // args.batch_size)
    kept = moves.log_probs[:, 0] < (log(SURE) if skip_sure else inf)
    kept[:count] = True  # So that no minibatch is empty.
    learnt = kept.nonzero()[:, 0]
    every = torch.arange(len(positions.inputs), device=learnt.device)

    def shuffled(rows: Tensor, *columns: Tensor) -> Iterator[list[Tensor]]:
        for some in rows[torch.randperm(len(rows), device=rows.device)].tensor_split(count):
            yield [column.index_select(0, some) for column in columns]

    for _ in range(args.epochs):
        parts = zip(shuffled(learnt, *moves, advantages), shuffled(every, *positions), strict=True)
        for (*some_moves, some_advantages), some_positions in parts:
            share = len(learnt) / len(kept)
            yield PolicyBatch(*some_moves), some_advantages, ValueBatch(*some_positions), share


def ppo_terms(
    args: Args,
    actor: Actor,
    critic: Critic,
    moves: PolicyBatch,
    advantages: Tensor,
    positions: ValueBatch,
    share: float,
) -> dict[str, Tensor]:
    """The parts of the loss, and the diagnostics. In each mean, a skipped move counts as 0."""
    logits, aux_logits = actor.forward_with_aux(moves.inputs)
    log_probs = masked_log_probs(logits, moves.illegal)
    log_ratio = log_probs.gather(1, moves.actions) - moves.log_probs
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - args.clip, 1 + args.clip)
    # Advantages average 0, so taking them off changes nothing but to make a skipped move's gain 0.
    gains = torch.minimum(ratio * advantages, clipped * advantages) - advantages
    aux = binary_cross_entropy_with_logits(aux_logits, moves.aux_targets.float(), reduction="sum")
    return {
        "policy_loss": -gains.mean() * share,
        "value_loss": (critic(positions.inputs) - positions.returns).square().mean(),
        "entropy": -(log_probs.softmax(1) * log_probs).sum(1).mean() * share,
        "teacher_loss": -log_probs.gather(1, moves.teacher_actions).mean(),
        "aux_loss": aux / max(1, aux_logits.numel()),
        "approx_kl": (ratio - 1 - log_ratio).detach().mean() * share,
        "clip_fraction": (ratio != clipped).float().mean() * share,
    }


class Learner:
    """The networks, their optimiser and their tables."""

    def __init__(self, args: Args) -> None:
        self.args, device = args, set_up_torch(args)
        self.actor = first_actor(args, args.network, args.width)
        self.collector = Collector(args, self.actor, device)
        self.critic = Critic(self.collector.seen.critic_inputs.shape[1])
        self.networks = nn.ModuleDict({"actor": self.actor, "critic": self.critic}).to(device)
        self.optimizer = torch.optim.Adam(self.networks.parameters(), eps=1e-7, fused=True)

    def update(self, remaining: float) -> tuple[int, dict[str, float]]:
        """Collect a rollout and learn from it. Returns its decisions and its metrics."""
        args, actor, critic = self.args, self.actor, self.critic
        teaching = max(0.0, 1 - (1 - remaining) / args.teaching) if args.teacher else 0.0
        coefficients = {"policy_loss": 1, "value_loss": 1, "aux_loss": 1, "teacher_loss": teaching}
        coefficients["entropy"] = -args.entropy * remaining
        self.optimizer.param_groups[0]["lr"] = args.learning_rate * remaining

        actor.on_policy()
        moves, advantages, positions = self.collector.rollout(critic, teaching > 0)
        history = []
        skip_sure = not (args.teacher or moves.aux_targets.numel())  # Those learn from every move.
        for batch in minibatches(args, moves, advantages, positions, skip_sure):
            terms = ppo_terms(args, actor, critic, *batch)
            loss = torch.stack([terms[name] * by for name, by in coefficients.items() if by]).sum()
            self.optimizer.zero_grad()
            loss.backward()
            for network in (actor, critic):
                nn.utils.clip_grad_norm_(network.parameters(), MAX_GRAD_NORM)
            self.optimizer.step()
            history.append(
                torch.stack([*terms.values()]).detach()
            )  # Reading one would stall a GPU.
        actor.update_statistics(moves.inputs[torch.randperm(len(advantages))[: args.batch_size]])

        metrics = dict(zip(terms, torch.stack(history).mean(0).tolist(), strict=True))
        unexplained = (positions.returns - positions.values).var() / positions.returns.var()
        metrics["explained_variance"] = 1 - unexplained.item()
        if not args.teacher:
            del metrics["teacher_loss"]
        return len(advantages), {f"train/{name}": value for name, value in metrics.items()}


def train(args: Args) -> None:
    learner, evaluate = Learner(args), Evaluator(args.variant, args.eval_against, args.eval_deals)
    with Run(
        args, learner.networks, learner.optimizer, learner.actor.stored, evaluate
    ).open() as run:
        learner.collector.pool.remember(run.checkpoints())
        learner.collector.reset(run.deal_seed)
        while run.remaining:
            if run.advance(*learner.update(run.remaining)):
                learner.collector.pool.remember(run.checkpoints())


def main(argv: Sequence[str]) -> None:
    run_script(train, Args.parse(argv))
