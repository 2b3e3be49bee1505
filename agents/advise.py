"""Advice for a hand typed from a real table: its melds, its distance and the discards ranked."""

import argparse
import codecs
import io
import json
import os
import signal
import sys
from collections.abc import Sequence

_HELP = """\
tiles:
  R7 Y13 B1 K9      red, yellow, blue, black. K is black: for kirmizi, write R.
  red 7, kirmizi 7  in any case, with or without Turkish letters (sari, mavi, siyah)
  J, sahte okey     a false joker; a star will do too
  okey              the wild tile, which may also be written by its printed face

examples:
  python -m agents.advise "R1 R2 R3 Y5 Y6 B7 K7 Y7 K11 K12 B2 B9 B10 okey J" --indicator R8
  python -m agents.advise "R1 R2 R3 Y5 Y6 B7 K7 Y7 K11 K12 B2 B9 B10 okey" --indicator R8 \\
      --offered "mavi 11" --seen "K10 K10 Y4" --lang tr
  python -m agents.advise - --indicator "siyah 3" --json < hand.txt
"""
_MOST_BYTES = 100_000  # Enough for any text that the tile reader would accept.
_PLAIN_LETTERS = dict(zip("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU", strict=True))


def _decoded(raw: bytes) -> str:
    try:
        return raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        return raw.decode("cp1254", errors="replace")  # What a Turkish Windows calls ANSI.


def _typed(argument: str) -> str:
    """An argument's text, even where the locale could not decode it. A dash is standard input."""
    if argument == "-":
        raw = sys.stdin.buffer.read(_MOST_BYTES + 1) if sys.stdin else b""
        if len(raw) > _MOST_BYTES:
            raise argparse.ArgumentTypeError(
                f"the input is past the limit of {_MOST_BYTES:,} bytes"
            )
        return _decoded(raw)
    undecoded = any("\udc80" <= character <= "\udcff" for character in argument)
    return _decoded(os.fsencode(argument)) if undecoded else argument


def _plain_letters(error: UnicodeError) -> tuple[str, int]:
    """Where the locale lacks a Turkish letter, write it as people do on such a keyboard."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return _PLAIN_LETTERS.get(error.object[error.start], "?"), error.start + 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m agents.advise",
        description=__doc__,
        epilog=_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("tiles", metavar="TILES", nargs="+", type=_typed, help="14 or 15 tiles, or - to read stdin")
    add("--indicator", metavar="TILE", required=True, type=_typed, help="the tile turned up")
    add(
        "--seen",
        metavar="TILES",
        action="append",
        default=[],
        type=_typed,
        help="discards and tiles that others took; not the indicator or the tile on offer",
    )
    add("--offered", metavar="TILE", type=_typed, help="a discard that a hand of 14 may take")
    add("--lang", choices=["en", "tr"], default="en", help="the language (default: en)")
    add("--json", action="store_true", help="print JSON, for programs")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    codecs.register_error("okey-plain-letters", _plain_letters)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="okey-plain-letters")
    parser = _parser()
    args = parser.parse_intermixed_args(argv)

    # Loading the engine takes a second, which --help need not wait for.
    from agents.coach.advice import advise, as_data, as_text
    from okey_env import TileError

    try:
        advice = advise(" ".join(args.tiles), args.indicator, args.seen, args.offered)
        text = json.dumps(as_data(advice, args.lang)) if args.json else as_text(advice, args.lang)
        print(text, flush=True)
    except (TileError, OSError) as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")
    return 0


if __name__ == "__main__":
    # There is nothing to tidy up, and Numba may swallow a KeyboardInterrupt while it compiles.
    for name in ("SIGINT", "SIGPIPE"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    sys.exit(main())
