"""Train the tile network's forecaster, a belief model, by supervised learning.

From what one seat can see it predicts, for every tile, whether it lies in the stock, whether the
previous seat will throw it next, and whether it would help the next seat. The labels come from the
hidden state, which the forecaster is never shown. Pass the run to --start of the other scripts.

example:
  python train/forecast.py --out runs/forecast
"""

from dataclasses import dataclass
from typing import ClassVar

from train.args.common import RunArgs
from train.args.flags import flag


@dataclass(frozen=True)
class Args(RunArgs):
    games: ClassVar[tuple[str, ...]] = ("classic",)  # The tile network's.

    steps: int = flag(2_000_000, "positions to learn from")
    opponents: tuple[str, ...] = flag(("hard",), "the agents whose play it learns to read")
    width: int = flag(48, "the forecaster's hidden width", least=2)
    batch_size: int = flag(64, least=1, most=512)
    learning_rate: float = 4e-3


parse = Args.parse
