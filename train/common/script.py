"""What a script does around its training: claim the run's files, set torch up, and exit."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn, TypeVar

import torch

from okey_env.util.commands.outputs import claim
from okey_env.util.commands.process import exit_status, find_own_bots
from train.common.folder import OUTPUTS
from train.common.run_args import RunArgs

ArgsT = TypeVar("ArgsT", bound=RunArgs)


def run_command(main: Callable[[Sequence[str]], None]) -> NoReturn:
    """Call a script's `main` with the command line, and exit. A failure is told in one line."""
    sys.exit(exit_status(lambda: main(sys.argv[1:])))


def run_training(train: Callable[[ArgsT], None], args: ArgsT) -> None:
    """Call `train` as the only writer of the run's files."""
    find_own_bots(args.agent_specs())
    outputs = [Path(args.out, name) for name in OUTPUTS]
    with claim(outputs, args.inputs(), folder=args.out):
        try:
            train(args)
        except RuntimeError as error:
            # Torch has an error class for a full GPU, but none for the CPU's memory.
            if isinstance(error, torch.OutOfMemoryError) or "CPUAllocator" in str(error):
                raise MemoryError("out of memory: lower --batch-size or --tables") from None
            raise


def check_may_write(path: Path, overwrite: bool) -> None:
    """Raise `ValueError` if a script's output exists, unless --overwrite was given."""
    if path.exists() and not overwrite:
        raise ValueError(f"{path} exists: pass --overwrite to replace it")


def set_up_torch(args: RunArgs) -> torch.device:
    """Set torch's threads and seed, and return the device to train on."""
    if args.device == "cuda" and not torch.cuda.is_available():
        cause = "finds no GPU" if torch.backends.cuda.is_built() else "was built without CUDA"
        raise ValueError(f"--device cuda cannot be used: this torch {cause}. Use --device cpu")
    torch.set_num_threads(args.threads)
    torch.manual_seed(args.seed)
    uses_gpu = args.device != "cpu" and torch.cuda.is_available()
    return torch.device("cuda" if uses_gpu else "cpu")
