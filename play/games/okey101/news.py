"""This module finds what there is to announce in a hand of 101: openings and penalties."""

from collections.abc import Hashable, Sequence

from okey_env.engine.turns import SEATS
from okey_env.okey101 import View
from okey_env.util.words import Message
from play.session.moves import News
from play.table.layout import OWN_CHAIR
from play.table.scene import chair_of
from play.table.views import history_of


def news_of(view: View, names: Sequence[str]) -> dict[Hashable, News]:
    """Return all of the hand's news so far, each item under a lasting key."""
    news: dict[Hashable, News] = {}
    for seat in range(SEATS):
        chair = chair_of(seat, view)
        if fine := view.feeding_fines[seat]:
            news["fed", seat] = _feeding_fine(chair, fine, names)
        if form := view.opened[seat]:
            news["opened", seat] = News(chair, Message(f"shout_{form}", size=view.openings[seat]))
    for number, event in enumerate(history_of(view)):
        if event.penalty:
            news[number] = _discard_penalty(chair_of(event.seat, view), event.penalty, names)
    return news


def _feeding_fine(chair: int, points: int, names: Sequence[str]) -> News:
    taker = (chair + 1) % SEATS
    key = "fed"
    if chair == OWN_CHAIR:
        key = "fed_you"
    elif taker == OWN_CHAIR:
        key = "fed_by_you"
    remark = Message(key, points=points, name=names[chair], taker=names[taker])
    return News(chair, Message("shout_penalty", points=points), remark, sound="penalty")


def _discard_penalty(chair: int, points: int, names: Sequence[str]) -> News:
    key = "penalised_you" if chair == OWN_CHAIR else "penalised"
    remark = Message(key, points=points, name=names[chair])
    return News(chair, Message("shout_penalty", points=points), remark, sound="penalty")
