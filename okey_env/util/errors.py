"""The errors that bad input raises, and the checks that several modules share."""

import operator
from typing import Any

from okey_env.util.words import Message, Words

_MAX_EXCEPTION_CHARS = 500
_BITS_PER_DIGIT = 4  # Rounded up.


class Refusal(ValueError):
    """An error in what a player gave, which can be told in the player's language.

    `str` gives it in English.
    """

    def __init__(self, message: Message | str = "") -> None:
        super().__init__(Words("en").say(message))
        self.message = message

    def worded(self, language: str) -> str:
        """Return the message in Turkish for "tr", and otherwise in English."""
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


def short_repr(value: object, limit: int = 60) -> str:
    """Return a value's repr, cut short so that hostile input cannot flood a message."""
    # Python is slow to spell out a huge integer, and refuses past a few thousand digits.
    if isinstance(value, int) and value.bit_length() > _BITS_PER_DIGIT * limit:
        return "a huge number"
    try:
        text = repr(value)
    except Exception:  # A broken `__repr__` must not hide the error that is being described.
        text = f"<{type(value).__name__}>"
    return _shortened(text, limit)


def describe_exception(error: BaseException) -> str:
    """Return the type and message of an exception from outside code, to quote in our own."""
    try:
        return _shortened(f"{type(error).__name__}: {error}", _MAX_EXCEPTION_CHARS)
    except Exception:  # The exception's own `__str__` may be broken.
        return type(error).__name__


def _shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return text[: limit - len("...")] + "..."


def as_integer(value: Any) -> int | None:
    """Return a Python or NumPy integer as an int, and None for anything else, even a bool."""
    if isinstance(value, bool):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def checked_integer(name: str, value: object, lowest: int, highest: int) -> int:
    """Return the value as an int, or raise `ValueError` unless it is within both limits."""
    number = as_integer(value)
    if number is None or not lowest <= number <= highest:
        raise ValueError(
            f"{name} must be a whole number from {lowest} to {highest:,}, not {short_repr(value)}"
        )
    return number
