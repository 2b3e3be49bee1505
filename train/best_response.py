"""Train a best response to an agent, and report its edge: a lower bound on exploitability.

One seat learns while the agent plays the other three. The best checkpoint then meets it on test
deals. A longer training may find more, so a small edge does not show that the agent is safe.

examples:
  python train/best_response.py --against hard --start expert --out runs/against-hard
  python train/best_response.py --against runs/quick/agent.safetensors --out runs/against-mine
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.runs.command import launch

    launch("train.best_response")

from agents.benchmark import Result, benchmark
from train import selfplay
from train.runs.command import fixed, option
from train.runs.settings import carry_out


@dataclass(frozen=True)
class Args(selfplay.Args):
    against: str = option("hard", "the agent to exploit")
    test_deals: int = option(25_000, "test deals, each played four times", least=2, most=10**7)
    steps: int = option(1_000_000, "decisions to learn from", least=1)
    checkpoint_every: int = option(250_000, "steps between checkpoints", least=1)
    opponents: tuple[str, ...] = fixed(())
    eval_against: str = fixed("")
    pool_share: float = fixed(1.0)
    pool: int = fixed(0)

    def __post_init__(self) -> None:
        vars(self).update(opponents=(self.against,), eval_against=self.against)
        super().__post_init__()


def verdict(result: Result, game: str) -> str:
    """The low end of the interval is the bound. No agent's exploitability is below 0."""
    if game == "classic":
        edge, (low, high) = 100 * result.edge, (100 * end for end in result.edge_ci)
        unit = "percentage points of wins"
    else:
        edge, (low, high), unit = result.points_a_hand, result.points_a_hand_ci, "points a hand"
    found = f"The edge over {result.field} is {edge:+.2f} {unit} ({low:+.2f} to {high:+.2f})"
    bound = f"can be exploited by at least {low:.2f}" if low > 0 else "was not shown exploitable"
    return f"{found}, on {result.games:,} test hands.\n{result.field} {bound}."


def train(args: Args) -> None:
    selfplay.train(args)
    result = benchmark(
        Path(args.out, args.agent_name),
        args.against,
        deals=args.test_deals,
        game=args.game,
        partners=args.partners,
    )
    print(verdict(result, args.game))


def main(argv: Sequence[str]) -> None:
    carry_out(train, Args, argv)
