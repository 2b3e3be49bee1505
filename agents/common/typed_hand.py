"""A hand typed from a real table, with what lies around it, checked as a whole."""

import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

from okey_env import TileError
from okey_env.engine.rules import grammar
from okey_env.engine.rules.grammar.refusals import refusal
from okey_env.engine.rules.notation import (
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


class TypedHand(NamedTuple):
    """A position as a player typed it, with every tile in our notation."""

    hand: tuple[str, ...]
    indicator: str
    seen: tuple[str, ...]
    offered: str | None
    melds: tuple[tuple[str, ...], ...]  # The tiles of each meld on the board, in the order typed.
    meld_texts: tuple[str, ...]  # Each meld as it was typed, which may say what an okey stands for.
    opened: str | None

    def check_size(self, size: int) -> None:
        """Refuse a hand of the wrong size. `size` is how many tiles it has between turns."""
        if len(self.hand) not in (size, size + 1):
            raise refusal("hand_size", fewest=size, most=size + 1, count=len(self.hand))
        if self.offered and len(self.hand) != size:
            raise refusal("must_discard", fewest=size, most=size + 1)

    def unseen_bag(self) -> tuple[int, int]:
        """Return the tiles that were not typed. Refuses a tile that was typed too often."""
        face = indicator_face(self.indicator)
        shown = [*self.hand, *self.seen, *chain(*self.melds)]
        if self.offered:
            shown.append(self.offered)
        try:
            return to_bag((tiles_in_play(face) - Counter(to_kinds(shown, face))).elements())
        except TileError as error:
            raise refusal("together", cause=error.message) from None


def read_typed_hand(
    tiles: Tiles,
    indicator: str,
    seen: Tiles,
    offered: str | None,
    melds: Tiles,
    opened: str | None,
    star_is_okey: bool,
) -> TypedHand:
    """Read the arguments of `agents.advice.advise`, or raise `TileError`."""

    def plain(given: Tiles) -> str:
        return _STARRED.sub(" okey ", as_text(given)) if star_is_okey else as_text(given)

    meld_texts = [part for part in _BETWEEN_MELDS.split(as_text(melds)) if part.strip()]
    indicator_text = plain(indicator)
    texts = [plain(part) for part in (tiles, seen, "" if offered is None else offered, *meld_texts)]
    face = indicator_face(indicator_text)
    hand_kinds, seen_kinds, offered_kinds, *meld_kinds = [to_kinds(text, face) for text in texts]
    grammar.check_together([indicator_text, *texts])
    if offered is not None and len(offered_kinds) != 1:
        raise refusal("offer", count=len(offered_kinds))
    return TypedHand(
        hand=to_names(sorted(hand_kinds), face),
        indicator=FACE_NAMES[face],
        seen=to_names(sorted(seen_kinds), face),
        offered=to_names(offered_kinds, face)[0] if offered_kinds else None,
        melds=tuple(to_names(kinds, face) for kinds in meld_kinds),
        meld_texts=tuple(meld_texts),
        opened=opened,
    )
