"""Train the `turn` network, 101's expert, by fitted value iteration on paired options.

Each option of a turn is played on until the player's next choice, where the network's own value
stands in for the rest of the hand. The options share the hidden tiles and the order of the stock,
so their returns differ by little but the choice. The network sees only what the player could see.

examples:
  python train/compare.py --mix --out runs/turns
  python train/compare.py --start runs/turns --opponents expert --out runs/further
  python train/compare.py --start expert --rising --rule opening=81 --out runs/house
"""

from dataclasses import dataclass
from typing import ClassVar

from okey_env.rules.variant import Variant
from train.args.common import RunArgs
from train.args.flags import flag

MOST_BRANCHES = 2**20  # Hands in play, or options in a minibatch: about 3 GB.
MOST_STORED = 2**25  # Options in the replay buffer: about 16 GB.


@dataclass(frozen=True)
class Args(RunArgs):
    games: ClassVar[tuple[str, ...]] = ("101",)  # The turn network's.

    variant: Variant = Variant("101")  # noqa: RUF009 (it is frozen)
    steps: int = flag(500_000, "turns to learn from")
    opponents: tuple[str, ...] = ("hard",)
    mix: bool = flag(False, "train on a mixture of all options, and only evaluate on those given")
    partners_share: float = flag(0.15, "without --partners, the share of hands in pairs", most=1)
    tables: int = flag(512, least=4)
    options: int = flag(4, "options tried in each turn", least=2, most=64)
    spread: float = flag(5.0, "the temperature, in points, at which other options are sampled")
    straying: float = flag(0.2, "epsilon: how often a hand goes on with a random option", most=1)
    memory: int = flag(500_000, "the replay buffer's size, in turns", least=1)
    reuse: int = flag(8, "the replay ratio: how often a turn is sampled", least=1, most=1000)
    batch_size: int = flag(512, "the minibatch size, in turns", least=1)
    learning_rate: float = 3e-3
    weight_decay: float = flag(0.03, "AdamW's weight decay", most=10)
    eval_against: str = "hard"
    eval_deals: int = 1000

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, turns, most in (
            ("--memory", min(self.memory, self.steps), MOST_STORED),
            ("--tables", self.tables, MOST_BRANCHES),
            ("--batch-size", self.batch_size, MOST_BRANCHES),
        ):
            if turns * self.options > most:
                raise ValueError(f"{name} times --options must be at most {most:,}")


parse = Args.parse
