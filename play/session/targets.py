"""This module finds what lies under the pointer: a tile, some touching tiles, or a place."""

from typing import NamedTuple

from play.session.hand_session import AnySession
from play.table.geometry import Box, Point
from play.table.layout import OWN_PILE, SOURCE_PILE, Place, meld_near
from play.table.rack import Piece, Rack

STOCK = Place("stock")
INDICATOR = Place("indicator")
TAKE_PILE = Place("pile", SOURCE_PILE)  # The left neighbour's discards, which the player may take.
THROW_PILE = Place("pile", OWN_PILE)

# A tile may be dropped this far from any meld, and further from a meld that it fits.
_MELD_REACH = 34
_FITTING_MELD_REACH = 90
_MELD_RIM = (14, 10)  # A point further inside a meld than this means that meld, whatever fits.


class TileGroup(NamedTuple):
    """Some touching tiles of the rack, which the player holds by one of them."""

    pieces: tuple[Piece, ...]
    grabbed: Piece
    by_right_button: bool  # A click with that button turns an okey over, and selects nothing.

    @property
    def grabbed_index(self) -> int:
        return self.pieces.index(self.grabbed)


Target = Piece | TileGroup | Place


def meld_boxes(session: AnySession) -> dict[int, Box]:
    """Return where each meld of the board lies, by its number."""
    return {number: meld.box for number, meld in enumerate(session.presenter.board(session.view))}


def fitting_meld_boxes(session: AnySession, piece: Piece) -> dict[int, Box]:
    """Return those of `meld_boxes` whose melds a tile may go on."""
    boxes = meld_boxes(session)
    return {spot.meld: boxes[spot.meld] for spot in session.spots_for(piece)}


def place_at(session: AnySession, point: Point, piece: Piece | None = None) -> Place | None:
    """Return the place that the player means by a point, perhaps with a tile to drop there."""
    if place := session.presenter.layout.place_at(point):
        return place
    boxes = meld_boxes(session)
    cores = {number: box.inset(*_MELD_RIM) for number, box in boxes.items()}
    if meld := meld_near(cores, point, 0):
        return meld
    fitting_boxes = fitting_meld_boxes(session, piece) if piece else {}
    return meld_near(fitting_boxes, point, _FITTING_MELD_REACH) or meld_near(
        boxes, point, _MELD_REACH
    )


def target_at(
    session: AnySession, rack: Rack, point: Point, *, right_button: bool, has_bars: bool
) -> Target | None:
    """Return what a press at this point would hold.

    The right button holds all touching tiles, and so does the green bar under a meld.
    """
    place = place_at(session, point)
    piece = rack.slots[place.number] if place and place.kind == "slot" else None
    if place is None or piece is None:
        return None if right_button else place
    touching_slots = next(slots for slots in rack.groups() if place.number in slots)
    _, y = point
    is_below_tile = y > session.presenter.layout.slot_pose(place.number).box.bottom
    is_on_bar = (
        has_bars
        and is_below_tile
        and any(mark.slots == touching_slots for mark in session.marks(rack))
    )
    if right_button or is_on_bar:
        return TileGroup(rack.pieces_at(touching_slots), piece, right_button)
    return piece


def rack_with_held_group(session: AnySession, group: TileGroup, slot: int) -> Rack | None:
    """Return the rack with the group's grabbed tile dropped on a slot, or None without room."""
    column = slot % session.presenter.layout.columns
    first_slot = slot - min(group.grabbed_index, column)  # The group never starts before its row.
    return session.rack_with_group(group.pieces, first_slot)
