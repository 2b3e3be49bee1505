"""How a rack of 101 stands after a move: its way to an opening, or once open, what it can play."""

from functools import lru_cache

from agents.okey101.findings import OpeningProspect
from agents.prospects import Prospect
from okey_env.engine.rules.notation import FALSE_JOKER, members
from okey_env.okey101 import Opening, View, best_opening
from okey_env.okey101.kernels.melds import OKEY_IN_RACK
from okey_env.okey101.kernels.queries import costly_in


def tiles_left(count: int, discard: str | None = None) -> Prospect:
    """Return the prospect of an open rack in mid-turn, which is only its size."""
    return Prospect(discard, distance=count, useful=(), helping=0)


def prospect_after(view: View, discard: str | None) -> Prospect:
    """Return the prospect of the view's rack, without the discard if there is one."""
    if not (view.opened[view.seat] or view.laying):
        return opening_prospect(view, discard)
    rack = rack_without(view, discard)
    if not rack or (discard and view.last_discard):
        return tiles_left(len(rack), discard)
    unseen = view.unseen
    playable = {*fitting_tiles(view), *melding_tiles(view, discard)}
    useful = tuple(tile for tile, copies in unseen.items() if copies and tile in playable)
    return Prospect(discard, len(rack), useful, sum(unseen[tile] for tile in useful))


def rack_without(view: View, discard: str | None) -> list[str]:
    rack = list(view.hand)
    if discard is not None:
        rack.remove(discard)
    return rack


def fitting_tiles(view: View) -> set[str]:
    """Return the tiles that the board takes as they are, and the okey."""
    return {view.tile_of(kind) for kind in members(costly_in(view.packed))}


def melding_tiles(view: View, discard: str | None) -> tuple[str, ...]:
    """Return the unseen tiles with which an open rack could lay more than it can now."""
    rack = rack_without(view, discard)
    lays_melds = view.opened[view.seat] != "pairs"
    lays_pairs = "pairs" in view.opened
    now = best_opening(rack, view.indicator)
    found = []
    for tile, copies in view.unseen.items():
        if copies and tile != view.okey:
            after = best_opening([*rack, tile], view.indicator, including=tile, keep_one=True)
            has_new_meld = lays_melds and after.value > now.value
            if has_new_meld or (lays_pairs and after.pairs > now.pairs):
                found.append(tile)
    return tuple(found)


def number_of(view: View, tile: str) -> int:
    """Return the number that a tile plays as. A false joker has the okey's."""
    face = view.okey if tile == FALSE_JOKER else tile
    return int(face[1:])


def points_of(view: View, tiles: tuple[str, ...]) -> int:
    """Return what tiles score on the mover's open rack, before any doubling of a finish."""
    points = sum(OKEY_IN_RACK if tile == view.okey else number_of(view, tile) for tile in tiles)
    return 2 * points if view.opened[view.seat] == "pairs" else points


@lru_cache(maxsize=16)  # A hint's prospect and its grounds both need this.
def openings_after_draw(view: View, discard: str | None) -> dict[str, Opening]:
    """Return, for each unseen tile, the best opening that the rack would have with it."""
    rack = rack_without(view, discard)
    unseen = [tile for tile, copies in view.unseen.items() if copies]
    return {tile: best_opening([*rack, tile], view.indicator) for tile in unseen}


def is_enough(view: View, opening: Opening) -> bool:
    minimum = view.minimum
    return opening.value >= minimum.value or opening.pairs >= minimum.pairs


def opening_prospect(view: View, discard: str | None) -> OpeningProspect:
    """Return how near a closed rack is to opening, now and after each tile that it could draw."""
    minimum = view.minimum
    unseen = view.unseen
    now = best_opening(rack_without(view, discard), view.indicator)
    after_draw = openings_after_draw(view, discard)
    useful: tuple[str, ...] = ()
    is_waiting = not is_enough(view, now) and not (discard and view.last_discard)
    if is_waiting:
        useful = tuple(tile for tile, opening in after_draw.items() if is_enough(view, opening))
    total = sum(unseen[tile] * opening.value for tile, opening in after_draw.items())
    return OpeningProspect(
        discard,
        distance=max(0, minimum.value - now.value),
        useful=useful,
        helping=sum(unseen[tile] for tile in useful),
        value=now.value,
        pairs=now.pairs,
        pairs_short=max(0, minimum.pairs - now.pairs),
        next_value=round(total / sum(unseen.values()), 2) if after_draw else now.value,
    )
