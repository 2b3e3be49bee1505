"""Delivers the command's results: to standard output, and to the files that the flags name."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from agents.benchmark.arguments import STANDARD_OUTPUT
from agents.benchmark.export import as_csv, as_json
from agents.benchmark.report import show
from agents.benchmark.result import Result
from okey_env.util.commands.kinds import PICTURE, RESULTS_CSV, RESULTS_JSON, is_blank
from okey_env.util.commands.outputs import check_outputs, claim
from okey_env.util.files.streams import discard_output, reader_has_left
from okey_env.util.files.writing import keep_numbered_copy, naming, write_atomically

_KINDS = {"json": RESULTS_JSON, "csv": RESULTS_CSV, "chart": PICTURE}  # By flag.


@contextmanager
def claim_result_files(args: argparse.Namespace, specs: Sequence[str]) -> Iterator[None]:
    """Check every output before the first hand. The run itself claims its records and progress."""
    files = _result_files(args)
    check_outputs([*files.values(), args.records, args.resume], specs)
    with ExitStack() as claims:
        for flag, path in files.items():
            claims.enter_context(claim([path], kind=_KINDS[flag]))
        yield


def deliver(
    args: argparse.Namespace, results: Sequence[Result], say: Callable[[str], None]
) -> bool:
    """Print the results and write their files. Return whether the results have reached anyone."""

    def write(flag: str, path: Path) -> None:
        content = _file_content(flag, path, results)
        if not args.overwrite and not is_blank(path) and path.read_bytes() != content:
            say(f"the earlier {path} is kept as {keep_numbered_copy(path)}")
        write_atomically(path, content)

    files = _result_files(args)
    # An output that fails must not cost the others. The stack runs every callback, from the last.
    with ExitStack() as writes:
        for flag, path in reversed(files.items()):
            writes.callback(write, flag, path)
        was_read = _print(args, results)
    return was_read or bool(files)


def _result_files(args: argparse.Namespace) -> dict[str, Path]:
    """Return the files that are to hold the results, by flag."""
    names = {flag: getattr(args, flag) for flag in _KINDS}
    return {flag: Path(name) for flag, name in names.items() if name not in (None, STANDARD_OUTPUT)}


def _file_content(flag: str, path: Path, results: Sequence[Result]) -> bytes:
    if flag == "json":
        return as_json(results).encode()
    if flag == "csv":
        return as_csv(results).encode()
    from agents.benchmark.chart import chart  # Matplotlib is slow to import.

    return chart(results, path.suffix.removeprefix(".").lower())


def _print(args: argparse.Namespace, results: Sequence[Result]) -> bool:
    """Write the results to standard output. Return False if its pipe or terminal was closed."""
    try:
        with naming("standard output"):
            if args.json == STANDARD_OUTPUT:
                sys.stdout.buffer.write(as_json(results).encode())
            elif args.csv == STANDARD_OUTPUT:
                sys.stdout.buffer.write(as_csv(results).encode())
            else:
                show(results, sys.stdout)
            sys.stdout.flush()
    except OSError as error:
        discard_output(sys.stdout)
        if not reader_has_left(error):
            raise
        return False
    return True
