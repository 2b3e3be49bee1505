"""The melds of 101 as they stand on the player's rack."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from okey_env.okey101 import PENALTY, Meld, View, best_opening, read_meld
from okey_env.rules.notation import indicator_face, kind_names
from okey_env.rules.okey101.melds import Piece
from okey_env.rules.okey101.moves import read_table_move
from okey_env.rules.okey101.view import Event
from play.table.rack import Groups, Rack
from play.table.table_rules import FORMS, Form, in_order, rank


class Stretch(NamedTuple):
    """Touching tiles that read as a meld."""

    slots: list[int]
    meld: Meld


def form_of(meld: Meld) -> Form:
    return "pairs" if meld.kind == "pair" else "melds"


def lay_move(melds: Sequence[Meld]) -> str:
    return "lay " + ", ".join(map(str, melds))


def parts_of(event: Event, view: View) -> list[list[Piece]]:
    """The tiles of a table move, by meld."""
    move = read_table_move(event.text, indicator_face(view.indicator), 0) if event.melds else None
    return move.parts if move else []


def melds_laid(event: Event, view: View) -> list[tuple[Form, list[str]]]:
    """As they stood on the rack."""
    names = kind_names(indicator_face(view.indicator))
    return [
        ("pairs" if len(part) == 2 else "melds", [names[piece.kind] for piece in part])
        for part in parts_of(event, view)
    ]


def size_of(melds: Sequence[Meld]) -> int:
    """As an opening is measured: in points, or in pairs."""
    return sum(1 if meld.kind == "pair" else meld.value for meld in melds)


@lru_cache(maxsize=64)
def on_rack(rack: Rack, indicator: str) -> dict[Form, list[Stretch]]:
    found: dict[Form, list[Stretch]] = {form: [] for form in FORMS}
    for slots in rack.groups():
        if meld := read_meld([piece.tile for piece in rack.at(slots)], indicator):
            found[form_of(meld)].append(Stretch(slots, meld))
    return found


@lru_cache(maxsize=8)
def open_forms(view: View) -> tuple[Form, ...]:
    """What this seat may still lay."""
    own = view.opened[view.seat]
    if own is None or (own == "melds" and "pairs" in view.opened):
        return FORMS
    return (own,)


@lru_cache(maxsize=32)
def best_melds(view: View, form: Form, hand: tuple[str, ...]) -> Groups:
    """The best opening, with the tile that was taken in it where that can be done."""
    melds: Sequence[Meld] = ()
    for owed in dict.fromkeys((view.owed if view.must_discard else None, None)):
        if not melds:
            opening = best_opening(hand, view.indicator, owed, keep_one=view.must_discard)
            melds = opening.pair_melds if form == "pairs" else opening.melds
    return [meld.printed for meld in melds]


def near_melds(loose: Sequence[str], okey: str) -> Groups:
    """Twos that a third tile would make a meld. The likeliest come first, and then the highest."""
    tiles, twos = in_order([tile for tile in loose if tile != okey], okey), []
    for two in combinations(dict.fromkeys(tiles), 2):
        (colour, low), (other_colour, high) = (rank(tile, okey) for tile in two)
        if high - low in ((1, 2) if colour == other_colour else (0,)):
            twos.append((high - low == 2, -low - high, two))
    near = []
    for *_, two in sorted(twos):
        if set(two) <= set(tiles):
            near.append(two)
            tiles.remove(two[0])
            tiles.remove(two[1])
    return near


def rack_cost(view: View) -> int:
    """What an open player's rack would score if the hand ended now, before any doubling."""
    worth = sum(PENALTY if tile == view.okey else rank(tile, view.okey)[1] for tile in view.hand)
    return worth * (2 if view.opened[view.seat] == "pairs" else 1)
