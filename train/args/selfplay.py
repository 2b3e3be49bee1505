"""Train a network by self-play: PPO over all four seats' moves, each with its own reward.

examples:
  python train/selfplay.py --preset quick --out runs/quick
  python train/selfplay.py --game 101 --rule opening=81 --preset quick --out runs/quick101
  python train/selfplay.py --network mine:Network --start runs/copy --out runs/mine
  python train/selfplay.py --pool-share 0.3 --opponents hard --out runs/mixed
"""

from dataclasses import dataclass
from typing import Any, ClassVar

from train.args.common import Presets, RunArgs, check_rollout
from train.args.flags import flag

QUICK: dict[str, dict[str, Any]] = {
    "classic": {
        "steps": 4_000_000,
        "checkpoint_every": 4_000_000,  # Validation is too noisy to choose an earlier one well.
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


@dataclass(frozen=True)
class Args(RunArgs):
    presets: ClassVar[Presets] = {"quick": QUICK}

    steps: int = 20_000_000
    checkpoint_every: int = 1_000_000
    network: str = ""
    width: int = 0
    reward: str = ""
    shaping: float = 0.1
    tables: int = 1024
    rollout: int = flag(32, least=8)
    epochs: int = 1
    batch_size: int = 1024
    learning_rate: float = 1e-3
    entropy: float = 0.01
    gamma: float = 1.0
    gae_lambda: float = 0.9
    clip: float = flag(0.2, "PPO's clip range", most=10)
    pool_share: float = flag(0.0, "the chance that another seat goes to the opponent pool", most=1)
    pool: int = flag(8, "how many of the latest checkpoints are in the pool", most=1000)
    opponents: tuple[str, ...] = flag((), "the other agents in the pool")
    teacher: str = flag("", "an agent to kickstart from, by a cross-entropy loss on its actions")
    teaching: float = flag(
        0.5, "the fraction of the run over which that loss is annealed to 0", least=0.01, most=100
    )
    eval_against: str = "hard"
    eval_deals: int = 2000

    def __post_init__(self) -> None:
        super().__post_init__()
        check_rollout(self.tables, self.rollout)
        if self.opponents and not self.pool_share:
            raise ValueError("--opponents join the pool: give --pool-share too, such as 0.5")
        if self.pool_share and not (self.pool or self.opponents):
            raise ValueError("the pool is empty: give --opponents, or a --pool above 0")


parse = Args.parse
