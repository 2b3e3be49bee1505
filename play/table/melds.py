"""The melds of 101: as they stand on the player's rack, and where they lie on the table."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from okey_env.okey101 import Meld, View, best_opening, read_meld
from play.geometry import Box, Point
from play.table.layout import CHAIRS, OKEY101, Place, Pose, flow
from play.table.motion import Sprite
from play.table.rack import Groups, Rack
from play.table.views import SeatView

Way = Literal["melds", "pairs"]
LAID_WIDTH = 34
_ROWS_APART = 4  # Missing a meld's row counts this much more than missing its end.


class Stretch(NamedTuple):
    """Touching tiles that read as a meld."""

    slots: list[int]
    meld: Meld


@lru_cache(maxsize=64)
def on_rack(rack: Rack, indicator: str) -> dict[Way, list[Stretch]]:
    found: dict[Way, list[Stretch]] = {"melds": [], "pairs": []}
    for slots in rack.groups():
        if meld := read_meld([str(rack.tiles[slot]) for slot in slots], indicator):
            found["pairs" if meld.kind == "pair" else "melds"].append(Stretch(slots, meld))
    return found


@lru_cache(maxsize=32)
def best(view: View, way: Way | None, hand: tuple[str, ...]) -> Groups:
    """The best opening, with the tile that was taken in it where that can be done."""
    by_pairs = (way or view.opened[view.seat]) == "pairs"
    melds: Groups = []
    for owed in dict.fromkeys((view.owed if view.must_discard else None, None)):
        if hand and not melds:
            opening = best_opening(hand, view.indicator, owed, keep_one=view.must_discard)
            melds = [meld.printed for meld in (opening.pair_melds if by_pairs else opening.melds)]
    return melds


@lru_cache(maxsize=8)
def laid(view: SeatView) -> list[tuple[Meld, list[Pose]]]:
    """The melds on the table, by number, each in its owner's area."""
    melds = view.melds if isinstance(view, View) else ()
    poses: dict[int, list[Pose]] = {}
    for chair, area in zip(CHAIRS, OKEY101.meld_areas, strict=True):
        own = [n for n, meld in enumerate(melds) if meld.owner == (view.seat + chair) % 4]
        rows = flow([len(melds[n]) for n in own], 0, area.inset(7, 2), 1, LAID_WIDTH)
        poses |= zip(own, rows, strict=True)
    return [(meld, poses[number]) for number, meld in enumerate(melds)]


def meld_sprites(view: SeatView) -> Iterator[Sprite]:
    for number, (meld, poses) in enumerate(laid(view)):
        for place, (tile, pose) in enumerate(zip(meld.tiles, poses, strict=True)):
            yield Sprite(("meld", number, (tile, meld.tiles[:place].count(tile))), tile, pose)


@lru_cache(maxsize=8)
def meld_boxes(view: SeatView) -> list[Box]:
    ends = ((poses[0].box, poses[-1].box) for _, poses in laid(view))
    return [first._replace(w=last.right - first.x).inset(-4, -2) for first, last in ends]


def meld_at(view: SeatView, point: Point) -> Place | None:
    """The nearest meld within reach: a tile is often dropped just past the end that it extends."""
    x, y = point
    gaps = [
        max(box.x - x, x - box.right, 0) + _ROWS_APART * max(box.y - y, y - box.bottom, 0)
        for box in meld_boxes(view)
    ]
    return Place("meld", gaps.index(min(gaps))) if gaps and min(gaps) <= LAID_WIDTH else None
