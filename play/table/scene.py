"""What is on show at the table, worked out from one seat's view."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from play.geometry import Box
from play.table.layout import CHAIRS, SOURCE_PILE, Layout
from play.table.motion import BLANK, Sprite
from play.table.rack import Mark
from play.table.views import SeatView, history_of
from play.wording import Words

T = TypeVar("T")
Mood = Literal["calm", "glad", "glum"]


class Plate(NamedTuple):
    name: str
    detail: str
    portrait: str = "robot"
    mood: Mood = "calm"
    score: int | None = None
    penalty: int = 0
    tiles: int | None = None  # How many its rack holds, where that varies.


@dataclass(frozen=True)
class Scene:
    view: SeatView
    layout: Layout
    plates: Sequence[Plate]  # By chair.
    sprites: Sequence[Sprite]
    area_notes: Sequence[str] = ()  # By chair.
    status: str = ""
    urgent: bool = False
    playing: bool = True  # False for a spectator, who is not invited to move.
    caption: str = ""
    marks: Sequence[Mark] = ()
    halted: bool = False  # A match can end in mid-hand, and then it is nobody's turn.
    may_take: bool = False
    may_throw: bool = False
    lit_piles: Sequence[int] = ()
    lit_places: Sequence[Box] = ()  # Where else the chosen tile may go.
    pointers: Sequence[Box] = ()  # What a hint or the keyboard points at.
    newest: Box | None = None  # The tile just drawn.
    costly: Sequence[Box] = ()  # Tiles whose discard is penalised.
    shout: tuple[int, str] | None = None  # A chair, and what its player calls out.


def chair_of(seat: int, view: SeatView) -> int:
    return (seat - view.seat) % 4


def labelled_pile(view: SeatView) -> int | None:
    """The chair whose pile bears the Son Atılan label."""
    if view.to_move == view.seat:
        return SOURCE_PILE
    discards = (event.seat for event in reversed(history_of(view)) if event.kind == "discard")
    return next((chair_of(seat, view) for seat in discards), None)


def rack_face(tile: str, view: SeatView) -> str:
    return BLANK if tile == view.okey else tile


def finish_kind(outcome: Any) -> str:
    if outcome.winner is None:
        return "drawn"
    if outcome.pairs:
        return "pairs_okey" if outcome.okey_finish else "pairs"
    return "okey" if outcome.okey_finish else "melds"


def are_allies(one: int, other: int | None, partners: bool) -> bool:
    """Whether two seats, or two chairs, are on one side."""
    return other is not None and (one - other) % (2 if partners else 4) == 0


def chair_names(words: Words, playing: bool = True) -> list[str]:
    return [words("you" if playing and chair == 0 else f"chair_{chair}") for chair in CHAIRS]


def by_chair(by_seat: Sequence[T], seat: int) -> list[T]:
    """Something of each seat's, as seen from `seat`."""
    return [by_seat[(seat + chair) % 4] for chair in CHAIRS]
