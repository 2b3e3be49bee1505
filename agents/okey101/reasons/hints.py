"""The grounds of a hint in 101: its move beside the one that `expert` rates next."""

from collections import Counter
from dataclasses import replace

import numpy as np

from agents.grounds import MAX_GROUNDS, Ground
from agents.networks.network import NEVER
from agents.okey101.expert.shipped import shared_expert
from agents.okey101.findings import Hint101, OpeningProspect
from agents.okey101.prospects import (
    fitting_tiles,
    is_enough,
    melding_tiles,
    openings_after_draw,
    points_of,
    rack_without,
)
from agents.okey101.reasons.discards import compare_discards, fined_rival, why_spare
from agents.okey101.reasons.others import NEARLY_OUT, Others
from okey_env import DRAW, TAKE, Views
from okey_env.engine.turns import SEATS
from okey_env.okey101 import ACTIONS, Game, View, best_opening

# A logit is worth 2 points, which is about the error of `expert` between close moves.
_CLOSE_LOGITS = 0.25
_SMALL_LOGITS = (
    1.5  # So small a lead is called close too, unless something on show accounts for it.
)
_DISCARDS = range(DRAW)
_TABLE_MOVES = range(TAKE + 1, ACTIONS)


def explain(view: View, hint: Hint101, others: Others | None = None) -> Hint101:
    """Return the hint with its rival and its grounds. `others` defaults to what the view shows."""
    if others is None:
        others = Others.of(view)
    if hint.reason == "finish":
        return hint
    if hint.aside == "finishes":
        return replace(hint, grounds=(Ground("finishes"),))
    rival = None
    if hint.action == DRAW:
        rival = "take" if view.offered else None
        grounds = _why_draw(view, hint, others)
    elif hint.action == TAKE:
        rival = "draw"
        grounds = _why_take(view, hint, others)
    elif hint.table:
        grounds = _why_table_move(view, hint, others)
    else:
        rival, grounds = _why_discard(view, hint, others)
    # Saying that the hand ends takes a sentence of its own.
    room = MAX_GROUNDS - 1 if hint.reason == "discard_last" else MAX_GROUNDS
    return replace(hint, rival=rival, grounds=tuple(grounds[:room]))


class _Ratings:
    """How `expert` rates the moves of one view."""

    def __init__(self, view: View) -> None:
        self._logits = shared_expert().logits(Views.of([view]))[0]

    def best_of(self, actions: range, but: int | None = None) -> int | None:
        """Return the best of these actions, or None if `expert` does not consider any."""
        rated = np.flatnonzero(self._logits > NEVER / 2).tolist()
        rivals = [action for action in rated if action in actions and action != but]
        return max(rivals, key=lambda action: self._logits[action], default=None)

    def gap(self, action: int, other: int) -> float:
        return abs(float(self._logits[action]) - float(self._logits[other]))


# Drawing and taking


def _why_draw(view: View, hint: Hint101, others: Others) -> list[Ground]:
    if view.offered and hint.passed:
        grounds = _why_pass_take(view, view.offered, hint, hint.passed.distance, others)
        if _Ratings(view).gap(DRAW, TAKE) < _CLOSE_LOGITS:
            grounds.append(Ground("or_take", view.offered))
        return grounds
    grounds = [_why_not_takeable(view, others.last_thrown)] if others.last_thrown else []
    return [*grounds, *_standing(view, hint)]


def _why_pass_take(
    view: View, offer: str, hint: Hint101, tiles_left: int, others: Others
) -> list[Ground]:
    if hint.aside == "passes_needless_take":
        return [Ground("offer_needless", offer), *_standing(view, hint)]
    if hint.aside == "passes_take_to_open":
        return [
            Ground("offer_opens", offer, number=tiles_left),
            others.risk_of_staying_closed(view),
        ]
    return [Ground("offer_plays", offer, number=tiles_left)]


def _why_not_takeable(view: View, thrown: str) -> Ground:
    if view.opened[view.seat]:
        return Ground("offer_unplayable", thrown)
    now = best_opening(view.hand, view.indicator)
    after = best_opening([*view.hand, thrown], view.indicator)
    if now.value < after.value < view.minimum.value:
        return Ground("offer_short", thrown, number=after.value)
    return Ground("offer_unusable" if is_enough(view, now) else "offer_no_opening", thrown)


def _standing(view: View, hint: Hint101) -> list[Ground]:
    """Return what the rack is waiting for as it draws."""
    rack = hint.prospect
    if not isinstance(rack, OpeningProspect):
        if wanted := melding_tiles(view, None):
            claim = "pairs_more" if view.opened[view.seat] == "pairs" else "lays_with"
            return [Ground(claim, wanted=wanted)]
        return [Ground("needs_fit", number=rack.distance)]
    if rack.distance == 0:
        return [Ground("can_open", number=rack.value)]
    if rack.pairs_short == 0:
        return [Ground("can_open_pairs", number=rack.pairs)]

    openings = openings_after_draw(view, None)
    # An okey always helps, so only the other draws are worth naming.
    draws = [draw for draw in openings if draw != view.okey]
    if by_melds := tuple(draw for draw in draws if openings[draw].value >= view.minimum.value):
        return [Ground("opens_with", wanted=by_melds, number=rack.distance)]
    if by_pairs := tuple(draw for draw in draws if draw in rack.useful):
        return [Ground("pairs_with", wanted=by_pairs, number=rack.pairs)]
    most = max((openings[draw].value for draw in draws), default=0)
    if most <= rack.value:
        return [Ground("short", number=rack.distance)]
    best = tuple(draw for draw in draws if openings[draw].value == most)
    return [Ground("grows_with", wanted=best, number=rack.distance)]


def _why_take(view: View, hint: Hint101, others: Others) -> list[Ground]:
    if view.opened[view.seat]:
        grounds = [Ground("leaves", number=hint.prospect.distance)]
    else:
        now = best_opening(view.hand, view.indicator)
        grounds = [others.risk_of_staying_closed(view)]
        if not is_enough(view, now):
            number = now.pairs if hint.pairs else now.value
            claim = "pairs_without" if hint.pairs else "short_without"
            grounds.insert(0, Ground(claim, hint.tile, number=number))
    if _Ratings(view).gap(DRAW, TAKE) < _CLOSE_LOGITS:
        grounds[-1] = Ground("or_draw", hint.tile)
    return grounds


# Table moves


def _why_table_move(view: View, hint: Hint101, others: Others) -> list[Ground]:
    if hint.reason == "open":
        return _why_open(view, hint, others)
    if hint.reason == "swap":
        return [Ground("frees_okey", points=points_of(view, (view.okey,)))]
    grounds = [Ground("sheds", number=hint.prospect.distance, points=points_of(view, hint.tiles))]
    if others.opponent_tiles is not None and others.opponent_tiles <= NEARLY_OUT:
        grounds.append(Ground("hurry", number=others.opponent_tiles))
    return grounds


def _why_open(view: View, hint: Hint101, others: Others) -> list[Ground]:
    if view.owed:
        return [Ground("owed", view.owed)]
    grounds = [others.risk_of_staying_closed(view)]
    ratings = _Ratings(view)
    waiting = ratings.best_of(_DISCARDS)
    if waiting is not None and ratings.gap(hint.action, waiting) < _CLOSE_LOGITS:
        grounds.append(Ground("or_wait"))
    elif hint.pairs:
        grounds.append(Ground("pairs_double"))
    elif others.partner_tiles is not None:
        grounds.append(Ground("partner_adds"))
    elif view.rising and others.has_closed_opponent:
        grounds.append(Ground("raises_bar"))
    return grounds


# Discards


def _why_discard(view: View, hint: Hint101, others: Others) -> tuple[str | None, list[Ground]]:
    """Return the rival move and the grounds. A table move that is passed up is the rival."""
    tile = str(hint.tile)
    ratings = _Ratings(view)
    is_open = view.opened[view.seat] is not None
    grounds = _about_the_tile(view, hint)

    if view.legal_actions[-1] > TAKE:
        table_move = ratings.best_of(_TABLE_MOVES) or view.legal_actions[-1]
        if not is_open:
            is_close = ratings.gap(hint.action, table_move) < _CLOSE_LOGITS
            passed = _why_stay_closed(view, tile, is_close, others)
            return _opening_as_text(view), grounds + passed
        return view.text_of(table_move), grounds + _why_hold_back(view, tile, table_move)
    if view.last_discard and not is_open:
        return None, grounds

    comparison = _against_next_best(view, hint, ratings, others)
    rival = comparison[0].rival if comparison else None
    return rival, grounds + comparison


def _about_the_tile(view: View, hint: Hint101) -> list[Ground]:
    if hint.reason == "discard_fined":
        return [Ground("all_fined")] if {*view.hand} <= {*view.costly} else []
    if not view.opened[view.seat]:
        if view.last_discard:
            return [Ground("stays_closed", points=view.variant.unopened)]
        if hint.reason == "discard_late":  # The rack's melds are unlikely to matter any more.
            return [Ground("no_penalty", hint.tile)]
    spare = why_spare(view, str(hint.tile))
    return [spare] if spare else []


def _against_next_best(
    view: View, hint: Hint101, ratings: _Ratings, others: Others
) -> list[Ground]:
    tile = str(hint.tile)
    action = ratings.best_of(_DISCARDS, but=hint.action)
    if action is not None:
        rival = view.tile_of(action)
        gap = ratings.gap(hint.action, action)
        if gap >= _CLOSE_LOGITS and (grounds := compare_discards(view, tile, rival, others)):
            return grounds
        if gap < _SMALL_LOGITS:
            return [Ground("either", tile, rival)]
    fined = fined_rival(view, tile) if not view.opened[view.seat] else None
    return [fined] if fined else []


def _opening_as_text(view: View) -> str:
    opening = best_opening(view.hand, view.indicator)
    melds = opening.melds if opening.value >= view.minimum.value else opening.pair_melds
    return "lay " + ", ".join(map(str, melds))


def _why_stay_closed(view: View, tile: str, is_close: bool, others: Others) -> list[Ground]:
    """Return the opening that a discard passes up, why, and what that risks."""
    opening = best_opening(view.hand, view.indicator)
    after = best_opening(rack_without(view, tile), view.indicator)
    by_pairs = opening.value < view.minimum.value
    risk = others.risk_of_staying_closed(view)
    if not is_enough(view, after):
        if by_pairs:
            return [Ground("breaks_pairs", tile, number=opening.pairs), risk]
        return [Ground("breaks_opening", tile, number=opening.value), risk]
    if by_pairs:
        return [Ground("waits_for_melds", number=opening.pairs), risk]

    if is_close:
        claim = "or_open"
    elif others.partner_tiles is not None and others.partner_tiles <= NEARLY_OUT:
        claim = "partner_near"
    elif others.opponent_tiles is not None:
        claim = "denies_adds"
    elif view.stock_size < SEATS:
        claim = "could_open"
    elif not view.melds and len(after.loose) <= NEARLY_OUT:
        claim = "hopes_elden"
    else:
        claim = "stays_flexible"
    return [Ground(claim, number=opening.value), risk]


def _why_hold_back(view: View, tile: str, table_move: int) -> list[Ground]:
    """Return the tiles that an open player could still play, why they stay, and what that risks."""
    game = Game.rehearsal(view)
    game.play(table_move)
    after = game.view(view.seat)
    held = tuple((Counter(view.hand) - Counter(after.hand)).elements())
    if tile in held:
        return []
    if len(after.hand) == len(view.hand):  # A swap, which sheds no points.
        return [Ground("leaves_okey", held=held)]
    points = points_of(view, held)
    if view.last_discard:
        return [Ground("or_play", held=held, points=points)]
    if view.okey in held:
        return [Ground("holds_okey", points=points_of(view, (view.okey,)))]
    new_places = fitting_tiles(after) - fitting_tiles(view)
    wanted = tuple(tile for tile, copies in view.unseen.items() if copies and tile in new_places)
    risk = Ground("held_risk", held=held, points=points)
    if wanted:
        return [Ground("holds_places", held=held, wanted=wanted), risk]
    if view.stock_size < SEATS:
        return [Ground("or_play", held=held, points=points)]
    return [Ground("holds_tiles", held=held), risk]
