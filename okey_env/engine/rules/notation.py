"""Tiles as text: our notation, and its conversion to kinds. `grammar` reads what people type."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice

from okey_env.engine.rules import grammar
from okey_env.engine.rules.grammar.refusals import refusal
from okey_env.engine.rules.grammar.tokens import FALSE_JOKER as FALSE_JOKER
from okey_env.engine.tiles import KINDS, NUMBERS, Bag, okey_face
from okey_env.util.errors import short_repr
from okey_env.util.words import Message

Tiles = str | Iterable[str]

COLOUR_LETTERS = "RYBK"
FACE_NAMES = tuple(f"{letter}{n}" for letter in COLOUR_LETTERS for n in range(1, NUMBERS + 1))
MAX_TEXT_CHARS = 10_000

_KNOWN = frozenset((*FACE_NAMES, FALSE_JOKER))


def parse_tiles(tiles: Tiles, indicator: str | None = None) -> tuple[str, ...]:
    """Return typed tiles in our notation. The word `okey` needs the indicator, to know its face."""
    text = as_text(tiles)
    names = text.split()
    if not _KNOWN.issuperset(names):
        okey = None if indicator is None else FACE_NAMES[okey_face(indicator_face(indicator))]
        names = grammar.read(text, okey)
    return tuple(names)


def as_text(tiles: Tiles) -> str:
    """Return tiles as one text. The items of a sequence become lines of the same writing."""
    if not isinstance(tiles, str):
        tiles = "\n".join(_items(tiles))
    if len(tiles) > MAX_TEXT_CHARS:
        raise refusal("long", limit=MAX_TEXT_CHARS)
    return tiles


def _items(tiles: Iterable[str]) -> list[str]:
    """Return the texts in a sequence, and refuse anything else."""
    if not isinstance(tiles, list | tuple):
        if isinstance(tiles, Mapping):
            raise refusal("container", container=type(tiles).__name__)
        if isinstance(tiles, bytes | bytearray) or not isinstance(tiles, Iterable):
            raise refusal("not_text", typed=short_repr(tiles))
    items = list(islice(tiles, MAX_TEXT_CHARS + 1))
    if len(items) > MAX_TEXT_CHARS:
        raise refusal("many", limit=MAX_TEXT_CHARS)
    for item in items:
        if not isinstance(item, str):
            raise refusal("not_a_tile", typed=short_repr(item))
    return items


def indicator_face(indicator: str) -> int:
    """Return the face of a typed indicator, or raise `TileError`."""
    names = parse_tiles(indicator)
    if len(names) != 1:
        raise refusal("indicator", typed=short_repr(indicator))
    if names[0] == FALSE_JOKER:
        raise refusal("joker_indicator")
    return FACE_NAMES.index(names[0])


@cache
def kind_names(indicator: int) -> tuple[str, ...]:
    """Return the name of each of the 53 kinds under an indicator.

    The okey goes by its printed face, and the kind of that face is the false joker.
    """
    names = [*FACE_NAMES, FACE_NAMES[okey_face(indicator)]]
    names[okey_face(indicator)] = FALSE_JOKER
    return tuple(names)


def to_kinds(tiles: Tiles, indicator: int) -> list[int]:
    """Return the kinds of typed tiles, and refuse more copies of one than can be in play."""
    names = parse_tiles(tiles, FACE_NAMES[indicator])
    for name, copies in Counter(names).items():
        if copies > (1 if name == FACE_NAMES[indicator] else 2):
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
        bit = 1 << kind
        twice |= once & bit
        once |= bit
    return once, twice


def members(bits: int) -> list[int]:
    """Return the indices of the set bits, ascending."""
    found = []
    while bits:
        lowest_bit = bits & -bits
        found.append(lowest_bit.bit_length() - 1)
        bits ^= lowest_bit
    return found


def bag_kinds(bag: Sequence[int]) -> list[int]:
    """Return the kind of each tile in a bag, ascending."""
    return sorted(members(int(bag[0])) + members(int(bag[1])))


def tiles_in_play(indicator: int) -> Counter[int]:
    """Return the copies of each kind among the 105 tiles other than the indicator."""
    return Counter({kind: 1 if kind == indicator else 2 for kind in range(KINDS)})
