"""Train an agent with MaskablePPO, against any opponents or against its earlier selves.

examples:
  python train/ppo.py --preset quick --out runs/quick
  python train/ppo.py --start expert --self-play 0.5 --out runs/self
  python train/ppo.py --out runs/self --resume
"""

from dataclasses import dataclass
from typing import ClassVar

from train.args.common import Presets, RunArgs, check_rollout
from train.args.flags import flag

QUICK = {
    "steps": 1_000_000,
    "checkpoint_every": 200_000,
    "rollout": 16,
    "learning_rate": 3e-3,
    "shaping": 0.1,
}


@dataclass(frozen=True)
class Args(RunArgs):
    presets: ClassVar[Presets] = {"quick": {"classic": QUICK}}

    steps: int = 20_000_000
    checkpoint_every: int = 1_000_000
    network: str = ""
    width: int = 0
    critic: str = flag("all", "whose racks the critic sees", choices=("all", "own"))
    opponents: tuple[str, ...] = ("hard",)
    self_play: float = flag(0.0, "the chance that an opponent is an earlier checkpoint", most=1)
    pool: int = flag(8, "how many of the latest checkpoints those are", least=1, most=1000)
    reward: str = ""
    shaping: float = 0.0
    tables: int = 512
    rollout: int = 64
    epochs: int = 1
    batch_size: int = 1024
    learning_rate: float = 1e-3
    entropy: float = 0.01
    gamma: float = 1.0
    gae_lambda: float = 0.8
    eval_against: str = "hard"
    eval_deals: int = 2000

    def __post_init__(self) -> None:
        super().__post_init__()
        check_rollout(self.tables, self.rollout)
        if self.tables * self.rollout % self.batch_size == 1:  # Its advantage cannot be normalised.
            raise ValueError("this --batch-size would leave one decision of a rollout by itself")


parse = Args.parse
