"""Train an agent with MaskablePPO, against any opponents or against its earlier selves.

examples:
  python train/ppo.py --preset quick --out runs/quick
  python train/ppo.py --start expert --self-play 0.5 --out runs/self
  python train/ppo.py --out runs/self --resume
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.runs.command import EXTRA, launch

    launch("train.ppo", (*EXTRA, "stable_baselines3", "sb3_contrib"))

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter, Logger
from stable_baselines3.common.vec_env import VecMonitor

from agents.trained import TrainedAgent, load
from okey_env import Agent
from okey_env.runtime.agent import make_opponents
from okey_env.sb3 import OkeyVecEnv
from train.networks.actor import Actor
from train.networks.policy import OkeyPolicy, Prepared
from train.runs.command import option
from train.runs.folder import Run
from train.runs.settings import Judge, LearnerArgs, Presets, carry_out


@dataclass(frozen=True)
class Args(LearnerArgs):
    self_play: float = option(0.0, "how often an opponent is an earlier self instead", most=1)
    pool: int = option(8, "how many of the latest checkpoints those are", least=1, most=1000)
    shaping: float = option(0.0, "weight of the bonus for lowering the distance", most=100)
    critic: str = option("all", "whose racks the critic sees", choices=("all", "own"))
    rollout: int = option(64, "steps at each table between updates", least=2, most=4096)
    gae_lambda: float = option(0.8, "how far an advantage looks past the critic", most=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tables * self.rollout % self.batch_size == 1:  # Its advantage cannot be normalised.
            raise ValueError("this --batch-size would leave one decision of a rollout by itself")


_QUICK = {"steps": 1_000_000, "checkpoint_every": 200_000, "rollout": 16, "learning_rate": 3e-3}
PRESETS: Presets = {"quick": {"classic": _QUICK | {"shaping": 0.1}}}


def train(args: Args) -> None:
    device = args.set_up_torch()
    opponents, judge = make_opponents(args.opponents, args.game), Judge(args)
    actor = args.first_actor()
    tables = OkeyVecEnv(
        args.tables,
        game=args.game,
        partners=args.partners,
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
        gamma=args.gamma,
        gae_lambda=args.gae_lambda,
        stats_window_size=10_000,
        seed=args.seed,
        device=device,
    )
    with Run(args, model.policy, model.policy.optimizer).open() as run:
        tables.seed(run.deal_seed)
        model.num_timesteps = run.step
        model.set_logger(Logger(None, [IntoRun(run)]))
        between_updates = BetweenUpdates(args, run, judge, actor, tables, opponents)
        model.learn(args.steps - run.step, between_updates, reset_num_timesteps=False)


class IntoRun(KVWriter):
    """Passes Stable-Baselines3's figures on to the run's log."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def write(self, key_values: dict[str, Any], key_excluded: object, step: int = 0) -> None:
        self._run.log({k: float(v) for k, v in key_values.items() if isinstance(v, Real)}, step)


class BetweenUpdates(BaseCallback):
    """Evaluates, saves, and seats the next rollout's opponents."""

    model: MaskablePPO

    def __init__(
        self,
        args: Args,
        run: Run,
        judge: Judge,
        actor: Actor,
        tables: OkeyVecEnv,
        opponents: Sequence[Agent],
    ) -> None:
        super().__init__()
        self.args, self.run, self.judge, self.actor = args, run, judge, actor
        self.tables, self.opponents = tables, opponents
        self.rng = np.random.default_rng(run.deal_seed)
        self.pool = [load(p, args.game) for p in run.checkpoints()[-args.pool :] if args.self_play]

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
        self.pool = self.pool or [TrainedAgent(self.actor.stored())]
        return self.pool[self.rng.integers(len(self.pool))]

    def _save_if_due(self) -> None:
        if self.run.reach(self.model.num_timesteps):
            stored = self.actor.stored()
            self.run.checkpoint(stored, self.judge(stored))
            self.pool = [*self.pool, TrainedAgent(stored)][-self.args.pool :]


def main(argv: Sequence[str]) -> None:
    carry_out(train, Args, argv, PRESETS)
