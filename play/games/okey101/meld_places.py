"""Where the melds of 101 lie. Each is laid with room to grow, and moves only if that runs out.

In a player's area the runs begin at the top, the groups at the bottom left, and the pairs at the
bottom right. Places are counted in tiles from the area's left edge.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from okey_env.constants import COLOURS, NUMBERS
from okey_env.okey101 import Meld, View
from okey_env.rules.notation import FACE_NAMES
from play.games.okey101.layout import LAYOUT
from play.games.okey101.melds import parts_of
from play.geometry import Box
from play.table.layout import GAP, TILE_ASPECT, LaidMeld, Pose, flow
from play.table.scene import chair_of
from play.table.views import history_of

LAID_WIDTH = 34
_PITCH = LAID_WIDTH + 1
_KINDS = ("run", "group", "pair")
_MOST_SPARE = 2  # Places kept free at each end of a run.


@dataclass(eq=False)
class _Berth:
    kind: str
    faces: list[int | None]  # From left to right. An okey in a group has no face of its own.
    row: int = -1
    left: float = 0.0

    def room(self, spare: int) -> tuple[int, int]:
        """The places that it may come to fill before and after it, up to `spare` at each end."""
        if self.kind != "run":
            return 0, min(spare, COLOURS - len(self.faces)) * (self.kind == "group")
        below = (self.faces[0] or 0) % NUMBERS
        return min(spare, below), min(spare, NUMBERS - below - len(self.faces))

    def span(self, spare: int) -> tuple[float, float]:
        before, after = self.room(spare)
        return self.left - before, self.left + len(self.faces) + after


class _Area:
    def __init__(self, box: Box) -> None:
        self.box = box.inset(4, 2)
        self.rows = range(int(self.box.h / (LAID_WIDTH * TILE_ASPECT + 2)))
        self.berths: list[_Berth] = []
        self.full = False

    def _free(self, row: int, berth: _Berth, spare: int) -> Iterator[tuple[float, float]]:
        """The stretches of a row that the other melds leave."""
        start = 0.0
        others = (other for other in self.berths if other.row == row and other is not berth)
        for left, right in sorted(other.span(spare) for other in others):
            yield start, left - GAP
            start = max(start, right + GAP)
        yield start, self.box.w / _PITCH

    def lay(self, berth: _Berth, spare: int) -> bool:
        """Where it takes least of the room that it and the others would like."""
        rows = list(self.rows if berth.kind == "run" else reversed(self.rows))
        foreign = {b.row for b in self.berths if (b.kind == "run") != (berth.kind == "run")}
        for choice in ([row for row in rows[:-1] if row not in foreign], rows):
            for kept in range(spare, -1, -1):
                before, after = berth.room(kept)
                size = before + len(berth.faces) + after
                for row in choice:
                    fits = [(a, b) for a, b in self._free(row, berth, kept) if b - a >= size]
                    if fits:
                        start = fits[-1][1] - size if berth.kind == "pair" else fits[0][0]
                        berth.row, berth.left = row, start + before
                        return True
        return False

    def grown(self, berth: _Berth) -> None:
        """It stays if it can. Otherwise it slides along its row, or moves to another."""
        size = len(berth.faces)
        lefts = [
            max(start, min(berth.left, end - size))
            for start, end in self._free(berth.row, berth, 0)
            if end - start >= size - 1e-6
        ]
        if lefts:
            berth.left = min(lefts, key=lambda left: abs(left - berth.left))
        elif not self.lay(berth, 1):
            self.full = True

    def poses(self) -> dict[_Berth, list[Pose]]:
        box = self.box
        if self.full:  # Close up, and shrink if need be.
            berths = sorted(self.berths, key=lambda berth: _KINDS.index(berth.kind))
            rows = flow([len(berth.faces) for berth in berths], 0, box, 1, LAID_WIDTH)
            return dict(zip(berths, rows, strict=True))
        return {
            berth: [
                Pose(
                    box.x + (berth.left + place + 0.5) * _PITCH,
                    box.y + box.h * (berth.row + 0.5) / len(self.rows),
                    LAID_WIDTH,
                )
                for place in range(len(berth.faces))
            ]
            for berth in self.berths
        }


@lru_cache(maxsize=8)
def laid(view: View) -> list[LaidMeld]:
    """By number. The hand's table moves are made again, so one view always gives one picture."""
    melds, areas, berths = view.melds, list(map(_Area, LAYOUT.meld_areas)), list[_Berth]()
    for event in history_of(view):
        if event.kind not in ("lay", "add"):
            continue
        area = areas[chair_of(melds[event.melds[0]].owner or 0, view)]
        for number, part in zip(event.melds, parts_of(event, view), strict=True):
            kind = melds[number].kind
            faces = [None if starred and kind != "run" else face for face, starred in part]
            if event.kind == "lay":
                berths.append(_Berth(kind, faces))
            else:
                _extend(berths[number], faces)
                area.grown(berths[number])
        if event.kind == "lay":
            _lay_all(area, berths[event.melds[0] :])
    poses = {berth: row for area in areas for berth, row in area.poses().items()}
    return [
        LaidMeld(meld.tiles, _by_tile(meld, berth, poses[berth]))
        for meld, berth in zip(melds, berths, strict=False)
    ]


def _lay_all(area: _Area, new: Sequence[_Berth]) -> None:
    """With as much room for each as leaves a place for all."""
    new = sorted(new, key=lambda berth: -_KINDS.index(berth.kind))
    area.berths += new
    for spare in range(_MOST_SPARE, -1, -1):
        for berth in new:
            berth.row = -1
        if all(area.lay(berth, spare) for berth in new):
            return
    area.full = True


def _extend(berth: _Berth, faces: list[int | None]) -> None:
    if berth.kind == "run" and (faces[0] or 0) < (berth.faces[0] or 0):
        berth.faces, berth.left = faces + berth.faces, berth.left - len(faces)
    else:
        berth.faces += faces


def _by_tile(meld: Meld, berth: _Berth, poses: list[Pose]) -> list[Pose]:
    """A group's tiles lie in the order in which they came, and not in that of their colours."""
    if meld.kind != "group":
        return poses
    own = {FACE_NAMES[f]: pose for f, pose in zip(berth.faces, poses, strict=True) if f is not None}
    wild = (pose for pose in poses if pose not in own.values())
    return [own.get(face) or next(wild) for face in meld.faces]
