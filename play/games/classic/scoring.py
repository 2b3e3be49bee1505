"""Classic Okey's scores, with the reason for every number."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from okey_env import Match, Outcome, View
from okey_env.rules.classic.match import HandScore
from play.games.classic.session import Session
from play.games.classic.table import analysed, finish_of
from play.session.scores import Holding, Line, ScoreCard, Shelf, Summary
from play.table.layout import CHAIRS
from play.table.scene import are_allies, chair_of, finish_kind, rack_face
from play.wording import Message, Words


def caption(match: Match) -> Message:
    return Message("match_hand", number=len(match.hands))


def heading(match: Match) -> Message:
    return Message("sheet_start", start=match.start)


def recorded_score(outcome: dict[str, Any], seat: int) -> None:
    return None


def holding(view: View) -> Holding:
    distance = analysed(view).distance
    return Holding(Message("distance" if distance else "complete", distance=distance))


def lines(session: Session, names: Sequence[str], words: Words) -> list[Line]:
    return [
        _line(row, before, session.game.partners, names, words)
        for row, before in zip(session.scoreboard, _totals(session), strict=False)
    ]


def _totals(session: Any) -> list[Sequence[int]]:
    """At the start of the match, and after each hand."""
    start = [(session.match.start,) * len(CHAIRS)] if session.match else []
    return [*start, *(row.scores for row in session.scoreboard)]


def _line(
    row: HandScore, before: Sequence[int], partners: bool, names: Sequence[str], words: Words
) -> Line:
    outcome, notes, factor = row.outcome, [], 1
    ending = words("in_play" if min(row.scores) > 0 else "by_indicator")
    if outcome:
        ending = words(f"ended_{finish_kind(outcome)}")
    if outcome and row.winner is not None:
        doublings = {"pairs": outcome.pairs, "okey": outcome.okey_finish}
        doublings["colour"] = row.worth != outcome.points
        notes = [words(f"doubles_{why}") for why, applies in doublings.items() if applies]
        factor = 2 ** len(notes)
        notes.insert(0, words("finish_is_worth", points=row.worth // factor))
    reasons = []
    for chair in CHAIRS:
        parts = []
        if are_allies(chair, row.winner, partners):
            parts.append(words("did_finish" if chair == row.winner else "partner_finished"))
        elif row.winner is not None:
            parts.append(words("lost_hand", points=row.worth))
        if chair == row.shown_by:
            parts.append(words("did_show"))
        elif row.shown_by is not None and not are_allies(chair, row.shown_by, partners):
            parts.append(words("was_shown", name=names[row.shown_by]))
        reasons.append(parts)
    changes = [after - was for after, was in zip(row.scores, before, strict=True)]
    written = [change if change or outcome else None for change in changes]
    return Line(ending, row.winner, factor, notes, written, reasons)


def summary(session: Session, names: Sequence[str], words: Words) -> Summary:
    view, outcome, board = session.view, session.ended.outcome, session.scoreboard
    cards = []
    if board:  # A shown indicator is why the others drop by more than the finish.
        notes = [words("showed") * (chair == board[-1].shown_by) for chair in CHAIRS]
        cards = list(map(ScoreCard, *_totals(session)[-2:], notes))
    if outcome is None:  # A shown indicator has ended the match in mid-hand.
        chair = board[-1].shown_by
        how, twins = words("shown_ends_match", name=names[chair]), Shelf([[view.indicator] * 2])
        return Summary(chair, words("match_over"), how, (), twins, cards)
    who, how = session.table.ending(outcome, view, names, words)
    distance, notes = analysed(view).distance, []
    if outcome.winner != session.seat:
        notes.append(words("your_distance" if distance else "also_ready", distance=distance))
    shelf = _shelf(session, outcome, words)
    if outcome.winner is None:
        return Summary(None, who, how, notes, shelf, cards)
    how = words("worth", how=how, points=board[-1].worth if board else outcome.points)
    return Summary(chair_of(outcome.winner, view), who, how, notes, shelf, cards)


def _shelf(session: Session, outcome: Outcome, words: Words) -> Shelf:
    """The winner's melds, or the player's own tiles when nobody won."""
    view = session.view if outcome.winner is None else session.ended.view(outcome.winner)
    hand, rest, captions = analysed(view), analysed(view).loose, (words("your_tiles"), "")
    if outcome.winner is not None:
        hand, spare = finish_of(view, outcome, session.spare and session.spare.tile)
        rest, captions = (spare,), ("", words("left_out"))
    groups = [[rack_face(tile, view) for tile in group] for group in (*hand.melds, rest)]
    melded = zip(chain(*hand.melds), chain(*hand.stands_for), strict=True)
    faces = [face if tile in (view.okey, "J") else None for tile, face in melded]
    return Shelf(groups, faces, *captions)
