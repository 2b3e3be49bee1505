"""The command's arguments and help."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from agents.benchmark.run import DEALS, LEAGUE_DEALS
from agents.benchmark.runner import Seed
from okey_env.deal import SEED_RANGES
from okey_env.engine.rules.variant import Variant
from okey_env.engine.runtime.agent import LEVELS

PROGRAM = "python -m agents.benchmark"
STANDARD_OUTPUT = "-"

_CHART_SUFFIXES = (".png", ".svg", ".pdf")
_ABOUT = f"""\
Compare Okey agents, and tell an edge from luck.

Given two agents, one challenger plays three of the field, each deal from all
four seats. Given more, each plays each other one. Given none, the built-in
agents do: {", ".join(LEVELS)}. With --against, each
plays that field on the same deals, and they are ranked. With --opponents,
one challenger or several play at a mixed table.
"""
_EXAMPLES = f"""\
examples:
  {PROGRAM} hard normal
  {PROGRAM} mybot:bot hard --deals 20000 --workers 4
  {PROGRAM} run/agent.safetensors expert --json result.json
  {PROGRAM} expert --opponents hard normal easy
  {PROGRAM} easy normal hard --chart league.png
  {PROGRAM} old.safetensors new.safetensors --against hard
  {PROGRAM} mybot:bot hard --luck --chunk 5
  {PROGRAM} hard normal --game 101 --partners --rule opening=81
  {PROGRAM} expert hard --deals 1000000 --resume progress.json

exit status: 0 done, 1 an agent or a worker failed, 2 a bad argument or file,
130 interrupted
"""


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Return the flags, with the agents sorted into `challengers` and `field`.

    The field is None in a league, a name, or the list of a mixed table. `is_pairing` tells whether
    there is one result to give, with no ranking.
    """
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    if mistake := _usage_mistake(args):
        parser.error(mistake)
    args.challengers = args.agents or list(LEVELS)
    args.field = args.opponents or args.against
    args.is_pairing = args.opponents is not None and len(args.agents) == 1
    if args.field is None and len(args.agents) == 2 and not args.league:
        *args.challengers, args.field = args.agents
        args.is_pairing = True
    return args


def _usage_mistake(args: argparse.Namespace) -> str | None:
    if args.opponents is not None and not args.agents:
        return "name a challenger before --opponents"
    if args.opponents is not None and (args.league or args.against is not None):
        return "give --opponents without --league or --against"
    if args.league and args.against is not None:
        return "give --league or --against, not both"
    if len(args.agents) == 1 and args.against is None and args.opponents is None:
        return "name a field for the challenger to play, such as hard"
    if args.json == args.csv == STANDARD_OUTPUT:
        return "only one of --json and --csv can go to standard output"
    if STANDARD_OUTPUT in (args.records, args.resume):
        return "--records and --resume need a file"
    if args.chart is not None and Path(args.chart).suffix.lower() not in _CHART_SUFFIXES:
        return f"the chart's name must end in one of {', '.join(_CHART_SUFFIXES)}"
    return None


def _seed(text: str) -> Seed:
    try:
        return "secret" if text == "secret" else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError("must be a whole number, or secret") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        usage="%(prog)s [CHALLENGER FIELD | AGENT AGENT AGENT ...] [options]",
        description=_ABOUT,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "agents",
        metavar="AGENT",
        nargs="*",
        help="a built-in name (also search), a weights or .onnx file, or module:attribute",
    )

    group = parser.add_argument_group("what to play")
    Variant.add_flags(group, "101 is judged by points; weights files tell their own game")
    add = group.add_argument
    add(
        "--opponents",
        metavar="AGENT",
        nargs="+",
        help="the three other seats in playing order; with --partners, the second is the partner",
    )
    add("--against", metavar="FIELD", help="rank the agents by how they do against this one")
    add("--league", action="store_true", help="play both ways even with two agents")
    add(
        "--deals",
        metavar="N",
        type=int,
        help=f"deals a pairing (default: {DEALS}; in a league or a ranking {LEAGUE_DEALS})",
    )
    add(
        "--seed",
        metavar="N",
        type=_seed,
        default=0,
        help="picks the deals; secret picks ones that no agent can know (default: 0)",
    )
    add("--split", choices=SEED_RANGES, default="test", help="the range of deals (default: test)")
    add("--luck", action="store_true", help="also give each result with its luck taken out")
    add(
        "--chunk",
        metavar="N",
        type=int,
        help="deals in a unit of work; it reseeds the agents' random choices (default: 1 to 250)",
    )

    add = parser.add_argument_group("where to play; the results are the same").add_argument
    add("--workers", metavar="N", type=int, default=1, help="processes here (default: 1)")
    add("--cluster", metavar="ADDRESS", help="a Dask scheduler, as tcp://HOST:PORT")
    add("--resume", metavar="FILE", help="keep progress here, and go on from it if it exists")

    add = parser.add_argument_group("what to write").add_argument
    add("--json", metavar="FILE", help="the results as JSON; - is standard output")
    add("--csv", metavar="FILE", help="the results as CSV; - is standard output")
    add("--chart", metavar="FILE", help="a chart of the results as a PNG, SVG or PDF")
    add("--records", metavar="FILE", help="every hand, one a line")
    add(
        "--overwrite",
        action="store_true",
        help="replace an older file of records, and keep no copy of older results",
    )
    return parser
