"""Join two classic networks of one kind in a file that plays both alone and with a partner.

example:
  python train/pair.py runs/alone runs/partners agent.safetensors
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))  # The folder that holds `train`.
    from train.common.extra import import_train_extra

    import_train_extra()

import tyro

from agents.networks.paired import paired_tensors
from agents.trained import Weights
from okey_env.util.commands.outputs import claim
from train.common.flags import parse_flags
from train.common.script import check_may_write, run_command
from train.common.start import read_start, starting_from


@dataclass(frozen=True)
class Args:
    alone: Annotated[tyro.conf.Positional[str], tyro.conf.arg(metavar="ALONE")]
    """the network that plays without partners: a run folder, a weights file or expert"""
    partners: Annotated[tyro.conf.Positional[str], tyro.conf.arg(metavar="PARTNERS")]
    """the network that plays with partners"""
    weights: Annotated[tyro.conf.Positional[Path], tyro.conf.arg(metavar="WEIGHTS")]
    """the file to write"""
    overwrite: bool = False
    """replace that file if it exists"""


def pair(alone: Weights, with_partner: Weights) -> Weights:
    """Return the weights that hold both networks, which must read the same inputs."""
    for name in ("network", "observation", "activation"):
        first, second = getattr(alone, name), getattr(with_partner, name)
        if first != second:
            raise ValueError(f"the two must have the same {name}, not {first} and {second}")
    return replace(alone, tensors=paired_tensors(alone, with_partner))


def main(argv: Sequence[str]) -> None:
    args = parse_flags(Args, argv, "train.pair")
    with claim([args.weights], [args.alone, args.partners]):
        check_may_write(args.weights, args.overwrite)
        with starting_from(args.alone):
            alone = read_start(args.alone, "classic", partners=False)
        with starting_from(args.partners):
            with_partner = read_start(args.partners, "classic", partners=True)
        pair(alone, with_partner).save(args.weights)
    print(f"Wrote {args.weights}")


if __name__ == "__main__":
    run_command(main)
