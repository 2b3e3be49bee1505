"""This module makes opponents' specs fit for a save, and checks those that come out of one.

It uses `os.path`, because `Path.is_file` raises on a long name and `Path.resolve` renames a link.
"""

import os

from okey_env.engine.runtime.agent import BUILT_IN
from okey_env.util.words import Message
from play.session.bots import STAND_IN, Bots


def absolute_spec(spec: str) -> str:
    """Return a spec that means the same from any working folder."""
    if spec not in BUILT_IN and os.path.isfile(spec):  # noqa: PTH113
        return os.path.abspath(spec)  # noqa: PTH100
    return spec


def load_saved_opponent(spec: str, game_name: str, bots: Bots) -> tuple[str, Message | None]:
    """Return the spec to seat for a saved opponent, and a notice if that is the stand-in.

    A save may have come from anyone. Weights are data, but no code that a save names is run.
    """
    if spec in BUILT_IN:
        return spec, None
    # Even to look for such a file, Windows would sign in to the server with the user's name.
    is_on_a_server = spec.replace("\\", "/").startswith("//")
    if is_on_a_server or not os.path.isfile(spec):  # noqa: PTH113
        names_code = ":" in spec and not os.path.isabs(spec)  # noqa: PTH117
        return STAND_IN, Message("agent_replaced" if names_code else "agent_missing", name=spec)
    path = absolute_spec(spec)
    try:
        bots.load(path, game_name)
    except (ValueError, OSError) as error:
        return STAND_IN, Message("agent_unreadable", reason=error)
    return path, None
