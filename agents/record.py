"""Record hands of any agents, each on a deal of its own, as data for offline learning.

The deals are training deals, so none of them is among the benchmark's test deals.
If it is stopped, it keeps the hands that are over, and says where.

examples:
  python -m agents.record expert --hands 10000 --out hands.jsonl
  python -m agents.record hard normal hard normal --game 101 --partners --out pairs.jsonl
"""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path
from time import monotonic
from typing import IO

from agents.commands import claim, exit_status, find_own_bots
from agents.commands.kinds import RECORDS
from agents.commands.process import uninterrupted
from okey_env.errors import AgentError, checked_integer
from okey_env.files import patiently, replacing
from okey_env.rules.variant import Variant

MOST_HANDS = 10**8
_BATCH_SIZE = 1024
# The hands that end first are a batch's short ones, so a cheap batch is better dropped whole.
_WORTH_KEEPING_SECONDS = 1.0


class _Recorder:
    """Plays hands into a file, which holds only whole lines at whatever moment it is stopped."""

    def __init__(self, specs: Sequence[str], hands: int, seed: int, variant: Variant) -> None:
        # Imported here, so that Ctrl-C is already taken care of while the engine loads.
        import numpy as np

        from agents.benchmark.chunks import deal_seeds
        from okey_env.constants import SEATS
        from okey_env.runtime.agent import make_agents

        self._seeds = deal_seeds(checked_integer("--hands", hands, 1, MOST_HANDS), seed, "training")
        self._agents = make_agents(specs, SEATS, variant.game)
        self._names = tuple(specs) * (SEATS // len(specs))
        self._variant, self._rng = variant, np.random.default_rng(seed)
        self.written = 0

    def play(self, file: IO[bytes]) -> None:
        from okey_env import Games
        from okey_env.records import record_line

        for start in range(0, len(self._seeds), _BATCH_SIZE):
            games = Games.dealt(self._seeds[start : start + _BATCH_SIZE], **self._variant.keywords)
            started = monotonic()
            try:
                games.play_out(self._agents, self._rng)
            finally:
                with uninterrupted():
                    if games.over.all() or monotonic() - started >= _WORTH_KEEPING_SECONDS:
                        for hand in games[games.over]:
                            file.write(record_line(hand, self._names).encode())
                            self.written += 1


def _write(recorder: _Recorder, out: Path) -> None:
    """An older file gives way only to a whole run. The hands of a stopped one go beside it."""
    path, stop = out, None
    if out.is_file() and out.stat().st_size:
        real = Path(os.path.realpath(out))
        names = (real.with_stem(f"{real.stem[:50]}-stopped-{number}") for number in count(1))
        path = next(name for name in names if not os.path.lexists(name))
    with replacing(path) as file:
        try:
            recorder.play(file)
        except (KeyboardInterrupt, AgentError) as error:
            if not recorder.written:
                raise
            stop = error
    if stop:
        kept = f"The {recorder.written:,} hands that were over are in {path}"
        raise AgentError(f"{stop}. {kept}") if isinstance(stop, AgentError) else type(stop)(kept)
    if path != out:
        shutil.copymode(real, path)
        patiently(lambda: path.replace(real))


def record(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        "python -m agents.record",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("agents", nargs="+", help="one agent for all seats, or four by seat")
    add("--out", type=Path, required=True, help="the record file to write")
    add("--hands", type=int, default=1000, help="how many (default: 1000)")
    add("--seed", type=int, default=0, help="seeds the deals and the agents (default: 0)")
    Variant.add_flags(parser)
    add("--overwrite", action="store_true", help="replace an older file of records")
    args = parser.parse_intermixed_args(argv)

    variant = Variant().with_flags(vars(args))
    find_own_bots(args.agents)
    with claim([args.out], args.agents, kind=RECORDS), redirect_stdout(sys.stderr):
        if args.out.is_file() and not args.overwrite:
            raise ValueError(f"{args.out} exists: pass --overwrite to replace it")
        _write(_Recorder(args.agents, args.hands, args.seed, variant), args.out)
        print(f"Wrote {args.hands:,} hands to {args.out}")


if __name__ == "__main__":
    sys.exit(exit_status(lambda: record(sys.argv[1:])))
