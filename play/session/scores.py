"""What a hand came to, as data for the result, the score sheet and the page of all tiles."""

from collections.abc import Sequence
from typing import NamedTuple

from play.table.rack import Groups
from play.wording import Message


class Line(NamedTuple):
    """One hand on the score sheet. Its sequences are by chair."""

    ending: str
    winner: int | None
    factor: int
    notes: Sequence[str]  # What made the hand worth what it was.
    changes: Sequence[int | None]  # None while there is nothing to write down.
    reasons: Sequence[Sequence[str]]  # Up to three for each.


class Shelf(NamedTuple):
    """One hand of tiles on show."""

    groups: Groups
    stands_for: Sequence[str | None] = ()  # For each tile, the face to show under it.
    caption: str = ""
    last_caption: str = ""  # Under the last tile.


class ScoreCard(NamedTuple):
    """A player's total before and after the hand."""

    before: int
    after: int
    note: str = ""


class RackRow(NamedTuple):
    """What a player was left with, and what that cost."""

    state: str
    tiles: Sequence[str]
    score: int
    note: str = ""


class Summary(NamedTuple):
    """The result of a hand. It shows whichever parts the game gives, by chair."""

    chair: int | None  # Whose portrait heads it.
    who: str
    how: str
    notes: Sequence[str] = ()
    shelf: Shelf | None = None
    cards: Sequence[ScoreCard] = ()
    rows: Sequence[RackRow] = ()


class Holding(NamedTuple):
    """How one seat stands."""

    standing: Message
    laid: Groups = ()
