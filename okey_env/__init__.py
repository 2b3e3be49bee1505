"""Okey's rules, and the environments built on them. Importing this registers `Okey-v0`."""

from importlib import import_module
from typing import TYPE_CHECKING

import gymnasium

# Each name loads when it is first used, so that a command's --help does not wait for Numba.
_MODULES = {
    "core.classic.table": "DECLARE",
    "core.turns": "DRAW TAKE",
    "errors": "AgentError IllegalMoveError TileError",
    "rules.classic.analysis": "Analysis analyse is_meld",
    "rules.classic.deal": "Deal",
    "rules.classic.game": "Game Outcome",
    "rules.classic.match": "Match",
    "rules.classic.view": "View",
    "rules.variant": "Variant",
    "rules.view": "Views",
    "runtime.agent": "Agent make_agent",
    "runtime.games": "Games sample_game",
}

if TYPE_CHECKING:
    from okey_env.core.classic.table import DECLARE
    from okey_env.core.turns import DRAW, TAKE
    from okey_env.errors import AgentError, IllegalMoveError, TileError
    from okey_env.rules.classic.analysis import Analysis, analyse, is_meld
    from okey_env.rules.classic.deal import Deal
    from okey_env.rules.classic.game import Game, Outcome
    from okey_env.rules.classic.match import Match
    from okey_env.rules.classic.view import View
    from okey_env.rules.variant import Variant
    from okey_env.rules.view import Views
    from okey_env.runtime.agent import Agent, make_agent
    from okey_env.runtime.games import Games, sample_game
else:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"okey_env.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'okey_env' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "DECLARE",
    "DRAW",
    "TAKE",
    "Agent",
    "AgentError",
    "Analysis",
    "Deal",
    "Game",
    "Games",
    "IllegalMoveError",
    "Match",
    "Outcome",
    "TileError",
    "Variant",
    "View",
    "Views",
    "analyse",
    "is_meld",
    "make_agent",
    "sample_game",
]

gymnasium.register(
    "Okey-v0",
    entry_point="okey_env.env:OkeyEnv",
    vector_entry_point="okey_env.vector:OkeyVectorEnv",
)
gymnasium.register(
    "Okey101-v0",
    entry_point="okey_env.env:OkeyEnv",
    vector_entry_point="okey_env.vector:OkeyVectorEnv",
    kwargs={"game": "101"},
)
