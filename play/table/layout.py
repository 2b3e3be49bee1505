"""Where things lie on a table. Each game has a `Layout` of its own.

A chair is a place on the screen: 0 at the bottom, then counter-clockwise. It is not the engine's
seat, which counts from whoever opened the hand. Each player throws to their right.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from play.geometry import Box, Point

TILE_ASPECT = 1.39
CHAIRS = range(4)
OWN_PILE, SOURCE_PILE = 0, 3
GAP = 0.36  # Between two groups, in tile widths.
_ROWS_APART = 2  # Missing a meld's row counts this much more than missing its end.


class Pose(NamedTuple):
    """A tile's centre and width."""

    x: float
    y: float
    width: float

    @property
    def box(self) -> Box:
        return Box.around((self.x, self.y), self.width, self.width * TILE_ASPECT)


class Place(NamedTuple):
    """Something on the table that can be pressed or dropped on."""

    kind: Literal["slot", "pile", "stock", "indicator", "meld"]
    number: int = 0


class LaidMeld(NamedTuple):
    """A meld on the table: its tiles as a move writes them, and where each lies."""

    tiles: Sequence[str]
    poses: Sequence[Pose]

    @property
    def box(self) -> Box:
        first, last = min(self.poses).box, max(self.poses).box
        return first._replace(w=last.right - first.x).inset(-4, -2)


@dataclass(frozen=True)
class Layout:
    """Whatever comes in fours is by chair."""

    columns: int
    most_held: int
    tile_width: float
    small_tile_width: float  # On the others' racks.
    racks: tuple[Box, ...]
    tiers: tuple[int, ...]
    plates: tuple[Box, ...]
    piles: tuple[Box, ...]
    tray: Box
    stock: Pose
    indicator: Pose
    okey: Pose
    main_button: Box
    status: Box
    side_buttons: tuple[Box, ...]
    play_button: Box  # A replay's.
    label_size: float  # In the tray.
    meld_areas: tuple[Box, ...] = ()

    @property
    def _pitch(self) -> float:
        return (self.racks[0].w - 34) / self.columns

    @property
    def spare(self) -> Pose:
        """Where the tile that finishes a hand lands."""
        return self.indicator._replace(x=self.indicator.x + 42, y=self.indicator.y + 14)

    def slot_pose(self, slot: int) -> Pose:
        (row, column), rack = divmod(slot, self.columns), self.racks[0]
        x = rack.centre[0] + (column - (self.columns - 1) / 2) * self._pitch
        return Pose(x, rack.y + rack.h * (0.24 + 0.483 * row), self.tile_width)

    def pile_label(self, chair: int) -> Box:
        return Box.around((self.piles[chair].centre[0], self.piles[chair].y - 16), 136, 26)

    def place_at(self, point: Point) -> Place | None:
        """The whole rack belongs to its slots, so a drop never falls between two."""
        if self.racks[0].holds(point):
            row = int(point[1] >= self.racks[0].centre[1])
            column = round((point[0] - self.slot_pose(0).x) / self._pitch)
            return Place("slot", row * self.columns + max(0, min(self.columns - 1, column)))
        if self.stock.box.inset(-14).holds(point):
            return Place("stock")
        if self.tray.holds(point):
            return Place("indicator")
        for chair, pile in enumerate(self.piles):
            if pile.inset(-10).holds(point) or self.pile_label(chair).holds(point):
                return Place("pile", chair)
        return None


def side_buttons(top: float, height: float) -> tuple[Box, ...]:
    return tuple(Box(x, y, 104, height) for x in (12, 1164) for y in (top, top + height + 10))


def meld_near(melds: Mapping[int, Box], point: Point, reach: float) -> Place | None:
    """The nearest within reach: a tile is often dropped just past the end that it extends."""
    x, y = point
    gaps = {
        number: max(box.x - x, x - box.right, 0) + _ROWS_APART * max(box.y - y, y - box.bottom, 0)
        for number, box in melds.items()
    }
    nearest = min(gaps, key=gaps.__getitem__, default=None)
    return None if nearest is None or gaps[nearest] > reach else Place("meld", nearest)


def flow(sizes: Sequence[int], loose: int, box: Box, rows: int, width: float) -> list[list[Pose]]:
    """Groups of tiles in rows, none split, and then each loose tile as a group of its own.

    Groups stay in order while they fit so. Then they fill gaps, and then the tiles shrink.
    """
    while True:
        for in_order in (True, False):
            pitch, first_row = width + 1, 0
            ends = [0.0] * max(rows, int(box.h / (width * TILE_ASPECT + 2)))
            groups = []
            for number, size in enumerate([*sizes, *[1] * loose]):
                tried = range(first_row if in_order and number < len(sizes) else 0, len(ends))
                row = next((r for r in tried if ends[r] + size * pitch <= box.w), None)
                if row is None:
                    break
                left, y = box.x + ends[row], box.y + box.h * (row + 0.5) / len(ends)
                groups.append([Pose(left + (i + 0.5) * pitch, y, width) for i in range(size)])
                ends[row] += (size + GAP * (number < len(sizes))) * pitch
                first_row = row
            else:
                return groups
        width -= 1
