"""Judges the exact moves of people and records, which have more shapes than the actions do."""

from functools import lru_cache

from okey_env.core.jit import Array
from okey_env.core.okey101.board import ADDS, CLOSED, LAYS, MELDS, PAIRS
from okey_env.core.okey101.melds import SWAPS_NONE
from okey_env.core.okey101.queries import places_of, terms_for
from okey_env.core.tiles import COLUMN, KINDS, NO_TILE, NUMBERS, OKEY
from okey_env.core.turns import DRAW, HAND, NOBODY, TAKE
from okey_env.rules.notation import bag_kinds, kind_names
from okey_env.rules.okey101.melds import Piece, Shape, ascending, meld_of, shape_of
from okey_env.rules.okey101.moves import TableMove
from okey_env.rules.okey101.refusals import RefusedMove, refused


def turn_refusal(packed: Array, action: int) -> RefusedMove | None:
    """What the state of the turn has against an action that is not legal."""
    view = packed[0]
    if view.to_move == NOBODY:
        return refused("over")
    if action in (DRAW, TAKE):
        return refused("has_drawn" if view.holding_extra else "unusable")
    if not view.holding_extra:
        return refused("must_draw")
    if action >= KINDS:
        return None
    if view.owed != NO_TILE or view.laying != CLOSED:
        return refused("owed" if view.laying == CLOSED else "laying")
    return refused("not_held", tile=kind_names(int(view.indicator))[action])


def checked_shapes(packed: Array, move: TableMove) -> list[Shape]:
    """A table move of the seat whose view this is, as the core takes it. Raises `RefusedMove`."""
    view = packed[0]
    if error := turn_refusal(packed, TAKE + 1):
        raise error
    if move.verb != LAYS and view.opened[view.seat] == CLOSED:
        raise refused("closed")
    given = [piece.kind for part in move.parts for piece in part]
    held = bag_kinds(view.bags[HAND])
    for kind in given:
        if given.count(kind) > (copies := held.count(kind)):
            cause = "no_okey" if kind == OKEY else ("not_held", "one_held", "cannot_make")[copies]
            raise refused(cause, tile=kind_names(int(view.indicator))[kind])
    shapes = _laid(packed, move) if move.verb == LAYS else [_placed(packed, move)]
    if view.owed != NO_TILE and view.owed not in given:
        raise refused("owed")
    if move.verb in (LAYS, ADDS) and len(given) == len(held):
        raise refused("last_tile")
    if view.opened[view.seat] == CLOSED:
        _check_opening(packed, shapes, len(given))
    return shapes


def _form(shape: Shape) -> int:
    return PAIRS if shape.faces.bit_count() == 1 else MELDS


def _laid(packed: Array, move: TableMove) -> list[Shape]:
    view, shapes = packed[0], []
    for part in move.parts:
        if not (shape := shape_of(part)):
            tiles = " ".join(piece.written(int(view.indicator)) for piece in part)
            raise refused("no_meld", _why_no_meld(part), tiles=tiles)
        shapes.append(shape)
    forms, closed = set(map(_form, shapes)), view.opened[view.seat] == CLOSED
    for form in forms:
        if not terms_for(packed, form, 0)[0] or (closed and len(forms) > 1):
            raise refused("mixed" if closed else "no_pairs" if form == PAIRS else "only_pairs")
    return shapes


def _why_no_meld(pieces: list[Piece]) -> str:
    if shape_of(pieces[::-1]):
        return "descending"
    return "commas" if _are_melds(tuple(pieces)) else "no_meld"


@lru_cache(maxsize=256)
def _are_melds(pieces: tuple[Piece, ...]) -> bool:
    ends = range(2, len(pieces) + 1)
    return not pieces or any(shape_of(pieces[:end]) and _are_melds(pieces[end:]) for end in ends)


def _check_opening(packed: Array, shapes: list[Shape], tiles: int) -> None:
    view, form = packed[0], _form(shapes[0])
    values = (meld_of(shape, int(view.indicator)).value for shape in shapes)
    size = int(view.openings[view.seat]) + (sum(values) if form == MELDS else len(shapes))
    if size < (minimum := terms_for(packed, form, tiles)[1]):
        raise refused("few_points" if form == MELDS else "few_pairs", value=size, minimum=minimum)


def _placed(packed: Array, move: TableMove) -> Shape:
    if move.meld >= packed[0].meld_count:
        raise refused("no_such_meld", meld=move.meld)
    view, pieces = packed[0], move.parts[0]
    (low_end, high_end, fourth, for_okey), room = places_of(packed, move.meld)
    first, alone, stretch = pieces[0], len(pieces) == 1, ascending(pieces)
    if move.verb != ADDS:
        fits = 0 if first.starred or not alone else 1 << first.face
        if stretch and fits & for_okey:
            return stretch
        if view.swaps == SWAPS_NONE:
            raise refused("no_swap", "no_swaps")
        raise refused(
            "no_swap", "group_of_three" if fits & fourth and view.stars[move.meld] else ""
        )
    if alone and first.starred and fourth & COLUMN << first.face % NUMBERS:
        face = 1 << first.face if fourth >> first.face & 1 else fourth & -fourth
        return Shape(face, face)
    at_low_end, at_high_end = low_end >> pieces[-1].face & 1, high_end >> first.face & 1
    if not stretch or not (at_low_end or at_high_end or (alone and fourth >> first.face & 1)):
        raise refused("no_fit")
    if (at_low_end or at_high_end) and len(pieces) > room[at_high_end]:
        raise refused("add_limit", limit=int(view.add_limit))
    return stretch
