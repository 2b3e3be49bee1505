"""Advice for a hand typed from a real table: its melds, how near it is, and what to throw."""

import signal

if __name__ == "__main__":
    # This command has nothing to save, so Ctrl-C may end it at once, even while it is importing.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

import argparse
import codecs
import io
import json
import os
import re
import sys
from collections.abc import Sequence

from agents.words import Words
from okey_env.engine.rules.variant import Variant
from okey_env.util.commands.process import REFUSED_STATUS
from okey_env.util.commands.terminal import decoded, read_piped
from okey_env.util.errors import Refusal
from okey_env.util.files.streams import outliving_reader, prepare_streams
from okey_env.util.words import LANGUAGES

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
_STANDARD_INPUT = "-"
_MAX_STRAY_CHARS = 40
_PLAIN_LETTERS = dict(zip("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU", strict=True))
# A colour or a number by itself, or the "sahte" of "sahte okey". J and okey are whole tiles.
_HALF_A_TILE = re.compile(r"(?i)(?!j$|okey$)[^\W\d]+|\d+")
# An argument with a separator in it, one too long for a single tile, or the dash of standard input.
_SEVERAL_TILES = re.compile(r"[\s,;]|.{12}|^-$")
# Python keeps the bytes of an argument that the locale cannot decode as these surrogates.
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def main(argv: Sequence[str] | None = None) -> int:
    """Print the advice, or exit with the cause of a refusal in the language asked for."""
    _prepare_streams_for_turkish()
    parser = _parser()
    args, stray = parser.parse_known_args(argv)
    args.tiles = args.tiles or _take_hand_from_a_flag(args)
    words = Words(args.lang)
    cause = _usage_mistake(args, stray, words)
    if cause is None:
        try:
            print(_answer(args), file=outliving_reader(sys.stdout))
        except Refusal as error:
            cause = error.worded(args.lang)
        except OSError as error:
            cause = str(error)
    if cause is not None:
        parser.exit(REFUSED_STATUS, f"{parser.prog}: {words('command_error')}: {cause}\n")
    return 0


def _prepare_streams_for_turkish() -> None:
    """Where the locale lacks a Turkish letter, write it as people do on such a keyboard."""

    def plain_letter(error: UnicodeError) -> tuple[str, int]:
        if not isinstance(error, UnicodeEncodeError):
            raise error
        return _PLAIN_LETTERS.get(error.object[error.start], "?"), error.start + 1

    prepare_streams()
    codecs.register_error("okey-plain-letters", plain_letter)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="okey-plain-letters")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m agents.advise",
        usage="%(prog)s TILES --indicator TILE [options]",
        description=__doc__,
        epilog=_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument

    def add_tiles(flag: str, meaning: str) -> None:
        # The flag keeps every word of every repeat, so no tile strays into the hand or is lost.
        add(flag, metavar="TILE", nargs="+", action="append", default=[], help=meaning)

    add("tiles", metavar="TILES", nargs="*", help="14 or 15 tiles (101: 21 or 22); - reads stdin")
    add_tiles("--indicator", "the tile turned up")
    add_tiles("--seen", "discards and tiles that others took; not the indicator or the offer")
    add_tiles("--offered", "a discard that you may take instead of drawing")
    add_tiles("--melds", "in 101, the melds on the table, with a comma between two")
    add(
        "--opened",
        choices=("melds", "pairs"),
        help="in 101, how you have opened; your rack is after its draw unless a tile is --offered",
    )
    Variant.add_flags(parser)
    add("--lang", choices=LANGUAGES, default="en", help="the language (default: en)")
    add("--json", action="store_true", help="print JSON, for programs")
    return parser


def _take_hand_from_a_flag(args: argparse.Namespace) -> list[str]:
    """Remove the hand from the flag that swallowed it, as in `--indicator R8 HAND`, and return it.

    Nothing is taken unless it is clear where the flag's own tiles end.
    """
    for arguments in args.indicator + args.offered:
        tile_length = 2 if _HALF_A_TILE.fullmatch(arguments[0]) else 1
        if len(arguments) > tile_length:
            return _split_off(arguments, tile_length)
    for arguments in args.seen:
        if len(arguments) < 2:
            continue
        is_several = [bool(_SEVERAL_TILES.search(argument)) for argument in arguments]
        if is_several[-1]:  # As in: --seen Y1 K8 "HAND"
            return _split_off(arguments, len(arguments) - 1)
        if is_several[0] and not any(is_several[1:]):  # As in: --seen "Y1 K8" R1 R2 ...
            return _split_off(arguments, 1)
    return []


def _split_off(arguments: list[str], start: int) -> list[str]:
    """Remove the arguments from `start` on, and return them."""
    tail = arguments[start:]
    del arguments[start:]
    return tail


def _usage_mistake(args: argparse.Namespace, stray: list[str], words: Words) -> str | None:
    """Return what is wrong with the command line, if anything. argparse speaks only English."""
    if stray:
        return words("command_stray", stray=repr(" ".join(stray)[:_MAX_STRAY_CHARS]))
    if not args.tiles:
        return words("command_no_hand")
    if not args.indicator:
        return words("command_no_indicator")
    tile_arguments = [args.tiles, *args.indicator, *args.seen, *args.offered, *args.melds]
    if tile_arguments.count([_STANDARD_INPUT]) > 1:
        return words("command_two_dashes")
    return None


def _answer(args: argparse.Namespace) -> str:
    # Loading the engine takes a second, which --help need not wait for.
    from agents.advice import advise, as_data, as_text
    from okey_env.engine.rules.notation import MAX_TEXT_CHARS

    def text_of(repeats: list[list[str]]) -> str:
        return "\n".join(_typed_text(arguments, MAX_TEXT_CHARS) for arguments in repeats)

    advice = advise(
        text_of([args.tiles]),
        text_of(args.indicator),
        seen=text_of(args.seen),
        offered=text_of(args.offered) if args.offered else None,
        melds=text_of(args.melds),
        opened=args.opened,
        **Variant().with_flags(vars(args)).keywords,
    )
    return json.dumps(as_data(advice, args.lang)) if args.json else as_text(advice, args.lang)


def _typed_text(arguments: list[str], max_chars: int) -> str:
    """Return arguments as text, even if the locale could not decode them. A dash reads stdin."""
    text = " ".join(arguments)
    if text == _STANDARD_INPUT:
        return read_piped(max_chars)
    if _UNDECODED_BYTE.search(text):
        return decoded(os.fsencode(text))
    return text


if __name__ == "__main__":
    sys.exit(main())
