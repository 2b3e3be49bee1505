"""Okey's rules, and the environments built on them. Importing this registers `Okey-v0`."""

import gymnasium

from okey_env.agent import Agent, make_agent
from okey_env.analysis import Analysis, analyse, is_meld
from okey_env.core.table import DECLARE, DRAW, TAKE
from okey_env.deal import Deal
from okey_env.errors import AgentError, IllegalMoveError, TileError
from okey_env.game import Game, Outcome
from okey_env.match import Match
from okey_env.sampling import sample_game
from okey_env.view import View, Views

__all__ = [
    "DECLARE",
    "DRAW",
    "TAKE",
    "Agent",
    "AgentError",
    "Analysis",
    "Deal",
    "Game",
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
