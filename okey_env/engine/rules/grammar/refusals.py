"""Why tiles were refused, and what to write instead. The lines are in `okey_env.util.words`."""

from okey_env.util.errors import TileError
from okey_env.util.words import Message


def refusal(cause: str, /, **values: object) -> TileError:
    """Return the error for a cause, whose line in the catalogs is "tiles_" and that cause."""
    return TileError(Message(f"tiles_{cause}", how=Message("tiles_how"), **values))
