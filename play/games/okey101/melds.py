"""This module reads the melds of 101 as they stand on the player's rack, and finds better ones."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from okey_env.engine.rules.notation import indicator_face, kind_names
from okey_env.okey101 import PENALTY, Meld, View, best_opening, read_meld
from okey_env.okey101.melds import Piece
from okey_env.okey101.moves import read_table_move
from okey_env.okey101.view import Event
from play.table.presenter import FORMS, Form, in_order, rank
from play.table.rack import Groups, Rack


class RackMeld(NamedTuple):
    """A `RackMeld` is a meld as it stands on the rack, in touching slots."""

    slots: list[int]
    meld: Meld


def form_of(meld: Meld) -> Form:
    return "pairs" if meld.kind == "pair" else "melds"


def lay_move(melds: Sequence[Meld]) -> str:
    return "lay " + ", ".join(map(str, melds))


def parts_of(event: Event, view: View) -> list[list[Piece]]:
    """Return the tiles that a move put on the board, by meld."""
    if not event.melds:
        return []
    move = read_table_move(event.text, indicator_face(view.indicator), 0)
    return move.parts if move else []


def melds_laid(event: Event, view: View) -> list[tuple[Form, list[str]]]:
    """Return the form and the tiles of each meld that a move laid, as they stood on the rack."""
    names = kind_names(indicator_face(view.indicator))
    return [
        ("pairs" if len(part) == 2 else "melds", [names[piece.kind] for piece in part])
        for part in parts_of(event, view)
    ]


def size_of(melds: Sequence[Meld]) -> int:
    """Return the size of an opening: the value of its runs and groups, or its number of pairs."""
    return sum(1 if meld.kind == "pair" else meld.value for meld in melds)


@lru_cache(maxsize=64)
def melds_on_rack(rack: Rack, indicator: str) -> dict[Form, list[RackMeld]]:
    found: dict[Form, list[RackMeld]] = {form: [] for form in FORMS}
    for slots in rack.groups():
        if meld := read_meld([piece.tile for piece in rack.pieces_at(slots)], indicator):
            found[form_of(meld)].append(RackMeld(slots, meld))
    return found


@lru_cache(maxsize=8)
def forms_allowed(view: View) -> tuple[Form, ...]:
    """Return the forms that the view's seat may still lay."""
    opened_with = view.opened[view.seat]
    if opened_with is None or (opened_with == "melds" and "pairs" in view.opened):
        return FORMS
    return (opened_with,)


@lru_cache(maxsize=32)
def best_melds(view: View, form: Form, hand: tuple[str, ...]) -> Sequence[Meld]:
    """Return the best opening in a form, with the tile that was taken in it if that can be done."""

    def best_including(tile: str | None) -> Sequence[Meld]:
        opening = best_opening(hand, view.indicator, tile, keep_one=view.must_discard)
        return opening.pair_melds if form == "pairs" else opening.melds

    taken_tile = view.owed if view.must_discard else None
    with_taken_tile = best_including(taken_tile) if taken_tile else ()
    return with_taken_tile or best_including(None)


def near_melds(loose: Sequence[str], okey: str) -> Groups:
    """Return twos that a third tile would make a meld: the likeliest first, then the highest."""
    unused = in_order([tile for tile in loose if tile != okey], okey)
    candidates = []
    for two in combinations(dict.fromkeys(unused), 2):
        low, high = (rank(tile, okey) for tile in two)
        step = high.number - low.number
        is_near_run = low.colour == high.colour and step in (1, 2)
        is_near_group = low.colour != high.colour and step == 0
        if is_near_run or is_near_group:
            needs_middle_tile = step == 2
            candidates.append((needs_middle_tile, -(low.number + high.number), two))
    chosen = []
    for _, _, two in sorted(candidates):
        if all(tile in unused for tile in two):
            chosen.append(two)
            for tile in two:
                unused.remove(tile)
    return chosen


def rack_cost(view: View) -> int:
    """Return what an open player's rack would score if the hand ended now, before any factor."""
    okey = view.okey
    cost = sum(PENALTY if tile == okey else rank(tile, okey).number for tile in view.hand)
    return 2 * cost if view.opened[view.seat] == "pairs" else cost
