"""Starts the command, and sees that Ctrl-C ends it quietly at any moment."""

import os
import signal
import sys


def main() -> int:
    # Compiled libraries turn an interrupt during their import into errors of their own.
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    from agents.benchmark.command import command

    return command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
