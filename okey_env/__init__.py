"""Okey's rules, and the environments built on them. Importing this registers them."""

from importlib import import_module
from typing import TYPE_CHECKING

import gymnasium

# The module of each name. It is imported when the name is first used, so that a command's --help
# does not wait for Numba.
_HOMES = {
    "Agent": "engine.runtime.agent",
    "AgentError": "util.errors",
    "Analysis": "classic.analysis",
    "DECLARE": "classic.kernels.rules",
    "DRAW": "engine.turns",
    "Deal": "classic.deal",
    "Game": "classic.game",
    "Games": "games",
    "IllegalMoveError": "util.errors",
    "Match": "classic.match",
    "Outcome": "classic.game",
    "TAKE": "engine.turns",
    "TileError": "util.errors",
    "Variant": "engine.rules.variant",
    "View": "classic.view",
    "Views": "engine.rules.view",
    "analyse": "classic.analysis",
    "is_meld": "classic.analysis",
    "make_agent": "engine.runtime.agent",
    "sample_game": "games",
}

if TYPE_CHECKING:
    from okey_env.classic.analysis import Analysis, analyse, is_meld
    from okey_env.classic.deal import Deal
    from okey_env.classic.game import Game, Outcome
    from okey_env.classic.kernels.rules import DECLARE
    from okey_env.classic.match import Match
    from okey_env.classic.view import View
    from okey_env.engine.rules.variant import Variant
    from okey_env.engine.rules.view import Views
    from okey_env.engine.runtime.agent import Agent, make_agent
    from okey_env.engine.turns import DRAW, TAKE
    from okey_env.games import Games, sample_game
    from okey_env.util.errors import AgentError, IllegalMoveError, TileError
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'okey_env' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"okey_env.{_HOMES[name]}"), name)
        return globals()[name]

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
