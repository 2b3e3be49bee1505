"""Why one tile is thrown in 101 and not another."""

from agents.common.mates import MELDS_OF_THREE, Mates
from agents.grounds import Ground
from agents.okey101.prospects import (
    is_enough,
    melding_tiles,
    number_of,
    openings_after_draw,
    points_of,
    rack_without,
)
from agents.okey101.reasons.others import Others
from okey_env.engine.rules.notation import FACE_NAMES, FALSE_JOKER
from okey_env.engine.turns import SEATS
from okey_env.okey101 import PENALTY, View, best_opening
from okey_env.okey101.melds import Piece, shape_of

# These are classic Okey's, less the runs in which a 1 follows a 13.
_MELDS_OF_THREE = [
    meld
    for meld in MELDS_OF_THREE
    if shape_of(sorted(Piece(FACE_NAMES.index(face), False) for face in meld))
]
_PAIRS_IN_REACH = 1  # A rack that is at most so many pairs short is playing for pairs as well.


def why_spare(view: View, tile: str) -> Ground | None:
    """Return why the rack can do without a tile, or what it loses with the tile."""
    idle = Mates(view, _MELDS_OF_THREE).why_idle(tile, view.hand)
    if view.opened[view.seat]:
        return _why_spare_when_open(view, tile, idle)
    before = best_opening(view.hand, view.indicator)
    after = best_opening(rack_without(view, tile), view.indicator)
    if after.value < before.value:
        if after.pairs == before.pairs and _plays_for_pairs(view):
            return Ground("for_pairs", tile, number=after.pairs)
        return Ground("lowers_melds", tile, number=after.value, rival_number=before.value)
    if after.pairs < before.pairs and _plays_for_pairs(view):
        return Ground("gives_up_pair", tile, number=after.value)
    if idle:
        return idle
    if all(number_of(view, tile) <= number_of(view, other) for other in before.loose):
        return Ground("lowest", tile)
    return Ground("loose", tile, number=after.value)


def _why_spare_when_open(view: View, tile: str, idle: Ground | None) -> Ground | None:
    if tile in view.costly:
        return None
    free = {other for other in view.hand if other not in view.costly}
    if len(free) == 1:
        return Ground("only_free", tile, points=PENALTY)
    if number_of(view, tile) == max(number_of(view, other) for other in free):
        return Ground("highest", tile, points=points_of(view, (tile,)))
    if idle and view.opened[view.seat] == "melds":
        return idle
    if "pairs" in view.opened and view.hand.count(tile) == 1 and not view.unseen[tile]:
        return Ground("twin_gone", tile)
    return Ground("fits_nowhere", tile)


def _plays_for_pairs(view: View) -> bool:
    return best_opening(view.hand, view.indicator).pairs >= view.minimum.pairs - _PAIRS_IN_REACH


def compare_discards(view: View, tile: str, rival: str, others: Others) -> list[Ground]:
    """Return what throwing the tile gains over throwing the rival, and then what it gives up."""
    has_another_turn = view.stock_size >= SEATS
    if view.opened[view.seat]:
        grounds = _compare_open(view, tile, rival, has_another_turn)
    else:
        grounds = _compare_closed(view, tile, rival) if has_another_turn else []
    if grounds or view.last_discard:
        return grounds
    if others.next_is_closed and number_of(view, rival) > number_of(view, tile):
        return [Ground("feeding_fine" if view.variant.feeding_fine else "feeds_less", tile, rival)]
    if tile in others.thrown_by_next and rival not in others.thrown_by_next:
        return [Ground("next_threw", tile, rival)]
    return []


def fined_rival(view: View, tile: str) -> Ground | None:
    """Return a tile that looks as idle as the discard, but would cost a penalty."""
    loose = best_opening(view.hand, view.indicator).loose
    for rival in view.costly:
        if rival in loose and rival not in (tile, view.okey):
            return Ground("rival_fined", tile, rival, points=PENALTY)
    return None


def _compare_closed(view: View, tile: str, rival: str) -> list[Ground]:
    own = best_opening(rack_without(view, tile), view.indicator)
    other = best_opening(rack_without(view, rival), view.indicator)
    if own.value > other.value:
        return [Ground("rival_in_meld", tile, rival, number=other.value, rival_number=own.value)]
    if own.pairs > other.pairs and _plays_for_pairs(view):
        return [Ground("keeps_pair", tile, rival, number=own.pairs)]

    mates = Mates(view, _MELDS_OF_THREE)
    kept = opening_only_after(view, tile, rival)
    lost = opening_only_after(view, rival, tile)
    claim = "keeps_opening"
    if mates.copies(kept) <= mates.copies(lost):
        kept = raising_only_after(view, tile, rival)
        lost = raising_only_after(view, rival, tile)
        claim = "keeps_growing"
        if not kept or _total_after_draw(view, tile) <= _total_after_draw(view, rival):
            return _later_hope(view, tile, rival, mates)
    grounds = [Ground(claim, tile, rival, wanted=kept)]
    if lost:
        grounds.append(Ground("gives_up", tile, rival, lost=lost))
    return grounds


def _later_hope(view: View, tile: str, rival: str, mates: Mates) -> list[Ground]:
    """Return the rival's hope of a meld with a loose mate, if the discard has no such hope."""
    loose = best_opening(view.hand, view.indicator).loose
    hope = mates.hope(rival, [other for other in loose if other != tile])
    if hope and not mates.hope(tile, loose) and not {*hope.wanted} & {*view.hand}:
        return [hope]
    return []


def opening_only_after(view: View, tile: str, rival: str) -> tuple[str, ...]:
    """Return the draws that open the rack once the tile is thrown, but not once the rival is."""
    other = openings_after_draw(view, rival)
    return tuple(
        draw
        for draw, opening in openings_after_draw(view, tile).items()
        if is_enough(view, opening) and not is_enough(view, other[draw])
    )


def raising_only_after(view: View, tile: str, rival: str) -> tuple[str, ...]:
    """Return the draws that make better melds once the tile is thrown than once the rival is."""
    other = openings_after_draw(view, rival)
    return tuple(
        draw
        for draw, opening in openings_after_draw(view, tile).items()
        if opening.value > other[draw].value and draw != view.okey
    )


def _total_after_draw(view: View, discard: str) -> int:
    unseen = view.unseen
    openings = openings_after_draw(view, discard)
    return sum(unseen[draw] * opening.value for draw, opening in openings.items())


def melding_only_after(view: View, tile: str, rival: str) -> tuple[str, ...]:
    """Return the draws that an open rack can lay once the tile is thrown, but not the rival."""
    other = melding_tiles(view, rival)
    return tuple(draw for draw in melding_tiles(view, tile) if draw not in other)


def _compare_open(view: View, tile: str, rival: str, has_another_turn: bool) -> list[Ground]:
    rival_points = points_of(view, (rival,))
    hope = _hope_when_open(view, tile, rival) if has_another_turn else None
    if hope and number_of(view, rival) > number_of(view, tile):
        return [hope, Ground("rival_dearer", tile, rival, points=rival_points)]
    if hope:
        return [hope]
    if number_of(view, rival) < number_of(view, tile):
        return [Ground("rival_cheaper", tile, rival, points=rival_points)]
    return []


def _hope_when_open(view: View, tile: str, rival: str) -> Ground | None:
    """Return how the rival may yet reach the board: in a meld or a pair, or on a run."""
    if kept := melding_only_after(view, tile, rival):
        claim = "keeps_single" if kept == (rival,) else "keeps_melding"
        return Ground(claim, tile, rival, wanted=kept)
    if bridge := _bridge_to(view, rival):
        return Ground("keeps_bridge", tile, rival, wanted=(bridge,))
    return None


def _bridge_to(view: View, tile: str) -> str | None:
    """Return an unseen tile that lengthens a run on the board up to this tile, if there is one."""
    colour = view.okey[0] if tile == FALSE_JOKER else tile[0]
    number = number_of(view, tile)
    runs = [meld.faces for meld in view.melds if meld.kind == "run"]
    between = []
    if any(run[0] == f"{colour}{number + 2}" for run in runs):
        between.append(f"{colour}{number + 1}")
    if any(run[-1] == f"{colour}{number - 2}" for run in runs):
        between.append(f"{colour}{number - 1}")
    bridges = (FALSE_JOKER if face == view.okey else face for face in between)
    return next((bridge for bridge in bridges if view.unseen[bridge]), None)
