"""Record hands of any agents, each on a deal of its own, as data for offline learning.

The deals are training deals, so none of them is among the benchmark's test deals.

examples:
  python -m agents.record expert --hands 10000 --out hands.jsonl
  python -m agents.record hard normal hard normal --game 101 --partners --out pairs.jsonl
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from agents.commands import claim, exit_status, find_own_bots

if TYPE_CHECKING:
    from okey_env.records import Record

MOST_HANDS = 10**8
_AT_ONCE = 1024


def played(
    specs: Sequence[str], hands: int, seed: int, game: str, **options: bool
) -> Iterator["Record"]:
    # Imported here, so that Ctrl-C is already taken care of while the engine loads.
    import numpy as np

    from agents.benchmark.chunks import deal_seeds
    from okey_env import Games
    from okey_env.constants import SEATS
    from okey_env.errors import checked_integer
    from okey_env.records import Record
    from okey_env.runtime.agent import make_agents

    seeds = deal_seeds(checked_integer("--hands", hands, 1, MOST_HANDS), seed, "training")
    agents, rng = make_agents(specs, SEATS, game), np.random.default_rng(seed)
    names = tuple(specs) * (SEATS // len(specs))
    for start in range(0, hands, _AT_ONCE):
        games = Games.dealt(seeds[start : start + _AT_ONCE], game=game, **options)
        games.play_out(agents, rng)
        yield from (Record(hand, names) for hand in games)


def record(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        "python -m agents.record",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("agents", nargs="+", help="one agent for all seats, or four by seat")
    parser.add_argument("--out", type=Path, required=True, help="the record file to write")
    parser.add_argument("--hands", type=int, default=1000, help="how many (default: 1000)")
    parser.add_argument("--seed", type=int, default=0, help="picks the deals and the agents' luck")
    parser.add_argument("--game", choices=("classic", "101"), default="classic")
    parser.add_argument("--partners", action="store_true", help="seats 0 and 2 play 1 and 3")
    parser.add_argument("--rising", action="store_true", help="in 101, openings must rise")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    args = parser.parse_intermixed_args(argv)

    from okey_env.records import write_records

    find_own_bots(args.agents)
    options = {"partners": args.partners, "rising": args.rising}
    with claim([args.out], args.agents), redirect_stdout(sys.stderr):
        if args.out.is_file() and not args.overwrite:
            raise ValueError(f"{args.out} exists: pass --overwrite to replace it")
        write_records(args.out, played(args.agents, args.hands, args.seed, args.game, **options))
        print(f"Wrote {args.hands:,} hands to {args.out}")


if __name__ == "__main__":
    sys.exit(exit_status(lambda: record(sys.argv[1:])))
