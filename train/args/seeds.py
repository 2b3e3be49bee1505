"""Sum up runs that differ only in their seed, as one learning curve and one row of a table.

The intervals are over the seeds, by Student's t. The row is from test deals, which are the same
for every run, under the rules that the runs were trained on.

example:
  python train/seeds.py runs/quick-0 runs/quick-1 runs/quick-2 --chart seeds.png
"""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from train.args.flags import new_parser, whole_number

CHART_KINDS = ("png", "svg", "pdf")


def parse(argv: Sequence[str]) -> Namespace:
    parser = new_parser(__name__)
    parser.add_argument("runs", nargs="+", type=Path, help="the run folders")
    parser.add_argument("--chart", type=Path, help="a .png, .svg or .pdf to write")
    parser.add_argument("--name", default="", help="the row's name (default: the network's)")
    parser.add_argument("--against", default="", help="an agent (default: their --eval-against)")
    parser.add_argument("--deals", type=whole_number, default=25_000, help="(default: 25000)")
    args = parser.parse_args(argv)
    if args.chart and args.chart.suffix[1:].lower() not in CHART_KINDS:
        raise ValueError(f"--chart must end in {' or '.join(CHART_KINDS)}, not {args.chart}")
    if len(args.runs) < 2:
        raise ValueError("give at least two runs, made with different --seed")
    return args
