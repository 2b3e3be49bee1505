"""Advice for a hand typed from a real table, in either game."""

from typing import Any, overload

from agents.classic.advice import Advice
from agents.coach.typed import read_typed
from agents.games import part_of
from agents.okey101.advice import OpeningAdvice
from okey_env import Variant
from okey_env.rules.notation import Tiles

__all__ = ["Advice", "OpeningAdvice", "advise"]


@overload
def advise(
    tiles: Tiles, indicator: str, seen: Tiles = (), offered: str | None = None
) -> Advice: ...
@overload
def advise(
    tiles: Tiles, indicator: str, seen: Tiles = (), offered: str | None = None, **more: Any
) -> Advice | OpeningAdvice: ...
def advise(
    tiles: Tiles,
    indicator: str,
    seen: Tiles = (),
    offered: str | None = None,
    *,
    game: str = "classic",
    melds: Tiles = (),
    opened: str | None = None,
    **options: Any,
) -> Advice | OpeningAdvice:
    """The hint for 14 or 15 tiles, or in 101 for 21 or 22, or for fewer once open.

    Args:
        seen: All else on show but the indicator, the offer and the melds.
        melds: In 101, those on the table: a text for each, or one with commas between them.
        opened: In 101, "melds" or "pairs" for a player who has opened.
        options: `partners`, `rising` and the house rules.
    """
    variant = Variant.of(game, **options)
    adviser = part_of(variant.game, "advice")
    typed = read_typed((tiles, indicator, seen, offered), melds, opened, adviser.STAR_IS_OKEY)
    advice: Advice | OpeningAdvice = adviser.advise(typed, variant)
    return advice
