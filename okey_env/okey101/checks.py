"""Judges moves that are given as text, and says why a masked action is masked.

People and records make moves of more shapes than the actions have, so the mask cannot judge them.
Each function takes `packed`, which is the mover's view as an array of one record.
"""

from functools import lru_cache

from okey_env.engine.rules.notation import bag_kinds, kind_names, members
from okey_env.engine.tiles import KINDS, NO_TILE, NUMBERS, OKEY
from okey_env.engine.turns import DRAW, HAND, NOBODY, TAKE
from okey_env.okey101.kernels.actions import ADD_HIGH, ADD_LOW, FIRST_TABLE_MOVE, PAIR, SWAP
from okey_env.okey101.kernels.board import ADDS, CLOSED, LAYS, MELDS, PAIRS, SWAPS
from okey_env.okey101.kernels.melds import SWAPS_NONE
from okey_env.okey101.kernels.queries import places_of, seat_may_lay, seat_minimum
from okey_env.okey101.melds import (
    PAIR_SIZE,
    Piece,
    Shape,
    as_shape,
    ascending_shape,
    meld_of,
    shape_of,
)
from okey_env.okey101.moves import TableMove, move_of_action, row_and_kind
from okey_env.okey101.refusals import RefusedMove, refused
from okey_env.util.arrays import Array

# Why a move takes too many of one face, by how many copies of that face the rack holds.
_CAUSE_BY_COPIES = ("not_held", "one_held", "cannot_make")


def checked_shapes(packed: Array, move: TableMove) -> list[Shape]:
    """Return the parts of a legal table move as the kernels take them, or raise `RefusedMove`."""
    view = packed[0]
    is_closed = view.opened[view.seat] == CLOSED
    refusal = _refusal_by_turn(packed, FIRST_TABLE_MOVE)
    if refusal:
        raise refusal
    if is_closed and move.verb != LAYS:
        raise refused("closed")

    given = move.kinds
    held = bag_kinds(view.bags[HAND])
    _check_tiles_are_held(given, held, int(view.indicator))
    shapes = _checked_lay(packed, move) if move.verb == LAYS else [_checked_layoff(packed, move)]
    if view.must_play != NO_TILE and view.must_play not in given:
        raise refused("owed")
    if move.verb != SWAPS and len(given) == len(held):
        raise refused("last_tile")
    if is_closed:
        _check_opening(packed, shapes, len(given))
    return shapes


def _check_tiles_are_held(given: list[int], held: list[int], indicator: int) -> None:
    for kind in given:
        copies = held.count(kind)
        if given.count(kind) > copies:
            cause = "no_okey" if kind == OKEY else _CAUSE_BY_COPIES[copies]
            raise refused(cause, tile=kind_names(indicator)[kind])


# Lays


def _checked_lay(packed: Array, move: TableMove) -> list[Shape]:
    """Return the melds of a lay, if each part is a meld of a form that the mover may lay."""
    view = packed[0]
    shapes = [_checked_meld(part, int(view.indicator)) for part in move.parts]
    forms = {PAIRS if shape.is_pair else MELDS for shape in shapes}
    forbidden = {form for form in forms if not seat_may_lay(packed, form)}
    if view.opened[view.seat] == CLOSED and (forbidden or len(forms) > 1):
        raise refused("mixed")
    if forbidden:
        raise refused("only_pairs" if MELDS in forbidden else "no_pairs")
    return shapes


def _checked_meld(pieces: list[Piece], indicator: int) -> Shape:
    shape = shape_of(pieces)
    if shape:
        return shape
    tiles = " ".join(piece.to_text(indicator) for piece in pieces)
    if shape_of(pieces[::-1]):
        raise refused("no_meld", "descending", tiles=tiles)
    if _splits_into_melds(tuple(pieces)):
        raise refused("no_meld", "commas", tiles=tiles)
    raise refused("no_meld", tiles=tiles)


@lru_cache(maxsize=256)  # Without the cache, the time would grow exponentially with the length.
def _splits_into_melds(pieces: tuple[Piece, ...]) -> bool:
    """Return whether the pieces are melds one after another, and lack only the commas."""
    if not pieces:
        return True
    sizes = range(PAIR_SIZE, len(pieces) + 1)
    return any(shape_of(pieces[:size]) and _splits_into_melds(pieces[size:]) for size in sizes)


def _check_opening(packed: Array, shapes: list[Shape], tile_count: int) -> None:
    """Check that these melds, with any that were laid by actions before them, are enough."""
    view = packed[0]
    size = int(view.openings[view.seat])
    if shapes[0].is_pair:
        size += len(shapes)
        minimum = seat_minimum(packed, PAIRS, tile_count)
        cause = "few_pairs"
    else:
        size += sum(meld_of(shape, int(view.indicator)).value for shape in shapes)
        minimum = seat_minimum(packed, MELDS, tile_count)
        cause = "few_points"
    if size < minimum:
        raise refused(cause, value=size, minimum=minimum)


# Adds and swaps


def _checked_layoff(packed: Array, move: TableMove) -> Shape:
    """Return the tiles of an add or a swap, if its meld takes them."""
    if move.meld >= packed[0].meld_count:
        raise refused("no_such_meld", meld=move.meld)
    [pieces] = move.parts
    if move.verb == ADDS:
        return _checked_add(packed, move.meld, pieces)
    return _checked_swap(packed, move.meld, pieces)


def _checked_add(packed: Array, meld: int, pieces: list[Piece]) -> Shape:
    places = places_of(packed, meld)
    if places.fitting.fourth and len(pieces) == 1:
        return _checked_fourth(members(places.fitting.fourth), pieces[0])

    stretch = ascending_shape(pieces)
    if stretch and pieces[0].face in members(places.fitting.high):
        room = places.high_room
    elif stretch and pieces[-1].face in members(places.fitting.low):
        room = places.low_room
    else:
        raise refused("no_fit")
    if len(pieces) > room:
        raise refused("add_limit", limit=int(packed[0].add_limit))
    return stretch


def _checked_fourth(lacking: list[int], piece: Piece) -> Shape:
    """Return the fourth tile of a group that lacks these faces. An okey may name any colour."""
    if piece.face in lacking:
        return as_shape([piece])
    if piece.starred and piece.face % NUMBERS == lacking[0] % NUMBERS:
        return as_shape([Piece(lacking[0], True)])
    raise refused("no_fit")


def _checked_swap(packed: Array, meld: int, pieces: list[Piece]) -> Shape:
    view = packed[0]
    if view.swaps == SWAPS_NONE:
        raise refused("no_swap", "no_swaps")
    if len(pieces) == 1 and not pieces[0].starred:
        fitting = places_of(packed, meld).fitting
        if pieces[0].face in members(fitting.swap):
            return as_shape(pieces)
        if pieces[0].face in members(fitting.fourth) and view.okey_masks[meld]:
            raise refused("no_swap", "group_of_three")
    raise refused("no_swap")


# Masked actions


def refusal_of_action(packed: Array, action: int) -> RefusedMove:
    """Return the reason why an action is masked."""
    refusal = _refusal_by_turn(packed, action)
    if refusal:
        return refusal

    move = move_of_action(packed, action)
    if move is None:
        row, kind = row_and_kind(action)
        return refused("cannot_make") if row <= PAIR else _refusal_of_layoff(packed, row, kind)
    try:
        checked_shapes(packed, move)
    except RefusedMove as error:
        # An opening by actions may fall short for now, so falling short is not itself the reason.
        return refused("dead_end") if error.cause in ("few_points", "few_pairs") else error
    return refused("fits_nowhere")


def _refusal_by_turn(packed: Array, action: int) -> RefusedMove | None:
    """Return what the stage of the turn has against an action.

    A draw, a take or a discard is taken to be masked, and always gets a reason. A table move gets
    None if this is the time for one.
    """
    view = packed[0]
    if view.to_move == NOBODY:
        return refused("over")
    if action in (DRAW, TAKE):
        return refused("has_drawn" if view.holding_extra else "unusable")
    if not view.holding_extra:
        return refused("must_draw")
    if action >= KINDS:
        return None
    if view.laying != CLOSED:
        return refused("laying")
    if view.must_play != NO_TILE:
        return refused("owed")
    return refused("not_held", tile=kind_names(int(view.indicator))[action])


def _refusal_of_layoff(packed: Array, row: int, kind: int) -> RefusedMove:
    """Return the reason why no meld takes the tile of an action that adds or swaps."""
    view = packed[0]
    if view.opened[view.seat] == CLOSED:
        return refused("closed")
    if row == SWAP and view.swaps == SWAPS_NONE:
        return refused("no_swap", "no_swaps")
    held = bag_kinds(view.bags[HAND])
    can_be_spared = kind in held and len(held) > 1
    fits_a_run = row <= ADD_HIGH and kind in members(int(view.fitting[row - ADD_LOW]))
    if view.add_limit and can_be_spared and fits_a_run:
        return refused("add_limit", limit=int(view.add_limit))
    return refused("fits_nowhere")
