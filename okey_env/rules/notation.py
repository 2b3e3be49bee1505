"""Tiles as text: the notation that we write, and the door to the `grammar` of what people type."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice

from okey_env.core.tiles import KINDS, NUMBERS, Bag, okey_face
from okey_env.errors import brief
from okey_env.rules import grammar
from okey_env.rules.grammar.refusals import refusal
from okey_env.rules.grammar.tokens import FALSE_JOKER as FALSE_JOKER
from okey_env.words import Message

Tiles = str | Iterable[str]

COLOUR_LETTERS = "RYBK"
FACE_NAMES = tuple(f"{letter}{n}" for letter in COLOUR_LETTERS for n in range(1, NUMBERS + 1))
LONGEST_TEXT = 10_000

_KNOWN = frozenset((*FACE_NAMES, FALSE_JOKER))


def parse_tiles(tiles: Tiles, indicator: str | None = None) -> tuple[str, ...]:
    """Typed tiles in our notation. The word `okey` needs the indicator, to know its face."""
    text = as_text(tiles)
    names = text.split()
    if not _KNOWN.issuperset(names):
        okey = None if indicator is None else FACE_NAMES[okey_face(indicator_face(indicator))]
        names = grammar.read(text, okey)
    return tuple(names)


def as_text(tiles: Tiles) -> str:
    """The items of a sequence become lines, so that they are read as one person's writing."""
    if not isinstance(tiles, str):
        tiles = "\n".join(_items(tiles))
    if len(tiles) > LONGEST_TEXT:
        raise refusal("long", limit=LONGEST_TEXT)
    return tiles


def _items(tiles: Iterable[str]) -> list[str]:
    if not isinstance(tiles, list | tuple):
        if isinstance(tiles, Mapping):
            raise refusal("container", container=type(tiles).__name__)
        if isinstance(tiles, bytes | bytearray) or not isinstance(tiles, Iterable):
            raise refusal("not_text", typed=brief(tiles))
    items = list(islice(tiles, LONGEST_TEXT + 1))
    if len(items) > LONGEST_TEXT:
        raise refusal("many", limit=LONGEST_TEXT)
    for item in items:
        if not isinstance(item, str):
            raise refusal("not_a_tile", typed=brief(item))
    return items


def indicator_face(indicator: str) -> int:
    names = parse_tiles(indicator)
    if len(names) != 1:
        raise refusal("indicator", typed=brief(indicator))
    if names[0] == FALSE_JOKER:
        raise refusal("joker_indicator")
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
        if copies > 2 - (name == FACE_NAMES[indicator]):
            face = Message("tile_face", colour=Message(f"colour_{name[0]}"), number=name[1:])
            spelled = Message("tile_joker") if name == FALSE_JOKER else face
            cause = "copies" if copies > 2 else "indicator_copies"
            raise refusal(cause, copies=copies, tile=name, name=spelled)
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
