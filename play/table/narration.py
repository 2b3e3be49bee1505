"""This module puts what has happened at the table into words and sounds.

Wherever `own` is false, the reader is a spectator, and the player at the bottom is not "you".
"""

from collections.abc import Sequence

from play.assets.wording import Words
from play.table.layout import ACROSS_CHAIR, OWN_CHAIR
from play.table.scene import chair_of
from play.table.views import SeatView, history_of, last_kind

_KEY_OF_MOVE = {
    "draw": "drew",
    "take": "took",
    "discard": "threw",
    "lay": "laid",
    "add": "added",
    "swap": "swapped",
}


def last_move_line(view: SeatView, names: Sequence[str], words: Words, own: bool = True) -> str:
    history = history_of(view)
    if not history:
        return words("dealt")
    event = history[-1]
    chair = chair_of(event.seat, view)
    key = _KEY_OF_MOVE[event.kind]
    if own and chair == OWN_CHAIR:
        key += "_you"
    tile = words.tile(event.tile, view.okey) if event.tile else None
    return words(key, name=names[chair], tile=tile)


def winner_line(
    key: str, winner: int, view: SeatView, names: Sequence[str], words: Words, own: bool
) -> str:
    """Return the line that names the winning seat, in its form for the player or their partner."""
    chair = chair_of(winner, view)
    if own and chair == OWN_CHAIR:
        key += "_you"
    elif own and chair == ACROSS_CHAIR and view.partners:
        key += "_partner"
    return words(key, name=names[chair])


def sound_of(view: SeatView) -> str:
    """Return the name of the last move's sound."""
    kind = last_kind(view)
    return "lay" if kind in ("add", "swap") else kind
