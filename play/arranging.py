"""Laying a hand out on a rack, with the solver's help."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal

from okey_env import View, analyse, is_meld
from play.rack import COLUMNS, Rack

Way = Literal["melds", "pairs"]
_PAIRS_WORTH_MARKING = 4


def by_colour(view: View) -> Rack:
    """A freshly dealt rack: tidy, but with the melds left for the player to find."""
    tiles = sorted(view.hand, key=lambda tile: _order(tile, view.okey))
    colours = groupby(tiles, lambda tile: _order(tile, view.okey)[0])
    groups = [list(group) for _, group in colours]
    return Rack.laid_out(groups) if max(map(len, groups)) <= COLUMNS else Rack.laid_out([], tiles)


def grouped(view: View, way: Way | None = None) -> tuple[list[Sequence[str]], list[str]]:
    """The best melds or pairs, and the loose tiles, with those that belong together adjacent."""
    analysis = analyse(view.hand, indicator=view.indicator, by=way)
    single = sorted(analysis.loose, key=lambda tile: _order(tile, view.okey))
    partial = [tile for group in analysis.partial for tile in group]
    for tile in partial:
        single.remove(tile)
    return list(analysis.melds), partial + single


def arranged(view: View, way: Way | None = None, columns: int = COLUMNS) -> Rack:
    return Rack.laid_out(*grouped(view, way), columns)


@lru_cache(maxsize=64)
def finished_groups(rack: Rack, indicator: str) -> list[list[int]]:
    """The slots of each stretch that is a meld, and of each pair on a rack laid out in pairs."""
    tiles = rack.tiles
    held = [tile for tile in tiles if tile]
    stretches = [(slots, [str(tiles[slot]) for slot in slots]) for slots in rack.groups()]
    melds = [
        slots
        for slots, group in stretches
        if len(group) > 2 and is_meld(group, indicator=indicator)
    ]
    best_pairs = [sorted(pair) for pair in analyse(held, indicator=indicator, by="pairs").melds]
    pairs = [slots for slots, group in stretches if sorted(group) in best_pairs]
    return melds + (pairs if len(pairs) >= _PAIRS_WORTH_MARKING else [])


def _order(tile: str, okey: str) -> tuple[int, int]:
    if tile == okey:
        return -1, 0
    face = okey if tile == "J" else tile
    return "RYBK".index(face[0]), int(face[1:])
