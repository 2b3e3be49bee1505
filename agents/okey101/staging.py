"""A position of 101 made up from what a player typed, in which a turn can be rehearsed."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from agents.common.typed_hand import TypedHand
from okey_env import DRAW, Variant
from okey_env.engine.rules.grammar.refusals import refusal
from okey_env.engine.rules.notation import FACE_NAMES, indicator_face, to_bag, to_kinds
from okey_env.engine.rules.packed import bag_counts, bags_from
from okey_env.engine.tiles import NO_TILE
from okey_env.engine.turns import NOBODY, SEATS
from okey_env.okey101 import Game, Meld, RefusedMove, read_meld
from okey_env.okey101.kernels.board import (
    GOES_ON,
    HAND_SIZE,
    LAYS,
    MAX_BOARD_TILES,
    MELDS,
    PAIRS,
    STOCK_SIZE,
    step_of,
)
from okey_env.okey101.kernels.queries import places_of
from okey_env.okey101.kernels.rules import move_exactly
from okey_env.okey101.kernels.solver import lookups
from okey_env.okey101.melds import STAR, Piece, meld_of, shape_of
from okey_env.okey101.moves import read_table_move
from okey_env.util.arrays import Array
from okey_env.util.errors import short_repr

_NAMED_OKEY = re.compile(r"\*\w")
_FORMS = {None: 0, "melds": MELDS, "pairs": PAIRS}
_USUAL_OPENING_TILES = 15  # From this comes a guess at how many others have opened.


def made_up_game(typed: TypedHand, variant: Variant) -> Game:
    """Return a game in which the typed rack is to move, and the typed melds are on the board.

    Each seen tile stands for an earlier turn in which it was thrown. The other racks stay empty, so
    only the player's own turn can be played.
    """
    melds = _checked_melds(typed)
    states = Game.blank_states(1, variant)
    state = states[0]
    must_draw = bool(typed.offered) or (not typed.opened and len(typed.hand) == HAND_SIZE)
    _set_turn(state, typed, must_draw)
    _set_tiles(state, typed)
    _lay(states, melds)
    _guess_openers(state, melds, own_tiles=HAND_SIZE - len(typed.hand) if typed.opened else 0)
    no_melds = np.zeros((0, 2), np.int64)
    move_exactly(lookups(), states, LAYS, 0, no_melds)  # Laying nothing works out what is legal.
    if must_draw and not typed.offered:
        state.legal[0] = 1 << DRAW
    return Game.at(states)


def _set_turn(state: Any, typed: TypedHand, must_draw: bool) -> None:
    state.discards = len(typed.seen) + (1 if must_draw else 0)
    state.seat = state.discards % SEATS
    state.holding_extra = not must_draw
    state.must_play = NO_TILE
    state.winner = NOBODY
    state.stock_size = max(1, STOCK_SIZE - len(typed.seen))
    state.opened[state.seat] = _FORMS[typed.opened]


def _set_tiles(state: Any, typed: TypedHand) -> None:
    face = indicator_face(typed.indicator)
    hand = to_bag(to_kinds(typed.hand, face))
    state.deal[0] = face
    state.racks[state.seat] = hand
    state.rack_sizes[:] = HAND_SIZE
    state.rack_sizes[state.seat] = len(typed.hand)
    # Of each tile's two copies, those that are neither held nor unseen are public.
    held_or_unseen = bag_counts(np.array([hand, typed.unseen_bag()])).sum(axis=0)
    state.public[0] = bags_from(2 - held_or_unseen)
    thrown = to_kinds([*typed.seen, typed.offered] if typed.offered else typed.seen, face)
    state.history[: len(thrown)] = thrown


def _checked_melds(typed: TypedHand) -> list[Meld]:
    """Return the melds on the board, or refuse a position that no hand could reach."""
    if typed.opened is not None and typed.opened not in ("melds", "pairs"):
        raise refusal("opened", typed=short_repr(typed.opened))
    if not typed.opened:
        typed.check_size(HAND_SIZE)
    elif not typed.melds:
        raise refusal("no_own_meld")
    elif not 1 <= len(typed.hand) < HAND_SIZE:
        raise refusal("open_size", most=HAND_SIZE - 1, count=len(typed.hand))
    laid = sum(map(len, typed.melds))
    room = MAX_BOARD_TILES - len(typed.hand)
    if laid > room:
        raise refusal("table_size", most=room, count=laid)
    melds = []
    for tiles, text in zip(typed.melds, typed.meld_texts, strict=True):
        if _NAMED_OKEY.search(text):
            meld = _read_starred_meld(text, typed.indicator)
        else:
            meld = read_meld(tiles, typed.indicator)
        if not meld:
            raise refusal("no_meld", typed=short_repr(text.strip()))
        melds.append(meld)
    return melds


def _read_starred_meld(text: str, indicator: str) -> Meld | None:
    """Read a meld that says what its okeys stand for, in the way that a move is read."""
    face = indicator_face(indicator)
    with suppress(RefusedMove):
        move = read_table_move(f"lay {text}", face, 0)
        if move and (shape := shape_of(sorted(move.parts[0]))):
            return meld_of(shape, face)
    return None


def _lay(states: Array, melds: list[Meld]) -> None:
    """Put the melds on the board, log their tiles, and note which faces fit them."""
    state = states[0]
    turn = state.discards + 1  # Not the mover's turn, so that none counts as played in this one.
    for index, meld in enumerate(melds):
        shown = zip(meld.faces, meld.tiles, strict=True)
        pieces = [Piece(FACE_NAMES.index(face), tile.startswith(STAR)) for face, tile in shown]
        state.faces[index], state.okey_masks[index] = shape_of(pieces) or (0, 0)
        for place, piece in enumerate(pieces):
            verb = LAYS if place == 0 else GOES_ON
            state.steps[state.step_count] = step_of(turn, verb, index, piece.face, piece.starred)
            state.step_count += 1
        state.meld_count += 1
    for index in range(len(melds)):
        state.fitting[:] |= places_of(Game.at(states).view().packed, index)[0]


def _guess_openers(state: Any, melds: list[Meld], own_tiles: int) -> None:
    """Mark as open as many of the seats before the player as the board's size suggests."""
    their_tiles = sum(map(len, melds)) - own_tiles
    another_has_pairs = any(meld.kind == "pair" for meld in melds) and PAIRS not in state.opened
    count = min(SEATS - 1, round(their_tiles / _USUAL_OPENING_TILES))
    if another_has_pairs or (melds and not own_tiles):
        count = max(count, 1)
    for place in range(1, count + 1):
        seat = (state.seat - place) % SEATS
        state.opened[seat] = PAIRS if another_has_pairs and place == 1 else MELDS
        state.rack_sizes[seat] = min(HAND_SIZE, max(2, HAND_SIZE - their_tiles // count))
