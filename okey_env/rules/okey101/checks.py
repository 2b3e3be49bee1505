"""Judges the exact moves of people and records, which have more shapes than the actions do."""

from collections import Counter

from okey_env.core.jit import Array
from okey_env.core.okey101.board import ADDS, CLOSED, LAYS, MELDS, PAIRS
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
    given = Counter(piece.kind for part in move.parts for piece in part)
    held = Counter(bag_kinds(view.bags[HAND]))
    for kind in given - held:
        cause = "no_okey" if kind == OKEY else "one_held" if held[kind] == 1 else "not_held"
        if held[kind] == 2 and kind != OKEY:
            cause = "cannot_make"
        raise refused(cause, tile=kind_names(int(view.indicator))[kind])
    shapes = _laid(packed, move) if move.verb == LAYS else [_placed(packed, move)]
    if view.owed != NO_TILE and view.owed not in given:
        raise refused("owed")
    if move.verb in (LAYS, ADDS) and given == held:
        raise refused("last_tile")
    if view.opened[view.seat] == CLOSED:
        _check_opening(packed, shapes)
    return shapes


def _form(shape: Shape) -> int:
    return PAIRS if shape.faces.bit_count() == 1 else MELDS


def _laid(packed: Array, move: TableMove) -> list[Shape]:
    view, shapes = packed[0], []
    for part in move.parts:
        if not (shape := shape_of(part)):
            tiles = " ".join(piece.written(int(view.indicator)) for piece in part)
            raise refused("no_meld", tiles=tiles)
        shapes.append(shape)
    forms, closed = set(map(_form, shapes)), view.opened[view.seat] == CLOSED
    for form in forms:
        if not terms_for(packed, form)[0] or (closed and len(forms) > 1):
            raise refused("mixed" if closed else "no_pairs" if form == PAIRS else "only_pairs")
    return shapes


def _check_opening(packed: Array, shapes: list[Shape]) -> None:
    view, form = packed[0], _form(shapes[0])
    values = (meld_of(shape, int(view.indicator)).value for shape in shapes)
    size = int(view.openings[view.seat]) + (sum(values) if form == MELDS else len(shapes))
    if size < (minimum := terms_for(packed, form)[1]):
        raise refused("few_points" if form == MELDS else "few_pairs", value=size, minimum=minimum)


def _placed(packed: Array, move: TableMove) -> Shape:
    if move.meld >= packed[0].meld_count:
        raise refused("no_such_meld", meld=move.meld)
    if shape := fitted(packed, move.verb, move.meld, move.parts[0]):
        return shape
    raise refused("no_fit" if move.verb == ADDS else "no_swap")


def fitted(packed: Array, verb: int, meld: int, pieces: list[Piece]) -> Shape | None:
    """The pieces as an add to a meld or a swap in it, if they fit, whoever's turn it is."""
    low_end, high_end, fourth, for_okey = places_of(packed, meld)
    first, last, alone = pieces[0], pieces[-1], len(pieces) == 1
    if verb != ADDS:
        return ascending(pieces) if alone and for_okey >> first.face & 1 > first.starred else None
    if alone and first.starred and fourth & COLUMN << first.face % NUMBERS:
        face = 1 << first.face if fourth >> first.face & 1 else fourth & -fourth
        return Shape(face, face)
    fits = low_end >> last.face & 1 or high_end >> first.face & 1
    return ascending(pieces) if fits or (alone and fourth >> first.face & 1) else None
