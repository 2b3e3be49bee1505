"""The errors that bad input raises, and the checks that several modules share."""

import operator
from typing import Any

from okey_env.words import Message, Words


class Refusal(ValueError):
    """Input that a player may have given. `str` gives it in English, and `worded` translates."""

    def __init__(self, message: Message | str = "") -> None:
        super().__init__(Words("en").say(message))
        self.message = message

    def worded(self, language: str) -> str:
        return Words("tr" if language == "tr" else "en").say(self.message)


class TileError(Refusal):
    """Text that names no tile, or tiles that cannot be where they are said to be."""


class IllegalMoveError(Refusal):
    """A move that the rules do not allow. The game is unchanged."""


class AgentError(RuntimeError):
    """An agent raised, or returned something other than a legal move."""

    def __init__(self, message: str, agent: str = "", game: Any = None) -> None:
        super().__init__(message)
        self.agent = agent
        self.game = game  # The `Game` just before the failed move, where it is known.


def brief(value: object, limit: int = 60) -> str:
    """A value for a message, cut short so that hostile input cannot flood it."""
    if isinstance(value, int) and value.bit_length() > 4 * limit:
        return "a huge number"
    try:
        text = repr(value)
    except Exception:  # The error being described must not be lost to this one.
        text = f"<{type(value).__name__}>"
    return _cut(text, limit)


def described(error: BaseException) -> str:
    """An outside program's exception, for a message of ours."""
    try:
        return _cut(f"{type(error).__name__}: {error}", 500)
    except Exception:
        return type(error).__name__


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def as_integer(value: Any) -> int | None:
    """Python and NumPy integers as an int; anything else, truth values included, as None."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def checked_integer(name: str, value: object, lowest: int, highest: int) -> int:
    number = as_integer(value)
    if number is None or not lowest <= number <= highest:
        raise ValueError(
            f"{name} must be a whole number from {lowest} to {highest:,}, not {brief(value)}"
        )
    return number
