"""A lower bound on exploitability. Its flags are in `args/best_response.py`."""

import sys
from collections.abc import Sequence
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parent.parent))
    from train.args.launch import launch

    launch("best_response")

from agents.benchmark import Result, benchmark
from train import selfplay
from train.args.best_response import Args
from train.args.config import agent_in
from train.runs.evaluation import goes_by_wins
from train.runs.script import run_script


def verdict(result: Result) -> str:
    """The low end of the interval is the bound. No agent's exploitability is below 0."""
    if goes_by_wins(result):
        edge, (low, high) = 100 * result.edge, (100 * end for end in result.edge_ci)
        unit = "percentage points of wins"
    else:
        edge, (low, high), unit = result.points_a_hand, result.points_a_hand_ci, "points a hand"
    found = f"The edge over {result.field} is {edge:+.2f} {unit} ({low:+.2f} to {high:+.2f})"
    bound = f"can be exploited by at least {low:.2f}" if low > 0 else "was not shown exploitable"
    return f"{found}, on {result.games:,} test hands.\n{result.field} {bound}."


def train(args: Args) -> None:
    selfplay.train(args)
    response = agent_in(Path(args.out))
    print(
        verdict(benchmark(response, args.against, deals=args.test_deals, **args.variant.keywords))
    )


def main(argv: Sequence[str]) -> None:
    run_script(train, Args.parse(argv))
