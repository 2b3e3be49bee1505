"""One seat against opponents, with sb3-contrib's MaskablePPO. Its flags are in `args/ppo.py`."""

import sys
from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import Any

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.args.launch import EXTRA, launch

    launch("ppo", (*EXTRA, "stable_baselines3", "sb3_contrib"))

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter, Logger
from stable_baselines3.common.vec_env import VecMonitor

from agents.trained import TrainedAgent, load
from okey_env import Agent
from okey_env.runtime.agent import make_opponents
from okey_env.sb3 import OkeyVecEnv
from train.args.ppo import Args
from train.networks.actor import Actor
from train.networks.policy import OkeyPolicy, Preprocessed
from train.runs.evaluation import Evaluator
from train.runs.folder import Run
from train.runs.script import run_script, set_up_torch
from train.runs.start import first_actor


def train(args: Args) -> None:
    device, opponents = set_up_torch(args), make_opponents(args.opponents, args.variant.game)
    evaluate = Evaluator(args.variant, args.eval_against, args.eval_deals)
    actor = first_actor(args, args.network, args.width)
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
        OkeyPolicy,
        VecMonitor(Preprocessed(envs, actor, privileged=args.critic == "all")),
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
    with Run(args, model.policy, model.policy.optimizer, actor.stored, evaluate).open() as run:
        envs.seed(run.deal_seed)
        model.num_timesteps = run.step
        between_updates = BetweenUpdates(args, run, actor, envs, opponents)
        model.set_logger(Logger(None, [between_updates]))
        model.learn(args.steps - run.step, between_updates, reset_num_timesteps=False)


class BetweenUpdates(BaseCallback, KVWriter):
    """Passes Stable-Baselines3's metrics on to the run, and seats the next rollout's opponents."""

    model: MaskablePPO

    def __init__(
        self, args: Args, run: Run, actor: Actor, envs: OkeyVecEnv, opponents: Sequence[Agent]
    ) -> None:
        super().__init__()
        self.args, self.run, self.actor = args, run, actor
        self.envs, self.opponents = envs, opponents
        self.rng = np.random.default_rng(run.deal_seed)
        self.metrics: dict[str, float] = {}
        self.pool = self._latest_selves()

    def write(self, key_values: dict[str, Any], key_excluded: object, step: int = 0) -> None:
        self.metrics |= {tag: float(v) for tag, v in key_values.items() if isinstance(v, Real)}

    def _on_rollout_start(self) -> None:
        self._finish_update()
        self.model.ent_coef = self.args.entropy * self.run.remaining
        self.envs.set_opponents([self._seat(opponent) for opponent in self.opponents])

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        self._finish_update()

    def _seat(self, opponent: Agent) -> Agent:
        if self.rng.random() >= self.args.self_play:
            return opponent
        self.pool = self.pool or [TrainedAgent(self.actor.stored())]
        return self.pool[self.rng.integers(len(self.pool))]

    def _latest_selves(self) -> list[TrainedAgent]:
        paths = self.run.checkpoints()[-self.args.pool :] if self.args.self_play else []
        return [load(path, self.actor.game) for path in paths]

    def _finish_update(self) -> None:
        if steps := self.model.num_timesteps - self.run.step:
            seen = self.model.rollout_buffer.observations.reshape(steps, -1)
            rows = self.rng.integers(steps, size=min(steps, self.args.batch_size))
            inputs = torch.as_tensor(seen[rows, : self.actor.inputs], device=self.model.device)
            self.actor.update_statistics(inputs)
            self.logger.dump()  # Or an update's metrics would be logged with the next rollout's.
            if self.run.advance(steps, self.metrics):
                self.pool = self._latest_selves()


def main(argv: Sequence[str]) -> None:
    run_script(train, Args.parse(argv))
