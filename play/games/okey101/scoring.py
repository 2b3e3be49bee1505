"""Okey 101's scores, with the reason for every number."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from okey_env.okey101 import Match, Outcome, View, best_opening
from play.games.okey101.session import Session
from play.games.okey101.table import opening_of
from play.session.scores import Holding, Line, RackRow, Summary
from play.table.scene import are_allies, by_chair, chair_of, finish_kind, rack_face
from play.wording import Message, Words


def caption(match: Match) -> Message:
    return Message("match_hand_of", number=len(match.hands), hands=match.length)


def heading(match: Match) -> Message:
    return Message("sheet_hands", count=match.length)


def recorded_score(outcome: dict[str, Any], seat: int) -> int:
    return int(outcome["scores"][seat])


def holding(view: View) -> Holding:
    if opening := opening_of(view, view.seat):
        return Holding(opening, [meld.printed for meld in view.melds if meld.owner == view.seat])
    return Holding(Message("melds_worth", value=best_opening(view.hand, view.indicator).value))


def lines(session: Session, names: Sequence[str], words: Words) -> list[Line]:
    hands = [(row.outcome, -row.opener) for row in session.scoreboard]
    return [
        _line(outcome, by_chair(range(4), seat), session.game.partners, words)
        if outcome
        else _unfinished(session.view, words)
        for outcome, seat in hands or [(session.game.outcome, session.seat)]
    ]


def _unfinished(view: View, words: Words) -> Line:
    totals, fines = (by_chair(points, view.seat) for points in (view.penalties, view.feeding_fines))
    reasons = [
        [words("penalty_so_far", points=total - fine)] * (total > fine) + _feeding(fine, words)
        for total, fine in zip(totals, fines, strict=True)
    ]
    return Line(words("in_play"), None, 1, (), [points or None for points in totals], reasons)


def _feeding(fine: int, words: Words) -> list[str]:
    return [words("scored_feeding", points=fine)] if fine else []


def _line(outcome: Outcome, seats: list[int], partners: bool, words: Words) -> Line:
    doublings = {"okey": outcome.okey_finish, "opened_pairs": outcome.pairs, "elden": outcome.elden}
    notes = [words(f"doubles_{why}") for why, applies in doublings.items() if applies]
    if outcome.winner is None:
        ending = "four_pairs" if outcome.ending == "pairs" else "stock"
        notes = [words(f"scored_{ending}")]
    else:
        ending = "elden" if outcome.elden else finish_kind(outcome)
    return Line(
        words(f"ended_{ending}"),
        None if outcome.winner is None else seats.index(outcome.winner),
        outcome.factor,
        notes,
        [outcome.scores[seat] for seat in seats],
        [_reasons(outcome, seat, partners, words) for seat in seats],
    )


def _reasons(outcome: Outcome, seat: int, partners: bool, words: Words) -> list[str]:
    times, base = f" × {outcome.factor}" * (outcome.factor > 1), outcome.base[seat]
    if seat == outcome.winner:
        reasons = [words("scored_finish", points=-base) + times]
    elif are_allies(seat, outcome.winner, partners):
        reasons = [words("scored_partner")]
    elif outcome.ending == "pairs":
        reasons = [words("scored_nothing")]
    else:
        opened = outcome.opened[seat] or "closed"
        reasons = [
            words(f"scored_{opened}", points=base // (2 if opened == "pairs" else 1)) + times
        ]
    fine = outcome.feeding_fines[seat]
    if thrown := [words.tile(tile) for thrower, tile in outcome.fined if thrower == seat]:
        points = outcome.penalties[seat] - fine
        reasons.append(words("scored_penalty", points=points, tiles=", ".join(thrown)))
    return reasons + _feeding(fine, words)


def summary(session: Session, names: Sequence[str], words: Words) -> Summary:
    outcome, own = session.ended.outcome, session.view
    who, how = session.table.ending(outcome, own, names, words)
    if outcome.factor > 1:
        how = words("with_factor", how=how, factor=outcome.factor)
    rows = []
    for seat in by_chair(range(4), session.seat):
        view, penalty = session.ended.view(seat), outcome.penalties[seat]
        tiles = [rack_face(tile, view) for tile in chain(*chain(*session.table.grouped(view)))]
        state = words.say(opening_of(view, seat) or Message("never_opened"))
        note = words("with_penalty", points=penalty) if penalty else ""
        rows.append(RackRow(state, tiles, outcome.scores[seat], note))
    chair = None if outcome.winner is None else chair_of(outcome.winner, own)
    return Summary(chair, who, how, [words("low_is_good")], rows=rows)
