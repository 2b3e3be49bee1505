"""Where things lie on the table.

A chair is a place on the screen: 0 at the bottom, then counter-clockwise. It is not the engine's
seat, which counts from whoever opened the hand.
"""

from typing import Literal, NamedTuple

from play.geometry import Box, Point
from play.table.rack import COLUMNS, SLOTS

TILE_WIDTH = 66.0
TILE_ASPECT = 1.39
SMALL_TILE_WIDTH = 29.0
SMALL_COLUMNS = 10
CHAIRS = range(4)
OWN_PILE, SOURCE_PILE = 0, 3


class Pose(NamedTuple):
    """A tile's centre and width."""

    x: float
    y: float
    width: float = TILE_WIDTH

    @property
    def box(self) -> Box:
        return Box.around((self.x, self.y), self.width, self.width * TILE_ASPECT)


class Place(NamedTuple):
    """Something on the table that can be pressed or dropped on."""

    kind: Literal["slot", "pile", "stock"]
    number: int = 0


BAR = Box(16, 8, 1248, 40)
TRAY = Box(466, 226, 348, 148)
STOCK = Pose(534, 315)
INDICATOR = Pose(648, 312)
OKEY_SAMPLE = Pose(752, 312, 48)
MAIN_BUTTON = Box(540, 384, 200, 46)
STATUS = Box(290, 438, 700, 54)
RACK = Box(126, 556, 1028, 234)
RACKS = (RACK, Box(954, 274, 314, 102), Box(483, 112, 314, 102), Box(12, 274, 314, 102))
PLATES = (
    Box(520, 500, 240, 46),
    Box(991, 222, 240, 46),
    Box(520, 60, 240, 46),
    Box(49, 222, 240, 46),
)
# Each player throws to their right.
PILES = (
    Box(1020, 422, 96, 120),
    Box(1020, 90, 96, 120),
    Box(164, 90, 96, 120),
    Box(164, 422, 96, 120),
)
SIDE_BUTTONS = (
    Box(12, 560, 104, 108),
    Box(12, 678, 104, 108),
    Box(1164, 560, 104, 108),
    Box(1164, 678, 104, 108),
)

FINISH_BUTTON = SIDE_BUTTONS[3]

_PITCH = 71.0
_TIER = 113.0


def slot_pose(slot: int) -> Pose:
    row, column = divmod(slot, COLUMNS)
    return Pose(RACK.centre[0] + (column - (COLUMNS - 1) / 2) * _PITCH, RACK.y + 56 + row * _TIER)


def small_slot_pose(chair: int, slot: int) -> Pose:
    row, column = divmod(slot, SMALL_COLUMNS)
    rack = RACKS[chair]
    x = rack.centre[0] + (column - (SMALL_COLUMNS - 1) / 2) * (SMALL_TILE_WIDTH + 1)
    return Pose(x, rack.y + 25 + row * 49, SMALL_TILE_WIDTH)


def pile_label(chair: int) -> Box:
    return Box.around((PILES[chair].centre[0], PILES[chair].y - 16), 136, 26)


def place_at(point: Point) -> Place | None:
    """The whole rack belongs to its slots, so a drop never falls between two."""
    if RACK.holds(point):
        row = int(point[1] >= RACK.centre[1])
        column = round((point[0] - slot_pose(0).x) / _PITCH)
        return Place("slot", min(SLOTS - 1, row * COLUMNS + max(0, min(COLUMNS - 1, column))))
    if STOCK.box.inset(-14).holds(point):
        return Place("stock")
    for chair, pile in enumerate(PILES):
        if pile.inset(-10).holds(point) or pile_label(chair).holds(point):
            return Place("pile", chair)
    return None
