"""`Printer`: lays out the advice for a typed hand as plain text, for either game."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from agents.words import Words

Row = Sequence[object]


class Printer:
    """Writes tiles, melds and aligned tables in one language, for a hand with this okey."""

    def __init__(self, words: Words, okey: str) -> None:
        self.words = words
        self._okey = okey

    def as_understood(
        self, indicator: str, hand: Sequence[str], seen: Sequence[str], offered: str | None
    ) -> dict[str, str]:
        """Return the facts that echo what was typed, for `facts`."""
        return {
            "indicator": self.spelled([indicator]),
            "okey": self.words.tile(self._okey),
            "hand": self.spelled(hand),
            "seen": self.spelled(seen),
            "offered": self.spelled([offered]),
        }

    def facts(self, facts: Mapping[str, str]) -> str:
        """Return a line for each fact that is not empty, after the heading that its key names."""
        return _aligned(
            (self.words(f"heading_{key}") + ":", text) for key, text in facts.items() if text
        )

    def table(self, headings: Sequence[str], rows: Iterable[Row]) -> str:
        return _aligned([[self.words(f"heading_{name}") for name in headings], *rows])

    def spelled(self, tiles: Iterable[str | None]) -> str:
        """Return tiles with colours as words, so that whoever meant K as kırmızı sees the slip."""
        return ", ".join(self.words.tile(tile, self._okey) for tile in tiles if tile)

    def short(self, tiles: Iterable[str]) -> str:
        """Return tiles as briefly as the language allows: "B4 B5 B6", or "mavi 4 5 6"."""
        names = ["okey" if tile == self._okey else tile for tile in tiles]
        if self.words.language == "tr":  # A Turkish reader would take K for kırmızı.
            stretches = [list(same) for _, same in groupby(names, key=lambda name: name[0])]
            names = [word for stretch in stretches for word in self._with_colour_once(stretch)]
        return " ".join(names) or self.words("list_none")

    def melds(self, melds: Iterable[Sequence[str]]) -> str:
        return " | ".join(map(self.short, melds)) or self.words("list_none")

    def _with_colour_once(self, tiles: list[str]) -> list[str]:
        if tiles[0] in ("okey", "J"):
            return [tile if tile == "okey" else self.words.tile(tile) for tile in tiles]
        return [self.words.tile(tiles[0]), *(tile[1:] for tile in tiles[1:])]


def _aligned(rows: Iterable[Row]) -> str:
    """Return rows of cells as lines, with each column as wide as its widest cell."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
