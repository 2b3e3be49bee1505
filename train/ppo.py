"""Train one seat with sb3-contrib's MaskablePPO, against any opponents or its earlier selves.

examples:
  python train/ppo.py --out runs/quick
  python train/ppo.py --start expert --self-play 0.5 --out runs/self
  python train/ppo.py --out runs/self --resume
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra("sb3_contrib")

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter, Logger
from stable_baselines3.common.vec_env import VecMonitor

from agents.networks.agent import TrainedAgent
from agents.trained import load
from okey_env import Agent
from okey_env.engine.runtime.agent import make_opponents
from okey_env.sb3 import OkeyVecEnv
from train.common.evaluation import Evaluator, default_reward
from train.common.flags import BatchSize, Deals, Fraction, Preset, Range, Reward, Tables
from train.common.recent_hands import RecentHands
from train.common.run import Run
from train.common.run_args import ActorArgs, OtherDefaults, check_rollout_size
from train.common.script import run_command, run_training, set_up_torch
from train.common.start import first_actor
from train.networks.actor import Actor
from train.networks.policy import ActorPolicy, Preprocessed


@dataclass(frozen=True)
class Args(ActorArgs):
    """This script's flags. `ActorArgs` has --out, --game, --network and the like."""

    script = "train.ppo"
    other_defaults: ClassVar[OtherDefaults] = {
        "--game 101": {"tables": 256, "eval_deals": 400},
        # With less entropy it soon opens whenever it can, and never finds that holding back pays.
        "--network turn": {"entropy": 0.2, "shaping": 0.0, "gae_lambda": 0.9, "batch_size": 512},
        # A trained network needs no shaping, and long strides would undo what it knows.
        "--start": {"learning_rate": 3e-4, "shaping": 0.0},
        "--game 101 --start": {"learning_rate": 1e-5, "entropy": 0.0},
    }

    preset: Preset = ""
    """a name for the defaults, which take a few minutes"""
    critic: Literal["all", "own"] = "all"
    """whose racks the critic sees"""
    opponents: tuple[str, ...] = ("hard",)
    """one agent or three"""
    self_play: Fraction = 0.0
    """the chance that an opponent is an earlier checkpoint"""
    pool: Annotated[int, Range(1, 1000)] = 8
    """how many of the latest checkpoints those are"""
    reward: Reward = ""
    """what a hand pays; by default the game's own"""
    shaping: Annotated[float, Range(0, 100)] = 0.1
    """the weight of potential-based reward shaping"""
    tables: Tables = 512
    """parallel environments"""
    rollout: Annotated[int, Range(2, 4096)] = 16
    """steps at each table between updates"""
    epochs: Annotated[int, Range(1, 100)] = 1
    """PPO epochs over each rollout"""
    batch_size: BatchSize = 1024
    """the minibatch size"""
    learning_rate: Fraction = 3e-3
    """Adam's learning rate, annealed linearly to 0"""
    entropy: Annotated[float, Range(0, 10)] = 0.01
    """the entropy coefficient, annealed linearly to 0"""
    gamma: Fraction = 1.0
    """the discount factor"""
    gae_lambda: Fraction = 0.8
    """GAE lambda"""
    eval_against: str = "hard"
    """the agent that checkpoints are evaluated against"""
    eval_deals: Deals = 2000
    """validation deals, each played from every seat"""

    def check(self) -> None:
        super().check()
        check_rollout_size(self.tables, self.rollout)
        # The advantage of a minibatch with one decision cannot be normalised.
        if (self.tables * self.rollout) % self.batch_size == 1:
            raise ValueError("this --batch-size would leave one decision of a rollout by itself")

    def with_game_defaults(self) -> Self:
        reward = self.reward or default_reward(self.game)
        return replace(super().with_game_defaults(), reward=reward)


MIN_LEARNING_RATE_SHARE = 0.01  # Stable-Baselines3 anneals before an update, so the last gets 0.
HANDS_IN_LOGGED_MEANS = 10_000


class BetweenUpdates(BaseCallback, KVWriter):
    """Passes Stable-Baselines3's metrics on to the run, and seats the next rollout's opponents.

    It is both the model's callback and the writer of its logger.
    """

    model: MaskablePPO

    def __init__(
        self, args: Args, run: Run, actor: Actor, envs: OkeyVecEnv, opponents: Sequence[Agent]
    ) -> None:
        super().__init__()
        self.args = args
        self.run = run
        self.actor = actor
        self.envs = envs
        self.opponents = opponents
        self.rng = np.random.default_rng(run.deal_seed)
        self.metrics: dict[str, float] = {}
        self.hands = RecentHands()
        self.earlier_selves = self._load_earlier_selves()

    def write(self, key_values: dict[str, Any], key_excluded: object, step: int = 0) -> None:
        for tag, value in key_values.items():
            if isinstance(value, Real):
                self.metrics[tag] = float(value)

    def _on_rollout_start(self) -> None:
        self._finish_update()
        self.model.ent_coef = self.args.entropy * self.run.remaining
        self.envs.set_opponents([self._or_earlier_self(each) for each in self.opponents])

    def _on_step(self) -> bool:
        finished = np.array([info.get("is_success", False) for info in self.locals["infos"]])
        self.hands.add_step(self.locals["rewards"], self.locals["dones"], finished)
        return True  # Returning False would stop the training.

    def _on_training_end(self) -> None:
        self._finish_update()

    def _finish_update(self) -> None:
        """Report the update that has just ended, since no callback is called at that moment."""
        steps = self.model.num_timesteps - self.run.step
        if steps == 0:  # The first rollout is about to start.
            return
        if self.actor.keeps_statistics:
            observations = self.model.rollout_buffer.observations.reshape(steps, -1)
            rows = self.rng.integers(steps, size=min(steps, self.args.batch_size))
            inputs = observations[rows, : self.actor.input_width]
            self.actor.update_statistics(torch.as_tensor(inputs, device=self.model.device))
        self.logger.dump()  # Otherwise an update's metrics would be logged with the next rollout's.
        made_checkpoint = self.run.advance(steps, self.metrics | self.hands.metrics())
        if made_checkpoint:
            self.earlier_selves = self._load_earlier_selves()

    def _or_earlier_self(self, opponent: Agent) -> Agent:
        """Return the opponent, or with the chance `--self-play` an earlier checkpoint."""
        if self.rng.random() >= self.args.self_play:
            return opponent
        if not self.earlier_selves:  # The user has deleted the checkpoints.
            self.earlier_selves = [TrainedAgent(self.actor.freeze().build())]
        return self.earlier_selves[self.rng.integers(len(self.earlier_selves))]

    def _load_earlier_selves(self) -> list[TrainedAgent]:
        if not self.args.self_play:
            return []
        return [load(path, self.args.game) for path in self.run.checkpoints()[-self.args.pool :]]


def train(args: Args) -> None:
    device = set_up_torch(args)
    opponents = make_opponents(args.opponents, args.game)
    evaluate = Evaluator(args.variant, args.eval_against, args.eval_deals)
    actor = first_actor(args)
    envs = OkeyVecEnv(
        args.tables,
        opponents=opponents,
        seat="random",
        observation=actor.observation,
        reward=args.reward,
        shaping=args.shaping,
        **args.variant.keywords,
    )
    model = MaskablePPO(
        ActorPolicy,
        VecMonitor(Preprocessed(envs, actor, privileged=args.critic == "all")),
        policy_kwargs={"actor": actor},
        learning_rate=lambda left: args.learning_rate * max(left, MIN_LEARNING_RATE_SHARE),
        n_steps=args.rollout,
        batch_size=args.batch_size,
        n_epochs=args.epochs,
        gamma=args.gamma,
        gae_lambda=args.gae_lambda,
        stats_window_size=HANDS_IN_LOGGED_MEANS,
        seed=args.seed,
        device=device,
    )

    run = Run(args, model.policy, model.policy.optimizer, actor.freeze, evaluate)
    with run.open():
        envs.seed(run.deal_seed)
        model.num_timesteps = run.step
        between_updates = BetweenUpdates(args, run, actor, envs, opponents)
        model.set_logger(Logger(folder=None, output_formats=[between_updates]))
        model.learn(args.steps - run.step, between_updates, reset_num_timesteps=False)


def main(argv: Sequence[str]) -> None:
    run_training(train, Args.parse(argv))


if __name__ == "__main__":
    run_command(main)
