"""This module is the entry point of `python -m play` and of the `okey` command."""

import sys
from collections.abc import Sequence

from play.startup.program import exit_if_jobs_remain, run


def main(arguments: Sequence[str] | None = None) -> int:
    status = run(arguments)
    exit_if_jobs_remain(status)
    return status


if __name__ == "__main__":
    sys.exit(main())
