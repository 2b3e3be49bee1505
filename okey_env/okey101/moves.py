"""Table moves of any shape, which are read from text, from an action, or from the board's log.

As text they look like `lay B4 *B5 B6, R13 Y13 K13`, `add 2 K7 *K8` and `swap 0 B5`.
"""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from okey_env.engine.rules.notation import FACE_NAMES, FALSE_JOKER
from okey_env.engine.tiles import KINDS, okey_face
from okey_env.okey101.kernels.actions import FIRST_TABLE_MOVE, PAIR, SWAP
from okey_env.okey101.kernels.board import ADDS, GOES_ON, LAYS, SWAPS, Step, read_step
from okey_env.okey101.kernels.legality import NO_MELD
from okey_env.okey101.kernels.queries import resolve_action
from okey_env.okey101.kernels.solver import lookups
from okey_env.okey101.melds import STAR, Piece, Shape, piece_of, pieces_of, pieces_of_meld
from okey_env.okey101.refusals import refused
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr

VERB_NAMES = {LAYS: "lay", ADDS: "add", SWAPS: "swap"}
MAX_MOVE_CHARS = 1_000  # Laying a whole rack takes about 110.

_VERB_BY_NAME = {name: verb for verb, name in VERB_NAMES.items()}
_FACE_BY_NAME = {name: face for face, name in enumerate(FACE_NAMES)}
_TABLE_MOVE = re.compile(
    r"\s*(?:lay|(?P<verb>add|swap)\s+(?P<meld>[0-9]{1,3}))\s(?P<tiles>.*)",
    re.IGNORECASE | re.DOTALL,
)
_read_step = lru_cache(maxsize=4096)(read_step)  # The same steps are read move after move.


class TableMove(NamedTuple):
    """A lay, an add or a swap, which has not been checked against the rules."""

    verb: int
    meld: int  # The meld that is added to or swapped in, or the first meld that is laid.
    parts: list[list[Piece]]  # A lay has a part for each meld. An add or a swap has one part.

    @property
    def kinds(self) -> list[int]:
        """The tiles that the move takes from the rack."""
        return [piece.kind for part in self.parts for piece in part]

    def to_text(self, indicator: int) -> str:
        parts = (" ".join(piece.to_text(indicator) for piece in part) for part in self.parts)
        target = "" if self.verb == LAYS else f"{self.meld} "
        return f"{VERB_NAMES[self.verb]} {target}{', '.join(parts)}"


def read_table_move(text: str, indicator: int, next_meld: int) -> TableMove | None:
    """Return the table move in a text, or None if the text does not start as a table move does.

    `next_meld` is the number that a newly laid meld would get. Raises `RefusedMove` for a table
    move that cannot be read.
    """
    if len(text) > MAX_MOVE_CHARS:
        raise refused("unreadable", text=short_repr(text))
    match = _TABLE_MOVE.fullmatch(text)
    if match is None:
        return None
    parts = [
        [_read_piece(word, indicator) for word in part.split()]
        for part in match["tiles"].split(",")
    ]
    # Ignoring case also matches a few letters, such as a long s, that `lower` leaves as they are.
    verb = _VERB_BY_NAME.get((match["verb"] or "lay").lower())
    if verb is None or not all(parts) or (verb != LAYS and len(parts) > 1):
        raise refused("unreadable", text=short_repr(text))
    return TableMove(verb, next_meld if verb == LAYS else int(match["meld"]), parts)


def _read_piece(word: str, indicator: int) -> Piece:
    name = word.upper().removeprefix(STAR)
    has_star = word.startswith(STAR)
    if name == FALSE_JOKER:
        return Piece(okey_face(indicator), has_star)
    if name not in _FACE_BY_NAME:
        raise refused("unreadable", text=short_repr(word))
    if _FACE_BY_NAME[name] == okey_face(indicator) and not has_star:
        raise refused("unstarred", tile=name)
    return Piece(_FACE_BY_NAME[name], has_star)


def row_and_kind(action: int) -> tuple[int, int]:
    """Return the row of a table action, such as `ADD_LOW`, and its kind within that row."""
    return divmod(action - FIRST_TABLE_MOVE, KINDS)


def move_of_action(packed: Array, action: int) -> TableMove | None:
    """Return what a table action would do in a packed view, or None if it has no tiles to move."""
    row, kind = row_and_kind(action)
    meld, faces, okey_mask = resolve_action(lookups(), packed, row, kind)
    if meld == NO_MELD:
        return None
    shape = Shape(faces, okey_mask)
    indicator = packed["indicator"].item()
    if row <= PAIR:
        return TableMove(LAYS, meld, [pieces_of_meld(shape, indicator)])
    return TableMove(SWAPS if row == SWAP else ADDS, meld, [pieces_of(shape, indicator)])


def logged_steps(packed: Array) -> list[Step]:
    """Return a step for each tile that has been put on the board of a packed view."""
    step_count = packed["step_count"].item()
    return list(map(_read_step, packed["steps"][0, :step_count].tolist()))


def logged_moves(packed: Array) -> defaultdict[int, list[TableMove]]:
    """Return the table moves that have been made in a packed view, by turn."""
    indicator = packed["indicator"].item()
    moves_by_turn: defaultdict[int, list[TableMove]] = defaultdict(list)
    for step in logged_steps(packed):
        moves = moves_by_turn[step.turn]
        if step.verb != GOES_ON:
            moves.append(TableMove(step.verb, step.meld, []))
        move = moves[-1]
        starts_part = step.meld == move.meld + len(move.parts)
        if starts_part:
            move.parts.append([])
        move.parts[-1].append(piece_of(step.kind, bool(step.is_okey), indicator))
    return moves_by_turn
