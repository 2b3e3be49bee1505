"""A position of 101 made up from what a player typed, in which a turn can be rehearsed."""

import re
from contextlib import suppress

import numpy as np

from agents.coach.typed import Typed
from okey_env import DRAW, Variant
from okey_env.constants import NOBODY, SEATS, Array
from okey_env.core.okey101.board import (
    GOES_ON,
    HAND_SIZE,
    LAYS,
    MELDS,
    MOST_ON_TABLE,
    PAIRS,
    STOCK_SIZE,
    step_of,
)
from okey_env.core.okey101.queries import places_of
from okey_env.core.okey101.solver import lookups
from okey_env.core.okey101.table import move_exactly
from okey_env.core.tiles import NO_TILE
from okey_env.errors import brief
from okey_env.okey101 import Game, Meld, RefusedMove, read_meld
from okey_env.rules.grammar.refusals import refusal
from okey_env.rules.notation import FACE_NAMES, indicator_face, to_bag, to_kinds
from okey_env.rules.okey101.melds import STAR, Piece, meld_of, shape_of
from okey_env.rules.okey101.moves import read_table_move
from okey_env.rules.packed import bag_counts, bags_from

_NAMED_OKEY = re.compile(r"\*\w")
_FORMS = {None: 0, "melds": MELDS, "pairs": PAIRS}
_USUAL_OPENING = 15  # Tiles. From it comes a guess at how many others have opened.


def staged(typed: Typed, variant: Variant) -> Game:
    """The melds are laid, and each seen tile stands for a turn in which it was thrown."""
    melds, face = _checked_melds(typed), indicator_face(typed.indicator)
    must_draw = bool(typed.offered) or (not typed.opened and len(typed.hand) == HAND_SIZE)
    discards = len(typed.seen) + must_draw
    tables, seat = Game.blank_tables(1, variant), discards % SEATS
    table, hand = tables[0], to_bag(to_kinds(typed.hand, face))
    table.seat, table.discards = seat, discards
    table.holding_extra, table.owed, table.winner = not must_draw, NO_TILE, NOBODY
    table.stock_size = max(1, STOCK_SIZE - len(typed.seen))
    table.deal[0], table.racks[seat], table.rack_sizes[:] = face, hand, HAND_SIZE
    table.rack_sizes[seat], table.opened[seat] = len(typed.hand), _FORMS[typed.opened]
    table.public[0] = bags_from(2 - bag_counts(np.array([hand, typed.unseen_bag()])).sum(axis=0))
    thrown = to_kinds([*typed.seen, *filter(None, [typed.offered])], face)
    table.history[: len(thrown)] = thrown
    _lay(tables, melds)
    _guess_openers(tables, melds, HAND_SIZE - len(typed.hand) if typed.opened else 0)
    move_exactly(lookups(), tables, LAYS, 0, np.zeros((0, 2), np.int64))  # It sets what is legal.
    if must_draw and not typed.offered:
        table.legal[0] = 1 << DRAW
    return Game.at(tables)


def _checked_melds(typed: Typed) -> list[Meld]:
    if typed.opened is not None and typed.opened not in ("melds", "pairs"):
        raise refusal("opened", typed=brief(typed.opened))
    if not typed.opened:
        typed.check_size(HAND_SIZE)
    elif not typed.melds:
        raise refusal("no_own_meld")
    elif not 1 <= len(typed.hand) < HAND_SIZE:
        raise refusal("open_size", most=HAND_SIZE - 1, count=len(typed.hand))
    if (count := sum(map(len, typed.melds)) + len(typed.hand)) > MOST_ON_TABLE:
        laid = count - len(typed.hand)
        raise refusal("table_size", most=MOST_ON_TABLE - len(typed.hand), count=laid)
    melds = []
    for tiles, text in zip(typed.melds, typed.written_melds, strict=True):
        starred, indicator = _NAMED_OKEY.search(text), typed.indicator
        if not (meld := _as_starred(text, indicator) if starred else read_meld(tiles, indicator)):
            raise refusal("no_meld", typed=brief(text.strip()))
        melds.append(meld)
    return melds


def _as_starred(text: str, indicator: str) -> Meld | None:
    """A meld that says what its okeys stand for is read as a move is."""
    face = indicator_face(indicator)
    with suppress(RefusedMove):
        move = read_table_move(f"lay {text}", face, 0)
        if move and (shape := shape_of(sorted(move.parts[0]))):
            return meld_of(shape, face)
    return None


def _lay(tables: Array, melds: list[Meld]) -> None:
    table = tables[0]
    for meld, laid in enumerate(melds):
        shown = zip(laid.faces, laid.tiles, strict=True)
        pieces = [Piece(FACE_NAMES.index(face), tile.startswith(STAR)) for face, tile in shown]
        table.faces[meld], table.stars[meld] = shape_of(pieces) or (0, 0)
        for at, piece in enumerate(pieces):
            # In a turn that is not the mover's, so that none of it counts as played in this one.
            step = step_of(
                table.discards + 1, GOES_ON if at else LAYS, meld, piece.face, piece.starred
            )
            table.steps[table.step_count] = step
            table.step_count += 1
        table.meld_count += 1
    for meld in range(len(melds)):
        table.fitting[:] |= places_of(Game.at(tables).view().packed, meld)[0]


def _guess_openers(tables: Array, melds: list[Meld], own_tiles: int) -> None:
    table, theirs = tables[0], sum(map(len, melds)) - own_tiles
    has_pairs = any(meld.kind == "pair" for meld in melds) and PAIRS not in table.opened
    count = min(
        SEATS - 1, max(round(theirs / _USUAL_OPENING), bool(melds) and not own_tiles, has_pairs)
    )
    for place in range(1, count + 1):
        seat = (table.seat - place) % SEATS
        table.opened[seat] = PAIRS if has_pairs and place == 1 else MELDS
        table.rack_sizes[seat] = min(HAND_SIZE, max(2, HAND_SIZE - theirs // count))
