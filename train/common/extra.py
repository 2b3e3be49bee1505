"""Tells a user who lacks the `train` extra what to install. This module needs none of it."""

import sys
from importlib import import_module

from okey_env.util.commands.process import exit_status
from okey_env.util.commands.terminal import install_command

PACKAGES = ("tyro", "torch", "tensorboard")


def import_train_extra(*more_packages: str) -> None:
    """Import the extra's packages, or exit with one line. A script calls this before its imports.

    Importing torch takes seconds, and Ctrl-C during that time also ends without a traceback.
    """

    def import_all() -> None:
        try:
            for package in (*PACKAGES, *more_packages):
                import_module(package)
        except ModuleNotFoundError as error:
            raise ValueError(
                f"training needs {error.name}. In the Okey folder, run {install_command('train')} "
                "(on Linux that brings gigabytes of CUDA: docs/install.md has the way without)"
            ) from None

    status = exit_status(import_all)
    if status != 0:
        sys.exit(status)
