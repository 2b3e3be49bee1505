"""Each game fills these types with what a hand came to, and the screens paint them."""

from collections.abc import Sequence
from typing import NamedTuple

from okey_env.util.words import Message
from play.table.rack import Groups


class SheetLine(NamedTuple):
    """One hand on the score sheet."""

    ending: str
    winner: int | None  # A chair.
    factor: int  # What the hand's doublings multiplied its scores by.
    notes: Sequence[str]  # What made the hand worth what it was.
    changes: Sequence[int | None]  # By chair. A change is None while there is nothing to write.
    reasons: Sequence[Sequence[str]]  # By chair, up to three reasons for the change.


class Shelf(NamedTuple):
    """A row of tiles on show, such as the winner's."""

    groups: Groups
    stands_for: Sequence[str | None] = ()  # For each tile, a face to show under it, as for an okey.
    caption: str = ""
    last_caption: str = ""  # This shows under the last tile.


class ScoreCard(NamedTuple):
    """A player's total before and after the hand."""

    before: int
    after: int
    note: str = ""


class RackRow(NamedTuple):
    """The tiles that a player was left with, and what they cost."""

    state: str  # The words for whether the player had opened.
    tiles: Sequence[str]
    score: int
    note: str = ""


class Summary(NamedTuple):
    """The result of a hand. The dialog shows whichever parts the game fills in."""

    chair: int | None  # This chair's portrait heads the dialog.
    who: str  # The headline, which says who won.
    how: str
    notes: Sequence[str] = ()
    shelf: Shelf | None = None
    cards: Sequence[ScoreCard] = ()  # By chair.
    rows: Sequence[RackRow] = ()  # By chair.


class Holding(NamedTuple):
    """How near one seat is to finishing, and the melds that it has laid."""

    standing: Message
    laid: Groups = ()
