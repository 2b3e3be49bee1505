"""Advice as text and as JSON data."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from agents.coach.advice import Advice, OpeningAdvice
from agents.coach.findings import Hint
from agents.coach.wording import say_hint
from agents.words import Words

Row = Sequence[object]


def as_data(advice: Advice | OpeningAdvice, language: str) -> dict[str, Any]:
    data = {
        "format": "okey-advice",
        "version": 1,
        "game": "classic" if isinstance(advice, Advice) else "101",
        "indicator": advice.indicator,
        "okey": advice.hint.okey,
        "hand": advice.hand,
        "seen": advice.seen,
        "offered": advice.offered,
        "hint": _hint_data(advice.hint, language),
        "discards": [asdict(prospect) for prospect in advice.discards],
    }
    if isinstance(advice, Advice):
        names = ("distance", "pairs", "melds", "loose")
        return data | {name: getattr(advice.analysis, name) for name in names}
    opening, minimum = advice.opening, advice.minimum
    return data | {
        "value": opening.value,
        "points_short": max(0, minimum.value - opening.value),
        "melds": [meld.tiles for meld in opening.melds],
        "loose": opening.loose,
        "pairs": opening.pairs,
        "pairs_short": max(0, minimum.pairs - opening.pairs),
        "pair_melds": [meld.tiles for meld in opening.pair_melds],
        "turn": [hint.move for hint in advice.turn],
        "discard": advice.discard,
    }


def _hint_data(hint: Hint, language: str) -> dict[str, Any]:
    return {
        "action": hint.action,
        "move": "discard" if hint.move == hint.tile else hint.move.split()[0],
        "tile": hint.tile,
        "reason": hint.reason,
        "text": say_hint(hint, language),
        "leaves": asdict(hint.prospect),
    }


def as_text(advice: Advice | OpeningAdvice, language: str) -> str:
    printer = _Printer(Words(language), advice.hint.okey)
    if isinstance(advice, Advice):
        return "\n\n".join(printer.classic(advice))
    return "\n\n".join(printer.opening(advice))


class _Printer:
    def __init__(self, words: Words, okey: str) -> None:
        self._words, self._okey = words, okey

    def classic(self, advice: Advice) -> Iterable[str]:
        words, hint, analysis = self._words, advice.hint, advice.analysis
        waiting = analysis.distance and not advice.discards
        yield self._facts(
            advice,
            **{"pairs" if analysis.pairs else "melds": self._melds(analysis.melds)},
            loose=self._short(analysis.loose),
            distance=words.counted("tile_count", analysis.distance),
            useful=self._short(hint.prospect.useful) if waiting else "",
        )
        yield say_hint(hint, words.language)
        if advice.discards and hint.prospect.distance:
            rows = [
                (
                    self._spelled([left.discard]),
                    left.distance,
                    left.helping,
                    self._short(left.useful),
                )
                for left in advice.discards
            ]
            title = f"{words('heading_after_taking')}\n" if advice.offered else ""
            yield title + self._headed(("discard", "distance", "helping", "useful"), rows)

    def opening(self, advice: OpeningAdvice) -> Iterable[str]:
        words, opening, minimum = self._words, advice.opening, advice.minimum
        useful = () if advice.discards else advice.hint.prospect.useful
        yield self._facts(
            advice,
            melds=self._melds(meld.printed for meld in opening.melds),
            loose=self._short(opening.loose),
            value=self._reached(opening.value, minimum.value),
            pairs=self._melds(meld.printed for meld in opening.pair_melds),
            pair_count=self._reached(opening.pairs, minimum.pairs),
            opens=self._short(useful) if useful else "",
        )
        steps = [say_hint(hint, words.language) for hint in advice.turn]
        yield "\n".join(steps + [words("advice_check")] * bool(advice.discard))
        if advice.discards:
            rows = [
                (
                    *(self._spelled([left.discard]), left.value, f"{left.next_value:.1f}"),
                    *(left.pairs, left.helping, self._short(left.useful)),
                )
                for left in advice.discards
            ]
            yield self._headed(("discard", "value", "next", "pairs", "helping", "opens"), rows)

    def _facts(self, advice: Advice | OpeningAdvice, **found: str) -> str:
        facts = {
            "indicator": self._spelled([advice.indicator]),
            "okey": self._words.tile(self._okey),
            "hand": self._spelled(advice.hand),
            "seen": self._spelled(advice.seen),
            "offered": self._spelled([advice.offered]),
        } | found
        return _table(
            (self._words(f"heading_{key}") + ":", facts[key]) for key in facts if facts[key]
        )

    def _headed(self, headings: Sequence[str], rows: Iterable[Row]) -> str:
        return _table([[self._words(f"heading_{name}") for name in headings], *rows])

    def _reached(self, value: int, minimum: int) -> str:
        key = "advice_value" if value < minimum else "advice_value_enough"
        return self._words(key, value=value, minimum=minimum, short=minimum - value)

    def _spelled(self, tiles: Iterable[str | None]) -> str:
        """Colours are echoed as words, so that whoever meant K as kırmızı sees the slip."""
        return ", ".join(self._words.tile(tile, self._okey) for tile in tiles if tile)

    def _short(self, tiles: Iterable[str]) -> str:
        names = ["okey" if tile == self._okey else tile for tile in tiles]
        if self._words.language == "tr":  # Where K would be read as kırmızı.
            stretches = [list(same) for _, same in groupby(names, key=lambda name: name[0])]
            names = [word for stretch in stretches for word in self._by_colour(stretch)]
        return " ".join(names) or self._words("list_none")

    def _by_colour(self, tiles: list[str]) -> list[str]:
        """Tiles of one colour, which is named once: "mavi 4 5 6"."""
        if tiles[0] in ("okey", "J"):
            return [tile if tile == "okey" else self._words.tile(tile) for tile in tiles]
        return [self._words.tile(tiles[0]), *(tile[1:] for tile in tiles[1:])]

    def _melds(self, melds: Iterable[Sequence[str]]) -> str:
        return " | ".join(map(self._short, melds)) or self._words("list_none")


def _table(rows: Iterable[Row]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
