"""Laying a hand out on a rack, with the solver's help."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby

from okey_env import Analysis, Outcome, View, analyse, is_meld
from play.table.layout import LAYOUTS
from play.table.melds import Way, best, on_rack
from play.table.rack import Groups, Rack
from play.table.views import SeatView

_PAIRS_WORTH_MARKING = 4
_analyse = lru_cache(maxsize=256)(analyse)  # Too slow to repeat for every frame.


def analysed(view: View, way: Way | None = None) -> Analysis:
    return _analyse(view.hand, indicator=view.indicator, by=way)


def by_colour(view: SeatView) -> Rack:
    """A freshly dealt rack: tidy, but with the melds left for the player to find."""
    tiles = sorted(view.hand, key=lambda tile: _order(tile, view.okey))
    colours = [list(group) for _, group in groupby(tiles, lambda t: _order(t, view.okey)[0])]
    return Rack.laid_out(colours, (), LAYOUTS[view.rules].columns)


def grouped(
    view: SeatView, way: Way | None = None, hand: Sequence[str] | None = None
) -> tuple[Groups, Groups]:
    """The best melds or pairs, and the loose tiles: each unfinished meld, then all the rest.

    `hand` is the view's own with a tile that is only being tried.
    """
    near: Groups = []
    if isinstance(view, View):
        analysis = analysed(view, way)
        melds: Groups = analysis.melds
        # The solver also pairs up tiles that are two short of a meld, which no player would.
        near = [
            group
            for group in analysis.partial
            if view.okey in group or is_meld([*group, view.okey], indicator=view.indicator)
        ]
    else:
        melds = best(view, way, tuple(hand or view.hand))
    single = sorted(hand or view.hand, key=lambda tile: _order(tile, view.okey))
    for tile in chain(*melds, *near):
        single.remove(tile)
    return melds, [*near, single]


def arranged(view: SeatView, way: Way | None = None, hand: Sequence[str] | None = None) -> Rack:
    return Rack.laid_out(*grouped(view, way, hand), LAYOUTS[view.rules].columns)


def _without(view: View, spare: str, way: Way | None = None) -> Analysis:
    rest = list(view.hand)
    rest.remove(spare)
    return _analyse(tuple(rest), indicator=view.indicator, by=way)


def is_complete(view: View, spare: str) -> bool:
    """Whether the other 14 tiles finish the hand."""
    return _without(view, spare).distance == 0


def finishing(view: View, outcome: Outcome, chosen: str | None = None) -> tuple[Analysis, str]:
    """The winner's melds and spare tile: the one they chose, unless another finish paid more."""
    if chosen and not outcome.okey_finish:
        analysis = _without(view, chosen, "pairs" if outcome.pairs else "melds")
        if not analysis.loose:
            return analysis, chosen
    return analysed(view), analysed(view).loose[0]


def finished_groups(rack: Rack, view: SeatView) -> list[list[int]]:
    """The slots of each stretch that reads as a meld, and of the pairs of a rack of pairs."""
    fewest_pairs = _PAIRS_WORTH_MARKING
    if isinstance(view, View):
        melds, pairs = _classic_groups(rack, view.indicator, view.okey)
    else:
        melds, pairs = ([s.slots for s in way] for way in on_rack(rack, view.indicator).values())
        fewest_pairs = 1 if view.opened[view.seat] and "pairs" in view.opened else 3
    return melds + (pairs if len(pairs) >= fewest_pairs else [])


@lru_cache(maxsize=64)
def _classic_groups(
    rack: Rack, indicator: str, okey: str
) -> tuple[list[list[int]], list[list[int]]]:
    melds, pairs = [], []
    for slots in rack.groups():
        tiles = [str(rack.tiles[slot]) for slot in slots]
        if len(tiles) == 2 and (tiles[0] == tiles[1] or okey in tiles):
            pairs.append(slots)
        elif len(tiles) > 2 and is_meld(tiles, indicator=indicator) and _in_order(tiles, okey):
            melds.append(slots)
    return melds, pairs


def _in_order(meld: Sequence[str], okey: str) -> bool:
    """A group may stand in any order. A run reads up or down, with each okey in a gap."""
    for tiles in (meld, meld[::-1]):
        numbers = {place: _order(tile, okey)[1] for place, tile in enumerate(tiles) if tile != okey}
        if len(set(numbers.values())) == 1 and len(tiles) <= 4:
            return True
        last = len(tiles) - 1
        starts = {(14 if (n, place) == (1, last) else n) - place for place, n in numbers.items()}
        if len(starts) == 1 and 1 <= min(starts) <= 14 - last:
            return True
    return False


def _order(tile: str, okey: str) -> tuple[int, int]:
    if tile == okey:
        return -1, 0
    face = okey if tile == "J" else tile
    return "RYBK".index(face[0]), int(face[1:])
