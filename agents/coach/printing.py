"""Advice as text and as JSON data."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any, Protocol

from agents.coach.findings import Hint, Prospect
from agents.coach.wording import say_hint
from agents.words import Words

Row = Sequence[object]


class AnyAdvice(Protocol):
    """What each game's module `advice` gives."""

    @property
    def hand(self) -> tuple[str, ...]: ...
    @property
    def indicator(self) -> str: ...
    @property
    def seen(self) -> tuple[str, ...]: ...
    @property
    def offered(self) -> str | None: ...
    @property
    def hint(self) -> Hint: ...
    @property
    def discards(self) -> tuple[Prospect, ...]: ...
    def facts(self) -> dict[str, Any]: ...
    def paragraphs(self, printer: "Printer") -> Iterable[str]: ...


def as_data(advice: AnyAdvice, language: str) -> dict[str, Any]:
    data = {
        "format": "okey-advice",
        "version": 1,
        "indicator": advice.indicator,
        "okey": advice.hint.okey,
        "hand": advice.hand,
        "seen": advice.seen,
        "offered": advice.offered,
        "hint": _hint_data(advice.hint, language),
        "discards": [asdict(prospect) for prospect in advice.discards],
    }
    return data | advice.facts()


def _hint_data(hint: Hint, language: str) -> dict[str, Any]:
    return {
        "action": hint.action,
        "move": "discard" if hint.move == hint.tile else hint.move.split()[0],
        "tile": hint.tile,
        "reason": hint.reason,
        "text": say_hint(hint, language),
        "leaves": asdict(hint.prospect),
    }


def as_text(advice: AnyAdvice, language: str) -> str:
    return "\n\n".join(advice.paragraphs(Printer(Words(language), advice.hint.okey)))


class Printer:
    def __init__(self, words: Words, okey: str) -> None:
        self.words, self._okey = words, okey

    def facts(self, advice: AnyAdvice, **found: str) -> str:
        facts = {
            "indicator": self.spelled([advice.indicator]),
            "okey": self.words.tile(self._okey),
            "hand": self.spelled(advice.hand),
            "seen": self.spelled(advice.seen),
            "offered": self.spelled([advice.offered]),
        } | found
        return _table(
            (self.words(f"heading_{key}") + ":", facts[key]) for key in facts if facts[key]
        )

    def headed(self, headings: Sequence[str], rows: Iterable[Row]) -> str:
        return _table([[self.words(f"heading_{name}") for name in headings], *rows])

    def reached(self, value: int, minimum: int) -> str:
        key = "advice_value" if value < minimum else "advice_value_enough"
        return self.words(key, value=value, minimum=minimum, short=minimum - value)

    def spelled(self, tiles: Iterable[str | None]) -> str:
        """Colours are echoed as words, so that whoever meant K as kırmızı sees the slip."""
        return ", ".join(self.words.tile(tile, self._okey) for tile in tiles if tile)

    def short(self, tiles: Iterable[str]) -> str:
        names = ["okey" if tile == self._okey else tile for tile in tiles]
        if self.words.language == "tr":  # Where K would be read as kırmızı.
            stretches = [list(same) for _, same in groupby(names, key=lambda name: name[0])]
            names = [word for stretch in stretches for word in self._by_colour(stretch)]
        return " ".join(names) or self.words("list_none")

    def _by_colour(self, tiles: list[str]) -> list[str]:
        """Tiles of one colour, which is named once: "mavi 4 5 6"."""
        if tiles[0] in ("okey", "J"):
            return [tile if tile == "okey" else self.words.tile(tile) for tile in tiles]
        return [self.words.tile(tiles[0]), *(tile[1:] for tile in tiles[1:])]

    def melds(self, melds: Iterable[Sequence[str]]) -> str:
        return " | ".join(map(self.short, melds)) or self.words("list_none")


def _table(rows: Iterable[Row]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
