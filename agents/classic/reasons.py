"""Why a classic move is made: what it does for the rack, beside the nearest other move.

Each function states facts of the position as `Ground`s.
"""

from dataclasses import replace

import numpy as np

from agents.classic.expert.choices import FINISHES_NEXT, HELPS_NEXT, READIES_NEXT
from agents.classic.expert.shipped import shared_expert, shared_forecaster
from agents.classic.findings import ClassicHint
from agents.classic.position import Position
from agents.common.mates import MELDS_OF_THREE, Mates
from agents.grounds import Ground
from agents.prospects import Prospect
from okey_env import DRAW, TAKE, View, Views, analyse
from okey_env.engine.turns import SEATS, TAKEN
from okey_env.observation import observe
from okey_env.util.arrays import Array

_CLOSE_LOGITS = 3  # `expert` is sure of itself: one useful tile more is worth about 50.
_SMALL_LOGITS = 20  # So small a lead is called close too, unless the wait is wider.
_MORE_DANGEROUS = 1.1  # A smaller ratio of two forecasts is not worth telling.
_MAX_NAMED_WAIT = 3  # A longer wait is better shown than told.


def explain(view: View, hint: ClassicHint) -> ClassicHint:
    """Return the hint with its rival and its grounds. A finish needs neither."""
    if hint.reason == "discard":
        return _explain_discard(view, hint)
    if hint.reason in ("draw", "take", "take_closer", "take_wider"):
        return _explain_draw_or_take(view, hint)
    return hint


def _logits(view: View) -> Array:
    logits: Array = shared_expert().logits(Views.of([view]))[0]
    return logits


# Discards


def _explain_discard(view: View, hint: ClassicHint) -> ClassicHint:
    position = Position.of(view)
    mates = Mates(view, MELDS_OF_THREE)
    tile = str(hint.tile)
    logits = _logits(view)
    others = [action for action in view.legal_actions if action < DRAW and action != hint.action]
    rival = position.after_discard(max(others, key=lambda action: logits[action]))

    comparison = _spared_from_next(view, tile, mates) or _guarded_for_partner(view, tile)
    if comparison:
        rival = position.after_discard(position.action(str(comparison.rival)))
    else:
        gap = abs(logits[hint.action] - logits[position.action(str(rival.discard))])
        comparison = _compare_discards(view, hint.prospect, rival, gap, mates)

    spare = _why_spare(view, hint.prospect, mates)
    wanted_by_next = mates.among(tile, _taken_by_next(view))
    risk = Ground("feeds_next", tile, held=wanted_by_next[:1]) if wanted_by_next else None
    grounds = [ground for ground in (spare, comparison, risk) if ground]
    if comparison and risk and spare.claim == "spare":
        grounds.remove(spare)  # It says least, and all three would be too long to read.
    return replace(hint, rival=rival.discard, grounds=tuple(grounds))


def _why_spare(view: View, left: Prospect, mates: Mates) -> Ground:
    """Return why the rack can do without the discard, or else that it cannot."""
    tile = str(left.discard)
    before = analyse(view.hand, view.indicator)
    if left.distance > before.distance:
        return Ground("steps_back", tile, number=left.distance)
    spare = Ground("spare", tile, number=left.distance)
    if before.pairs:
        return Ground("unpaired", tile) if view.hand.count(tile) == 1 else spare
    return mates.why_idle(tile, view.hand) or spare


def _compare_discards(
    view: View, own: Prospect, rival: Prospect, gap: float, mates: Mates
) -> Ground | None:
    """Return the first difference that counts: the distance, then the wait, then later melds."""
    tile = str(own.discard)
    other = str(rival.discard)
    if rival.distance > own.distance:
        return Ground("rival_steps_back", tile, other, number=rival.distance)
    if rival.distance < own.distance:
        return None
    if gap < _CLOSE_LOGITS:
        return Ground("either", tile, other)

    kept = tuple(wanted for wanted in own.useful if wanted not in rival.useful)
    lost = tuple(wanted for wanted in rival.useful if wanted not in own.useful)
    if kept and not lost:
        return Ground("keeps_wait", tile, other, wanted=kept)
    if own.helping > rival.helping:
        trade = Ground("wider_wait", tile, other, wanted=kept, lost=lost)
        return replace(trade, number=mates.copies(kept), rival_number=mates.copies(lost))
    if lost and (own.helping == rival.helping or gap < _SMALL_LOGITS):
        return Ground("either_wait", tile, other, lost=lost)
    if lost:
        claim = "trades_wait" if kept else "gives_up_wait"
        return Ground(claim, tile, other, wanted=kept, lost=lost)
    return _compare_equal_waits(view, tile, other, mates)


def _compare_equal_waits(view: View, tile: str, other: str, mates: Mates) -> Ground:
    rest = list(view.hand)
    rest.remove(tile)
    own_hope = mates.hope(tile, view.hand)
    own_copies = mates.copies(own_hope.wanted) if own_hope else 0
    hope = mates.hope(other, rest) if rest.count(other) == 1 else None
    if hope and (tile in rest or mates.copies(hope.wanted) > own_copies):
        return hope
    thrown_by_next = view.piles[(view.seat + 1) % SEATS]
    if tile in thrown_by_next and other not in thrown_by_next:
        return Ground("next_threw", tile, other)
    return Ground("either", tile, other)


def _taken_by_next(view: View) -> tuple[str, ...]:
    return view.taken[(view.seat + 1) % SEATS]


def _spared_from_next(view: View, tile: str, mates: Mates) -> Ground | None:
    """Return the discard that `expert` would make if the next seat had taken nothing.

    It is returned only if it goes with a tile that the next seat took, and the hinted one does not.
    """
    taken = _taken_by_next(view)
    if not taken or mates.among(tile, taken):
        return None
    packed = view.packed.copy()
    packed["taken"][0, (view.seat + 1) % SEATS] = 0
    packed["history"][0, view.seat : int(packed["discards"][0]) : SEATS] %= TAKEN
    otherwise = view.tile_of(int(np.argmax(_logits(View(packed))[:DRAW])))
    if wanted_by_next := mates.among(otherwise, taken):
        return Ground("next_collects", tile, otherwise, held=wanted_by_next[:1])
    return None


def _guarded_for_partner(view: View, tile: str) -> Ground | None:
    """Return the discard that `expert` would make without a partner, if it looks more dangerous.

    With partners, holding the next seat back helps two players, so it is worth a slower rack.
    """
    if not view.partners:
        return None
    packed = view.packed.copy()
    packed["partners"] = 0
    alone = int(np.argmax(_logits(View(packed))[:DRAW]))
    forecast = shared_forecaster().forecast(observe(Views.of([view]), "analysis"))[0]
    danger = forecast[:, [HELPS_NEXT, READIES_NEXT, FINISHES_NEXT]].sum(axis=1)
    if danger[alone] > _MORE_DANGEROUS * danger[view.discard_action(tile)]:
        return Ground("guards", tile, view.tile_of(alone))
    return None


# Drawing or taking


def _explain_draw_or_take(view: View, hint: ClassicHint) -> ClassicHint:
    now = Position.of(view).waiting()
    if view.offered is None:
        return replace(hint, grounds=(_standing(now),))
    if hint.action == DRAW:
        grounds = [_why_leave(view, view.offered, hint, now), _standing(now)]
    else:
        grounds = _why_take(view, view.offered, hint.prospect, now)
    logits = _logits(view)
    if abs(logits[DRAW] - logits[TAKE]) < _CLOSE_LOGITS:
        grounds.append(Ground("or_take" if hint.action == DRAW else "or_draw", view.offered))
    return replace(hint, rival="take" if hint.action == DRAW else "draw", grounds=tuple(grounds))


def _standing(rack: Prospect) -> Ground:
    if rack.useful and rack.distance == 1:
        return Ground("finishes_with", wanted=rack.useful, number=rack.distance)
    if 0 < len(rack.useful) <= _MAX_NAMED_WAIT:
        return Ground("waits", wanted=rack.useful, number=rack.distance)
    return Ground("distance", number=rack.distance)


def _why_leave(view: View, offer: str, hint: ClassicHint, now: Prospect) -> Ground:
    if hint.passed and hint.passed.distance < now.distance:
        return Ground("offer_nearer", offer, number=now.helping)
    if hint.passed:
        added = tuple(tile for tile in hint.passed.useful if tile not in now.useful)
        return Ground("offer_widens", offer, wanted=added)
    if offer in view.hand:
        return Ground("offer_twin", offer)
    if held := Mates(view, MELDS_OF_THREE).among(offer, view.hand):
        return Ground("offer_no_nearer", offer, held=held[:2])
    return Ground("offer_lone", offer)


def _why_take(view: View, offer: str, after: Prospect, now: Prospect) -> list[Ground]:
    if after.distance < now.distance:
        nearer = Ground("nearer", offer, number=after.distance, rival_number=now.distance)
        return [*_place_of(view, offer), nearer]
    if after.merit > now.merit:
        added = tuple(tile for tile in after.useful if tile not in now.useful)
        return [Ground("widens", offer, wanted=added, number=after.distance)]
    return [Ground("no_nearer", offer)]


def _place_of(view: View, offer: str) -> list[Ground]:
    """Return the meld, pair or half-made meld in which the best arrangement puts a taken tile."""
    if offer == view.okey:
        return [Ground("wild", offer)]
    analysis = analyse([*view.hand, offer], view.indicator)
    # A twin of the tile may have been in a meld already, so only a new meld counts.
    old_melds = analyse(view.hand, view.indicator).melds
    for meld in analysis.melds:
        if offer in meld and meld not in old_melds:
            held = list(meld)
            held.remove(offer)
            return [Ground("makes_pair" if analysis.pairs else "makes_meld", offer, held=(*held,))]
    mates = Mates(view, MELDS_OF_THREE)
    for part in analysis.partial:
        if offer in part and mates.among(offer, part):
            return [Ground("begins_meld", offer, held=mates.among(offer, part))]
    return []
