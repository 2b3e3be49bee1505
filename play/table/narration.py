"""What has happened at the table, in words."""

from collections.abc import Sequence

from play.table.scene import chair_of
from play.table.views import SeatView, history_of, last_kind
from play.wording import Words

_PAST = {
    "draw": "drew",
    "take": "took",
    "discard": "threw",
    "lay": "laid",
    "add": "added",
    "swap": "swapped",
}


def last_move_line(view: SeatView, names: Sequence[str], words: Words, own: bool = True) -> str:
    """`own` is false for a spectator, who is not the player at the bottom."""
    if not history_of(view):
        return words("dealt")
    event = history_of(view)[-1]
    chair = chair_of(event.seat, view)
    key = _PAST[event.kind] + "_you" * (own and chair == 0)
    return words(key, name=names[chair], tile=event.tile and words.tile(event.tile, view.okey))


def winner_line(
    key: str, winner: int, view: SeatView, names: Sequence[str], words: Words, own: bool
) -> str:
    chair = chair_of(winner, view)
    if own and (chair == 0 or (chair == 2 and view.partners)):
        key += "_partner" if chair else "_you"
    return words(key, name=names[chair])


def sound_of(view: SeatView) -> str:
    """The sound of the last move."""
    kind = last_kind(view)
    return "lay" if kind in ("add", "swap") else kind
