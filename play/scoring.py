"""The lines of the score sheet, and the reason for every number on it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from okey_env import Match, okey101
from play.session.sitting import Sitting
from play.table.layout import CHAIRS
from play.table.scene import finish_kind
from play.wording import Words


class Line(NamedTuple):
    """One hand. Its sequences are by chair."""

    ending: str
    winner: int | None
    factor: int
    notes: Sequence[str]  # What made the hand worth what it was.
    changes: Sequence[int | None]  # None while there is nothing to write down.
    reasons: Sequence[Sequence[str]]  # Up to two for each.


def score_lines(sitting: Sitting, names: Sequence[str], words: Words) -> list[Line]:
    partners = sitting.game.partners
    if isinstance(sitting.view, okey101.View):
        hands = [(row.outcome, row.opener) for row in sitting.scoreboard]
        hands = hands or [(sitting.game.outcome, -sitting.seat)]
        penalties = sitting.view.penalties
        return [
            _line_101(outcome, opener, partners, words)
            if outcome
            else _unfinished_101(penalties, opener, words)
            for outcome, opener in hands
        ]
    if not isinstance(sitting.match, Match):
        return []
    start = (sitting.match.start,) * len(CHAIRS)
    before = [start, *(row.scores for row in sitting.scoreboard)]
    return [
        _classic_line(row, scores, partners, names, words)
        for row, scores in zip(sitting.scoreboard, before, strict=False)
    ]


def _allied(chair: int, other: int | None, partners: bool) -> bool:
    return other is not None and (chair - other) % (2 if partners else 4) == 0


def _classic_line(
    row: Any, before: Sequence[int], partners: bool, names: Sequence[str], words: Words
) -> Line:
    outcome, notes, factor = row.outcome, [], 1
    ending = words("in_play" if min(row.scores) > 0 else "by_indicator")
    if outcome:
        ending = words(f"ended_{finish_kind(outcome)}")
    if row.winner is not None:
        doublings = {"pairs": outcome.pairs, "okey": outcome.okey_finish}
        doublings["colour"] = row.worth != outcome.points
        notes = [words(f"doubles_{why}") for why, applies in doublings.items() if applies]
        factor = 2 ** len(notes)
        notes.insert(0, words("finish_is_worth", points=row.worth // factor))
    reasons = []
    for chair in CHAIRS:
        parts = []
        if _allied(chair, row.winner, partners):
            parts.append(words("did_finish" if chair == row.winner else "partner_finished"))
        elif row.winner is not None:
            parts.append(words("lost_hand", points=row.worth))
        if chair == row.shown_by:
            parts.append(words("did_show"))
        elif row.shown_by is not None and not _allied(chair, row.shown_by, partners):
            parts.append(words("was_shown", name=names[row.shown_by]))
        reasons.append(parts)
    changes = [after - was for after, was in zip(row.scores, before, strict=True)]
    written = [change if change or outcome else None for change in changes]
    return Line(ending, row.winner, factor, notes, written, reasons)


def _unfinished_101(penalties: Sequence[int], opener: int, words: Words) -> Line:
    owed = [penalties[(chair - opener) % 4] for chair in CHAIRS]
    reasons = [[words("penalty_so_far", points=points)] if points else [] for points in owed]
    return Line(words("in_play"), None, 1, (), [points or None for points in owed], reasons)


def _line_101(outcome: Any, opener: int, partners: bool, words: Words) -> Line:
    seats = [(chair - opener) % 4 for chair in CHAIRS]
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
        [_reason_101(outcome, seat, partners, words) for seat in seats],
    )


def _reason_101(outcome: Any, seat: int, partners: bool, words: Words) -> list[str]:
    times = f" × {outcome.factor}" * (outcome.factor > 1)
    if seat == outcome.winner:
        reason = words("scored_finish") + times
    elif _allied(seat, outcome.winner, partners):
        reason = words("scored_partner")
    elif outcome.ending == "pairs":
        reason = words("scored_nothing")
    else:
        opened = outcome.opened[seat] or "closed"
        rack = outcome.base[seat] // (2 if opened == "pairs" else 1)
        reason = words(f"scored_{opened}", rack=rack) + times
    if thrown := [words.tile(tile) for thrower, tile in outcome.fined if thrower == seat]:
        points = outcome.penalties[seat]
        return [reason, words("scored_penalty", points=points, tiles=", ".join(thrown))]
    return [reason]
