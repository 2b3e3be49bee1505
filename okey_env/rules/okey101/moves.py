"""Table moves as text: `lay B4 *B5 B6, R13 Y13 K13`, `add 2 K7 *K8` and `swap 0 B5`."""

import re
from typing import NamedTuple

from okey_env.core.okey101.board import ADDS, LAYS, SWAPS
from okey_env.core.tiles import okey_face
from okey_env.errors import brief
from okey_env.rules.notation import FACE_NAMES, FALSE_JOKER
from okey_env.rules.okey101.melds import STAR, Piece
from okey_env.rules.okey101.refusals import refused

VERBS = {LAYS: "lay", ADDS: "add", SWAPS: "swap"}
LONGEST_MOVE = 1_000  # Characters. A whole rack takes about 110.

_VERB_OF = {word: verb for verb, word in VERBS.items()}
_FACE_OF = {name: face for face, name in enumerate(FACE_NAMES)}
_MOVE = re.compile(r"\s*(?:(lay)|(add|swap)\s+([0-9]{1,3}))\s(.*)", re.IGNORECASE | re.DOTALL)


class TableMove(NamedTuple):
    verb: int
    meld: int  # The one that it adds to or swaps in; for a lay, the first that it lays.
    parts: list[list[Piece]]  # A lay has one for each meld. Other moves have one.

    def written(self, indicator: int) -> str:
        parts = (" ".join(piece.written(indicator) for piece in part) for part in self.parts)
        target = "" if self.verb == LAYS else f"{self.meld} "
        return f"{VERBS[self.verb]} {target}{', '.join(parts)}"


def read_table_move(text: str, indicator: int, next_meld: int) -> TableMove | None:
    """None for text that does not start as a table move does."""
    if len(text) > LONGEST_MOVE:
        raise refused("unreadable", text=brief(text))
    if not (found := _MOVE.fullmatch(text)):
        return None
    verb = _VERB_OF.get((found[1] or found[2]).lower())
    parts = [[_piece(word, indicator) for word in part.split()] for part in found[4].split(",")]
    if verb is None or not all(parts) or (verb != LAYS and len(parts) > 1):
        raise refused("unreadable", text=brief(text))
    return TableMove(verb, next_meld if verb == LAYS else int(found[3]), parts)


def _piece(word: str, indicator: int) -> Piece:
    name, starred = word.upper().removeprefix(STAR), word.startswith(STAR)
    if name == FALSE_JOKER:
        return Piece(okey_face(indicator), starred)
    if name not in _FACE_OF:
        raise refused("unreadable", text=brief(word))
    if _FACE_OF[name] == okey_face(indicator) and not starred:
        raise refused("unstarred", tile=name)
    return Piece(_FACE_OF[name], starred)
