"""The error for a move of Okey 101 that is refused. Its wordings are in `okey_env.util.words`."""

from okey_env.util.errors import IllegalMoveError
from okey_env.util.words import Message


class RefusedMove(IllegalMoveError):
    """A move that the rules do not allow.

    Attributes:
        cause: A short key, such as "few_points".
        details: The numbers and tiles that the reason mentions.
    """

    cause: str
    details: dict[str, object]

    def worded(self, language: str) -> str:
        """Return the reason alone, as a sentence for the player."""
        reason = super().worded(language)
        # In Turkish the capital of "i" keeps its dot, which `upper` does not know.
        capital = "İ" if language == "tr" and reason[0] == "i" else reason[0].upper()
        return f"{capital}{reason[1:]}."


def refused(cause: str, wording: str = "", **details: object) -> RefusedMove:
    """Return the error for a cause. `wording` names a line that is more exact than the cause's."""
    error = RefusedMove(Message(f"move_{wording or cause}", **details))
    error.cause = cause
    error.details = details
    return error
