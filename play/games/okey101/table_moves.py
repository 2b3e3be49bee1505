"""Where one tile may go on the melds of 101, and why it may not."""

from functools import lru_cache

from okey_env.okey101 import View, read_meld
from okey_env.rules.okey101.view import Fit
from play.games.okey101.meld_places import LAID_WIDTH, laid
from play.geometry import Box
from play.session.moves import RefusedError, Spot
from play.table.rack import Piece, Rack


@lru_cache(maxsize=64)
def single_spots(view: View, piece: Piece) -> list[Spot]:
    """A swap comes first, since it wins an okey."""
    spots = [
        Spot(fit.meld, fit.move, _box(view, fit, piece.tile), [piece], fit.way == "swap")
        for fit in view.fits(piece.tile)
    ]
    return sorted(spots, key=lambda spot: not spot.swaps)


@lru_cache(maxsize=8)
def bridging_spots(view: View, taken: Piece, rack: Rack) -> list[Spot]:
    """A taken tile must be laid first, so it brings along the tiles between itself and a run."""
    spots = []
    for fit, tiles in view.bridges():
        others = list(tiles)
        others.remove(taken.tile)
        pieces = [taken, *rack.without(taken).pieces(others)]
        spots.append(Spot(fit.meld, fit.move, _box(view, fit, taken.tile), pieces))
    return spots


def _box(view: View, fit: Fit, tile: str) -> Box:
    """The place that the tile would take."""
    meld, poses = view.melds[fit.meld], laid(view)[fit.meld].poses
    if fit.way == "swap":
        okeys = [place for place, printed in enumerate(meld.printed) if printed == view.okey]
        own = [
            place for place in okeys if meld.faces[place] == (view.okey if tile == "J" else tile)
        ]
        return poses[(own or okeys)[0]].box
    end, side = (min(poses), -1) if fit.way == "low" else (max(poses), 1)
    return end.box.moved(side * LAID_WIDTH, 0)


def why_not(view: View, tile: str, number: int) -> RefusedError:
    """For a tile that has no spot on a meld. A house rule may be what keeps it off."""
    meld, variant = view.melds[number], view.variant
    tiles = list(meld.printed)
    for place in (place for place, printed in enumerate(tiles) if printed == view.okey != tile):
        swapped = read_meld([*tiles[:place], tile, *tiles[place + 1 :]], view.indicator)
        if swapped and (swapped.kind, swapped.value) == (meld.kind, meld.value):
            return RefusedError(f"swap_refused_{variant.swaps}")
    longer = (read_meld(way, view.indicator) for way in ([tile, *tiles], [*tiles, tile]))
    if variant.add_limit and meld.kind == "run" and any(m and m.kind == "run" for m in longer):
        return RefusedError("add_limit_reached", add_limit=variant.add_limit)
    return RefusedError("fits_not_there")
