"""Okey's rules, and the environments built on them. Importing this registers `Okey-v0`."""

import gymnasium

from okey_env.core.classic.table import DECLARE
from okey_env.core.turns import DRAW, TAKE
from okey_env.errors import AgentError, IllegalMoveError, TileError
from okey_env.rules.classic.analysis import Analysis, analyse, is_meld
from okey_env.rules.classic.deal import Deal
from okey_env.rules.classic.game import Game, Outcome
from okey_env.rules.classic.match import Match
from okey_env.rules.classic.view import View
from okey_env.rules.view import Views
from okey_env.runtime.agent import Agent, make_agent
from okey_env.runtime.games import Games, sample_game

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
