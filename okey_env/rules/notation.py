"""Tiles as text: the notation that we write, and the many ways in which people type it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from okey_env.core.tiles import KINDS, NUMBERS, OKEY, Bag, okey_face
from okey_env.errors import TileError, brief

Tiles = str | Iterable[str]

COLOUR_LETTERS = "RYBK"
FALSE_JOKER = "J"
FACE_NAMES = tuple(f"{letter}{n}" for letter in COLOUR_LETTERS for n in range(1, NUMBERS + 1))
LONGEST_TEXT = 10_000

_WILD = "okey"
_KNOWN = frozenset((*FACE_NAMES, FALSE_JOKER))
_COLOUR_WORDS = {
    word: letter
    for letter, words in {
        "R": "r red kirmizi",
        "Y": "y yellow sari",
        "B": "b blue m mavi",
        "K": "k black siyah",
    }.items()
    for word in words.split()
}
_AMBIGUOUS = {
    "s": "S could be sarı (yellow, Y) or siyah (black, K)",
    "joker": "write okey for the wild tile, or J for a false joker (sahte okey)",
}
_HOW_TO_WRITE = (
    "write a colour and a number from 1 to 13, as in R7, Y13, B1 or K9 (K is black), "
    "or J for a false joker"
)
_PIECE = re.compile(
    r"(?P<false>(?:sahte[\s-]*okey|sahte|false[\s-]*joker|j)(?![a-z0-9])|[★☆⭐*])"
    r"|(?P<word>[a-z]+)(?:[\s-]*(?P<number>[0-9]+))?"
    r"|[\s,;|\"'“”‘’\[\]()]+|\.(?![0-9])"
    r"|(?P<other>[^\s,;]+)"
)


def parse_tiles(tiles: Tiles, indicator: str | None = None) -> tuple[str, ...]:
    """Typed tiles in our notation. The word `okey` needs the indicator, to know its face."""
    if isinstance(tiles, bytes) or not isinstance(tiles, Iterable):
        raise TileError(f"tiles must be text or a sequence of text, not {brief(tiles)}")
    names: list[str] = []
    for text in [tiles] if isinstance(tiles, str) else tiles:
        if not isinstance(text, str):
            raise TileError(f"{brief(text)} is not a tile: {_HOW_TO_WRITE}")
        names += [text] if text in _KNOWN else _read(text)
        if len(names) > LONGEST_TEXT:
            raise TileError(f"more than {LONGEST_TEXT:,} tiles")
    if _WILD in names:
        if indicator is None:
            raise TileError("write the okey by its face here, since no indicator is known")
        wild = kind_names(indicator_face(indicator))[OKEY]
        names = [wild if name == _WILD else name for name in names]
    return tuple(names)


def _read(text: str) -> list[str]:
    if len(text) > LONGEST_TEXT:
        raise TileError(f"the text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}")
    names = []
    for piece in _PIECE.finditer(_plain(text)):
        word, number = piece["word"], piece["number"]
        if piece["false"]:
            names.append(FALSE_JOKER)
        elif word == _WILD and not number:
            names.append(_WILD)
        elif word in _AMBIGUOUS:
            raise TileError(f"{brief(piece[0].upper())} is ambiguous: {_AMBIGUOUS[word]}")
        elif word or piece["other"]:
            name = _COLOUR_WORDS.get(word, "?") + (number or "").lstrip("0")
            if name not in _KNOWN:
                raise TileError(f"unknown tile {brief(piece[0].upper())}: {_HOW_TO_WRITE}")
            names.append(name)
    return names


def _plain(text: str) -> str:
    """Lower case with no accents or invisible marks, so that İ, I and ı are all i."""
    letters = unicodedata.normalize("NFKD", text).lower().replace("ı", "i")
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


def indicator_face(indicator: str) -> int:
    names = parse_tiles(indicator)
    if len(names) != 1:
        raise TileError(f"the indicator must be one tile, not {brief(indicator)}")
    if names[0] == FALSE_JOKER:
        raise TileError("the indicator cannot be a false joker: it is always a numbered tile")
    return FACE_NAMES.index(names[0])


@cache
def kind_names(indicator: int) -> tuple[str, ...]:
    """The name of each of the 53 kinds under an indicator."""
    names = [*FACE_NAMES, FACE_NAMES[okey_face(indicator)]]
    names[okey_face(indicator)] = FALSE_JOKER
    return tuple(names)


def to_kinds(tiles: Tiles, indicator: int) -> list[int]:
    """The kinds of tiles that could all be in play together under this indicator."""
    names = parse_tiles(tiles, FACE_NAMES[indicator])
    for name, copies in Counter(names).items():
        if copies > 2:
            raise TileError(f"{copies} copies of {name}: the game has only two of each tile")
        if copies == 2 and name == FACE_NAMES[indicator]:
            raise TileError(f"2 copies of {name}: one of its two is the indicator")
    return [kind_names(indicator).index(name) for name in names]


def to_names(kinds: Iterable[int], indicator: int) -> tuple[str, ...]:
    names = kind_names(indicator)
    return tuple(names[kind] for kind in kinds)


def to_bag(kinds: Iterable[int]) -> Bag:
    once = twice = 0
    for kind in kinds:
        once, twice = once | 1 << kind, twice | once & 1 << kind
    return once, twice


def members(bits: int) -> list[int]:
    """The indices of the set bits, ascending."""
    found = []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return found


def bag_kinds(bag: Sequence[int]) -> list[int]:
    return sorted(members(int(bag[0])) + members(int(bag[1])))


def tiles_in_play(indicator: int) -> Counter[int]:
    """The 105 tiles other than the indicator."""
    return Counter({kind: 2 - (kind == indicator) for kind in range(KINDS)})
