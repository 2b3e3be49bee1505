"""`Scene` holds all that is painted on the table in one frame, as one seat sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from okey_env.engine.turns import SEATS
from play.assets.theme import Mood
from play.assets.wording import Words
from play.table.geometry import Box
from play.table.layout import (
    ACROSS_CHAIR,
    CHAIRS,
    LEFT_CHAIR,
    OWN_CHAIR,
    RIGHT_CHAIR,
    SOURCE_PILE,
    Layout,
)
from play.table.motion import BLANK, WILD, Sprite
from play.table.rack import Groups, Mark
from play.table.views import SeatView, history_of

T = TypeVar("T")


class Plate(NamedTuple):
    """A player's name plate."""

    name: str
    detail: str  # The line under the name.
    portrait: str = "robot"
    mood: Mood = "calm"
    score: int | None = None
    penalty: int = 0
    rack_size: int | None = None  # Only a game in which racks shrink gives this.


class Speech(NamedTuple):
    """What a player says aloud."""

    chair: int
    text: str


class Advice(NamedTuple):
    """A hint in words, and the faces that would help the rack, each with its unseen copies."""

    text: str
    waiting_for: Sequence[tuple[str, int]] = ()


@dataclass(frozen=True)
class Scene:
    """One frame of the table.

    Attributes:
        plates: The name plates, by chair.
        area_notes: What is written in each chair's meld area.
        status: The line above the rack. An `urgent` one is gold.
        playing: False for a spectator, who is not invited to move.
        caption: The line beside the logo.
        halted: Whether it is nobody's turn. A match can end in the middle of a hand.
        lit_piles: The piles on which the chosen tile may be thrown.
        lit_places: Where else the chosen tile may go.
        pointers: What a hint or the keyboard points at.
        newest: The tile that was just drawn.
        costly: The tiles whose discard is penalised.
    """

    view: SeatView
    layout: Layout
    plates: Sequence[Plate]
    sprites: Sequence[Sprite]
    area_notes: Sequence[str] = ()
    status: str = ""
    urgent: bool = False
    playing: bool = True
    caption: str = ""
    marks: Sequence[Mark] = ()
    halted: bool = False
    may_take: bool = False
    may_throw: bool = False
    lit_piles: Sequence[int] = ()
    lit_places: Sequence[Box] = ()
    pointers: Sequence[Box] = ()
    newest: Box | None = None
    costly: Sequence[Box] = ()
    speech: Speech | None = None
    advice: Advice | None = None


def chair_of(seat: int, view: SeatView) -> int:
    return (seat - view.seat) % SEATS


def seat_at(chair: int, view: SeatView) -> int:
    return (view.seat + chair) % SEATS


def by_chair(by_seat: Sequence[T], seat: int) -> list[T]:
    """Return something of each seat's in the order of the chairs, with `seat` at the bottom."""
    return [by_seat[(seat + chair) % SEATS] for chair in CHAIRS]


def are_allies(one: int, other: int | None, partners: bool) -> bool:
    """Return whether two seats, or two chairs, are on one side."""
    if other is None:
        return False
    sides = 2 if partners else SEATS
    return one % sides == other % sides


def labelled_pile(view: SeatView) -> int | None:
    """Return the chair whose pile bears the label Son Atılan (last discard)."""
    if view.to_move == view.seat:
        return SOURCE_PILE
    for event in reversed(history_of(view)):
        if event.kind == "discard":
            return chair_of(event.seat, view)
    return None


def rack_face(tile: str, view: SeatView) -> str:
    """Return the face that a tile shows on a rack, where the okey lies turned over."""
    return BLANK if tile == view.okey else tile


def open_face(tile: str, view: SeatView) -> str:
    """Return the face that a tile shows once thrown, where the okey has a frame to mark it."""
    return WILD + tile if tile == view.okey else tile


def rack_faces(groups: Groups, view: SeatView) -> list[list[str]]:
    return [[rack_face(tile, view) for tile in group] for group in groups]


def finish_kind(outcome: Any) -> str:
    """Return how a hand of either game ended, as the wording's keys name it."""
    if outcome.winner is None:
        return "drawn"
    if outcome.pairs:
        return "pairs_okey" if outcome.okey_finish else "pairs"
    return "okey" if outcome.okey_finish else "melds"


def compass_names(words: Words) -> list[str]:
    """Return what a spectator calls the players: South, East, North and West."""
    return [words(f"chair_{chair}") for chair in CHAIRS]


def chairs_by_side(partners: bool) -> tuple[int, ...]:
    """Return the chairs in the order in which scores list them, which keeps partners together."""
    return (OWN_CHAIR, ACROSS_CHAIR, RIGHT_CHAIR, LEFT_CHAIR) if partners else tuple(CHAIRS)
