"""Train a best response to an agent, and report its edge: a lower bound on exploitability.

One seat learns while the agent plays the other three. The best checkpoint then meets it on test
deals. A longer training may find more, so a small edge does not show that the agent is safe.

examples:
  python train/best_response.py --against hard --start expert --out runs/against-hard
  python train/best_response.py --against runs/a/agent.safetensors --start runs/a --out runs/b
"""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from train.args import selfplay
from train.args.common import Presets
from train.args.flags import fixed, flag


@dataclass(frozen=True)
class Args(selfplay.Args):
    """Self-play, with one agent as the whole pool."""

    presets: ClassVar[Presets] = {}

    against: str = flag("hard", "the agent to exploit")
    test_deals: int = flag(25_000, "test deals, each played from every seat", least=2, most=10**7)
    steps: int = 1_000_000
    checkpoint_every: int = 250_000
    opponents: tuple[str, ...] = fixed(("hard",))
    eval_against: str = fixed("hard")
    pool_share: float = fixed(1.0)
    pool: int = fixed(0)

    def completed(self) -> Self:
        return replace(super().completed(), opponents=(self.against,), eval_against=self.against)


parse = Args.parse
