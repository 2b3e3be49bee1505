"""Advice for a hand typed from a real table: its melds, how near it is, and what to throw."""

import argparse
import codecs
import io
import json
import os
import re
import signal
import sys
from collections.abc import Sequence

if __name__ == "__main__":
    # There is nothing to tidy up, and Numba may swallow a KeyboardInterrupt while it compiles.
    for name in ("SIGINT", "SIGPIPE"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)

from agents.commands import decoded, prepare_streams, read_piped
from agents.words import Words
from okey_env.errors import Refusal
from okey_env.rules.variant import Variant
from okey_env.words import LANGUAGES

_HELP = """\
tiles:
  R7 Y13 B1 K9      red, yellow, blue, black. K is black: for kirmizi, write R.
  red 7, 7 kirmizi  in any case, with or without Turkish letters (sari, mavi, siyah)
  mavi 1 2 5, B3-6  one colour for many numbers, and ranges
  J, sahte okey     a false joker; so is *, but in 101 * and *B5 are the okey
  okey              the wild tile, which may also be written by its printed face

examples:
  python -m agents.advise "R1-3 Y5 Y6 B7 K7 Y7 K11 K12 B2 B9 B10 okey J" --indicator R8
  python -m agents.advise "kirmizi 1 2 3 sari 5 6 7 mavi 2 7 9 10 siyah 7 11 12 okey"
      --indicator "kirmizi 8" --offered "mavi 11" --seen "siyah 10 10 sari 4" --lang tr
  python -m agents.advise "R1 R4 R11-13 Y2 Y6-9 B1 B5 B7 B10-12 K3 K7 K9 K13 okey J"
      --indicator R8 --game 101
  python -m agents.advise - --indicator "siyah 3" --json < hand.txt
"""
_PLAIN_LETTERS = dict(zip("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU", strict=True))
_HALF_A_TILE = re.compile(r"(?i)(?!j$|okey$)[^\W\d]+|\d+")
_SEVERAL_TILES = re.compile(r"[\s,;]|.{12}|^-$")


def _plain_letters(error: UnicodeError) -> tuple[str, int]:
    """Where the locale lacks a Turkish letter, write it as people do on such a keyboard."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return _PLAIN_LETTERS.get(error.object[error.start], "?"), error.start + 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m agents.advise",
        usage="%(prog)s TILES --indicator TILE [options]",
        description=__doc__,
        epilog=_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("tiles", metavar="TILES", nargs="*", help="14 or 15 tiles (101: 21 or 22); - reads stdin")
    for flag, metavar, meaning in (
        ("--indicator", "TILE", "the tile turned up"),
        ("--seen", "TILE", "discards and tiles that others took; not the indicator or the offer"),
        ("--offered", "TILE", "a discard that you may take instead of drawing"),
    ):  # Each keeps every word and every repeat, so that no tile strays into the hand or is lost.
        add(flag, metavar=metavar, nargs="+", action="append", default=[], help=meaning)
    about = "in 101, the melds on the table, with a comma between two"
    add("--melds", metavar="TILE", nargs="+", action="append", default=[], help=about)
    about = "in 101, how you have opened; your rack is after its draw unless a tile is --offered"
    add("--opened", choices=("melds", "pairs"), help=about)
    Variant.add_flags(parser)
    add("--lang", choices=LANGUAGES, default="en", help="the language (default: en)")
    add("--json", action="store_true", help="print JSON, for programs")
    return parser


def _hand_after_a_flag(args: argparse.Namespace) -> list[str]:
    """Take the hand from the flag that it follows, if it is clear where that flag's tiles end."""
    for words in args.indicator + args.offered:
        own = 2 if _HALF_A_TILE.fullmatch(words[0]) else 1
        if len(words) > own:
            return _cut(words, own)
    for words in args.seen:
        several = [at for at, word in enumerate(words) if _SEVERAL_TILES.search(word)]
        if len(words) > 1 and several[-1:] in ([0], [len(words) - 1]):
            return _cut(words, several[-1] or 1)
    return []


def _cut(words: list[str], at: int) -> list[str]:
    tail, words[at:] = words[at:], []
    return tail


def _typed(words: list[str], longest: int) -> str:
    """Arguments as text, even where the locale could not decode them. A dash is standard input."""
    text = " ".join(words)
    if text == "-":
        return read_piped(longest)
    undecoded = any("\udc80" <= character <= "\udcff" for character in text)
    return decoded(os.fsencode(text)) if undecoded else text


def _mistake(args: argparse.Namespace, stray: list[str], words: Words) -> str | None:
    if stray:
        return words("command_stray", stray=repr(" ".join(stray)[:40]))
    if not args.tiles:
        return words("command_no_hand")
    if not args.indicator:
        return words("command_no_indicator")
    if [args.tiles, *args.indicator, *args.seen, *args.offered, *args.melds].count(["-"]) > 1:
        return words("command_two_dashes")
    return None


def _answer(args: argparse.Namespace) -> str:
    # Loading the engine takes a second, which --help need not wait for.
    from agents.advice import advise
    from agents.coach.printing import as_data, as_text
    from okey_env.rules.notation import LONGEST_TEXT

    hand, indicator, seen, offered, melds = (
        "\n".join(_typed(words, LONGEST_TEXT) for words in repeats)
        for repeats in ([args.tiles], args.indicator, args.seen, args.offered, args.melds)
    )
    table = {"melds": melds, "opened": args.opened, **Variant().with_flags(vars(args)).keywords}
    advice = advise(hand, indicator, seen, offered if args.offered else None, **table)
    return json.dumps(as_data(advice, args.lang)) if args.json else as_text(advice, args.lang)


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    codecs.register_error("okey-plain-letters", _plain_letters)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="okey-plain-letters")
    parser = _parser()
    args, stray = parser.parse_known_args(argv)
    args.tiles = args.tiles or _hand_after_a_flag(args)
    words = Words(args.lang)
    cause = _mistake(args, stray, words)
    if cause is None:
        try:
            print(_answer(args), flush=True)
        except (Refusal, OSError) as error:
            cause = error.worded(args.lang) if isinstance(error, Refusal) else str(error)
    if cause is not None:
        parser.exit(2, f"{parser.prog}: {words('command_error')}: {cause}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
