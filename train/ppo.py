"""Train an agent with MaskablePPO, against any opponents or against its earlier selves.

examples:
  python train/ppo.py --preset quick --out runs/quick
  python train/ppo.py --start expert --self-play 0.5 --out runs/self
  python train/ppo.py --out runs/self --resume
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.command import launch

    launch("train.ppo")

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecMonitor

from agents.trained import TrainedAgent, load
from okey_env import Agent, make_agent
from okey_env.running.agent import make_opponents
from okey_env.sb3 import OkeyVecEnv
from train.command import option, parse_flags
from train.networks import Actor
from train.policy import OkeyPolicy, Prepared
from train.run import PlayerArgs, Run, win_rate


@dataclass(frozen=True)
class Args(PlayerArgs):
    steps: int = option(20_000_000, "decisions to learn from", least=1)
    checkpoint_every: int = option(1_000_000, "steps between checkpoints", least=1)
    self_play: float = option(0.0, "how often an opponent is an earlier self instead", most=1)
    pool: int = option(8, "how many of the latest checkpoints those are", least=1, most=1000)
    reward: str = option("win", "what a hand pays", choices=("win", "points"))
    shaping: float = option(0.0, "weight of the bonus for lowering the distance", most=100)
    critic: str = option("all", "whose racks the critic sees", choices=("all", "own"))
    rollout: int = option(64, "steps at each table between updates", least=2, most=4096)
    epochs: int = option(1, "passes over each rollout", least=1, most=100)
    entropy: float = option(0.01, "the entropy bonus, which falls to 0", most=10)
    gae_lambda: float = option(0.8, "how far an advantage looks past the critic", most=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tables * self.rollout % self.batch_size == 1:  # Its advantage cannot be normalised.
            raise ValueError("this --batch-size would leave one decision of a rollout by itself")


PRESETS = {
    "quick": {
        "steps": 1_000_000,
        "checkpoint_every": 200_000,
        "shaping": 0.1,
        "rollout": 16,
        "learning_rate": 3e-3,
    }
}


def train(args: Args) -> None:
    torch.set_num_threads(args.threads)
    torch.manual_seed(args.seed)
    opponents = make_opponents(args.opponents)
    make_agent(args.eval_against)  # A bad name should fail now, not at the first checkpoint.
    actor = args.first_actor()
    tables = OkeyVecEnv(
        args.tables,
        opponents=opponents,
        seat="random",
        observation=actor.observation,
        reward=args.reward,
        shaping=args.shaping,
    )
    model = MaskablePPO(
        OkeyPolicy,
        VecMonitor(Prepared(tables, actor, with_secrets=args.critic == "all")),
        policy_kwargs={"actor": actor},
        learning_rate=lambda remaining: args.learning_rate * max(remaining, 0.01),
        n_steps=args.rollout,
        batch_size=args.batch_size,
        n_epochs=args.epochs,
        gamma=1.0,  # A late win is worth as much as an early one.
        gae_lambda=args.gae_lambda,
        stats_window_size=10_000,
        seed=args.seed,
        device="cpu",
    )
    run = Run(args, model.policy, model.policy.optimizer)
    tables.seed(run.deal_seed)
    model.num_timesteps = run.step
    model.set_logger(run.logger)
    with run.showing_progress():
        between_updates = BetweenUpdates(args, run, actor, tables, opponents)
        model.learn(args.steps - run.step, between_updates, reset_num_timesteps=False)


class BetweenUpdates(BaseCallback):
    """Evaluates, saves, and seats the next rollout's opponents."""

    model: MaskablePPO

    def __init__(
        self, args: Args, run: Run, actor: Actor, tables: OkeyVecEnv, opponents: Sequence[Agent]
    ) -> None:
        super().__init__()
        self.args, self.run, self.actor = args, run, actor
        self.tables, self.opponents = tables, opponents
        self.rng = np.random.default_rng(run.deal_seed)
        earlier = [path for path in map(run.checkpoint_path, run.scores) if path.exists()]
        self.pool = [load(path) for path in earlier[-args.pool :] if args.self_play]

    def _on_rollout_start(self) -> None:
        self._save_if_due()
        self.model.ent_coef = self.args.entropy * self.run.remaining
        self.tables.set_opponents([self._seat(opponent) for opponent in self.opponents])

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        self._save_if_due()

    def _seat(self, opponent: Agent) -> Agent:
        if self.rng.random() >= self.args.self_play:
            return opponent
        self.pool = self.pool or [TrainedAgent(self.actor.weights())]
        return self.pool[self.rng.integers(len(self.pool))]

    def _save_if_due(self) -> None:
        if self.run.reach(self.model.num_timesteps):
            weights = self.actor.weights()
            score = win_rate(weights, self.args.eval_against, self.args.eval_deals)
            self.run.checkpoint(weights, score)
            self.pool = [*self.pool, TrainedAgent(weights)][-self.args.pool :]


def main(argv: Sequence[str]) -> None:
    train(Args.settled(parse_flags(Args, argv, PRESETS)))
