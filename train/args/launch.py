"""Starts a script. Its flags are read before torch is imported, and its failures are one line."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import NoReturn

from agents.commands import exit_status, find_own_bots, install_command

EXTRA = ("torch", "tensorboard")


def launch(name: str, needs: Sequence[str] = EXTRA) -> NoReturn:
    """Run a script's `main`. Called before the script's own imports, which need the extra."""
    argv = sys.argv[1:]
    missing = [package for package in needs if not find_spec(package)]
    if missing and {"-h", "--help"}.isdisjoint(argv):
        sys.exit(
            f"Training needs {', '.join(missing)}. In the Okey folder, run:\n"
            f"  {install_command('train')}\n"
            "On Linux that brings gigabytes of CUDA: docs/install.md has the way without."
        )

    def start() -> None:
        import_module(f"train.args.{name}").parse(argv)
        find_own_bots(word.rpartition("=")[2] for word in argv)
        import_module(f"train.{name}").main(argv)

    sys.exit(exit_status(start))
