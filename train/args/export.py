"""Turn a MaskablePPO with the stock MlpPolicy into a weights file that can take a seat.

Nothing in the zip is unpickled, so it is safe on a model that somebody sent. The model must have
seen Okey's own observations: one trained under VecNormalize or on stacked frames is refused.

examples:
  python train/export.py model.zip agent.safetensors
  python -m agents.benchmark agent.safetensors hard
"""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from train.args.flags import new_parser


def parse(argv: Sequence[str]) -> Namespace:
    parser = new_parser(__name__)
    parser.add_argument("model", type=Path, help="the zip that MaskablePPO.save wrote")
    parser.add_argument("weights", type=Path, help="the file to write")
    parser.add_argument("--overwrite", action="store_true", help="if it exists")
    args = parser.parse_args(argv)
    if args.weights.is_dir():
        raise ValueError(f"{args.weights} is a folder: name a file, such as agent.safetensors")
    return args
