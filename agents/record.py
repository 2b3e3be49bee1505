"""Record hands of any agents, each on a deal of its own, as data for offline learning.

The deals are training deals, so none of them is among the benchmark's test deals.
However it is stopped, it keeps the hands that it has played.

examples:
  python -m agents.record expert --hands 10000 --out hands.jsonl
  python -m agents.record hard normal hard normal --game 101 --partners --out pairs.jsonl
"""

import signal

if __name__ == "__main__":
    # Until the work begins there is nothing to save, so Ctrl-C may end the imports at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

import argparse
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, redirect_stdout
from itertools import count
from pathlib import Path

import numpy as np

from agents.benchmark.chunks import cut_into_chunks, deal_seeds, seeded_global_generators
from agents.benchmark.entrants import variant_from_flags
from okey_env import Games
from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.variant import Variant
from okey_env.engine.runtime.agent import LEVELS, make_agents
from okey_env.engine.turns import SEATS
from okey_env.records import record_line
from okey_env.util.commands.kinds import RECORDS, is_blank
from okey_env.util.commands.outputs import MAX_STEM_CHARS, claim
from okey_env.util.commands.process import exit_status, explained, find_own_bots, uninterrupted
from okey_env.util.errors import AgentError, checked_integer
from okey_env.util.files.writing import LineAppender, retry

MAX_HANDS = 10**8
_BATCH_SIZE = 1024


def record(argv: Sequence[str]) -> None:
    """Run the command. An older file gives way only to a whole run, and only with --overwrite."""
    args = _parser().parse_intermixed_args(argv)
    find_own_bots(args.agents)
    # An agent's prints must not land in the records, which may be going to standard output.
    with claim([args.out], args.agents, kind=RECORDS), redirect_stdout(sys.stderr):
        replaces_records = not is_blank(args.out)
        if replaces_records and not args.overwrite:
            raise ValueError(f"{args.out} exists: pass --overwrite to replace it")
        variant = variant_from_flags(vars(args), args.agents)
        recorder = _Recorder(args.agents, args.hands, args.seed, variant)
        if replaces_records:
            older_file = Path(os.path.realpath(args.out))
            new_file = _free_name_beside(older_file)
            recorder.play_into(new_file)
            shutil.copymode(older_file, new_file)
            retry(lambda: new_file.replace(older_file))
        else:
            recorder.play_into(args.out)
        print(f"Wrote {args.hands:,} hands to {args.out}")


def _parser() -> argparse.ArgumentParser:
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
    Variant.add_flags(parser, "the game; weights files tell their own")
    add("--overwrite", action="store_true", help="replace an older file of records")
    return parser


def _free_name_beside(path: Path) -> Path:
    """Return a name that says what the file is if the run never finishes."""
    stem = path.stem[:MAX_STEM_CHARS]
    names = (path.with_stem(f"{stem}-stopped-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


class _Recorder:
    """Plays hands in batches, and adds each batch to a file as soon as it is over.

    The first hands of a batch to end are its short ones, and too many of those would skew the data.
    So quick agents drop the batch that a stop catches in play, which costs seconds at most. Agents
    that may be slow keep its finished hands, and their batches stay small beside the whole file.
    """

    def __init__(self, specs: Sequence[str], hands: int, seed: int, variant: Variant) -> None:
        self._seeds = deal_seeds(checked_integer("--hands", hands, 1, MAX_HANDS), seed, "training")
        self._seed = seed
        self._variant = variant
        self._agents = make_agents(specs, SEATS, variant.game)
        self._names = tuple(specs) * (SEATS // len(specs))
        self._may_be_slow = any(spec not in LEVELS for spec in specs)

    def play_into(self, path: Path) -> None:
        """Play every hand. Whatever stops that is raised again, saying where the hands are."""
        with closing(LineAppender(path)) as file:
            try:
                with seeded_global_generators(self._seed):
                    self._play_batches(file)
                file.sync()
            except (KeyboardInterrupt, AgentError, OSError) as stop:
                if not file.lines_written:
                    raise
                kept = f"The {file.lines_written:,} hands that were over are in {path}"
                if isinstance(stop, KeyboardInterrupt):
                    raise KeyboardInterrupt(kept) from None
                raise type(stop)(f"{explained(stop)}. {kept}") from None

    def _play_batches(self, file: LineAppender) -> None:
        rng = np.random.default_rng(self._seed)
        for seeds in cut_into_chunks(self._seeds, "growing" if self._may_be_slow else _BATCH_SIZE):
            games = Games.dealt(seeds, **self._variant.keywords)
            try:
                games.play_out(self._agents, rng)
            finally:
                with uninterrupted():
                    if games.over.all() or (self._may_be_slow and games.over.any()):
                        file.append(self._lines(games[games.over]))

    def _lines(self, hands: Iterable[AnyGame]) -> bytes:
        return "".join(record_line(hand, self._names) for hand in hands).encode()


if __name__ == "__main__":
    sys.exit(exit_status(lambda: record(sys.argv[1:])))
