"""Finds a game's own part of this package. Each game has a folder, and they are laid out alike."""

from importlib import import_module
from typing import Any, Literal

Part = Literal["bots", "expert", "beliefs", "values", "coach", "advice"]

_FOLDERS = {"classic": "classic", "101": "okey101"}


def part_of(game_name: str, part: Part) -> Any:
    """The module, which is imported only now: a player of one game never waits for the other."""
    return import_module(f"agents.{_FOLDERS[game_name]}.{part}")
