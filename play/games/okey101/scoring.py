"""This module words the scores of Okey 101, with the reason for every number."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from okey_env.engine.turns import SEATS
from okey_env.okey101 import Match, Outcome, View, best_opening
from okey_env.util.words import Message
from play.assets.wording import Words
from play.games.okey101.presenter import opening_of
from play.games.okey101.session import Session
from play.session.scores import Holding, RackRow, SheetLine, Summary
from play.table.scene import are_allies, by_chair, chair_of, finish_kind, rack_face


def caption(match: Match) -> Message:
    return Message("match_hand_of", number=len(match.hands), hands=match.length)


def heading(match: Match) -> Message:
    return Message("sheet_hands", count=match.length)


def recorded_score(outcome: dict[str, Any], seat: int) -> int:
    return int(outcome["scores"][seat])


def describe_rack(view: View) -> Holding:
    if opening := opening_of(view, view.seat):
        return Holding(opening, [meld.printed for meld in view.melds if meld.owner == view.seat])
    return Holding(Message("melds_worth", value=best_opening(view.hand, view.indicator).value))


def lines(session: Session, names: Sequence[str], words: Words) -> list[SheetLine]:
    if session.match:
        hands = [(hand.outcome, -hand.opener % SEATS) for hand in session.scoreboard]
    else:
        hands = [(session.game.outcome, session.seat)]
    return [
        _finished_line(outcome, own_seat, session.game.partners, words)
        if outcome
        else _unfinished_line(session.view, words)
        for outcome, own_seat in hands
    ]


def _unfinished_line(view: View, words: Words) -> SheetLine:
    """Return the line of the hand in play, which holds only the penalties so far."""
    penalties = by_chair(view.penalties, view.seat)
    reasons = []
    for penalty, fine in zip(penalties, by_chair(view.feeding_fines, view.seat), strict=True):
        for_discards = [words("penalty_so_far", points=penalty - fine)] if penalty > fine else []
        reasons.append(for_discards + _feeding_reasons(fine, words))
    changes = [penalty or None for penalty in penalties]
    return SheetLine(words("in_play"), None, 1, (), changes, reasons)


def _finished_line(outcome: Outcome, own_seat: int, partners: bool, words: Words) -> SheetLine:
    seats = by_chair(range(SEATS), own_seat)
    if outcome.winner is None:
        winning_chair = None
        ending = "four_pairs" if outcome.ending == "pairs" else "stock"
        notes = [words(f"scored_{ending}")]
    else:
        winning_chair = seats.index(outcome.winner)
        ending = "elden" if outcome.elden else finish_kind(outcome)
        doublings = {
            "okey": outcome.okey_finish,
            "opened_pairs": outcome.pairs,
            "elden": outcome.elden,
        }
        notes = [words(f"doubles_{cause}") for cause, applies in doublings.items() if applies]
    return SheetLine(
        words(f"ended_{ending}"),
        winning_chair,
        outcome.factor,
        notes,
        [outcome.scores[seat] for seat in seats],
        [_reasons(outcome, seat, partners, words) for seat in seats],
    )


def _reasons(outcome: Outcome, seat: int, partners: bool, words: Words) -> list[str]:
    reasons = [_base_reason(outcome, seat, partners, words)]
    fine = outcome.feeding_fines[seat]
    fined_tiles = [words.tile(tile) for thrower, tile in outcome.fined if thrower == seat]
    if fined_tiles:
        points = outcome.penalties[seat] - fine
        reasons.append(words("scored_penalty", points=points, tiles=", ".join(fined_tiles)))
    return reasons + _feeding_reasons(fine, words)


def _base_reason(outcome: Outcome, seat: int, partners: bool, words: Words) -> str:
    """Return the reason for a seat's score before its penalties."""
    base = outcome.base[seat]
    times_factor = f" × {outcome.factor}" if outcome.factor > 1 else ""
    if seat == outcome.winner:
        return words("scored_finish", points=-base) + times_factor
    if are_allies(seat, outcome.winner, partners):
        return words("scored_partner")
    if outcome.ending == "pairs":
        return words("scored_nothing")
    opened_with = outcome.opened[seat] or "closed"
    points = base // 2 if opened_with == "pairs" else base  # That line shows the doubling itself.
    return words(f"scored_{opened_with}", points=points) + times_factor


def _feeding_reasons(fine: int, words: Words) -> list[str]:
    return [words("scored_feeding", points=fine)] if fine else []


def summary(session: Session, names: Sequence[str], words: Words) -> Summary:
    outcome = session.finished_game.outcome
    who, how = session.presenter.ending(outcome, session.view, names, words)
    if outcome.factor > 1:
        how = words("with_factor", how=how, factor=outcome.factor)
    rows = [_rack_row(session, seat, words) for seat in by_chair(range(SEATS), session.seat)]
    chair = None if outcome.winner is None else chair_of(outcome.winner, session.view)
    return Summary(chair, who, how, [words("low_is_good")], rows=rows)


def _rack_row(session: Session, seat: int, words: Words) -> RackRow:
    outcome = session.finished_game.outcome
    view = session.finished_game.view(seat)
    melds, loose = session.presenter.best_groups(view)
    tiles = [rack_face(tile, view) for tile in chain(*melds, *loose)]
    state = words.say(opening_of(view, seat) or Message("never_opened"))
    penalty = outcome.penalties[seat]
    note = words("with_penalty", points=penalty) if penalty else ""
    return RackRow(state, tiles, outcome.scores[seat], note)
