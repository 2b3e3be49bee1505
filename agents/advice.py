"""Advice for a hand typed from a real table, in either game, and that advice as text or JSON."""

from dataclasses import asdict
from typing import Any, overload

from agents.classic.advice import Advice as Advice
from agents.common.findings import Hint
from agents.common.printer import Printer
from agents.common.protocol import AnyAdvice
from agents.common.typed_hand import read_typed_hand
from agents.games import GAME_PARTS
from agents.okey101.advice import OpeningAdvice as OpeningAdvice
from agents.wording import say_hint
from agents.words import Words
from okey_env import Variant
from okey_env.engine.rules.notation import Tiles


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
) -> AnyAdvice:
    """Return the advice for 14 or 15 tiles, or in 101 for 21 or 22, or for fewer once open.

    Args:
        seen: All else on show but the indicator, the offer and the melds.
        melds: In 101, those on the table: a text for each, or one with commas between them.
        opened: In 101, "melds" or "pairs" for a player who has opened.
        options: `partners`, `rising` and the house rules.
    """
    variant = Variant.of(game, **options)
    parts = GAME_PARTS[variant.game]
    typed = read_typed_hand(tiles, indicator, seen, offered, melds, opened, parts.star_is_okey)
    return parts.advise(typed, variant)


def as_text(advice: AnyAdvice, language: str) -> str:
    return "\n\n".join(advice.paragraphs(Printer(Words(language), advice.hint.okey)))


def as_data(advice: AnyAdvice, language: str) -> dict[str, Any]:
    """Return the advice as the JSON data of the `okey-advice` format."""
    return {
        "format": "okey-advice",
        "version": 1,
        "indicator": advice.indicator,
        "okey": advice.hint.okey,
        "hand": advice.hand,
        "seen": advice.seen,
        "offered": advice.offered,
        "hint": _hint_data(advice.hint, language),
        "discards": [asdict(prospect) for prospect in advice.discards],
        **advice.json_members(),
    }


def _hint_data(hint: Hint, language: str) -> dict[str, Any]:
    is_discard = hint.move == hint.tile  # A discard's text is the tile, and any other's has a verb.
    return {
        "action": hint.action,
        "move": "discard" if is_discard else hint.move.split()[0],
        "tile": hint.tile,
        "reason": hint.reason,
        "text": say_hint(hint, language),
        "leaves": asdict(hint.prospect),
        "rival": hint.rival,
        "grounds": [asdict(ground) for ground in hint.grounds],
    }
