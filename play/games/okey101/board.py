"""This module lays the melds of 101 out on a grid, in the area of the player who laid each.

An area has rows and columns, and every meld begins at the left edge of a column. Runs fill the
columns from the left, where they have room to grow, and groups and pairs fill them from the right.
A column holds four tiles, or two pairs. A longer run reaches into the next column.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil

from okey_env.engine.rules.notation import FACE_NAMES
from okey_env.okey101 import Meld, View
from play.games.okey101.layout import LAYOUT
from play.games.okey101.melds import parts_of
from play.table.geometry import Box
from play.table.layout import TILE_ASPECT, LaidMeld, Pose, flow
from play.table.scene import chair_of
from play.table.views import history_of

LAID_WIDTH = 34
_MIN_WIDTH_ON_GRID = 29  # If tiles this narrow do not fit, the melds leave the grid and close up.
# The grid is made of cells, two to a column. These lengths are counted in tiles.
_CELLS_PER_COLUMN = 2
_CELL_LENGTH = 2.5
_MIN_GAP = 0.5

_Cell = tuple[int, int]  # A cell is given by its row and its number in that row.


@lru_cache(maxsize=8)
def lay_out_board(view: View) -> list[LaidMeld]:
    """Return where each meld lies, by its number. The same view always gives the same picture."""
    melds = view.melds
    poses: dict[int, list[Pose]] = {}
    for chair, area in enumerate(LAYOUT.meld_areas):
        numbers = [n for n, meld in enumerate(melds) if chair_of(meld.owner or 0, view) == chair]
        rows = lay_out_area([(melds[n].kind, len(melds[n].tiles)) for n in numbers], area)
        poses.update(zip(numbers, rows, strict=True))
    arrivals = _faces_in_order_of_arrival(view)
    return [
        LaidMeld(meld.tiles, _poses_by_tile(meld, arrivals[number], poses[number]))
        for number, meld in enumerate(melds)
    ]


def lay_out_area(melds: Sequence[tuple[str, int]], area: Box) -> list[list[Pose]]:
    """Return the poses of each meld's tiles, as large as they fit. A meld is (kind, size)."""
    room = area.inset(6, 2)
    for tile_width in reversed(range(_MIN_WIDTH_ON_GRID, LAID_WIDTH + 1)):
        grid = _Grid(room, tile_width)
        rows = [grid.place(kind, size) for kind, size in melds]
        if all(rows):
            return rows
    return flow([size for _, size in melds], loose=0, box=room, rows=1, width=LAID_WIDTH)


class _Grid:
    """A grid divides one player's area into cells, and remembers which of them hold a meld."""

    def __init__(self, box: Box, tile_width: int) -> None:
        self._box = box
        self._tile_width = tile_width
        self._pitch = tile_width + 1
        self._row_count = int(box.h / (tile_width * TILE_ASPECT + 2))
        self._cell_count = int((box.w / self._pitch + 1) / _CELL_LENGTH)
        self._taken: set[_Cell] = set()

    def place(self, kind: str, size: int) -> list[Pose]:
        """Put a meld in the first free place and return its poses, or [] if there is no room."""
        cells_needed = ceil((size + _MIN_GAP) / _CELL_LENGTH)
        for row, first in self._starts(kind):
            cells = {(row, first + offset) for offset in range(cells_needed)}
            fits_in_row = (first * _CELL_LENGTH + size) * self._pitch <= self._box.w
            if fits_in_row and not cells & self._taken:
                self._taken |= cells
                return [self._pose(row, first * _CELL_LENGTH + place) for place in range(size)]
        return []

    def _starts(self, kind: str) -> Iterator[_Cell]:
        """Yield the cells in which a meld of this kind may begin, the best first."""
        cells = range(self._cell_count)
        if kind == "run":
            order = sorted(cells[::_CELLS_PER_COLUMN], key=self._rank_for_run)
        elif kind == "group":
            order = list(reversed(cells[::_CELLS_PER_COLUMN]))
        else:
            order = list(reversed(cells))
        return ((row, cell) for cell in order for row in range(self._row_count))

    def _rank_for_run(self, cell: int) -> tuple[bool, bool]:
        """Return a sort key: runs avoid the right third, and skip a column to grow into."""
        is_in_right_third = 3 * cell >= 2 * self._cell_count
        is_in_odd_column = cell // _CELLS_PER_COLUMN % 2 == 1
        return is_in_right_third, is_in_odd_column

    def _pose(self, row: int, place: float) -> Pose:
        x = self._box.x + (place + 0.5) * self._pitch
        y = self._box.y + self._box.h * (row + 0.5) / self._row_count
        return Pose(x, y, self._tile_width)


def _faces_in_order_of_arrival(view: View) -> dict[int, list[str | None]]:
    """Return the faces that were laid or added to each meld, with None for an okey."""
    arrivals: dict[int, list[str | None]] = {}
    for event in history_of(view):
        if event.kind in ("lay", "add"):
            for number, part in zip(event.melds, parts_of(event, view), strict=True):
                faces = [None if is_okey else FACE_NAMES[face] for face, is_okey in part]
                arrivals.setdefault(number, []).extend(faces)
    return arrivals


def _poses_by_tile(meld: Meld, arrivals: list[str | None], poses: list[Pose]) -> list[Pose]:
    """Return the pose of each of a meld's tiles.

    The engine sorts a group by colour, but its tiles lie in the order in which they came, so that
    none has to move. An okey's place goes to the okey, or to the tile that was swapped for it.
    """
    if meld.kind != "group":
        return poses
    pose_of_face = {face: pose for face, pose in zip(arrivals, poses, strict=True) if face}
    okeys_poses = (pose for pose in poses if pose not in pose_of_face.values())
    return [pose_of_face.get(face) or next(okeys_poses) for face in meld.faces]
