"""This module words what the table tells the player: news, the status line and the name plates."""

from collections.abc import Hashable, Sequence

from okey_env.util.words import Message
from play.assets.theme import Mood
from play.assets.wording import Words
from play.session.hand_session import AnySession
from play.session.moves import News
from play.table.layout import CHAIRS
from play.table.narration import last_move_line
from play.table.scene import Plate, are_allies, chair_of
from play.table.views import last_kind


def news(session: AnySession, names: Sequence[str]) -> dict[Hashable, News]:
    """Return all that there has been to announce in this hand, each item under a lasting key."""
    items = session.news(names)
    winner = _winning_chair(session)
    if winner is not None:
        items["won"] = News(winner, Message("shout_finished"))
    return items


def status_line(
    session: AnySession, names: Sequence[str], words: Words, assisted: bool
) -> tuple[str, bool]:
    """Return the line above the rack, and whether it is urgent."""
    view = session.view
    chair = session.chair_to_move
    if chair is None:
        outcome = session.finished_game.outcome
        if outcome is None:
            return words("match_over"), False
        return " · ".join(session.presenter.ending(outcome, view, names, words)), False
    if session.may_draw:
        return words("must_draw"), False
    if chair == 0:
        key, is_urgent = session.prompt(assisted)
        return words(key), is_urgent
    if last_kind(view) not in ("deal", "draw", "discard"):
        return last_move_line(view, names, words), False
    key = "playing_last" if view.last_discard else "playing"
    return words(key, name=names[chair]), False


def plates(
    session: AnySession, names: Sequence[str], portraits: Sequence[str], words: Words
) -> list[Plate]:
    """Return the name plates, by chair."""
    own_detail = words("your_turn" if session.chair_to_move == 0 else "level_human")
    details = [own_detail, *(words.agent_label(spec) for spec in session.opponents)]
    scores = session.scoreboard[-1].scores if session.scoreboard else [None for _ in CHAIRS]
    plain_plates = [
        Plate(names[chair], details[chair], portraits[chair], _mood(session, chair), scores[chair])
        for chair in CHAIRS
    ]
    return session.presenter.plates(plain_plates, session.view, words)


def _mood(session: AnySession, chair: int) -> Mood:
    winner = _winning_chair(session)
    if winner is None:
        return "calm"
    return "glad" if are_allies(chair, winner, session.view.partners) else "glum"


def _winning_chair(session: AnySession) -> int | None:
    outcome = session.finished_game.outcome if session.over else None
    if outcome is None or outcome.winner is None:
        return None
    return chair_of(outcome.winner, session.view)
