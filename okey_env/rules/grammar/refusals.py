"""Why tiles were refused, and what to write instead. The lines are in `okey_env.words`."""

from okey_env.errors import TileError
from okey_env.words import Message


def refusal(cause: str, /, **values: object) -> TileError:
    return TileError(Message(f"tiles_{cause}", how=Message("tiles_how"), **values))
