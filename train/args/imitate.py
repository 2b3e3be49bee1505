"""Behavioural cloning of an agent or of recorded hands, as a warm start for PPO.

examples:
  python train/imitate.py --teacher hard --out runs/copy
  python train/imitate.py --records hands.jsonl --player expert --out runs/recorded
  python train/selfplay.py --start runs/copy --out runs/tuned
"""

from dataclasses import dataclass

from train.args.common import RunArgs
from train.args.flags import flag


@dataclass(frozen=True)
class Args(RunArgs):
    network: str = ""
    width: int = 0
    teacher: str = flag("hard", "the agent to clone")
    play_on: bool = flag(False, "have the teacher play on for an okey finish when it is likely")
    opponents: tuple[str, ...] = ("hard",)
    records: tuple[str, ...] = flag((), "record files to clone instead")
    player: str = flag("", "clone only this player's recorded moves")
    tables: int = 512
    batch_size: int = flag(256, least=1)
    learning_rate: float = 4e-3
    eval_against: str = "hard"
    eval_deals: int = 2000

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.play_on and self.variant.game != "classic":
            raise ValueError("--play-on is a rule of classic Okey")
        if self.player and not self.records:
            raise ValueError("--player picks moves from --records; to copy an agent, use --teacher")


parse = Args.parse
