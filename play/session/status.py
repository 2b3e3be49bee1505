"""What the table tells the player: the status line, the caption and the name plates."""

from collections.abc import Hashable, Sequence

from play.session.hand_session import AnySession
from play.session.moves import News
from play.table.layout import CHAIRS
from play.table.narration import last_move_line
from play.table.scene import Mood, Plate, are_allies, chair_of
from play.table.views import last_kind
from play.wording import Message, Words


def news(session: AnySession, names: Sequence[str]) -> dict[Hashable, News]:
    found, winner = session.news(names), _winner(session)
    return found if winner is None else {**found, "won": News(winner, Message("shout_finished"))}


def status_line(
    session: AnySession, names: Sequence[str], words: Words, assisted: bool
) -> tuple[str, bool]:
    """The line, and whether it is urgent."""
    view = session.view
    if session.over:
        outcome = session.ended.outcome
        ending = outcome and session.table.ending(outcome, view, names, words)
        return " · ".join(ending or [words("match_over")]), False
    if not session.mover:
        key, urgent = ("must_draw", False) if session.may_draw else session.prompt(assisted)
        return words(key), urgent
    if last_kind(view) not in ("deal", "draw", "discard"):
        return last_move_line(view, names, words), False
    key = "playing_last" if view.last_discard else "playing"
    return words(key, name=names[session.mover]), False


def plates(
    session: AnySession, names: Sequence[str], portraits: Sequence[str], words: Words
) -> list[Plate]:
    view, board, winner = session.view, session.scoreboard, _winner(session)
    details = [words("your_turn" if session.mover == 0 else "level_human")]
    details += map(words.agent, session.opponents)
    moods: list[Mood] = ["calm"] * 4
    if winner is not None:
        moods = ["glad" if are_allies(chair, winner, view.partners) else "glum" for chair in CHAIRS]
    scores = board[-1].scores if board else (None,) * 4
    return session.table.plates(
        list(map(Plate, names, details, portraits, moods, scores)), view, words
    )


def _winner(session: AnySession) -> int | None:
    outcome = session.ended.outcome if session.over else None
    return None if not outcome or outcome.winner is None else chair_of(outcome.winner, session.view)
