"""This module words classic Okey's scores, with the reason for every number."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from okey_env import Analysis, Match, Outcome, View
from okey_env.classic.match import HandScore
from okey_env.util.words import Message
from play.assets.wording import Words
from play.games.classic.presenter import analysed, finish_of
from play.games.classic.session import Session
from play.session.scores import Holding, ScoreCard, SheetLine, Shelf, Summary
from play.table.layout import CHAIRS
from play.table.scene import are_allies, chair_of, finish_kind, rack_faces


def caption(match: Match) -> Message:
    return Message("match_hand", number=len(match.hands))


def heading(match: Match) -> Message:
    return Message("sheet_start", start=match.start)


def recorded_score(outcome: dict[str, Any], seat: int) -> None:
    return None  # A classic hand has a winner, but no score for each seat.


def describe_rack(view: View) -> Holding:
    distance = analysed(view).distance
    return Holding(Message("distance" if distance else "complete", distance=distance))


def lines(session: Session, names: Sequence[str], words: Words) -> list[SheetLine]:
    return [
        _sheet_line(hand, totals_before, session.game.partners, names, words)
        for hand, totals_before in zip(session.scoreboard, _running_totals(session), strict=False)
    ]


def _running_totals(session: Any) -> list[Sequence[int]]:
    """Return the totals at the start of the match and after each hand. A single hand has none."""
    if session.match is None:
        return []
    at_start = [session.match.start for _ in CHAIRS]
    return [at_start, *(hand.scores for hand in session.scoreboard)]


def _sheet_line(
    hand: HandScore, before: Sequence[int], partners: bool, names: Sequence[str], words: Words
) -> SheetLine:
    changes: list[int | None] = [hand.scores[chair] - before[chair] for chair in CHAIRS]
    if hand.outcome:
        ending = words(f"ended_{finish_kind(hand.outcome)}")
    else:
        ending = words("in_play" if min(hand.scores) > 0 else "by_indicator")
        changes = [change or None for change in changes]  # Only a shown indicator has counted yet.
    doublings = _doublings(hand)
    factor = 2 ** len(doublings)
    notes = [words(f"doubles_{cause}") for cause in doublings]
    if hand.winner is not None:
        notes.insert(0, words("finish_is_worth", points=hand.worth // factor))
    reasons = [_reasons(hand, chair, partners, names, words) for chair in CHAIRS]
    return SheetLine(ending, hand.winner, factor, notes, changes, reasons)


def _doublings(hand: HandScore) -> list[str]:
    """Return each cause that doubled the hand's finish."""
    outcome = hand.outcome
    if outcome is None or hand.winner is None:
        return []
    causes = {
        "pairs": outcome.pairs,
        "okey": outcome.okey_finish,
        "colour": hand.worth != outcome.points,
    }
    return [cause for cause, applies in causes.items() if applies]


def _reasons(
    hand: HandScore, chair: int, partners: bool, names: Sequence[str], words: Words
) -> list[str]:
    reasons = []
    if are_allies(chair, hand.winner, partners):
        reasons.append(words("did_finish" if chair == hand.winner else "partner_finished"))
    elif hand.winner is not None:
        reasons.append(words("lost_hand", points=hand.worth))
    if chair == hand.shown_by:
        reasons.append(words("did_show"))
    elif hand.shown_by is not None and not are_allies(chair, hand.shown_by, partners):
        reasons.append(words("was_shown", name=names[hand.shown_by]))
    return reasons


def summary(session: Session, names: Sequence[str], words: Words) -> Summary:
    view = session.view
    outcome = session.finished_game.outcome
    cards = _score_cards(session, words)
    if outcome is None:  # A shown indicator has ended the match in the middle of the hand.
        chair = session.scoreboard[-1].shown_by
        how = words("shown_ends_match", name=names[chair])
        twins = Shelf([[view.indicator, view.indicator]])
        return Summary(chair, words("match_over"), how, (), twins, cards)
    who, how = session.presenter.ending(outcome, view, names, words)
    notes = []
    if outcome.winner != session.seat:
        distance = analysed(view).distance
        notes.append(words("your_distance" if distance else "also_ready", distance=distance))
    if outcome.winner is None:
        return Summary(None, who, how, notes, _own_shelf(view, words), cards)
    points = session.scoreboard[-1].worth if session.match else outcome.points
    how = words("worth", how=how, points=points)
    shelf = _winners_shelf(session, outcome, outcome.winner, words)
    return Summary(chair_of(outcome.winner, view), who, how, notes, shelf, cards)


def _score_cards(session: Session, words: Words) -> list[ScoreCard]:
    """Return the match's cards. A shown indicator is noted, since it cost the others a point."""
    if session.match is None:
        return []
    before, after = _running_totals(session)[-2:]
    shown_by = session.scoreboard[-1].shown_by
    return [
        ScoreCard(before[chair], after[chair], words("showed") if chair == shown_by else "")
        for chair in CHAIRS
    ]


def _own_shelf(view: View, words: Words) -> Shelf:
    analysis = analysed(view)
    groups = rack_faces([*analysis.melds, analysis.loose], view)
    return Shelf(groups, _faces_stood_for(analysis, view), caption=words("your_tiles"))


def _winners_shelf(session: Session, outcome: Outcome, winner: int, words: Words) -> Shelf:
    view = session.finished_game.view(winner)
    analysis, spare = finish_of(view, outcome, session.spare.tile if session.spare else None)
    groups = rack_faces([*analysis.melds, [spare]], view)
    return Shelf(groups, _faces_stood_for(analysis, view), last_caption=words("left_out"))


def _faces_stood_for(analysis: Analysis, view: View) -> list[str | None]:
    """Return the face that each okey or false joker in the melds stands for, or else None."""
    melded = zip(chain(*analysis.melds), chain(*analysis.stands_for), strict=True)
    return [face if tile in (view.okey, "J") else None for tile, face in melded]
