"""A hand typed from a real table, with what lies around it, checked as a whole."""

from collections import Counter
from typing import NamedTuple

from okey_env import TileError
from okey_env.rules import grammar
from okey_env.rules.grammar.refusals import refusal
from okey_env.rules.notation import (
    FACE_NAMES,
    Tiles,
    as_text,
    indicator_face,
    kind_names,
    tiles_in_play,
    to_kinds,
    to_names,
)


class Typed(NamedTuple):
    hand: tuple[str, ...]
    indicator: str
    seen: tuple[str, ...]
    offered: str | None
    unseen: dict[str, int]


def read_typed(tiles: Tiles, indicator: str, seen: Tiles, offered: str | None, size: int) -> Typed:
    """`size` is how many tiles a hand has between turns."""
    texts = [as_text(part) for part in (indicator, tiles, seen, "" if offered is None else offered)]
    face = indicator_face(texts[0])
    hand, others, offer = (to_names(sorted(to_kinds(text, face)), face) for text in texts[1:])
    grammar.check_together(texts)
    if len(hand) not in (size, size + 1):
        raise refusal("hand_size", fewest=size, most=size + 1, count=len(hand))
    if offered is not None and len(offer) != 1:
        raise refusal("offer", count=len(offer))
    if offer and len(hand) != size:
        raise refusal("must_discard", fewest=size, most=size + 1)
    try:
        unseen = tiles_in_play(face) - Counter(to_kinds(hand + others + offer, face))
    except TileError as error:
        raise refusal("together", cause=error.message) from None
    copies = {name: unseen[kind] for kind, name in enumerate(kind_names(face))}
    return Typed(hand, FACE_NAMES[face], others, offer[0] if offer else None, copies)
