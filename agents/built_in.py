"""The built-in agents by name. Each one's module is imported when it is asked for."""

from pkgutil import resolve_name
from typing import cast

from okey_env import Agent

_RULE_BASED = {"classic": "agents.classic.bots", "101": "agents.okey101.bots"}
_FOR_EITHER_GAME = {"expert": "agents.trained:expert", "search": "agents.search:SearchAgent"}


def built_in(name: str, game: str) -> Agent:
    if name in _FOR_EITHER_GAME:
        return cast(Agent, resolve_name(_FOR_EITHER_GAME[name])(game=game))
    module = _RULE_BASED["classic" if name == "random" else game]
    return cast(Agent, resolve_name(f"{module}:{name.capitalize()}Agent")())
