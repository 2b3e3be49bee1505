"""Train a best response to an agent, and report its edge: a lower bound on exploitability.

One seat learns while the agent plays the other three. The kept checkpoint then meets the agent on
test deals. A longer training may find more, so a small edge does not show that the agent is safe.

examples:
  python train/best_response.py --against hard --start expert --out runs/against-hard
  python train/best_response.py --against runs/a/agent.safetensors --start runs/a --out runs/b
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

from tyro.conf import Suppress

from agents.benchmark import Result, benchmark
from train import selfplay
from train.common.evaluation import goes_by_wins
from train.common.flags import Count, Deals, Fraction, Preset
from train.common.run_args import OtherDefaults
from train.common.script import run_command, run_training


@dataclass(frozen=True)
class Args(selfplay.Args):
    """The flags of self-play, with one agent as the whole pool."""

    script = "train.best_response"
    other_defaults: ClassVar[OtherDefaults] = {
        **selfplay.Args.other_defaults,
        "--game 101": {"eval_deals": 400, "test_deals": 2500},
    }

    steps: Count = 1_000_000
    against: str = "hard"
    """the agent to exploit"""
    test_deals: Deals = 10_000
    """test deals, each played from every seat"""

    # These are no flags here. The agent takes every other seat, and judges the checkpoints.
    preset: Suppress[Preset] = ""
    pool_share: Suppress[Fraction] = 1.0
    pool: Suppress[int] = 0
    opponents: Suppress[tuple[str, ...]] = ()
    eval_against: Suppress[str] = ""

    def with_game_defaults(self) -> Self:
        args = super().with_game_defaults()
        return replace(args, opponents=(self.against,), eval_against=self.against)


def verdict(result: Result) -> str:
    """Return the response's edge in words. The low end of its interval is the lower bound."""
    if goes_by_wins(result):
        unit = "percentage points of wins"
        edge = 100 * result.edge
        low, high = (100 * end for end in result.edge_ci)
    else:
        unit = "points a hand"
        edge = result.points_a_hand
        low, high = result.points_a_hand_ci
    found = f"The edge over {result.field} is {edge:+.2f} {unit} ({low:+.2f} to {high:+.2f})"
    # No agent's exploitability is below 0, so a negative bound says nothing.
    bound = f"can be exploited by at least {low:.2f}" if low > 0 else "was not shown exploitable"
    return f"{found}, on {result.games:,} test hands.\n{result.field} {bound}."


def train(args: Args) -> None:
    selfplay.train(args)
    print(f"Playing {args.test_deals:,} test deals.", flush=True)
    response = args.folder.agent
    result = benchmark(response, args.against, deals=args.test_deals, **args.variant.keywords)
    print(verdict(result))


def main(argv: Sequence[str]) -> None:
    run_training(train, Args.parse(argv))


if __name__ == "__main__":
    run_command(main)
