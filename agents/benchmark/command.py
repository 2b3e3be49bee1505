"""`python -m agents.benchmark`: runs what the arguments ask for, and explains what goes wrong."""

import argparse
import logging
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import rich.progress
from rich.console import Console

from agents.benchmark.arguments import PROGRAM, parse
from agents.benchmark.entrants import variant_from_flags
from agents.benchmark.outputs import claim_result_files, deliver
from agents.benchmark.report import printable
from agents.benchmark.result import Result, ranked
from agents.benchmark.run import benchmark, league
from agents.benchmark.runner import ProgressCallback, RepeatedHandsWarning
from agents.benchmark.spare_progress import SpareProgress
from agents.benchmark.workers import WorkerError
from okey_env import AgentError
from okey_env.util.commands.process import (
    INTERRUPTED_STATUS,
    REFUSED_STATUS,
    explained,
    find_own_bots,
    interruptible,
)
from okey_env.util.commands.terminal import shell_quote
from okey_env.util.files.streams import outliving_reader, prepare_streams
from okey_env.util.files.writing import PathLike

_FAILED_STATUS = 1
# These flags go to `benchmark` or `league` under the same names.
_SETTINGS = (
    "deals",
    "seed",
    "split",
    "workers",
    "cluster",
    "records",
    "overwrite",
    "luck",
    "chunk",
)


def command(argv: Sequence[str]) -> int:
    """Run the command, and return its exit status."""
    prepare_streams()
    args = parse(argv)
    with redirect_stderr(outliving_reader(sys.stderr)):
        if args.resume is not None:
            status, _ = _run(args, args.resume)
            return status

        spare = SpareProgress(argv)
        if earlier_file := spare.furthest_earlier():
            _say(f"this command began before; to go on, add --resume {shell_quote(earlier_file)}")
        status, delivered = _run(args, spare.path)
        if delivered:
            spare.discard(deals_played=sum(result.deals for result in delivered))
        elif spare.path is not None and spare.path.exists():
            _say(f"to go on with the same agents, add --resume {shell_quote(spare.path)}")
        return status


def _run(args: argparse.Namespace, resume: PathLike | None) -> tuple[int, list[Result]]:
    """Play and report. Return the exit status, and the results if they have reached the user."""
    specs = [*args.agents, *(args.opponents or [])]
    if args.against is not None:
        specs.append(args.against)
    try:
        with interruptible():
            find_own_bots(specs)
            with claim_result_files(args, specs):
                results = _play(args, specs, resume)
                was_delivered = deliver(args, results, _say)
    except KeyboardInterrupt:
        _say("interrupted")
        return INTERRUPTED_STATUS, []
    except (AgentError, WorkerError) as error:
        _say(f"error: {error}")
        return _FAILED_STATUS, []
    except (OSError, ValueError) as error:
        _say(f"error: {explained(error)}")
        return REFUSED_STATUS, []
    return 0, (results if was_delivered else [])


def _play(args: argparse.Namespace, specs: Sequence[str], resume: PathLike | None) -> list[Result]:
    if args.cluster is not None:  # Dask would log tracebacks of the failures that we explain.
        logging.disable(logging.CRITICAL)
    flags = vars(args)
    keywords: dict[str, Any] = {name: flags[name] for name in _SETTINGS if flags[name] is not None}
    keywords |= variant_from_flags(flags, specs).keywords
    # An agent's prints must not land in the results.
    with redirect_stdout(sys.stderr), _plain_warnings(), _progress_bar() as progress:
        keywords |= {"resume": resume, "progress": progress}
        if args.is_pairing:
            [challenger] = args.challengers
            return [benchmark(challenger, args.field, **keywords)]
        return ranked(league(args.challengers, against=args.field, **keywords))


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """Show each warning as one line, without the file and the source line that Python adds."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", RepeatedHandsWarning)
        warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
        yield


@contextmanager
def _progress_bar() -> Iterator[ProgressCallback | None]:
    """Yield a function that moves a progress bar, or None where there is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    with rich.progress.Progress(
        rich.progress.SpinnerColumn("line"),
        rich.progress.TextColumn("{task.description}"),
        rich.progress.BarColumn(),
        rich.progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, description=f"{done:,} of {total:,} hands"
        )


def _say(message: str) -> None:
    lines = [printable(line) for line in message.split("\n")]
    print(f"{PROGRAM}:", "\n".join(lines), file=sys.stderr)
