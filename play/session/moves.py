"""These types pass between a hand's session and the screen when the player tries a move."""

from collections.abc import Sequence
from typing import NamedTuple

from okey_env.util.words import Message
from play.table.buttons import Count
from play.table.geometry import Box
from play.table.rack import Piece


class RefusedError(Exception):
    """The player may not do this now. The key and values make the message that says why."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.message = Message(key, **values)


class Question(NamedTuple):
    """The reason why the player may regret a discard."""

    why: Message  # The wording has a second line for it, whose key ends in "_why".
    could_finish: bool = False  # The player could finish the hand instead.


class NeedsConfirmationError(Exception):
    """The player may regret this discard, and is to be asked first. Nothing has moved yet."""

    def __init__(self, question: Question, piece: Piece) -> None:
        super().__init__(question.why.key)
        self.question = question
        self.piece = piece


class Spot(NamedTuple):
    """A place for a tile on one of the board's melds, and the move that puts the tile there."""

    meld: int
    move: str
    box: Box
    pieces: Sequence[Piece]  # These leave the rack with the move.
    swaps: bool = False  # The tile takes the place of the meld's okey.


class Guide(NamedTuple):
    """What the table frames to show the player how to make one move."""

    pieces: Sequence[Piece] = ()
    boxes: Sequence[Box] = ()
    buttons: Sequence[str] = ()  # By name.
    is_board_move: bool = False  # The move puts `pieces` on the board.
    counter: Count | None = None  # A framed button shows this in place of its own count.


class News(NamedTuple):
    """Something that has happened in the hand, and is announced once."""

    chair: int
    shout: Message  # This shows in a bubble by the chair.
    remark: Message | None = None  # This shows in the status line.
    sound: str | None = None
