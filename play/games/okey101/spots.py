"""This module finds where one tile may go on the board of 101, or why it may not."""

from functools import lru_cache

from okey_env.okey101 import Meld, View, read_meld
from okey_env.okey101.view import Fit
from play.games.okey101.board import LAID_WIDTH, lay_out_board
from play.session.moves import RefusedError, Spot
from play.table.geometry import Box
from play.table.rack import Piece, Rack


@lru_cache(maxsize=64)
def single_spots(view: View, piece: Piece) -> list[Spot]:
    """Return the spots that take this tile alone. A swap comes first, since it wins an okey."""
    spots = [
        Spot(fit.meld, fit.move, _landing_box(fit, piece.tile, view), [piece], fit.way == "swap")
        for fit in view.fits(piece.tile)
    ]
    return sorted(spots, key=lambda spot: not spot.swaps)


@lru_cache(maxsize=8)
def bridging_spots(view: View, taken: Piece, rack: Rack) -> list[Spot]:
    """Return the spots that a taken tile reaches by bringing the tiles between itself and a run.

    Those tiles cannot be added beforehand, because the taken tile must be in the very next move.
    """
    spots = []
    for fit, tiles in view.bridges():
        others = list(tiles)
        others.remove(taken.tile)
        pieces = [taken, *rack.without(taken).pieces(others)]
        spots.append(Spot(fit.meld, fit.move, _landing_box(fit, taken.tile, view), pieces))
    return spots


def _landing_box(fit: Fit, tile: str, view: View) -> Box:
    """Return where a tile would lie on the board: past an end of the meld, or on its okey."""
    poses = lay_out_board(view)[fit.meld].poses
    if fit.way == "low":
        return min(poses).box.moved(-LAID_WIDTH, 0)
    if fit.way != "swap":
        return max(poses).box.moved(LAID_WIDTH, 0)
    meld = view.melds[fit.meld]
    face = view.okey if tile == "J" else tile
    okey_places = _okey_places(meld, view)
    matching_places = [place for place in okey_places if meld.faces[place] == face]
    return poses[(matching_places or okey_places)[0]].box


def _okey_places(meld: Meld, view: View) -> list[int]:
    return [place for place, printed in enumerate(meld.printed) if printed == view.okey]


def refusal_for(view: View, tile: str, meld_number: int) -> RefusedError:
    """Return why a tile has no spot on a meld. A house rule may be what keeps it off."""
    meld = view.melds[meld_number]
    variant = view.variant
    if tile != view.okey and _could_replace_an_okey(tile, meld, view):
        return RefusedError(f"swap_refused_{variant.swaps}")
    if variant.add_limit and meld.kind == "run" and _would_lengthen(tile, meld, view):
        return RefusedError("add_limit_reached", add_limit=variant.add_limit)
    return RefusedError("fits_not_there")


def _could_replace_an_okey(tile: str, meld: Meld, view: View) -> bool:
    for place in _okey_places(meld, view):
        tiles = list(meld.printed)
        tiles[place] = tile
        swapped = read_meld(tiles, view.indicator)
        if swapped and swapped.kind == meld.kind and swapped.value == meld.value:
            return True
    return False


def _would_lengthen(tile: str, run: Meld, view: View) -> bool:
    for tiles in ([tile, *run.printed], [*run.printed, tile]):
        longer = read_meld(tiles, view.indicator)
        if longer and longer.kind == "run":
            return True
    return False
