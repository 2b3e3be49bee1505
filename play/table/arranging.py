"""Laying a hand out on a rack, with the solver's help."""

from functools import lru_cache
from itertools import chain, groupby
from typing import Literal

from okey_env import Analysis, View, analyse, is_meld
from play.table.rack import COLUMNS, Groups, Rack

Way = Literal["melds", "pairs"]
_PAIRS_WORTH_MARKING = 4
_analyse = lru_cache(maxsize=256)(analyse)  # Too slow to repeat for every frame.


def analysed(view: View, way: Way | None = None) -> Analysis:
    return _analyse(view.hand, indicator=view.indicator, by=way)


def by_colour(view: View) -> Rack:
    """A freshly dealt rack: tidy, but with the melds left for the player to find."""
    tiles = sorted(view.hand, key=lambda tile: _order(tile, view.okey))
    colours = groupby(tiles, lambda tile: _order(tile, view.okey)[0])
    return Rack.laid_out([list(group) for _, group in colours])


def grouped(view: View, way: Way | None = None) -> tuple[Groups, Groups]:
    """The best melds or pairs, and the loose tiles: each unfinished meld, then all the rest."""
    analysis = analysed(view, way)
    single = sorted(analysis.loose, key=lambda tile: _order(tile, view.okey))
    # The solver also pairs up tiles that are two short of a meld, which no player would.
    near = [
        group
        for group in analysis.partial
        if view.okey in group or is_meld([*group, view.okey], indicator=view.indicator)
    ]
    for tile in chain(*near):
        single.remove(tile)
    return analysis.melds, [*near, single]


def arranged(view: View, way: Way | None = None, columns: int = COLUMNS) -> Rack:
    return Rack.laid_out(*grouped(view, way), columns)


@lru_cache(maxsize=64)
def finished_groups(rack: Rack, indicator: str) -> list[list[int]]:
    """The slots of each stretch that is a meld, and of each pair on a rack laid out in pairs."""
    tiles = rack.tiles
    held = tuple(sorted(filter(None, tiles)))
    stretches = [(slots, [str(tiles[slot]) for slot in slots]) for slots in rack.groups()]
    melds = [
        slots
        for slots, group in stretches
        if len(group) > 2 and is_meld(group, indicator=indicator)
    ]
    best_pairs = [sorted(pair) for pair in _analyse(held, indicator=indicator, by="pairs").melds]
    pairs = [slots for slots, group in stretches if sorted(group) in best_pairs]
    return melds + (pairs if len(pairs) >= _PAIRS_WORTH_MARKING else [])


def _order(tile: str, okey: str) -> tuple[int, int]:
    if tile == okey:
        return -1, 0
    face = okey if tile == "J" else tile
    return "RYBK".index(face[0]), int(face[1:])
