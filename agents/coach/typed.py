"""A hand typed from a real table, with what lies around it, checked as a whole."""

import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

from okey_env import TileError
from okey_env.rules import grammar
from okey_env.rules.grammar.refusals import refusal
from okey_env.rules.notation import (
    FACE_NAMES,
    Tiles,
    as_text,
    indicator_face,
    tiles_in_play,
    to_bag,
    to_kinds,
    to_names,
)

_BETWEEN_MELDS = re.compile(r"[,;|\n]")
_STARRED = re.compile(r"(?i)(?<![\w*])\*(?:[RYBK][0-9]{1,2}|J)?(?![\w*])")  # `*B5`, or `*` alone.


class Typed(NamedTuple):
    hand: tuple[str, ...]
    indicator: str
    seen: tuple[str, ...]
    offered: str | None
    melds: tuple[tuple[str, ...], ...]  # Each one's tiles, in the order typed.
    written_melds: tuple[str, ...]
    opened: str | None

    def check_size(self, size: int) -> None:
        """`size` is how many tiles a hand has between turns."""
        if len(self.hand) not in (size, size + 1):
            raise refusal("hand_size", fewest=size, most=size + 1, count=len(self.hand))
        if self.offered and len(self.hand) != size:
            raise refusal("must_discard", fewest=size, most=size + 1)

    def unseen_bag(self) -> tuple[int, int]:
        face = indicator_face(self.indicator)
        shown = [*self.hand, *self.seen, *filter(None, [self.offered]), *chain(*self.melds)]
        try:
            return to_bag((tiles_in_play(face) - Counter(to_kinds(shown, face))).elements())
        except TileError as error:
            raise refusal("together", cause=error.message) from None


def read_typed(
    given: tuple[Tiles, str, Tiles, str | None], melds: Tiles, opened: str | None, stars: bool
) -> Typed:
    """`given` is the hand, indicator, seen and offered tiles. With `stars`, a star is the okey."""
    tiles, indicator, seen, offered = given
    written = [part for part in _BETWEEN_MELDS.split(as_text(melds)) if part.strip()]
    texts = [as_text(part) for part in (indicator, tiles, seen, "" if offered is None else offered)]
    texts = [_STARRED.sub(" okey ", text) if stars else text for text in texts + written]
    face = indicator_face(texts[0])
    kinds = [to_kinds(text, face) for text in texts[1:]]
    hand, others, offer = (to_names(sorted(part), face) for part in kinds[:3])
    laid = tuple(to_names(part, face) for part in kinds[3:])
    grammar.check_together(texts)
    if offered is not None and len(offer) != 1:
        raise refusal("offer", count=len(offer))
    offered = offer[0] if offer else None
    return Typed(hand, FACE_NAMES[face], others, offered, laid, tuple(written), opened)
