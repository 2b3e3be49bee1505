"""`python -m agents.benchmark`: runs what the arguments ask for, and explains what goes wrong."""

import argparse
import errno
import logging
import os
import secrets
import sys
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path

import rich.progress
from rich.console import Console

from agents.benchmark.arguments import PROGRAM, STANDARD_OUTPUT, parse
from agents.benchmark.export import as_csv, as_json
from agents.benchmark.report import printable, show
from agents.benchmark.result import Result, ranked
from agents.benchmark.run import ProgressCallback, RepeatedHandsWarning, benchmark, league
from agents.benchmark.workers import WorkerError
from agents.commands import (
    check_outputs,
    claim,
    explained,
    find_own_bots,
    interruptible,
    pasteable,
    prepare_streams,
)
from agents.commands.kinds import PICTURE, RESULTS_CSV, RESULTS_JSON
from okey_env import AgentError
from okey_env.files import naming, write_atomically
from okey_env.rules.variant import Variant

FAILED, REFUSED, INTERRUPTED = 1, 2, 130


def command(argv: Sequence[str]) -> int:
    prepare_streams()
    args = parse(argv)
    spare = _spare_progress_file() if args.resume is None else None
    try:
        with interruptible(), _claim(args):
            _write(args, _play(args, args.resume if spare is None else spare))
        status, message = 0, ""
    except KeyboardInterrupt:
        status, message = INTERRUPTED, "interrupted"
    except AgentError as error:
        status, message = FAILED, f"error: {error}"
        _discard(spare)  # The mended agent will be another agent.
    except WorkerError as error:
        status, message = FAILED, f"error: {error}"
    except (OSError, ValueError) as error:
        status, message = REFUSED, f"error: {explained(error)}"
    if status == 0:
        _discard(spare)
        return status
    _say(message)
    if spare and spare.exists():
        _say(f"to go on from here, add --resume {pasteable(spare)}")
    return status


@contextmanager
def _claim(args: argparse.Namespace) -> Iterator[None]:
    """The run itself claims its records and its progress."""
    specs = [*args.agents, *filter(None, [args.against])]
    find_own_bots(specs)
    reports = [(args.json, RESULTS_JSON), (args.csv, RESULTS_CSV), (args.chart, PICTURE)]
    reports = [(path, kind) for path, kind in reports if path != STANDARD_OUTPUT]
    check_outputs([*(path for path, _ in reports), args.records, args.resume], specs)
    with ExitStack() as claims:
        for path, kind in reports:
            claims.enter_context(claim([path], kind=kind))
        yield


def _play(args: argparse.Namespace, resume: str | Path | None) -> list[Result]:
    if args.cluster is not None:  # Dask would log tracebacks of failures that we explain.
        logging.disable(logging.CRITICAL)
    names = ("deals", "seed", "split", "workers", "cluster", "records", "luck", "chunk")
    options = {name: value for name in names if (value := getattr(args, name)) is not None}
    options |= Variant().with_flags(vars(args)).keywords | {"resume": resume}
    # An agent's prints must not land in the results.
    with redirect_stdout(sys.stderr), _plain_warnings(), _progress_bar() as progress:
        if args.league:
            return ranked(league(args.agents, against=args.against, progress=progress, **options))
        challenger, field = args.agents
        return [benchmark(challenger, field, progress=progress, **options)]


def _write(args: argparse.Namespace, results: Sequence[Result]) -> None:
    """An output that fails does not cost the others: the stack runs them all, from the last."""
    with ExitStack() as outputs:
        if args.chart is not None:
            outputs.callback(_draw, args.chart, results)
        piped = None
        for path, export in ((args.csv, as_csv), (args.json, as_json)):
            if path == STANDARD_OUTPUT:
                piped = export(results)
            elif path is not None:
                outputs.callback(write_atomically, path, export(results))
        _print(results, piped)


def _print(results: Sequence[Result], piped: str | None) -> None:
    try:
        with naming("standard output"):
            if piped:
                sys.stdout.buffer.write(piped.encode())
            else:
                show(results, sys.stdout)
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or it fails again at exit.
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # The reader has left; on Windows too.
            raise


def _draw(path: str, results: Sequence[Result]) -> None:
    from agents.benchmark.chart import chart  # Matplotlib is slow to import.

    write_atomically(path, chart(results, Path(path).suffix[1:].lower()))


@contextmanager
def _plain_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("always", RepeatedHandsWarning)
        warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
        yield


@contextmanager
def _progress_bar() -> Iterator[ProgressCallback | None]:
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


def _spare_progress_file() -> Path | None:
    """Nobody knows beforehand that a run will be interrupted, so every run can be resumed."""
    try:
        return Path(tempfile.gettempdir(), f"okey-benchmark-{secrets.token_hex(6)}.json")
    except OSError:
        return None


def _discard(path: Path | None) -> None:
    if path:
        with suppress(OSError):
            path.unlink()


def _say(message: str) -> None:
    print(f"{PROGRAM}:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
