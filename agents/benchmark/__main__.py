"""Starts `python -m agents.benchmark`."""

import signal
import sys

if __name__ == "__main__":
    # Until the work begins there is nothing to save, so Ctrl-C may end the imports at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    from agents.benchmark.command import command

    sys.exit(command(sys.argv[1:]))
