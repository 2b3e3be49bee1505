"""What has happened at the table, in words."""

from collections.abc import Sequence
from typing import Any

from okey_env import Outcome, View
from play.table.scene import chair_of, finish_kind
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
    """`own` is false for an onlooker, who is not the player at the bottom."""
    if not history_of(view):
        return words("dealt")
    event = history_of(view)[-1]
    chair = chair_of(event.seat, view)
    key = _PAST[event.kind] + "_you" * (own and chair == 0)
    return words(key, name=names[chair], tile=event.tile and words.tile(event.tile, view.okey))


def ending_lines(
    outcome: Any, view: SeatView, names: Sequence[str], words: Words, own: bool = True
) -> list[str]:
    """Who won, and how."""
    if outcome.winner is None and isinstance(outcome, Outcome):
        return [words("drawn"), words("too_long" if outcome.truncated else "stock_out")]
    if outcome.winner is None:
        all_pairs = outcome.ending == "pairs"
        return [words("nobody_finished"), words("four_pairs" if all_pairs else "stock_out")]
    chair = chair_of(outcome.winner, view)
    key = "wins" if isinstance(outcome, Outcome) else "finishes"
    if own and (chair == 0 or (chair == 2 and view.partners)):
        key += "_partner" if chair else "_you"
    how = words(f"finish_{finish_kind(outcome)}")
    if not isinstance(outcome, Outcome) and outcome.elden:
        how = words("finish_elden" + "_too" * (finish_kind(outcome) != "melds"), how=how)
    return [words(key, name=names[chair]), how]


def sound_of(view: SeatView) -> str:
    """The sound of the last move."""
    kind = last_kind(view)
    return "lay" if kind in ("add", "swap") else kind


def opening_line(view: SeatView, chair: int, words: Words) -> str | None:
    """With how much a player of 101 has opened."""
    seat = (view.seat + chair) % 4
    if isinstance(view, View) or not view.opened[seat]:
        return None
    return words(f"opened_{view.opened[seat]}", size=view.openings[seat])
