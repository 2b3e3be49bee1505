"""What a script does before it trains: claim the run's files, and set torch up."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch

from agents.commands import claim
from train.args.common import RunArgs
from train.args.config import OUTPUTS

Args = TypeVar("Args", bound=RunArgs)


def run_script(train: Callable[[Args], None], args: Args) -> None:
    """Train as the only writer of the run's files."""
    with claim([Path(args.out, name) for name in OUTPUTS], [*args.inputs()], folder=args.out):
        try:
            train(args)
        except RuntimeError as error:  # Torch has no error class for the CPU's memory.
            if isinstance(error, torch.OutOfMemoryError) or "CPUAllocator" in str(error):
                raise MemoryError("out of memory: lower --batch-size or --tables") from None
            raise


def set_up_torch(args: RunArgs) -> torch.device:
    if args.device == "cuda" and not torch.cuda.is_available():
        cause = "finds no GPU" if torch.backends.cuda.is_built() else "was built without CUDA"
        raise ValueError(f"--device cuda cannot be used: this torch {cause}. Use --device cpu")
    torch.set_num_threads(args.threads)
    torch.manual_seed(args.seed)
    return torch.device("cuda" if args.device != "cpu" and torch.cuda.is_available() else "cpu")
