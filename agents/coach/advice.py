"""Advice for a hand typed from a real table, as a value, as text and as JSON data."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from agents.coach.hints import Hint, hint_for
from agents.coach.prospects import Position, Prospect
from agents.coach.typed import read_typed
from agents.coach.wording import say_hint
from agents.words import Words
from okey_env import TAKE, Analysis, analyse
from okey_env.rules.classic.view import MOVE_NAMES
from okey_env.rules.notation import (
    Tiles,
)
from okey_env.terms import HAND_SIZE


@dataclass(frozen=True)
class Advice:
    """A typed hand as it was understood, and what to do with it.

    Attributes:
        discards: Best first: from 15 tiles, or from 14 and the offered tile if that is to be taken.
    """

    hand: tuple[str, ...]
    indicator: str
    seen: tuple[str, ...]
    offered: str | None
    analysis: Analysis
    hint: Hint
    discards: tuple[Prospect, ...]


def advise(tiles: Tiles, indicator: str, seen: Tiles = (), offered: str | None = None) -> Advice:
    """Advice for 14 or 15 tiles. `seen` is all else on show but the indicator and the offer."""
    typed = read_typed(tiles, indicator, seen, offered, HAND_SIZE)
    position = Position(typed.hand, typed.indicator, typed.unseen, typed.offered)
    hint = hint_for(position)
    moving = position.after_taking() if hint.action == TAKE else position
    discards = () if moving.must_draw else moving.discards()
    analysis = analyse(typed.hand, typed.indicator)
    return Advice(typed.hand, typed.indicator, typed.seen, typed.offered, analysis, hint, discards)


def as_data(advice: Advice, language: str) -> dict[str, Any]:
    hint, analysis = advice.hint, advice.analysis
    return {
        "format": "okey-advice",
        "version": 1,
        "indicator": advice.indicator,
        "okey": hint.okey,
        "hand": advice.hand,
        "seen": advice.seen,
        "offered": advice.offered,
        "distance": analysis.distance,
        "pairs": analysis.pairs,
        "melds": analysis.melds,
        "loose": analysis.loose,
        "hint": {
            "action": hint.action,
            "move": MOVE_NAMES.get(hint.action, "discard"),
            "tile": hint.tile,
            "reason": hint.reason,
            "text": say_hint(hint, language),
            "leaves": asdict(hint.prospect),
        },
        "discards": [asdict(prospect) for prospect in advice.discards],
    }


def as_text(advice: Advice, language: str) -> str:
    hint, analysis, okey = advice.hint, advice.analysis, advice.hint.okey
    words = Words(language)

    # Colours are echoed as words, so that whoever meant K as kırmızı sees the slip.
    def spelled(tiles: Iterable[str]) -> str:
        return ", ".join(words.tile(tile, okey) for tile in tiles)

    def short(tiles: Iterable[str]) -> str:
        return " ".join("okey" if tile == okey else tile for tile in tiles) or words("list_none")

    facts = {
        "indicator": words.tile(advice.indicator),
        "okey": words.tile(okey),
        "hand": spelled(advice.hand),
        "seen": spelled(advice.seen),
        "offered": spelled([advice.offered] if advice.offered else []),
        "pairs" if analysis.pairs else "melds": " | ".join(map(short, analysis.melds or [()])),
        "loose": short(analysis.loose),
        "distance": words.counted("tile_count", analysis.distance),
        "useful": "" if advice.discards or not analysis.distance else short(hint.prospect.useful),
    }
    lines = _table((words(f"heading_{name}") + ":", text) for name, text in facts.items() if text)
    lines += ["", say_hint(hint, language)]
    if advice.discards and hint.prospect.distance:
        head = [words(f"heading_{name}") for name in ("discard", "distance", "helping", "useful")]
        rows = [
            (words.tile(str(left.discard), okey), left.distance, left.helping, short(left.useful))
            for left in advice.discards
        ]
        lines += ["", words("heading_after_taking")] if advice.offered else [""]
        lines += _table([head, *rows])
    return "\n".join(lines)


def _table(rows: Iterable[Sequence[object]]) -> list[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
