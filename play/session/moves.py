"""What passes between a hand's session and the screen when the player tries a move."""

from collections.abc import Sequence
from typing import NamedTuple

from play.buttons import Count
from play.geometry import Box
from play.table.rack import Piece
from play.wording import Message


class RefusedError(Exception):
    """Something that the player may not do now."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.message = Message(key, **values)


class Question(NamedTuple):
    """Why the player may regret a discard. `why` has a second line, whose key ends in "_why"."""

    why: Message
    could_finish: bool = False


class NeedsConfirmationError(Exception):
    """A discard that the player may regret. Nothing has moved yet."""

    def __init__(self, question: Question, piece: Piece) -> None:
        super().__init__(question.why.key)
        self.question, self.piece = question, piece


class Spot(NamedTuple):
    """A place on a meld for a tile, and the move that puts it there."""

    meld: int
    move: str
    box: Box
    pieces: Sequence[Piece]
    swaps: bool = False


class Guide(NamedTuple):
    """What to point at, for the player to make one move."""

    pieces: Sequence[Piece] = ()
    boxes: Sequence[Box] = ()
    buttons: Sequence[str] = ()
    on_table: bool = False  # It puts the pieces on the table.
    counter: Count | None = None  # What its button then shows.


class News(NamedTuple):
    """Something that has happened in the hand, and is announced once."""

    chair: int
    shout: Message
    remark: Message | None = None
    sound: str | None = None
