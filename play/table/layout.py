"""`Layout` says where things lie on the table. Each game has a layout of its own.

A chair is a place on the screen: 0 at the bottom, then counter-clockwise. It is not the engine's
seat, which counts from whoever opened the hand. Each player throws to their right.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from play.table.geometry import Box, Point

TILE_ASPECT = 1.39  # A tile is this many times as tall as it is wide.
CHAIRS = range(4)
OWN_CHAIR, RIGHT_CHAIR, ACROSS_CHAIR, LEFT_CHAIR = CHAIRS
OWN_PILE = OWN_CHAIR
SOURCE_PILE = LEFT_CHAIR  # The player may take from this pile.
GAP = 0.36  # Two groups lie this many tile widths apart.

_RACK_END_WIDTHS = 34  # The two end pieces of the player's rack, together.
# The centres of the rack's rows, as shares of its height.
_TOP_ROW_SHARE = 0.24
_ROW_PITCH_SHARE = 0.483
# A press this far outside the stock or a pile still means it.
_STOCK_REACH = 14
_PILE_REACH = 10
_VERTICAL_MISS_WEIGHT = 2  # Missing a meld's row counts this much more than missing its end.


class Pose(NamedTuple):
    """A tile's centre and width."""

    x: float
    y: float
    width: float

    @property
    def centre(self) -> Point:
        return self.x, self.y

    @property
    def box(self) -> Box:
        return Box.around(self.centre, self.width, self.width * TILE_ASPECT)


class Place(NamedTuple):
    """Something on the table that can be pressed or dropped on."""

    kind: Literal["slot", "pile", "stock", "indicator", "meld"]
    number: int = 0


class LaidMeld(NamedTuple):
    """A meld on the board: its tiles as a move writes them, and where each lies."""

    tiles: Sequence[str]
    poses: Sequence[Pose]

    @property
    def box(self) -> Box:
        leftmost = min(self.poses).box
        rightmost = max(self.poses).box
        return leftmost._replace(w=rightmost.right - leftmost.x).inset(-4, -2)


class SideButtons(NamedTuple):
    """The four large buttons that flank the player's rack."""

    upper_left: Box
    lower_left: Box
    upper_right: Box
    lower_right: Box

    @classmethod
    def beside_rack(cls, top: float, height: float) -> "SideButtons":
        lower = top + height + 10
        return cls(*(Box(x, y, 104, height) for x in (12, 1164) for y in (top, lower)))


@dataclass(frozen=True, eq=False)
class Layout:
    """The places of one game's table. Whatever comes in fours is by chair.

    Attributes:
        columns: How many slots each of the two rows of the player's rack has.
        small_tile_width: The width of a tile on the others' racks.
        tiers: How many rows each rack has.
        bubbles: Where each opponent speaks. No tile ever lies there.
        tray: The box around the stock, the indicator and the okey.
        main_button: The button that draws.
        advice: The card of a hint, which takes the place of the status line and the player's plate.
        play_button: The button that starts and pauses a replay.
        label_size: The size of the tray's labels.
        meld_areas: Where each player's melds lie, in a game that has a board.
    """

    columns: int
    max_rack_size: int
    tile_width: float
    small_tile_width: float
    racks: tuple[Box, ...]
    tiers: tuple[int, ...]
    plates: tuple[Box, ...]
    bubbles: Mapping[int, Box]
    piles: tuple[Box, ...]
    pile_label_width: float
    tray: Box
    stock: Pose
    indicator: Pose
    okey: Pose
    main_button: Box
    status: Box
    advice: Box
    side_buttons: SideButtons
    play_button: Box
    label_size: float
    meld_areas: tuple[Box, ...] = ()

    @property
    def _slot_pitch(self) -> float:
        return (self.racks[OWN_CHAIR].w - _RACK_END_WIDTHS) / self.columns

    @property
    def spare(self) -> Pose:
        """Where the tile that finishes a hand lands: half over the indicator."""
        return self.indicator._replace(x=self.indicator.x + 42, y=self.indicator.y + 14)

    def slot_pose(self, slot: int) -> Pose:
        rack = self.racks[OWN_CHAIR]
        row, column = divmod(slot, self.columns)
        x = rack.centre_x + (column - (self.columns - 1) / 2) * self._slot_pitch
        y = rack.y + rack.h * (_TOP_ROW_SHARE + _ROW_PITCH_SHARE * row)
        return Pose(x, y, self.tile_width)

    def pile_label(self, chair: int) -> Box:
        pile = self.piles[chair]
        return Box.around((pile.centre_x, pile.y - 16), self.pile_label_width, 26)

    def place_at(self, point: Point) -> Place | None:
        """Return the place at a point. The whole rack belongs to its slots, so no drop misses."""
        if self.racks[OWN_CHAIR].holds(point):
            return Place("slot", self._nearest_slot(point))
        if self.stock.box.inset(-_STOCK_REACH).holds(point):
            return Place("stock")
        if self.tray.holds(point):
            return Place("indicator")
        for chair, pile in enumerate(self.piles):
            if pile.inset(-_PILE_REACH).holds(point) or self.pile_label(chair).holds(point):
                return Place("pile", chair)
        return None

    def _nearest_slot(self, point: Point) -> int:
        x, y = point
        row = 0 if y < self.racks[OWN_CHAIR].centre_y else 1
        column = round((x - self.slot_pose(0).x) / self._slot_pitch)
        return row * self.columns + max(0, min(self.columns - 1, column))


def meld_near(melds: Mapping[int, Box], point: Point, reach: float) -> Place | None:
    """Return the nearest meld within reach. A tile is often dropped just past a meld's end."""
    x, y = point

    def distance(number: int) -> float:
        box = melds[number]
        horizontal_miss = max(box.x - x, x - box.right, 0)
        vertical_miss = max(box.y - y, y - box.bottom, 0)
        return horizontal_miss + _VERTICAL_MISS_WEIGHT * vertical_miss

    nearest = min(melds, key=distance, default=None)
    if nearest is None or distance(nearest) > reach:
        return None
    return Place("meld", nearest)


def flow(sizes: Sequence[int], loose: int, box: Box, rows: int, width: float) -> list[list[Pose]]:
    """Return poses for groups of these sizes, and then for each loose tile, as text flows in lines.

    No group is split. The groups keep their order if they fit that way. Otherwise they fill each
    other's gaps, and if that fails too, the tiles shrink. There are at least `rows` rows.
    """
    while True:
        row_count = max(rows, int(box.h / (width * TILE_ASPECT + 2)))
        for keeps_order in (True, False):
            groups = _try_to_flow(sizes, loose, box, row_count, width, keeps_order)
            if groups is not None:
                return groups
        width -= 1


def _try_to_flow(
    sizes: Sequence[int], loose: int, box: Box, row_count: int, width: float, keeps_order: bool
) -> list[list[Pose]] | None:
    """Put each group in the first row that has room, or return None if some group has none."""
    pitch = width + 1
    filled_widths = [0.0] * row_count
    last_row = 0
    groups = []
    for number, size in enumerate([*sizes, *[1] * loose]):
        is_loose = number >= len(sizes)
        rows = range(last_row if keeps_order and not is_loose else 0, row_count)
        row = next((row for row in rows if filled_widths[row] + size * pitch <= box.w), None)
        if row is None:
            return None
        left = box.x + filled_widths[row]
        y = box.y + box.h * (row + 0.5) / row_count
        groups.append([Pose(left + (place + 0.5) * pitch, y, width) for place in range(size)])
        filled_widths[row] += (size if is_loose else size + GAP) * pitch
        last_row = row
    return groups
