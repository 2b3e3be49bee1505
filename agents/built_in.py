"""The built-in agents by name. Each one's module is imported when it is asked for."""

from pkgutil import resolve_name
from typing import cast

from agents.games import part_of
from okey_env import Agent

_FOR_EITHER_GAME = {"expert": "agents.trained:expert", "search": "agents.search:SearchAgent"}


def built_in(name: str, game_name: str) -> Agent:
    if name == "random":
        return cast(Agent, resolve_name("agents.random_bot:RandomAgent")())
    if name in _FOR_EITHER_GAME:
        return cast(Agent, resolve_name(_FOR_EITHER_GAME[name])(game=game_name))
    return cast(Agent, getattr(part_of(game_name, "bots"), f"{name.capitalize()}Agent")())
