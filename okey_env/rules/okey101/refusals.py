"""Why a move of Okey 101 is refused. The lines are in `okey_env.words`."""

from okey_env.errors import IllegalMoveError
from okey_env.words import Message


class RefusedMove(IllegalMoveError):
    """`cause` is a short key, such as "few_points", and `details` holds its numbers and tiles."""

    cause: str
    details: dict[str, object]

    def worded(self, language: str) -> str:
        """The reason alone, as a sentence for the player."""
        reason = super().worded(language)
        return (
            ("İ" if language == "tr" and reason[0] == "i" else reason[0].upper()) + reason[1:] + "."
        )


def refused(cause: str, line: str = "", **details: object) -> RefusedMove:
    """`line` names a wording that is more exact than the cause's own."""
    error = RefusedMove(Message(f"move_{line or cause}", **details))
    error.cause, error.details = cause, details
    return error
