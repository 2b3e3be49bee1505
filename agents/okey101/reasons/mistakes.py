"""What a move of 101 gave up, beside the move that the review found better."""

from typing import cast

from agents.common.findings import Candidate, Moves
from agents.grounds import Ground
from agents.okey101.findings import Hint101
from agents.okey101.prospects import (
    is_enough,
    number_of,
    points_of,
    rack_without,
)
from agents.okey101.reasons.discards import (
    melding_only_after,
    opening_only_after,
    raising_only_after,
)
from agents.okey101.reasons.others import Others
from okey_env import DRAW, TAKE
from okey_env.okey101 import Game, View, best_opening


def explain_mistake(view: View, played: Moves, found: Candidate) -> tuple[Ground, ...]:
    """Return what the played move lost. The kind of the mistake says the rest."""
    better = cast(Hint101, found.better)
    first = played[0]
    grounds = []
    if found.penalty:
        tile = view.tile_of(int(first))
        claim = "threw_okey" if tile == view.okey else "threw_fitting"
        grounds.append(Ground(claim, tile, points=found.penalty))
    if found.kind in ("passed_finish", "lesser_finish"):
        return tuple(grounds)

    if first == DRAW:
        loss = _unplayed(view, better, view.offered)
    elif first == TAKE:
        loss = _loss_by_take(view)
    elif isinstance(first, str) or first > TAKE:
        loss = _loss_by_table_move(view, played, better)
    else:
        loss = _loss_by_discard(view, view.tile_of(first), better)
    return (*grounds, loss) if loss else tuple(grounds)


def _unplayed(view: View, better: Hint101, gone: str | None) -> Ground | None:
    """Return what was lost by not making the better table move. `gone` was thrown or not taken."""
    if better.table is None:
        return None
    if not view.opened[view.seat]:
        return Ground("stayed_closed", points=view.variant.unopened)
    if better.reason == "swap":
        return Ground("left_okey")
    held = list(better.table.tiles)
    if gone in held:
        held.remove(gone)
    if not held:
        return None
    return Ground("left_points", held=tuple(held), points=points_of(view, tuple(held)))


def _loss_by_take(view: View) -> Ground:
    if view.opened[view.seat]:
        return Ground("lost_draw")
    if is_enough(view, best_opening(view.hand, view.indicator)):
        return Ground("took_needlessly")
    return Ground("forced_opening")


def _loss_by_table_move(view: View, played: Moves, better: Hint101) -> Ground | None:
    game = Game.rehearsal(view)
    for move in played:
        game.play(move)
    after = game.view(view.seat)
    if after.hand.count(view.okey) < view.hand.count(view.okey) and view.okey not in better.tiles:
        return Ground("spent_okey")
    if not view.opened[view.seat] and after.opened[view.seat] == "pairs" and not better.pairs:
        return Ground("opened_pairs")
    if better.table is None:
        return Ground("showed_melds") if after.melds[-1].kind != "pair" else None
    if len(after.hand) > better.prospect.distance:
        return Ground("left_more", number=len(after.hand), rival_number=better.prospect.distance)
    return None


def _loss_by_discard(view: View, tile: str, better: Hint101) -> Ground | None:
    is_open = view.opened[view.seat] is not None
    if not is_open:
        kept = best_opening(rack_without(view, tile), view.indicator)
        only_puts_off = better.table is not None and is_enough(view, kept)
        if not only_puts_off and (broken := _broken_by(view, tile)):
            return broken
    if better.table or better.tile is None:
        return _unplayed(view, better, tile)
    rival = better.tile
    if not view.last_discard and (lost := _lost_draws(view, tile, rival)):
        return lost
    if is_open and number_of(view, rival) > number_of(view, tile):
        return Ground("left_points", held=(rival,), points=points_of(view, (rival,)))
    if Others.of(view).next_is_closed and number_of(view, tile) > number_of(view, rival):
        return Ground("fed_next", tile, rival)
    return None


def _broken_by(view: View, tile: str) -> Ground | None:
    """Return the melds or the opening in pairs that a closed rack loses with a tile."""
    before = best_opening(view.hand, view.indicator)
    after = best_opening(rack_without(view, tile), view.indicator)
    if after.pairs < view.minimum.pairs <= before.pairs:
        return Ground("broke_pairs", tile, number=before.pairs)
    if after.value < before.value:
        return Ground("broke_melds", tile, number=after.value, rival_number=before.value)
    return None


def _lost_draws(view: View, tile: str, rival: str) -> Ground | None:
    """Return the draws that would have helped had the rival been thrown in the tile's place."""
    if view.opened[view.seat]:
        wanted = melding_only_after(view, rival, tile)
    elif wanted := opening_only_after(view, rival, tile):
        return Ground("lost_opening", tile, rival, wanted=wanted)
    else:
        wanted = raising_only_after(view, rival, tile)
    return Ground("lost_melds", tile, rival, wanted=wanted) if wanted else None
