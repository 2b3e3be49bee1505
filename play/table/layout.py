"""Where things lie on the table of each game.

A chair is a place on the screen: 0 at the bottom, then counter-clockwise. It is not the engine's
seat, which counts from whoever opened the hand. Each player throws to their right.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from play.geometry import Box, Point

TILE_ASPECT = 1.39
CHAIRS = range(4)
OWN_PILE, SOURCE_PILE = 0, 3
_GAP = 0.36  # Between two groups, in tile widths.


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


@dataclass(frozen=True)
class Layout:
    """Whatever comes in fours is by chair."""

    columns: int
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


def _side_buttons(top: float, height: float) -> tuple[Box, ...]:
    return tuple(Box(x, y, 104, height) for x in (12, 1164) for y in (top, top + height + 10))


CLASSIC = Layout(
    columns=14,
    tile_width=66,
    small_tile_width=31,
    racks=(
        Box(126, 556, 1028, 234),
        Box(954, 274, 314, 106),
        Box(483, 114, 314, 106),
        Box(12, 274, 314, 106),
    ),
    tiers=(2, 2, 2, 2),
    plates=tuple(Box(x, y, 250, 46) for x, y in ((515, 500), (986, 220), (515, 60), (44, 220))),
    piles=tuple(Box(x, y, 96, 120) for x, y in ((1020, 424), (1020, 84), (164, 84), (164, 424))),
    tray=Box(466, 228, 348, 148),
    stock=Pose(534, 317, 66),
    indicator=Pose(644, 314, 66),
    okey=Pose(760, 314, 48),
    main_button=Box(540, 385, 200, 46),
    status=Box(290, 438, 700, 54),
    side_buttons=_side_buttons(560, 108),
)
OKEY101 = Layout(
    columns=16,
    tile_width=58,
    small_tile_width=25,
    racks=(
        Box(126, 586, 1028, 206),
        Box(1102, 262, 170, 164),
        Box(490, 56, 600, 43),
        Box(8, 262, 170, 164),
    ),
    tiers=(2, 4, 1, 4),
    plates=(
        Box(428, 534, 186, 44),
        Box(1102, 208, 174, 44),
        Box(286, 55, 196, 44),
        Box(8, 208, 174, 44),
    ),
    piles=tuple(Box(x, y, 84, 104) for x, y in ((1145, 470), (1145, 86), (51, 86), (51, 470))),
    tray=Box(184, 482, 234, 98),
    stock=Pose(226, 543, 48),
    indicator=Pose(308, 541, 48),
    okey=Pose(383, 541, 36),
    main_button=Box(622, 534, 126, 43),
    status=Box(422, 480, 690, 52),
    side_buttons=_side_buttons(588, 96),
    meld_areas=(
        Box(186, 372, 910, 106),
        Box(643, 214, 453, 155),
        Box(186, 105, 910, 106),
        Box(186, 214, 453, 155),
    ),
)
LAYOUTS = {"classic": CLASSIC, "101": OKEY101}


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
                ends[row] += (size + _GAP * (number < len(sizes))) * pitch
                first_row = row
            else:
                return groups
        width -= 1
