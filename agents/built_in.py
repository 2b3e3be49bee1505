"""Makes the built-in agents by name, for `okey_env.make_agent`."""

from agents.common.random_bot import RandomAgent
from agents.games import GAME_PARTS
from agents.search import SearchAgent
from agents.trained import expert
from okey_env import Agent


def built_in(name: str, game_name: str) -> Agent:
    """Return a new agent. The caller has checked that the name is that of a built-in one."""
    if name == "random":
        return RandomAgent()
    if name == "expert":
        return expert(game_name)
    if name == "search":
        return SearchAgent(game_name)
    return GAME_PARTS[game_name].bots[name]()
